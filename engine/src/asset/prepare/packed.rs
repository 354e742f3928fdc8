//! The buffers and tables of a prepared model, as the renderer reads them.

use std::ops::Range;

use glam::{Vec3, Vec4};
use throng_shaders::layout::{ClipInfo, LodInfo};

use super::clips;
use super::emitting::Emitting;
use super::keys::Keys;
use super::program::Programs;
use super::software::SoftwareSurface;
use super::surface::Surface;
use super::textures::Textures;
use crate::animation::Reach;
use crate::asset::lod::PipelineKey;
use crate::model::Model;

/// All that a [`PreparedModel`](super::PreparedModel) holds.
pub(crate) struct Packed {
    pub model: Model,
    /// The merged chain and then the per-part one, each from exact to coarsest. Their offsets into the scene's tables are left 0.
    pub lods: Vec<LodInfo>,
    /// Where the per-part chain starts. It is 0 for a model with a wardrobe, which has no other.
    pub first_parted: usize,
    /// For each LOD, whether an artist has made it.
    pub is_authored: Vec<bool>,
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
    /// The rows of all the builds of its wardrobe.
    pub builds: Vec<Vec4>,
    pub skeleton: Reach,
    /// For each joint, its greatest distance from the origin and its greatest scale: [`Reach::extremes`].
    pub extremes: Vec<(f32, f32)>,
    /// How far the model reaches from its origin with its joints turned any way, as IK or a supplied pose may turn them.
    pub loose_reach: f32,
    /// For each joint, its parent or `NONE`.
    pub parents: Vec<u32>,
    pub emitting: Emitting,
    pub textures: Textures,
    /// The model whose images it samples, if it has no mip chains of its own. The chunks of a level's scenery share theirs.
    pub image_lender: Option<std::sync::Arc<Packed>>,
    /// For each part, for each vertex of its mesh: its index in the exact LOD.
    pub exact_vertices: Vec<Vec<u32>>,
}

/// How far from the origin the bounds of these clips reach.
pub(super) fn reach_of(clips: &[ClipInfo]) -> f32 {
    clips.iter().map(|clip| Vec3::length(clip.center) + clip.radius).fold(0.0, f32::max)
}

impl Packed {
    /// The LODs of a character that has hidden nothing.
    pub fn main_chain(&self) -> Range<usize> {
        0..if self.first_parted == 0 { self.lods.len() } else { self.first_parted }
    }

    pub fn parted_chain(&self) -> Range<usize> {
        self.first_parted..self.lods.len()
    }

    /// The coarsest LOD of the main chain that is no coarser than the one in this row.
    pub fn main_level_of(&self, row: usize) -> usize {
        self.main_chain().rfind(|&level| self.lods[level].error <= self.lods[row].error).unwrap_or(0)
    }

    /// How far from its origin any pose reaches.
    pub fn reach(&self) -> f32 {
        reach_of(&self.clips)
    }

    /// An upper bound on how far a point moves in a blend from any clip's pose to any other's: across all their
    /// bounding spheres, on an arc.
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

    /// How many phases of a clip the characters of one build choose from when they share poses at the LOD in this row.
    pub fn shared_phases(&self, row: usize, clip: &ClipInfo) -> u32 {
        let is_coarsest = [self.first_parted, self.lods.len()].contains(&(row + 1));
        clips::shared_phases(&self.lods[row], clip, self.clips.len(), self.posed_builds(row), is_coarsest)
    }

    /// How many builds have poses of their own at the LOD in this row. It is at least 1.
    pub fn posed_builds(&self, row: usize) -> usize {
        if self.lods[row].is_resized == 0 { self.model.builds().len().max(1) } else { 1 }
    }
}
