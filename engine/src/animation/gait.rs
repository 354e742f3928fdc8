//! Measures a clip's gait from its feet: how much ground a cycle covers, and at which phase of its stride it starts.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3Swizzles};

use super::{Pose, Reach};
use crate::model::{Binding, ClipId, Model, Part};

/// How many poses of a clip are sampled.
const PHASES: usize = 64;

/// The joints that come nearest to the ground.
struct LowJoints {
    joints: Vec<usize>,
    /// The difference between the lowest and the highest joint, each taken at its lowest.
    height_range: f32,
}

/// Those of `joints` whose lowest point in `poses` is within this `share` of the height range from the bottom.
fn lowest_of(joints: &[usize], poses: &[Pose], share: f32) -> LowJoints {
    let lowest = |joint: usize| heights(poses, joint).fold(f32::MAX, f32::min);
    let [low, high] = min_and_max(joints.iter().map(|&joint| lowest(joint)));
    let is_low = |&joint: &usize| lowest(joint) <= low + share * (high - low);
    LowJoints { joints: joints.iter().copied().filter(is_low).collect(), height_range: high - low }
}

fn min_and_max(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// The skinned joints that a clip lifts and sets down. If some of them are low in the rest pose too, only those count,
/// which leaves out hands that sweep the floor.
fn feet_of(model: &Model, poses: &[Pose], reach: &Reach) -> Vec<usize> {
    // A rigid foot has a node of its own, whose origin may be anywhere, under its bone.
    let bone_of = |part: &Part| match part.binding {
        Binding::Rigid(node) => model.joints()[node.index()].parent.map(|bone| bone.index()),
        Binding::Skinned(_) => None,
    };
    let bones: BTreeSet<_> = model.parts().iter().filter_map(bone_of).collect();
    let joints: Vec<_> =
        (0..model.joints().len()).filter(|joint| reach.has_skin(*joint) || bones.contains(joint)).collect();
    let LowJoints { joints: mut feet, height_range: height } = lowest_of(&joints, poses, 0.1);
    let standing = lowest_of(&joints, &[Pose::sample(model, None, 0.0)], 0.07).joints;
    // A root that stays at the origin can carry skin too, so a foot must also move up and down.
    feet.retain(|&joint| {
        heights(poses, joint).any(|y| (y - poses[0].model_from_joint[joint].translation.y).abs() > 0.005 * height)
    });
    if feet.iter().any(|foot| standing.contains(foot)) {
        feet.retain(|foot| standing.contains(foot));
    }
    feet
}

fn heights(poses: &[Pose], joint: usize) -> impl Iterator<Item = f32> + Clone {
    poses.iter().map(move |pose| pose.model_from_joint[joint].translation.y)
}

/// The distance that one cycle of a clip covers: by its root motion, or else by how its planted feet slide back.
pub(crate) fn stride(model: &Model, reach: &Reach, clip: ClipId) -> f32 {
    let travelled = model.root_path(clip).last().map_or(0.0, |end| end.xy().length());
    if travelled > 0.02 * reach.loose() {
        return travelled;
    }
    let poses: Vec<_> = Pose::through(model, clip, PHASES).collect();
    // How far a foot moves from one pose to the next while it is on the ground.
    let mut steps = Vec::<Vec2>::new();
    for foot in feet_of(model, &poses, reach).into_iter().take(32) {
        let [low, high] = min_and_max(heights(&poses, foot));
        let places = poses.windows(2).map(|pair| [0, 1].map(|at| pair[at].model_from_joint[foot].translation));
        steps.extend(places.filter(|[a, b]| a.y.max(b.y) <= low + 0.1 * (high - low)).map(|[a, b]| (b - a).xz()));
    }
    // The step that is most like the others is taken. That rejects a foot that skims forward over the ground.
    let unlikeness = |step: Vec2| steps.iter().map(|other| other.distance(step).sqrt()).sum::<f32>();
    let typical = steps.iter().map(|&step| (unlikeness(step), step)).min_by(|a, b| a.0.total_cmp(&b.0));
    typical.map_or(0.0, |(_, step)| step.length() * PHASES as f32)
}

/// For each clip, the phase at which its feet best match the start of the clip that lifts its feet most. It is found by
/// cross-correlating the feet's heights. A clip that already matches, or has no stride, gets 0.
pub(crate) fn phases(model: &Model, reach: &Reach, clips: &[ClipId]) -> Vec<f32> {
    let poses: Vec<Vec<_>> = clips.iter().map(|&clip| Pose::through(model, clip, PHASES).collect()).collect();
    let Some(feet) = poses.iter().map(|poses| feet_of(model, poses, reach)).max_by_key(Vec::len) else {
        return Vec::new();
    };
    let lifts_of = |poses: &Vec<Pose>| -> Vec<Vec<f32>> {
        let about_mean = |&foot: &usize| {
            let mean = heights(poses, foot).sum::<f32>() / PHASES as f32;
            heights(poses, foot).map(|y| y - mean).collect()
        };
        feet.iter().map(about_mean).collect()
    };
    let lifts: Vec<_> = poses.iter().map(lifts_of).collect();
    let correlation = |a: &[Vec<f32>], b: &[Vec<f32>], shift: usize| -> f32 {
        a.iter().zip(b).flat_map(|(a, b)| (0..PHASES).map(move |at| a[at] * b[(at + shift) % PHASES])).sum()
    };
    let liveliest =
        lifts.iter().max_by(|a, b| correlation(a, a, 0).total_cmp(&correlation(b, b, 0))).unwrap_or(&lifts[0]);
    let phase = |own: &Vec<Vec<f32>>| {
        let scores = (0..PHASES).map(|shift| (correlation(liveliest, own, shift), shift));
        let (best, shift) = scores.fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best });
        let is_still = best < 0.01 * correlation(liveliest, liveliest, 0);
        if is_still || correlation(liveliest, own, 0) > 0.6 * best { 0.0 } else { shift as f32 / PHASES as f32 }
    };
    lifts.iter().map(phase).collect()
}

impl Model {
    /// How fast a clip covers ground, in model units a second: by its [root motion](Self::with_root_motion), or else as
    /// measured from its planted feet. `None` if the model has no such clip.
    pub fn ground_speed(&self, clip: ClipId) -> Option<f32> {
        let duration_s = self.clips().get(clip.index())?.duration_s();
        Some(if duration_s > 0.0 { stride(self, &Reach::new(self), clip) / duration_s } else { 0.0 })
    }
}
