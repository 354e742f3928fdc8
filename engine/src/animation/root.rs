//! Root motion: takes the travel out of clips, so that a graph can apply it to the character instead.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use super::rotation::rotation_of;
use super::{Locals, Pose};
use crate::model::{Clip, ClipId, Interpolation, JointId, Keys, Model, Track, UnknownName};

const SAMPLES_PER_S: f32 = 60.0;
const MAX_SAMPLES: f32 = 65_536.0;

/// What [`Model::with_root_motion`] takes from a joint: always its travel over the ground and its turn about +Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootMotion {
    /// The joint's whole path. This suits a joint that exists to carry the motion.
    Exact,
    /// A steady arc from where the joint starts to where it ends. This suits hips, whose sway then stays in the clip.
    Steady,
}

/// Where the character's origin has got to, and how far it has turned.
#[derive(Clone, Copy)]
struct Place {
    origin: Vec3,
    yaw: f32,
}

/// The character's place at each sample, given the matrix of the joint that travels at each.
fn places(joints: &[Affine3A], how: RootMotion) -> Vec<Place> {
    let start = joints[0];
    let mut yaw = 0.0f32;
    let follow = |joint: &Affine3A| {
        let turn = rotation_of(joint.matrix3) * rotation_of(start.matrix3).conjugate();
        // Only the shortest change is added, so that the yaw can count more than one full turn.
        yaw += (2.0 * turn.y.atan2(turn.w) - yaw + PI).rem_euclid(TAU) - PI;
        let origin = Vec3::from(joint.translation - Quat::from_rotation_y(yaw) * start.translation).with_y(0.0);
        Place { origin, yaw }
    };
    let exact: Vec<_> = joints.iter().map(follow).collect();
    let Place { origin: end, yaw } = exact[exact.len() - 1];
    let last = (exact.len() - 1) as f32;
    // An arc's chord is proportional to the sine of half its angle, and turns by half as much as its end.
    let steady = |at: usize| {
        let share = at as f32 / last;
        let length =
            if (0.01..6.0).contains(&yaw.abs()) { (0.5 * yaw * share).sin() / (0.5 * yaw).sin() } else { share };
        Place { origin: Quat::from_rotation_y(0.5 * yaw * (share - 1.0)) * end * length, yaw: yaw * share }
    };
    if how == RootMotion::Steady { (0..exact.len()).map(steady).collect() } else { exact }
}

/// The places in the form that [`Model::root_path`] describes.
fn path_of(places: &[Place]) -> Vec<Vec3> {
    let mut sum = Vec3::ZERO;
    let mut path = vec![sum];
    for [from, to] in places.array_windows() {
        let step = Quat::from_rotation_y(-from.yaw.midpoint(to.yaw)) * (to.origin - from.origin);
        sum = vec3(sum.x + step.x, sum.y + step.z, to.yaw);
        path.push(sum);
    }
    path
}

/// Measures the travel of `traveller`, and takes it out at `joint`, which is the same joint or an ancestor. Returns the
/// clip, now on the spot, and its path.
fn extract(model: &Model, id: ClipId, traveller: JointId, joint: JointId, how: RootMotion) -> (Clip, Vec<Vec3>) {
    let mut clip = model.clips()[id.index()].clone();
    let count = (clip.duration_s() * SAMPLES_PER_S).round().clamp(1.0, MAX_SAMPLES);
    let times: Vec<_> = (0..=count as u32).map(|at| clip.duration_s() * (at as f32 / count)).collect();
    let parent = model.joints()[joint.index()].parent;
    let mut traveller_matrices = Vec::new();
    let mut joint_frames = Vec::new();
    for &time_s in &times {
        let locals = Locals::sample(model, Some(id), time_s);
        let local = locals.joints[joint.index()];
        let pose = Pose::new(model, locals).model_from_joint;
        traveller_matrices.push(pose[traveller.index()]);
        joint_frames.push((local, parent.map_or(Affine3A::IDENTITY, |parent| pose[parent.index()])));
    }
    let places = places(&traveller_matrices, how);
    let mut positions = Vec::new();
    let mut rotations = Vec::new();
    for (place, (local, model_from_parent)) in places.iter().zip(joint_frames) {
        let travel = Affine3A::from_rotation_translation(Quat::from_rotation_y(place.yaw), place.origin);
        let undo = model_from_parent.inverse() * travel.inverse() * model_from_parent;
        let undo = if undo.is_finite() { undo } else { Affine3A::IDENTITY };
        positions.push(undo.transform_point3(local.position));
        rotations.push((rotation_of(undo.matrix3) * local.rotation).normalize());
    }
    clip.tracks.retain(|track| !matches!(track, Track::Position(of, _) | Track::Rotation(of, _) if *of == joint));
    clip.tracks.push(Track::Position(joint, Keys::new(Interpolation::Linear, times.clone(), positions)));
    clip.tracks.push(Track::Rotation(joint, Keys::new(Interpolation::Linear, times, rotations)));
    (clip, path_of(&places))
}

/// The joints that carry a clip's travel.
struct Carriers {
    /// The highest joint that travels and has at least a third of the body below it.
    traveller: JointId,
    /// The lowest joint from there up that has the whole body below it, even feet that do not hang from their legs.
    whole_body: JointId,
}

/// Finds the joints that carry a clip's travel. `None` if most of the body ends the clip where it starts.
fn carriers(model: &Model, clip: ClipId) -> Option<Carriers> {
    /// The least distance that counts as travel, in heights of the skeleton. A loop made on the spot can be off by less.
    const MIN_TRAVEL: f32 = 0.05;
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
    let travel = steps.get(steps.len() / 2).copied().filter(|&median| median > MIN_TRAVEL * height)?;

    let traveller = body.iter().copied().find(|&joint| 3 * loads[joint] >= body.len() && step(joint) > 0.5 * travel)?;
    let most = model.lineage(traveller).map(|joint| loads[joint]).max()?;
    let is_whole = |&joint: &usize| loads[joint] + model.lineage(joint).skip(1).count() == most;
    let whole_body = model.lineage(traveller).find(is_whole)?;
    Some(Carriers { traveller: JointId::new(traveller), whole_body: JointId::new(whole_body) })
}

impl Model {
    /// A copy whose clips play on the spot, and remember how `joint` travelled. A [graph](crate::animation::graph) with
    /// root motion moves its character by that. What is not below the joint stays as it was, and so does a clip that
    /// has been through this before.
    pub fn with_root_motion(&self, joint: &str, how: RootMotion) -> Result<Self, UnknownName> {
        let joint = self.joint(joint)?;
        Ok(self.with_extracted(|clip| extract(self, clip, joint, joint, how)))
    }

    /// Finds root motion without being told a joint: each clip that [travels](Self::travels) gives up the
    /// [steady](RootMotion::Steady) motion of the joint that carries its body. The other clips keep their keys.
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
        // An unchanged model keeps the LODs of its prepared file.
        if (0..self.clips().len()).all(|clip| !self.root_path(ClipId::new(clip)).is_empty()) {
            return self.clone();
        }
        let clip = |index: usize| match self.root_path(ClipId::new(index)) {
            [] => extract(ClipId::new(index)),
            path => (self.clips()[index].clone(), path.to_vec()),
        };
        let (clips, paths) = (0..self.clips().len()).map(clip).unzip();
        self.with_paths(clips, paths)
    }
}
