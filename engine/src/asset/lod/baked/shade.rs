//! Correcting a level's colours so that it is as bright as the surface in daylight, and measuring what is left.
//!
//! A few large faces catch the sun unlike the surface that they stand for. A sight's mean colour, plain and under its
//! lamps, is linear in the vertices' colours, so they are solved for by least squares. So is the hue of its crown: in
//! a dense crowd only heads show, and a colour that is smeared up from below would tint the whole distance.

use glam::{Mat4, Vec3A, Vec4};

use crate::asset::lod::Level;
use crate::asset::lod::lamps::look;
use crate::asset::lod::posing::Frame;
use crate::asset::lod::probe::raster::{Picture, SIDE, facing, weights_at};
use crate::asset::lod::probe::{Face, corners, cross, mix};
use crate::asset::lod::study::{CELL, CELLS, Sight};

/// Every second pixel, both ways, is enough.
const STRIDE: usize = 2;
/// How firmly a vertex is held to its colour, for its share of the picture. This keeps the pattern.
const STEADINESS: f32 = 0.1;
/// How much the colour counts under each lamp, and plain, where it is brighter and never seen.
const LIGHT_WEIGHTS: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.3);
/// How much the hue of the crown counts.
const CROWN_WEIGHT: f32 = 4.0;
const SWEEPS: usize = 24;

/// A level as one sight sees it.
pub(super) struct View<'a> {
    pub sight: &'a Sight,
    /// The pixels that it covers.
    pub area: f32,
    /// Its mean look less the sight's.
    pub miss: Mat4,
    /// For each vertex, the light on its share of the picture.
    lights: Vec<Vec4>,
    crown: Crown,
}

/// A picture in which each pixel counts by the cube of its height on the level.
struct Crown {
    /// For each vertex.
    shares: Vec<f32>,
    /// The direction of the surface's colour there.
    hue: Vec3A,
    /// The level's colour there.
    color: Vec3A,
}

impl Crown {
    /// Each hit is a face, the weights of its corners, and the surface's colour at that pixel.
    fn new(level: &Level, points: &[Vec3A], hits: impl Iterator<Item = (Face, Vec3A, Vec3A)>) -> Self {
        let (low, high) = points.iter().fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at.y), high.max(at.y)));
        let (mut shares, mut wanted) = (vec![0.0; points.len()], Vec3A::ZERO);
        for (face, weights, color) in hits {
            let count =
                ((mix(corners(points, face), weights).y - low) / (high - low).max(1e-9)).clamp(0.0, 1.0).powi(3);
            face.into_iter()
                .zip(weights.to_array())
                .for_each(|(corner, weight)| shares[corner as usize] += weight * count);
            wanted += color * count;
        }
        let total = shares.iter().sum::<f32>().max(1e-9);
        shares.iter_mut().for_each(|share| *share /= total);
        let color = level.vertices.iter().zip(&shares).map(|(at, share)| Vec3A::from_vec4(at.color) * share).sum();
        Self { shares, hue: wanted.normalize_or_zero(), color }
    }

    /// Brightness is left to the lamps.
    fn miss(&self) -> Vec3A {
        self.color - self.hue * self.color.dot(self.hue)
    }
}

impl<'a> View<'a> {
    fn new(level: &Level, faces: &[Face], points: &[Vec3A], sight: &'a Sight) -> Self {
        let projected: Vec<Vec3A> = sight.camera.project(points).iter().map(|point| point / STRIDE as f32).collect();
        let mut picture = Picture::new(SIDE / STRIDE);
        for (&face, index) in faces.iter().zip(0..).filter(|(face, _)| facing(corners(&projected, **face)) > 0.0) {
            picture.draw(index, corners(&projected, face), |_, _| true);
        }
        let mut shown = vec![Vec3A::ZERO; faces.len()];
        let hits = picture.covered().map(|(x, y, face)| {
            let weights = weights_at(corners(&projected, faces[face]), x, y);
            shown[face] += weights;
            (faces[face], weights, Vec3A::from_vec4(sight.cells[y * STRIDE / CELL * CELLS + x * STRIDE / CELL].0[0]))
        });
        let crown = Crown::new(level, points, hits);
        let (pixels, mut lights) = (shown.iter().sum::<Vec3A>().element_sum(), vec![Vec4::ZERO; points.len()]);
        for (&face, weights) in faces.iter().zip(shown) {
            let light = sight.lamps.light(cross(corners(points, face)).normalize_or_zero());
            for (corner, weight) in face.map(|corner| corner as usize).into_iter().zip(weights.to_array()) {
                let light = if level.vertices[corner].unlit { Vec4::ONE } else { light };
                lights[corner] += light * (weight / pixels.max(1.0));
            }
        }
        let looks = level.vertices.iter().zip(&lights).map(|(at, &light)| look(Vec3A::from_vec4(at.color), light));
        Self { sight, area: pixels * (STRIDE * STRIDE) as f32, miss: looks.sum::<Mat4>() - sight.look, lights, crown }
    }

    /// How much its colour matters; nothing unless it shows both the level and the surface.
    pub fn weight(&self) -> f32 {
        if self.area > 0.0 && self.sight.paint.count() > 0.0 { self.sight.weight } else { 0.0 }
    }
}

/// Corrects the colours of `level`, which is shaded flat, and returns how each of `sights` then sees it.
pub(super) fn shade<'a>(level: &mut Level, sights: &'a [Sight], frames: &[Frame]) -> Vec<View<'a>> {
    let (faces, posed): (_, Vec<_>) = (level.faces(), frames.iter().map(|frame| frame.points(level)).collect());
    let mut views: Vec<_> = sights.iter().map(|sight| View::new(level, &faces, &posed[sight.frame], sight)).collect();
    let painted: Vec<_> = level.vertices.iter().map(|vertex| Vec3A::from_vec4(vertex.color)).collect();
    for vertex in (0..painted.len()).cycle().take(SWEEPS * painted.len()) {
        let color = Vec3A::from_vec4(level.vertices[vertex].color);
        let (mut push, mut stiffness) = (Vec3A::ZERO, f32::MIN_POSITIVE);
        for view in &views {
            let light = view.lights[vertex] * LIGHT_WEIGHTS * view.weight();
            push += (painted[vertex] - color) * (STEADINESS * light.w) - Vec3A::from_vec4(view.miss * light);
            stiffness += STEADINESS * light.w + light.dot(view.lights[vertex]);
            let share = view.crown.shares[vertex];
            push -= view.crown.miss() * (CROWN_WEIGHT * view.weight() * share);
            stiffness += CROWN_WEIGHT * view.weight() * share * share;
        }
        let corrected = (color + push / stiffness).max(Vec3A::ZERO).min(painted[vertex].max(Vec3A::ONE));
        level.vertices[vertex].color = corrected.extend(1.0);
        for view in &mut views {
            view.miss += look(corrected - color, view.lights[vertex]);
            view.crown.color += (corrected - color) * view.crown.shares[vertex];
        }
    }
    views
}
