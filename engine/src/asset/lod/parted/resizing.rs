//! Far away, builds differ in little but their height and their width. A level that is coarse enough is therefore posed without a
//! build, and each character scales it. All builds then share its poses, which are so few that they stay in the device's cache.

use glam::Affine3A;

use crate::animation::Pose;
use crate::asset::lod::Lod;
use crate::asset::lod::candidates::Simplifier;
use crate::asset::lod::posing::PalettePose;
use crate::asset::lod::triangles::golden_sequence;
use crate::model::ClipId;

/// A level is resized if that multiplies its error by no more than this.
const MAX_ERROR_GROWTH: f32 = 1.6;
/// How many poses each build is tried in, spread over the clips.
const POSES: usize = 24;

/// Pairs of poses in unit space: one with a build, and the same without it but scaled to its size.
pub(super) struct Resizing(Vec<[PalettePose; 2]>);

impl Resizing {
    pub fn new(Simplifier { model, rig, .. }: &Simplifier) -> Self {
        let (mut pairs, clips) = (Vec::new(), model.clips());
        for (build, skeleton) in model.builds().iter().zip(model.skeletons()) {
            for index in 0..POSES.min(1 + POSES * clips.len()) {
                let clip = (!clips.is_empty()).then(|| ClipId::new(index * clips.len() / POSES));
                let time_s = clip.map_or(0.0, |clip| golden_sequence(pairs.len()) * clips[clip.index()].duration_s());
                let mut scaled = Pose::sample(model, clip, time_s);
                scaled.model_from_joint.iter_mut().for_each(|it| *it = Affine3A::from_scale(build.size()) * *it);
                pairs.push([Pose::sample(&skeleton, clip, time_s), scaled].map(|pose| rig.frame(pose)));
            }
        }
        Self(pairs)
    }

    /// The error that a level of these pieces has when it is resized, unless that is too much more.
    pub fn error_of(&self, pieces: &[Lod]) -> Option<f32> {
        let resized = |piece: &Lod| {
            let apart = |[built, scaled]: &[PalettePose; 2]| {
                let gap = |vertex| built.position(piece, vertex).distance(scaled.position(piece, vertex));
                piece.vertices.iter().map(gap).fold(0.0, f32::max)
            };
            piece.error + self.0.iter().map(apart).fold(0.0, f32::max)
        };
        let limit = MAX_ERROR_GROWTH * pieces.iter().map(|piece| piece.error).fold(0.0, f32::max);
        let within = |most: f32, piece| Some(most.max(resized(piece))).filter(|&error| error <= limit);
        pieces.iter().try_fold(0.0, within)
    }
}
