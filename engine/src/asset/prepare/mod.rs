//! Turns a model into what the kernels read. It needs no device, so it can run on any thread.

mod clips;
mod emitting;
mod keys;
mod loading;
mod packing;
mod paint;
mod program;
mod software;
mod strips;
mod surface;
mod textures;

use std::sync::Arc;

use glam::Vec3;
use throng_shaders::layout::{ClipInfo, LodInfo, MAX_LODS, NONE};

pub use loading::{LoadError, Loading};
pub(crate) use packing::{pack_affine, unpack_affine, unpack_normal};
pub(crate) use paint::Paint;

use crate::animation::Reach;
use crate::asset::lod::{self, Geometry, PipelineKey};
use crate::model::{Binding, Model};
use crate::{Cancelled, Progress};
use emitting::Emitting;
use keys::Keys;
use program::Programs;
use software::SoftwareSurface;
use surface::Surface;
use textures::Textures;

const _: () = assert!(lod::MAX_LODS <= MAX_LODS as usize);

/// A model with its detail levels, bounds, mipmaps and packed clips, ready for a [`Scene`](crate::Scene). Clones share
/// their data.
#[derive(Clone)]
pub struct PreparedModel(pub(crate) Arc<Packed>);

pub(crate) struct Packed {
    pub model: Model,
    /// Offsets into the scene's tables are left 0.
    pub lods: Vec<LodInfo>,
    /// The exact level again, with a program that also saves every joint, in order, after the palette.
    pub query_lod: LodInfo,
    /// The rest pose's, then each clip's.
    pub clips: Vec<ClipInfo>,
    pub pipeline_keys: Vec<PipelineKey>,
    pub surface: Surface,
    pub software: SoftwareSurface,
    pub programs: Programs,
    pub keys: Keys,
    pub skeleton: Reach,
    /// [`Reach::extremes`].
    pub extremes: Vec<(f32, f32)>,
    /// How far from its origin it reaches with its joints turned any way.
    pub loose_reach: f32,
    /// For each joint, its parent or `NONE`.
    pub parents: Vec<u32>,
    pub emitting: Emitting,
    pub textures: Textures,
    /// For each part, for each vertex of its mesh: its place in the exact level.
    pub exact_vertices: Vec<Vec<u32>>,
}

/// One detail level of a [`PreparedModel`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DetailLevel {
    /// How far it strays from the exact surface while animated, in model units.
    pub error: f32,
    /// Those that are skinned for it.
    pub vertices: u32,
    /// Those that are drawn.
    pub triangles: u32,
    /// Those that are posed for it.
    pub joints: u32,
}

/// Why a model could not be prepared.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PrepareError {
    /// It has more of something than the kernels can count.
    #[error("{model} has {count} {what}, and the limit is {limit}; split it into several models")]
    TooMany {
        /// Its name.
        model: String,
        /// What there is too much of.
        what: &'static str,
        /// How many it has.
        count: usize,
        /// How many it may have.
        limit: usize,
    },
    /// [`Progress::cancel`] was called.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

fn at_most(model: &Model, what: &'static str, count: usize, limit: usize) -> Result<(), PrepareError> {
    if count > limit {
        Err(PrepareError::TooMany { model: model.name().to_owned(), what, count, limit })
    } else {
        Ok(())
    }
}

impl PreparedModel {
    /// Prepares `model`, on all cores. A character of 10,000 vertices takes about a second of CPU time.
    pub fn new(model: &Model) -> Result<Self, PrepareError> {
        Self::with_progress(model, &Progress::default())
    }

    /// The same, reporting to `progress` and stopping if that is cancelled.
    pub fn with_progress(model: &Model, progress: &Progress) -> Result<Self, PrepareError> {
        let tracks = (model.clips().len() + 1).saturating_mul(keys::tracks_per_clip(model));
        at_most(model, "pairs of a clip and a joint's position, rotation or scale", tracks, 1 << 23)?;
        let geometry = Geometry::new(model, &progress.stage(0.0, 0.8))?;
        at_most(model, "pairs of a joint and an inverse bind matrix", geometry.palette.len(), 1 << 16)?;
        let clips = clips::describe(model, &geometry, &progress.stage(0.8, 0.9))?;

        let skinned = model.parts().iter().any(|part| matches!(part.binding, Binding::Skinned(_)));
        let moves = skinned || !model.clips().is_empty() || !model.morphs().is_empty();
        let (mut surface, mut programs) = (Surface::new(model, &geometry, moves), Programs::default());
        let mut levels = Vec::new();
        for level in &geometry.levels {
            progress.report(0.9)?;
            let (mut info, slots) = programs.add(model, &geometry, level, false);
            surface.add(&geometry, level, &slots, &mut info);
            levels.push(if moves { info } else { LodInfo { palette_size: 0, step_count: 0, ..info } });
        }
        let (mut software, skeleton) = (SoftwareSurface::default(), Reach::new(model));
        let extremes = skeleton.extremes();
        for (level, info) in geometry.levels.iter().zip(&mut levels).rev() {
            software.add(&geometry, level, info, || surface.extents(&geometry, level, &extremes));
        }
        let (query, _) = programs.add(model, &geometry, &geometry.levels[0], true);
        let query_lod = LodInfo { vertex_count: if moves { levels[0].vertex_count } else { 0 }, ..query };

        let emitting = Emitting::new(&geometry, |level| surface.extents(&geometry, level, &extremes));
        let (surface, keys, textures) =
            (surface.finish(), Keys::new(model), Textures::new(model, &geometry.pipeline_keys));
        progress.report(1.0)?;
        let (model, Geometry { pipeline_keys, exact_vertices, .. }) = (model.clone(), geometry);
        let parents = model.joints().iter().map(|joint| joint.parent.map_or(NONE, |parent| parent.index() as u32));
        Ok(Self(Arc::new(Packed {
            extremes,
            loose_reach: reach_of(&clips).max(skeleton.loose() + levels[levels.len() - 1].error),
            skeleton,
            parents: parents.collect(),
            model,
            lods: levels,
            query_lod,
            clips,
            pipeline_keys,
            surface,
            software,
            programs,
            keys,
            emitting,
            textures,
            exact_vertices,
        })))
    }

