//! Holds finished levels against the exact one, in model space, on poses and views that did not go into making them.

use glam::Vec3A;

use crate::asset::lod::posing::Frame;
use crate::asset::lod::probe::nearest::{Found, Tree};
use crate::asset::lod::probe::raster::{Camera, direction, weights_at};
use crate::asset::lod::probe::spots::{self, Spot};
use crate::asset::lod::probe::{corners, cross, mix};
use crate::asset::lod::study::Surface;
use crate::asset::lod::{Geometry, Level};
use crate::fixtures::worse;
use crate::model::{ClipId, Model};

/// Front, side, above, the back from a little above, a high camera, and a sun.
pub const EYES: [Vec3A; 6] =
    [Vec3A::Z, Vec3A::X, Vec3A::Y, Vec3A::new(-0.3, 0.1, -1.0), Vec3A::new(0.0, 0.5, 0.9), Vec3A::new(1.0, 2.0, 1.0)];
const SIDE: usize = 160;

pub struct Audit<'a> {
    model: &'a Model,
    geometry: &'a Geometry,
    pub frames: Vec<Frame>,
}

/// Sums over the pixels that a level covers.
#[derive(Clone, Copy, Default)]
pub struct Look {
    pub area: f32,
    color: Vec3A,
    lit: Vec3A,
}

impl Look {
    /// The relative differences from `exact` in area, mean colour and mean lit colour.
    pub fn against(self, exact: Self) -> [f32; 3] {
        let miss =
            |own: Vec3A, other: Vec3A| (own / self.area).distance(other / exact.area) / (other / exact.area).length();
        [self.area / exact.area - 1.0, miss(self.color, exact.color), miss(self.lit, exact.lit)]
    }
}

impl<'a> Audit<'a> {
    /// On `count` poses, spread over `clips`.
    pub fn new(model: &'a Model, geometry: &'a Geometry, clips: std::ops::Range<usize>, count: usize) -> Self {
        let frame = |index: usize| {
            let clip = clips.start + index * clips.len() / count;
            let time_s = model.clips()[clip].duration_s() * (0.13 + index as f32 * std::f32::consts::SQRT_2).fract();
            Frame::new(model, &geometry.palette, Some(ClipId::new(clip)), time_s)
        };
        let rest = || vec![Frame::new(model, &geometry.palette, None, 0.0)];
        Self { model, geometry, frames: if clips.is_empty() { rest() } else { (0..count).map(frame).collect() } }
    }

    fn surface(&self, level: &'a Level) -> Surface<'a> {
        Surface::new(self.model, &self.geometry.pipeline_keys, level)
    }

    pub fn camera(&self, frame: &Frame, eye: Vec3A, side: usize) -> Camera {
        Camera::framing(&frame.points(&self.geometry.levels[0]), eye.normalize(), side)
    }

    /// Each covered pixel's column, row, colour, and colour under a sun and a sky.
    pub fn draw(
        &self,
        level: &'a Level,
        frame: &Frame,
        camera: Camera,
        side: usize,
    ) -> Vec<(usize, usize, Vec3A, Vec3A)> {
        let (surface, points) = (self.surface(level), frame.points(level));
        let normals = frame.normals(level);
        let projected = camera.project(&points);
        let shade = |(x, y, index): (usize, usize, usize)| {
            let face = surface.faces[index];
            let weights = weights_at(corners(&projected, face), x, y);
            let normal =
                mix(corners(&normals, face), weights).normalize_or(cross(corners(&points, face)).normalize_or_zero());
            let normal = normal * cross(corners(&projected, face)).z.signum();
            let color = Vec3A::from_vec4(surface.paint(index, weights).0.0[0]);
            (x, y, color, color * (0.3 + 0.8 * normal.dot(EYES[5].normalize()).max(0.0)))
        };
        surface.picture(&projected, side).covered().map(shade).collect()
    }

    /// How `level` looks from each of [`EYES`], over all the poses.
    pub fn looks(&self, level: &'a Level) -> [Look; 6] {
        EYES.map(|eye| self.look(level, eye, SIDE))
    }

    /// How `level` looks from `eye` in pictures of `side` pixels, over all the poses.
    pub fn look(&self, level: &'a Level, eye: Vec3A, side: usize) -> Look {
        let pixels = self.frames.iter().flat_map(|frame| self.draw(level, frame, self.camera(frame, eye, side), side));
        pixels.fold(Look::default(), |sum, (_, _, color, lit)| Look {
            area: sum.area + 1.0,
            color: sum.color + color,
            lit: sum.lit + lit,
        })
    }

    /// Points of `level` that pixels show in `frame`.
    fn shown(&self, level: &'a Level, frame: &Frame, seed: usize) -> Vec<Vec3A> {
        let (surface, points) = (self.surface(level), frame.points(level));
        let mut shown = Vec::new();
        for view in 0..4 {
            let projected = self.camera(frame, direction(1000 + 4 * seed + view), SIDE).project(&points);
            let spot = |(x, y, face): (usize, usize, usize)| Spot {
                face: face as u32,
                weights: weights_at(corners(&projected, surface.faces[face]), x, y),
            };
            shown.extend(
                surface.picture(&projected, SIDE).covered().map(|pixel| spot(pixel).on(&points, &surface.faces)),
            );
        }
        spots::thinned(&shown, 6000)
    }

    /// For each level, the farthest that a shown point of it or of the exact level is from the other.
    pub fn distances(&self) -> Vec<f32> {
        let levels = &self.geometry.levels;
        let trees: Vec<_> =
            levels.iter().map(|level| Tree::new(&self.frames[0].points(level), &level.faces())).collect();
        let mut worst = vec![0.0f32; levels.len()];
        for (seed, frame) in self.frames.iter().enumerate() {
            let (exact_points, exact_shown) = (frame.points(&levels[0]), self.shown(&levels[0], frame, seed));
            let exact = trees[0].pose(&exact_points);
            for ((level, tree), worst) in levels.iter().zip(&trees).zip(&mut worst).skip(1) {
                let points = frame.points(level);
                for (tree, shown) in [(&tree.pose(&points), &exact_shown), (&exact, &self.shown(level, frame, seed))] {
                    shown.iter().for_each(|&point| {
                        *worst = worse(*worst, tree.nearest(point, Found::NOTHING, *worst).distance_squared)
                    });
                }
            }
        }
        worst.into_iter().map(f32::sqrt).collect()
    }
}
