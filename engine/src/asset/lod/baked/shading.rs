//! Correcting an LOD's colours so that it is as bright as the surface in daylight, and measuring what is left.
//!
//! A few large faces catch the sun unlike the surface that they stand for. A view's mean colour, unlit and under each
//! of its suns, is linear in the vertices' colours, so they are solved for by least squares. So is the hue of the
//! model's top: in a dense crowd only heads show, and a colour that is blurred up from below would tint the whole
//! distance.

use glam::{Mat4, Vec3A, Vec4};

use crate::asset::lod::Lod;
use crate::asset::lod::daylight::lit_colors;
use crate::asset::lod::posing::PalettePose;
use crate::asset::lod::reference_views::ReferenceView;
use crate::asset::lod::triangles::raster::{RESOLUTION, VisibilityBuffer, barycentrics_at, signed_area};
use crate::asset::lod::triangles::{Face, area_normal, corners, interpolate};

/// The LOD is rasterised at every second pixel of a reference view, both ways.
const STRIDE: usize = 2;
/// The weight of the regularisation that holds a vertex to its baked colour, for its share of the picture. This keeps
/// the pattern.
const REGULARISATION: f32 = 0.1;
/// The weight of the colour under each sun, and of the unlit colour, which is brighter and is never seen.
const LIGHT_WEIGHTS: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.3);
/// The weight of the hue of the model's top.
const TOP_WEIGHT: f32 = 4.0;
const SWEEPS: usize = 24;

/// An LOD as it looks in one reference view.
pub(super) struct LodView<'a> {
    pub reference: &'a ReferenceView,
    /// The pixels that it covers.
    pub area: f32,
    /// Its mean [`lit_colors`] less the reference's.
    pub color_error: Mat4,
    /// For each vertex, the light on its share of the picture.
    lights: Vec<Vec4>,
    top: TopColor,
}

/// The colour of an LOD's top in one view: a mean in which each pixel counts by the cube of its height on the LOD.
struct TopColor {
    /// For each vertex, its share of that mean.
    shares: Vec<f32>,
    /// The reference's mean colour with the same weights, scaled to unit length.
    hue: Vec3A,
    /// The LOD's own mean colour.
    color: Vec3A,
}

impl TopColor {
    /// Each hit is a face, the weights of its corners, and the surface's colour at that pixel.
    fn new(lod: &Lod, points: &[Vec3A], hits: impl Iterator<Item = (Face, Vec3A, Vec3A)>) -> Self {
        let (low, high) = points.iter().fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at.y), high.max(at.y)));
        let (mut shares, mut wanted) = (vec![0.0; points.len()], Vec3A::ZERO);
        for (face, barycentrics, color) in hits {
            let count = ((interpolate(corners(points, face), barycentrics).y - low) / (high - low).max(1e-9))
                .clamp(0.0, 1.0)
                .powi(3);
            face.into_iter()
                .zip(barycentrics.to_array())
                .for_each(|(corner, weight)| shares[corner as usize] += weight * count);
            wanted += color * count;
        }
        let total = shares.iter().sum::<f32>().max(1e-9);
        shares.iter_mut().for_each(|share| *share /= total);
        let color = lod.vertices.iter().zip(&shares).map(|(at, share)| Vec3A::from_vec4(at.color) * share).sum();
        Self { shares, hue: wanted.normalize_or_zero(), color }
    }

    /// The part of the colour that is off the reference's hue. Brightness is left to the other terms.
    fn hue_error(&self) -> Vec3A {
        self.color - self.hue * self.color.dot(self.hue)
    }
}

impl<'a> LodView<'a> {
    fn new(lod: &Lod, faces: &[Face], points: &[Vec3A], reference: &'a ReferenceView) -> Self {
        let projected: Vec<Vec3A> =
            reference.camera.project(points).iter().map(|point| point / STRIDE as f32).collect();
        let mut visibility = VisibilityBuffer::new(RESOLUTION / STRIDE);
        for (&face, index) in faces.iter().zip(0..).filter(|(face, _)| signed_area(corners(&projected, **face)) > 0.0) {
            visibility.draw(index, corners(&projected, face), |_, _| true);
        }
        let mut shown = vec![Vec3A::ZERO; faces.len()];
        let hits = visibility.covered().map(|(x, y, face)| {
            let barycentrics = barycentrics_at(corners(&projected, faces[face]), x, y);
            shown[face] += barycentrics;
            (faces[face], barycentrics, reference.material_at(x * STRIDE, y * STRIDE).rgb())
        });
        let top = TopColor::new(lod, points, hits);
        let (pixels, mut lights) = (shown.iter().sum::<Vec3A>().element_sum(), vec![Vec4::ZERO; points.len()]);
        for (&face, barycentrics) in faces.iter().zip(shown) {
            let light = reference.suns.light(area_normal(corners(points, face)).normalize_or_zero());
            for (corner, weight) in face.map(|corner| corner as usize).into_iter().zip(barycentrics.to_array()) {
                let light = if lod.vertices[corner].unlit { Vec4::ONE } else { light };
                lights[corner] += light * (weight / pixels.max(1.0));
            }
        }
        let lit = lod.vertices.iter().zip(&lights).map(|(at, &light)| lit_colors(Vec3A::from_vec4(at.color), light));
        Self {
            reference,
            area: pixels * (STRIDE * STRIDE) as f32,
            color_error: lit.sum::<Mat4>() - reference.lit_colors,
            lights,
            top,
        }
    }

    /// The weight of this view's colour; 0 unless it shows both the LOD and the surface.
    pub fn weight(&self) -> f32 {
        if self.area > 0.0 && self.reference.material.count() > 0.0 { self.reference.weight } else { 0.0 }
    }
}

/// Corrects the colours of `lod`, which is shaded flat, and returns how each of `references` then sees it.
pub(super) fn correct<'a>(lod: &mut Lod, references: &'a [ReferenceView], frames: &[PalettePose]) -> Vec<LodView<'a>> {
    let faces = lod.faces();
    let posed: Vec<_> = frames.iter().map(|frame| frame.points(lod)).collect();
    let mut views: Vec<_> =
        references.iter().map(|reference| LodView::new(lod, &faces, &posed[reference.frame], reference)).collect();
    let baked: Vec<_> = lod.vertices.iter().map(|vertex| Vec3A::from_vec4(vertex.color)).collect();
    for vertex in (0..baked.len()).cycle().take(SWEEPS * baked.len()) {
        let color = Vec3A::from_vec4(lod.vertices[vertex].color);
        let (mut residual, mut diagonal) = (Vec3A::ZERO, f32::MIN_POSITIVE);
        for view in &views {
            let light = view.lights[vertex] * LIGHT_WEIGHTS * view.weight();
            residual +=
                (baked[vertex] - color) * (REGULARISATION * light.w) - Vec3A::from_vec4(view.color_error * light);
            diagonal += REGULARISATION * light.w + light.dot(view.lights[vertex]);
            let share = view.top.shares[vertex];
            residual -= view.top.hue_error() * (TOP_WEIGHT * view.weight() * share);
            diagonal += TOP_WEIGHT * view.weight() * share * share;
        }
        let corrected = (color + residual / diagonal).max(Vec3A::ZERO).min(baked[vertex].max(Vec3A::ONE));
        lod.vertices[vertex].color = corrected.extend(1.0);
        for view in &mut views {
            view.color_error += lit_colors(corrected - color, view.lights[vertex]);
            view.top.color += (corrected - color) * view.top.shares[vertex];
        }
    }
    views
}
