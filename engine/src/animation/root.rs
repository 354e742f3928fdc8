//! Takes travel out of clips, for a graph to give to the character instead.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use super::rotation::rotation_of;
use super::{Locals, Pose};
use crate::model::{Clip, ClipId, Interpolation, JointId, Keys, Model, Track, UnknownName};

const SAMPLES_PER_S: f32 = 60.0;
const MOST_SAMPLES: f32 = 65_536.0;

/// What [`Model::with_root_motion`] takes from a joint: always its travel over the ground and its turn about +Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootMotion {
    /// All of them. For a joint that exists to carry the motion.
    Exact,
    /// A steady arc from where it starts to where it ends. For hips, whose sway stays in the clip.
    Steady,
}

/// Where the character's origin has got to, and how far it has turned.
type Place = (Vec3, f32);

fn places(joints: &[Affine3A], how: RootMotion) -> Vec<Place> {
    let (start, mut yaw) = (joints[0], 0.0f32);
    let follow = |joint: &Affine3A| {
        let turn = rotation_of(joint.matrix3) * rotation_of(start.matrix3).conjugate();
        yaw += (2.0 * turn.y.atan2(turn.w) - yaw + PI).rem_euclid(TAU) - PI;
        (Vec3::from(joint.translation - Quat::from_rotation_y(yaw) * start.translation).with_y(0.0), yaw)
    };
    let exact: Vec<_> = joints.iter().map(follow).collect();
    let ((end, yaw), last) = (exact[exact.len() - 1], (exact.len() - 1) as f32);
    // The chord of an arc is the sine of half its angle long, and turns by half as much as its end.
    let steady = |at: usize| {
        let share = at as f32 / last;
        let length =
            if (0.01..6.0).contains(&yaw.abs()) { (0.5 * yaw * share).sin() / (0.5 * yaw).sin() } else { share };
        (Quat::from_rotation_y(0.5 * yaw * (share - 1.0)) * end * length, yaw * share)
    };
    if how == RootMotion::Steady { (0..exact.len()).map(steady).collect() } else { exact }
}

/// As [`Model::root_path`].
fn path_of(places: &[Place]) -> Vec<Vec3> {
    let steps = places.windows(2).scan(Vec3::ZERO, |sum, pair| {
        let step = Quat::from_rotation_y(-pair[0].1.midpoint(pair[1].1)) * (pair[1].0 - pair[0].0);
        *sum = vec3(sum.x + step.x, sum.y + step.z, pair[1].1);
        Some(*sum)
    });
    [Vec3::ZERO].into_iter().chain(steps).collect()
}

/// Measures the travel of `traveller`, and takes it out at `joint`, which is the same or is above it.
fn extract(model: &Model, id: ClipId, traveller: JointId, joint: JointId, how: RootMotion) -> (Clip, Vec<Vec3>) {
    let mut clip = model.clips()[id.index()].clone();
    let count = (clip.duration_s() * SAMPLES_PER_S).round().clamp(1.0, MOST_SAMPLES);
    let times: Vec<_> = (0..=count as u32).map(|at| clip.duration_s() * (at as f32 / count)).collect();
    let moment = |&time_s: &f32| {
        let (locals, parent) = (Locals::sample(model, Some(id), time_s), model.joints()[joint.index()].parent);
        let (local, pose) = (locals.joints[joint.index()], Pose::new(model, locals).model_from_joint);
        (pose[traveller.index()], (local, parent.map_or(Affine3A::IDENTITY, |parent| pose[parent.index()])))
    };
    let (globals, locals): (Vec<_>, Vec<_>) = times.iter().map(moment).unzip();
    let places = places(&globals, how);
    let in_place = |(&(origin, yaw), (local, model_from_parent)): (&Place, (crate::Transform, Affine3A))| {
        let travel = Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), origin);
        let undo = Some(model_from_parent.inverse() * travel.inverse() * model_from_parent).filter(Affine3A::is_finite);
        let undo = undo.unwrap_or_default();
        (undo.transform_point3(local.position), (rotation_of(undo.matrix3) * local.rotation).normalize())
    };
    let (positions, rotations) = places.iter().zip(locals).map(in_place).unzip();
    clip.tracks.retain(|track| !matches!(track, Track::Position(of, _) | Track::Rotation(of, _) if *of == joint));
    clip.tracks.push(Track::Position(joint, Keys::new(Interpolation::Linear, times.clone(), positions)));
    clip.tracks.push(Track::Rotation(joint, Keys::new(Interpolation::Linear, times, rotations)));
    (clip, path_of(&places))
}

