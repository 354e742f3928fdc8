//! Packs a model into the buffers that the shaders read. It needs no device, so it can run on any thread.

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

/// A model with its levels of detail (LODs), bounds, mipmaps and packed clips, ready for a [`Scene`](crate::Scene). Clones share their data.
#[derive(Clone)]
pub struct PreparedModel(pub(crate) Arc<Packed>);

/// All that a [`PreparedModel`] holds.
pub(crate) struct Packed {
    pub model: Model,
    /// From exact to coarsest. Their offsets into the scene's tables are left 0.
    pub lods: Vec<LodInfo>,
    /// The exact LOD again, for pose queries: its pose program also saves every joint, in order, after the palette.
    pub query_lod: LodInfo,
    /// The bounds and the speed of the rest pose, then of each clip.
    pub clips: Vec<ClipInfo>,
    pub pipeline_keys: Vec<PipelineKey>,
    pub surface: Surface,
    /// The LODs that the software rasteriser can draw.
    pub software: SoftwareSurface,
    pub programs: Programs,
    pub keys: Keys,
    pub skeleton: Reach,
    /// For each joint, its greatest distance from the origin and its greatest scale: [`Reach::extremes`].
    pub extremes: Vec<(f32, f32)>,
    /// How far the model reaches from its origin with its joints turned any way, as IK or a supplied pose may turn them.
    pub loose_reach: f32,
    /// For each joint, its parent or `NONE`.
    pub parents: Vec<u32>,
    pub emitting: Emitting,
    pub textures: Textures,
    /// For each part, for each vertex of its mesh: its index in the exact LOD.
    pub exact_vertices: Vec<Vec<u32>>,
}

/// One level of detail (LOD) of a [`PreparedModel`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DetailLevel {
    /// The largest distance between it and the exact surface while they are animated, in model units.
    pub error: f32,
    /// How many vertices are skinned for it.
    pub vertices: u32,
    /// How many triangles are drawn for it.
    pub triangles: u32,
    /// How many joints are posed for it.
    pub joints: u32,
}

/// Why a model could not be prepared.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PrepareError {
    /// The model has more of something than the shaders can index.
    #[error("{model} has {count} {what}, and the limit is {limit}; split it into several models")]
    TooMany {
        /// The model's name.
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

fn check_count(model: &Model, what: &'static str, count: usize, limit: usize) -> Result<(), PrepareError> {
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

    /// As [`new`](Self::new), but reports to `progress`, and stops if that is cancelled.
    pub fn with_progress(model: &Model, progress: &Progress) -> Result<Self, PrepareError> {
        let tracks = (model.clips().len() + 1).saturating_mul(keys::tracks_per_clip(model));
        check_count(model, "pairs of a clip and a joint's position, rotation or scale", tracks, 1 << 23)?;
        let geometry = Geometry::new(model, &progress.stage(0.0, 0.8))?;
        check_count(model, "pairs of a joint and an inverse bind matrix", geometry.palette.len(), 1 << 16)?;
        let clips = clips::describe(model, &geometry, &progress.stage(0.8, 0.9))?;

        let skinned = model.parts().iter().any(|part| matches!(part.binding, Binding::Skinned(_)));
        let is_animated = skinned || !model.clips().is_empty() || !model.morphs().is_empty();
        let (mut surface, mut programs) = (Surface::new(model, &geometry, is_animated), Programs::default());
        let mut lods = Vec::new();
        for lod in &geometry.lods {
            progress.report(0.9)?;
            let (mut info, slots) = programs.add(model, &geometry, lod, false);
            surface.add(&geometry, lod, &slots, &mut info);
            lods.push(if is_animated { info } else { LodInfo { palette_size: 0, step_count: 0, ..info } });
        }
        let (mut software, skeleton) = (SoftwareSurface::default(), Reach::new(model));
        let extremes = skeleton.extremes();
        for (lod, info) in geometry.lods.iter().zip(&mut lods).rev() {
            software.add(&geometry, lod, info, || surface.extents(&geometry, lod, &extremes));
        }
        let (query, _) = programs.add(model, &geometry, &geometry.lods[0], true);
        let query_lod = LodInfo { vertex_count: if is_animated { lods[0].vertex_count } else { 0 }, ..query };

        let emitting = Emitting::new(&geometry, |lod| surface.extents(&geometry, lod, &extremes));
        let (surface, keys, textures) =
            (surface.finish(), Keys::new(model), Textures::new(model, &geometry.pipeline_keys));
        progress.report(1.0)?;
        let Geometry { pipeline_keys, exact_vertices, .. } = geometry;
        let parents = model.joints().iter().map(|joint| joint.parent.map_or(NONE, |parent| parent.index() as u32));
        Ok(Self(Arc::new(Packed {
            extremes,
            loose_reach: reach_of(&clips).max(skeleton.loose() + lods[lods.len() - 1].error),
            skeleton,
            parents: parents.collect(),
            model: model.clone(),
            lods,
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

    /// Its LODs, from the exact one to the coarsest.
    pub fn levels(&self) -> Vec<DetailLevel> {
        let triangles = |index| {
            let ranges = self.0.surface.ranges.iter().flatten();
            ranges.filter(|range| range.lod == index).map(|range| range.triangle_count).sum()
        };
        let describe = |(index, lod): (u32, &LodInfo)| DetailLevel {
            error: lod.error,
            vertices: lod.vertex_count,
            triangles: triangles(index),
            joints: lod.step_count,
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

    /// An upper bound on how far a point moves in a blend from any clip's pose to any other's: across all their bounding spheres, on an arc.
    pub fn swing(&self) -> f32 {
        2.5 * self.clips.iter().map(|clip| clip.center.distance(self.clips[0].center) + clip.radius).fold(0.0, f32::max)
    }

    /// For each LOD, the error that it gains if `joints` are turned freely, from those of them that it does not pose.
    pub fn errors_without(&self, joints: &[usize]) -> Vec<f32> {
        let levers = self.skeleton.levers();
        let error = |lod: &LodInfo| {
            let mut posed = vec![false; levers.len()];
            let steps = &self.programs.steps[lod.first_step as usize..][..lod.step_count as usize];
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
            ("maps", bytes(&self.textures.transforms)),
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

    /// How many phases of a clip the characters at this LOD choose from when they share poses.
    pub fn shared_phases(&self, lod: &LodInfo, clip: &ClipInfo) -> u32 {
        clips::shared_phases(lod, clip, self.clips.len(), std::ptr::eq(lod, &self.lods[self.lods.len() - 1]))
    }
}

impl std::fmt::Debug for PreparedModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PreparedModel").field("name", &self.model().name()).field("levels", &self.levels()).finish()
    }
}
