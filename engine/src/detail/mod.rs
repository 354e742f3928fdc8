//! A model's geometry made ready for crowds: welded, bounded, and at every level of detail.
//!
//! `exact` merges the parts, `ladder` adds the coarser levels (`textured`, then `baked`) and `bounds` encloses them
//! all. `docs/detail.md` says what a level's error means.

mod baked;
mod bounds;
mod exact;
mod ladder;
mod lamps;
mod measure;
mod mirroring;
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
pub(crate) use texels::mipmaps;

use crate::model::{JointId, Model, MorphId, Texture, Topology};
use crate::{Cancelled, Progress};

/// The most levels that a model has, the exact one included.
pub(crate) const MAX_LEVELS: usize = 16;

/// Everything about a model's surface that drawing needs.
#[derive(Debug)]
pub(crate) struct Geometry {
    /// Each distinct pair of a joint and an inverse bind matrix that a vertex uses.
    pub palette: Vec<PaletteEntry>,
    /// The distinct ways in which the surface is drawn.
    pub styles: Vec<Style>,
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

/// What cannot change within one draw. Materials that differ only in factors share a style.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub topology: Topology,
    /// The base colour. Its coordinate set and transform are already in [`Vertex::uv`].
    pub texture: Option<Texture>,
    /// The surface is there where alpha is at least this.
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    /// A clip changes its handedness, so winding does not tell its front from its back. It is double-sided too.
    pub flips: bool,
}

/// The whole model at one level of detail.
#[derive(Debug, Default)]
pub(crate) struct Level {
    /// How far this level strays from the exact surface while it is animated, in model units.
    pub error: f32,
    pub vertices: Vec<Vertex>,
    /// For each of [`Geometry::styles`]; empty where the level has nothing of that style. Front faces are
    /// counter-clockwise in the rest pose, under mirrored joints too.
    pub indices: Vec<Vec<u32>>,
    /// What [`Vertex::influences`] points into.
    pub influences: Vec<PaletteInfluence>,
    /// What [`Vertex::morphs`] points into.
    pub morphs: Vec<MorphOffset>,
}

#[derive(Clone, Debug)]
pub(crate) struct Vertex {
    /// In bind space.
    pub position: Vec3,
    /// In bind space; zero where faces are shaded flat.
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear RGBA: the material's factor times the vertex colour, times the texture where the style has none.
    pub color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub tint_weight: f32,
    pub unlit: bool,
    /// At least one, strongest first. The weights are positive and sum to 1.
    pub influences: std::ops::Range<u32>,
    /// Only the targets that move this vertex.
    pub morphs: std::ops::Range<u32>,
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
}

/// In model space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}