/// Where a clip's travel is.
struct Carriers {
    /// The highest joint that goes along, with a third of the body or more.
    traveller: JointId,
    /// The lowest joint from there up that has the whole body below it, even feet that do not hang from their legs.
    whole_body: JointId,
}

/// `None` if most of the body ends the clip where it starts.
fn carriers(model: &Model, clip: ClipId) -> Option<Carriers> {
    /// In heights of the skeleton. Less is the slack of a loop that was made on the spot.
    const LEAST_TRAVEL: f32 = 0.05;
    let carries_mesh = &model.rigging().carries_mesh;
    let body: Vec<_> = (0..carries_mesh.len()).filter(|&joint| carries_mesh[joint]).collect();
    // For each joint, how many of the body's joints it moves.
    let mut loads: Vec<_> = carries_mesh.iter().map(|&carries| usize::from(carries)).collect();
    for (joint, parent) in body.iter().rev().filter_map(|&joint| Some((joint, model.rigging().parent(joint)?))) {
        loads[parent] += loads[joint];
    }
    let [start, end] = [0.0, model.clips()[clip.index()].duration_s()]
        .map(|time_s| Pose::sample(model, Some(clip), time_s).model_from_joint);
    let step = |joint: usize| Vec3::from(end[joint].translation - start[joint].translation).with_y(0.0).length();
    let mut steps: Vec<_> = body.iter().map(|&joint| step(joint)).collect();
    steps.sort_by(f32::total_cmp);
    let heights = || body.iter().map(|&joint| start[joint].translation.y);
    let height = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
    let travel = steps.get(steps.len() / 2).copied().filter(|&median| median > LEAST_TRAVEL * height)?;

    let traveller = body.iter().copied().find(|&joint| 3 * loads[joint] >= body.len() && step(joint) > 0.5 * travel)?;
    let most = model.lineage(traveller).map(|joint| loads[joint]).max()?;
    let is_whole = |&joint: &usize| loads[joint] + model.lineage(joint).skip(1).count() == most;
    let whole_body = model.lineage(traveller).find(is_whole)?;
    Some(Carriers { traveller: JointId::new(traveller), whole_body: JointId::new(whole_body) })
}

impl Model {
    /// A copy whose clips play on the spot, and remember how `joint` travelled. A [graph](crate::animation::graph) with root motion
    /// moves its character by that. What is not below the joint stays as it was, and so does a clip that has been through
    /// this before.
    pub fn with_root_motion(&self, joint: &str, how: RootMotion) -> Result<Self, UnknownName> {
        let joint = self.joint(joint)?;
        Ok(self.with_extracted(|clip| extract(self, clip, joint, joint, how)))
    }

    /// The same without naming a joint: each clip that [travels](Self::travels) gives up the [steady](RootMotion::Steady)
    /// motion of the joint that carries its body. The other clips keep their keys.
    #[must_use]
    pub fn with_found_root_motion(&self) -> Self {
        self.with_extracted(|clip| match carriers(self, clip) {
            Some(Carriers { traveller, whole_body }) => extract(self, clip, traveller, whole_body, RootMotion::Steady),
            None => (self.clips()[clip.index()].clone(), vec![Vec3::ZERO; 2]),
        })
    }

    /// Whether a clip's keys leave the body at another place on the ground than where they start it.
    pub fn travels(&self, clip: ClipId) -> bool {
        clip.index() < self.clips().len() && carriers(self, clip).is_some()
    }

    /// `extract` gives a clip in place and its path, for each clip that has no path yet.
    fn with_extracted(&self, extract: impl Fn(ClipId) -> (Clip, Vec<Vec3>)) -> Self {
        let clip = |index: usize| match self.root_path(ClipId::new(index)) {
            [] => extract(ClipId::new(index)),
            path => (self.clips()[index].clone(), path.to_vec()),
        };
        let (clips, paths) = (0..self.clips().len()).map(clip).unzip();
        self.with_paths(clips, paths)
    }
}
