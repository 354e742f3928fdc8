//! Compares finished LODs with the exact one, in model space, in poses and views that were not used in making them.

use glam::Vec3A;

use crate::asset::lod::posing::PalettePose;
use crate::asset::lod::surface::Surface;
use crate::asset::lod::triangles::nearest::{Bvh, Nearest};
use crate::asset::lod::triangles::raster::{Camera, barycentrics_at, direction};
use crate::asset::lod::triangles::samples::{self, SurfaceSample};
use crate::asset::lod::triangles::{area_normal, corners, interpolate};
use crate::asset::lod::{Geometry, Lod};
use crate::fixtures::worse;
use crate::model::{ClipId, Model};

/// Front, side, above, the back from a little above, a high camera, and a sun.
pub const EYES: [Vec3A; 6] =
    [Vec3A::Z, Vec3A::X, Vec3A::Y, Vec3A::new(-0.3, 0.1, -1.0), Vec3A::new(0.0, 0.5, 0.9), Vec3A::new(1.0, 2.0, 1.0)];
const SIDE: usize = 160;

pub struct Audit<'a> {
    model: &'a Model,
    geometry: &'a Geometry,
    pub frames: Vec<PalettePose>,
}

/// Sums over the pixels that an LOD covers.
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
            PalettePose::new(model, &geometry.palette, Some(ClipId::new(clip)), time_s)
        };
        let rest = || vec![PalettePose::new(model, &geometry.palette, None, 0.0)];
        Self { model, geometry, frames: if clips.is_empty() { rest() } else { (0..count).map(frame).collect() } }
    }

    fn surface(&self, lod: &'a Lod) -> Surface<'a> {
        Surface::new(self.model, &self.geometry.pipeline_keys, lod)
    }

    pub fn camera(&self, frame: &PalettePose, eye: Vec3A, side: usize) -> Camera {
        Camera::framing(&frame.points(&self.geometry.lods[0]), eye.normalize(), side)
    }

    /// Each covered pixel's column, row, colour, and colour under a sun and a sky.
    pub fn draw(
        &self,
        lod: &'a Lod,
        frame: &PalettePose,
        camera: Camera,
        side: usize,
    ) -> Vec<(usize, usize, Vec3A, Vec3A)> {
        let (surface, points) = (self.surface(lod), frame.points(lod));
        let normals = frame.normals(lod);
        let projected = camera.project(&points);
        let shade = |(x, y, index): (usize, usize, usize)| {
            let face = surface.faces[index];
            let barycentrics = barycentrics_at(corners(&projected, face), x, y);
            let normal = interpolate(corners(&normals, face), barycentrics)
                .normalize_or(area_normal(corners(&points, face)).normalize_or_zero());
            let normal = normal * area_normal(corners(&projected, face)).z.signum();
            let color = surface.material(index, barycentrics).0.rgb();
            (x, y, color, color * (0.3 + 0.8 * normal.dot(EYES[5].normalize()).max(0.0)))
        };
        surface.rasterise(&projected, side).covered().map(shade).collect()
    }

    /// How `lod` looks from each of [`EYES`], over all the poses.
    pub fn looks(&self, lod: &'a Lod) -> [Look; 6] {
        EYES.map(|eye| self.appearance(lod, eye, SIDE))
    }

    /// How `lod` looks from `eye` in pictures of `side` pixels, over all the poses.
    pub fn appearance(&self, lod: &'a Lod, eye: Vec3A, side: usize) -> Look {
        let pixels = self.frames.iter().flat_map(|frame| self.draw(lod, frame, self.camera(frame, eye, side), side));
        pixels.fold(Look::default(), |sum, (_, _, color, lit)| Look {
            area: sum.area + 1.0,
            color: sum.color + color,
            lit: sum.lit + lit,
        })
    }

    /// Points of `lod` that pixels show in `frame`.
    fn shown(&self, lod: &'a Lod, frame: &PalettePose, seed: usize) -> Vec<Vec3A> {
        let (surface, points) = (self.surface(lod), frame.points(lod));
        let mut shown = Vec::new();
        for view in 0..4 {
            let projected = self.camera(frame, direction(1000 + 4 * seed + view), SIDE).project(&points);
            let sample = |(x, y, face): (usize, usize, usize)| SurfaceSample {
                face: face as u32,
                barycentrics: barycentrics_at(corners(&projected, surface.faces[face]), x, y),
            };
            shown.extend(
                surface.rasterise(&projected, SIDE).covered().map(|pixel| sample(pixel).on(&points, &surface.faces)),
            );
        }
        samples::subsample(&shown, 6000)
    }

    /// For each LOD, the farthest that a shown point of it or of the exact LOD is from the other.
    pub fn distances(&self) -> Vec<f32> {
        let lods = &self.geometry.lods;
        let bvhs: Vec<_> = lods.iter().map(|lod| Bvh::new(&self.frames[0].points(lod), &lod.faces())).collect();
        let mut worst = vec![0.0f32; lods.len()];
        for (seed, frame) in self.frames.iter().enumerate() {
            let (exact_points, exact_shown) = (frame.points(&lods[0]), self.shown(&lods[0], frame, seed));
            let exact = bvhs[0].pose(&exact_points);
            for ((lod, bvh), worst) in lods.iter().zip(&bvhs).zip(&mut worst).skip(1) {
                let points = frame.points(lod);
                for (bvh, shown) in [(&bvh.pose(&points), &exact_shown), (&exact, &self.shown(lod, frame, seed))] {
                    shown.iter().for_each(|&point| {
                        *worst = worse(*worst, bvh.nearest(point, Nearest::NOTHING, *worst).distance_squared)
                    });
                }
            }
        }
        worst.into_iter().map(f32::sqrt).collect()
    }
}
