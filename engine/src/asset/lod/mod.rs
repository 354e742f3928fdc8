//! A model's geometry made ready for crowds: welded, bounded, and at every level of detail.
//!
//! `exact` merges the parts, `ladder` adds the coarser levels (`textured`, then `baked`) and `bounds` encloses them
//! all. `docs/detail.md` says what a level's error means.

mod baked;
mod bounds;
mod cutout;
mod exact;
mod ladder;
mod lamps;
mod lineage;
mod measure;
mod mirroring;
mod pipeline_key;
mod posing;
mod probe;
mod repertoire;
mod rig;
mod study;
#[cfg(test)]
mod tests;
mod texels;
mod textured;
mod thin;
mod travel;
mod weld;

use glam::{Affine3A, Vec2, Vec3, Vec4};

pub(crate) use bounds::morph_limits;
pub(crate) use pipeline_key::PipelineKey;
pub(crate) use texels::{Encoding, mipmaps};

use crate::model::{JointId, Model, MorphId};
use crate::{Cancelled, Progress};

/// The most levels that a model has, the exact one included.
pub(crate) const MAX_LODS: usize = 16;

/// Everything about a model's surface that drawing needs.
#[derive(Debug)]
pub(crate) struct Geometry {
    /// Each distinct pair of a joint and an inverse bind matrix that a vertex uses.
    pub palette: Vec<PaletteEntry>,
    /// The distinct ways in which the surface is drawn.
    pub pipeline_keys: Vec<PipelineKey>,
    /// From exact to coarsest: `error` rises, and the counts of vertices and triangles fall. Never empty.
    pub levels: Vec<Level>,
    /// For each part, for each vertex of its mesh, used or not: its place in the exact level's vertices.
    pub exact_vertices: Vec<Vec<u32>>,
    /// Around every level at rest, then through each clip in turn; for any morph weights from -1 to 1 too.
    pub bounds: Vec<Sphere>,
}

impl Geometry {
    /// Prepares `model`. The result depends on nothing else.
    pub fn new(model: &Model, progress: &Progress) -> Result<Self, Cancelled> {
        let mut geometry = exact::merge(model, &progress.stage(0.0, 0.1))?;
        ladder::add_levels(model, &mut geometry, &progress.stage(0.1, 0.9))?;
        geometry.bounds = bounds::spheres(model, &geometry, &progress.stage(0.9, 1.0))?;
        Ok(geometry)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PaletteEntry {
    pub joint: JointId,
    pub joint_from_bind: Affine3A,
}

/// The whole model at one level of detail.
#[derive(Debug, Default)]
pub(crate) struct Level {
    /// How far this level strays from the exact surface while it is animated, in model units.
    pub error: f32,
    /// Whether it is baked, so that its parts cannot be told apart.
    pub merged: bool,
    pub vertices: Vec<Vertex>,
    /// For each of [`Geometry::pipeline_keys`]; empty where the level has nothing of that pipeline key. Front faces are
    /// counter-clockwise in the rest pose, under mirrored joints too.
    pub indices: Vec<Vec<u32>>,
    /// What [`Vertex::influences`] points into.
    pub influences: Vec<PaletteInfluence>,
    /// What [`Vertex::morphs`] points into.
    pub morphs: Vec<MorphOffset>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Vertex {
    /// In bind space.
    pub position: Vec3,
    /// In bind space; zero where faces are shaded flat.
    pub normal: Vec3,
    /// In bind space, with the bitangent's sign; zero without a normal map.
    pub tangent: Vec4,
    pub uvs: [Vec2; 2],
    /// Linear RGBA: the material's factor times the vertex colour, times the texture where the pipeline key has none.
    pub color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub tint_weight: f32,
    pub unlit: bool,
    /// The factor of its emission, times that texture where the pipeline key has none.
    pub glow: Vec3,
    pub owner: Owner,
    /// At least one, strongest first. The weights are positive and sum to 1.
    pub influences: std::ops::Range<u32>,
    /// Only the targets that move this vertex.
    pub morphs: std::ops::Range<u32>,
}

/// Whose a vertex is, for outfits. Parts and materials count from 1; 0 is none, or one past [`Owner::MOST`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Owner {
    pub part: u8,
    pub materials: [u8; 2],
    /// That of the second material, over 255.
    pub share: u8,
}

impl Owner {
    pub const MOST: usize = u8::MAX as usize;

    pub fn number(index: usize) -> u8 {
        u8::try_from(index + 1).unwrap_or(0)
    }

    pub fn word(self) -> u32 {
        u32::from_le_bytes([self.part, self.materials[0], self.materials[1], self.share])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PaletteInfluence {
    /// A position in [`Geometry::palette`].
    pub entry: u32,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MorphOffset {
    pub morph: MorphId,
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
}

/// In model space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}
