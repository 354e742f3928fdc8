//! A model's geometry made ready for crowds: welded, bounded, and with a chain of LODs.
//!
//! `exact` merges the parts into LOD 0. `chain` adds the coarser LODs: first those that came with the model (`authored`),
//! then those that keep their textures (`textured`), then single meshes with their materials baked into vertex colours (`baked`). `parted` makes a second
//! chain of the same kinds, part by part, for characters that hide some. `bounds` encloses them all. `docs/detail.md` says what an
//! LOD's error means.

mod authored;
mod baked;
mod bounds;
mod candidates;
mod chain;
mod check;
mod cutout;
mod daylight;
mod exact;
mod geometry;
mod measure;
mod mirroring;
mod motion_bounds;
mod owners;
mod parted;
mod pipeline_key;
mod posing;
mod prune;
mod reference_views;
mod relative_error;
mod rig;
mod sample_poses;
mod scenery;
mod surface;
#[cfg(test)]
mod tests;
mod texels;
mod textured;
mod triangles;
mod weld;

pub(crate) use bounds::morph_limits;
pub(crate) use geometry::{
    Geometry, Lod, MAX_LODS, MorphOffset, Owner, PaletteEntry, PaletteInfluence, Sphere, Vertex,
};
pub(crate) use pipeline_key::PipelineKey;
pub(crate) use surface::Surface;
pub(crate) use texels::{Encoding, mipmaps};
pub(crate) use triangles::samples::inside as point_in_triangle;

use crate::model::Model;
use crate::{Cancelled, Progress};

impl Geometry {
    /// Builds the LOD chain and the bounds. The result is deterministic, whatever the number of threads.
    pub fn new(model: &Model, progress: &Progress) -> Result<Self, Cancelled> {
        let mut geometry = exact::merge(model, &progress.stage(0.0, 0.1))?;
        chain::add_lods(model, &mut geometry, &progress.stage(0.1, 0.9))?;
        geometry.bounds = bounds::spheres(model, &geometry, &progress.stage(0.9, 1.0))?;
        Ok(geometry)
    }
}