    /// The model that it was made from.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// From exact to coarsest.
    pub fn levels(&self) -> Vec<DetailLevel> {
        let triangles = |index| {
            let ranges = self.0.surface.ranges.iter().flatten();
            ranges.filter(|range| range.lod == index).map(|range| range.triangle_count).sum()
        };
        let describe = |(index, level): (u32, &LodInfo)| DetailLevel {
            error: level.error,
            vertices: level.vertex_count,
            triangles: triangles(index),
            joints: level.step_count,
        };
        (0..).zip(&self.0.lods).map(describe).collect()
    }
}

fn reach_of(clips: &[ClipInfo]) -> f32 {
    clips.iter().map(|clip| Vec3::length(clip.center) + clip.radius).fold(0.0, f32::max)
}

impl Packed {
    /// How far from its origin any pose reaches.
    pub fn reach(&self) -> f32 {
        reach_of(&self.clips)
    }

    /// The farthest that a point moves from any clip's pose to any other's: across all their spheres, on an arc.
    pub fn swing(&self) -> f32 {
        2.5 * self.clips.iter().map(|clip| clip.center.distance(self.clips[0].center) + clip.radius).fold(0.0, f32::max)
    }

    /// For each level, how far the skin strays when those of `joints` that the level does without are turned.
    pub fn errors_without(&self, joints: &[usize]) -> Vec<f32> {
        let levers = self.skeleton.levers();
        let error = |level: &LodInfo| {
            let mut posed = vec![false; levers.len()];
            let steps = &self.programs.steps[level.first_step as usize..][..level.step_count as usize];
            steps.iter().for_each(|step| posed[step.joint as usize] = true);
            joints.iter().filter(|&&joint| !posed[joint]).map(|&joint| 2.0 * levers[joint]).fold(0.0, f32::max)
        };
        self.lods.iter().map(error).collect()
    }

    /// Whether it needs the G-buffer's channels for emission and occlusion.
    pub fn needs_full_gbuffer(&self) -> bool {
        self.surface.glows
            || self
                .pipeline_keys
                .iter()
                .any(|pipeline_key| pipeline_key.maps.is_some_and(|maps| maps.occlusion.is_some()))
    }

    /// The contents of each of the model's buffers, with its name.
    pub fn buffers(&self) -> [(&'static str, &[u8]); 17] {
        use bytemuck::cast_slice as bytes;
        let Self { surface, software, programs, keys, .. } = self;
        [
            ("rest_vertices", bytes(&surface.rest_vertices)),
            ("placed_vertices", bytes(&surface.placed_vertices)),
            ("attributes", bytes(&surface.attributes)),
            ("placed_tangents", bytes(&surface.placed_tangents)),
            ("details", bytes(&surface.details)),
            ("maps", bytes(&self.textures.places)),
            ("extras", bytes(&surface.extras)),
            ("extra_influences", bytes(&surface.extra_influences)),
            ("morph_deltas", bytes(&surface.morph_deltas)),
            ("indices", bytes(&surface.indices)),
            ("software_steps", bytes(&software.steps)),
            ("software_triangles", bytes(&software.triangles)),
            ("steps", bytes(&programs.steps)),
            ("binds", bytes(&programs.binds)),
            ("tracks", bytes(&keys.tracks)),
            ("parents", bytes(&self.parents)),
            ("keys", bytes(&keys.words)),
        ]
    }

    /// How many moments of a clip the characters of a level choose from when they share poses.
    pub fn shared_phases(&self, level: &LodInfo, clip: &ClipInfo) -> u32 {
        clips::shared_phases(level, clip, self.clips.len(), std::ptr::eq(level, &self.lods[self.lods.len() - 1]))
    }
}

impl std::fmt::Debug for PreparedModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PreparedModel").field("name", &self.model().name()).field("levels", &self.levels()).finish()
    }
}
