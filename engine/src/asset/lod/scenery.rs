//! The LODs of one chunk of a level's scenery. They keep their textures, and their vertices stay where the chunk was cut from
//! its neighbours, so that no crack opens between two LODs.

use glam::Vec3;

use super::textured::{self, Borders};
use super::{Geometry, bounds, exact};
use crate::model::Model;
use crate::{Cancelled, Progress};

/// The share of its predecessor's triangles that each LOD aims for, and the most that it may keep.
const RATIOS: [f32; 2] = [0.35, 0.7];
/// So few triangles gain nothing from a coarser LOD.
const COARSE_FACES: usize = 64;
/// The simplifier's error is a quadric's, which is nearer to a mean than to a maximum.
const ERROR_MARGIN: f32 = 2.0;

impl Geometry {
    /// `chunk` has only triangles, which nothing animates, and is about a unit across. It meets other chunks at `cuts`.
    pub fn of_scenery(chunk: &Model, cuts: &[Vec3], progress: &Progress) -> Result<Self, Cancelled> {
        let mut geometry = exact::merge(chunk, progress)?;
        let (borders, exact) = (Borders::at(cuts.iter().copied()), geometry.lods[0].clone());
        let (mut faces, mut error) = (exact.face_count(), 1e-6);
        while faces > COARSE_FACES {
            let mut lod = textured::simplify(&exact, (faces as f32 * RATIOS[0]) as usize, &[], &borders);
            if !(1..=(faces as f32 * RATIOS[1]) as usize).contains(&lod.face_count()) {
                break;
            }
            (faces, error) = (lod.face_count(), (ERROR_MARGIN * lod.error).max(1.01 * error));
            lod.error = error;
            geometry.lods.push(lod);
        }
        geometry.bounds = bounds::spheres(chunk, &geometry, progress)?;
        Ok(geometry)
    }
}
