//! The reference pose, which defines the axes of a body's bones.

use glam::{Affine3A, Quat, Vec3};

use super::posture::{Posture, axes_along, axes_upright, nearest_axis, swing};
use super::rig::Rig;
use crate::animation::Pose;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::frames::Timing;
use crate::animation::motion::tree::{children, is_within};
use crate::animation::motion::{Bone, Side};
use crate::animation::sampling::{Animated, sample};
use crate::model::{Clip, Keys, Track};

/// The sine of 20 degrees. A limb that is bent by less may merely be crooked, and does not show which way it folds.
const CLEAR_BEND: f32 = 0.34;
/// Axes that are estimated to lie within this of a joint's own are taken to be those.
const SNAP_RAD: f32 = 0.6;

pub(super) struct Stance {
    pub upright_from_model: Quat,
    /// In upright space.
    pub posture: Posture,
    /// For each joint, the rotation from its bone's axes to its own.
    joint_from_bone: Vec<Quat>,
}

impl Stance {
    /// The neutral pose, if that is of someone standing, with the arms at any angle.
    pub fn at_rest(rig: &Rig) -> Option<Self> {
        let joints = Posture::of_joints(&rig.neutral_pose().model_from_joint);
        let spine = spine(rig, &joints);
        let left = joints.across(rig, Bone::UpperLeg).try_normalize()?;
        let stands_on =
            |[hip, _, ankle]: [usize; 3]| joints.direction(ankle, hip).is_some_and(|leg| leg.dot(spine) > 0.6);
        let stands =
            SIDES.iter().all(|&side| stands_on(rig.leg(side))) && joints.across(rig, Bone::LowerArm).dot(left) > 0.0;

        let up = nearest_axis(joints.middle(rig, Bone::UpperArm) - joints.middle(rig, Bone::Foot));
        let left = Some(nearest_axis(left)).filter(|axis| axis.dot(left) > 0.98).unwrap_or(left);
        stands.then(|| Self::new(rig, joints, axes_upright(up, left.cross(up)), false))
    }

    /// The mean of a clip's poses. It stands in for a useless rest pose, such as one with every bone along X.
    pub fn on_average(rig: &Rig, clip: &Clip, timing: Timing) -> Self {
        let mean = |track: &Track| {
            let Track::Rotation(joint, keys) = track else { return None };
            let turns = timing.times_s().map(|time_s| sample(keys, time_s));
            let sum = turns.reduce(|sum, turn| sum + turn * turn.sign_towards(sum))?;
            let keys = Keys::constant(sum.settle());
            (!is_within(rig.model, rig.spine[0], joint.index())).then_some(Track::Rotation(*joint, keys))
        };
        let tracks: Vec<_> = rig.neutral.iter().cloned().chain(clip.tracks.iter().filter_map(mean)).collect();
        let joints = Posture::of_joints(&Pose::of_tracks(rig.model, &tracks, 0.0).model_from_joint);
        let body = axes_along(joints.across(rig, Bone::UpperLeg), spine(rig, &joints));
        Self::new(rig, joints, body, true)
    }

    /// `joints` is in model space. A pose that `slouches` is not neutral. Its rig is assumed to align the joints' axes with
    /// the bones, so the trunk's axes are snapped to those.
    fn new(rig: &Rig, mut joints: Posture, model_from_upright: Quat, slouches: bool) -> Self {
        let upright_from_model = model_from_upright.inverse();
        joints.rotate(upright_from_model);
        let mut posture =
            Posture { positions: joints.positions.clone(), axes: vec![Quat::IDENTITY; joints.axes.len()] };
        for &joint in rig.spine.iter().chain(&rig.neck).filter(|_| slouches) {
            let below = rig.carriers[joint].filter(|_| joint != rig.spine[0]);
            posture.axes[joint] =
                snapped(below.map_or(Quat::IDENTITY, |below| posture.axes[below]), joints.axes[joint]);
        }
        for side in SIDES {
            orient_arm(rig, side, &mut posture);
            orient_leg(rig, side, &mut posture, !slouches && !rig.model.parts().is_empty());
        }
        let joint_from_bone = joints.axes.iter().zip(&posture.axes).map(|(own, &bone)| own.inverse() * bone).collect();
        Self { upright_from_model, posture, joint_from_bone }
    }

    /// Converts a pose's joint matrices to bone axes, in model space.
    pub fn read(&self, model_from_joint: &[Affine3A]) -> Posture {
        let mut posture = Posture::of_joints(model_from_joint);
        posture.axes.iter_mut().zip(&self.joint_from_bone).for_each(|(axes, &bone)| *axes *= bone);
        posture
    }

    /// The rotation that takes a joint from the stance to `posture`.
    pub fn turn(&self, posture: &Posture, joint: usize) -> Quat {
        posture.axes[joint] * self.posture.axes[joint].inverse()
    }
}

fn spine(rig: &Rig, posture: &Posture) -> Vec3 {
    (posture.middle(rig, Bone::UpperArm) - posture.middle(rig, Bone::UpperLeg)).normalize_or_zero()
}

/// Snaps `estimate` to the nearest of the 24 quarter-turn variants of a joint's `own` axes, if that is close enough.
fn snapped(estimate: Quat, own: Quat) -> Quat {
    let [x, y] = [Vec3::X, Vec3::Y].map(|axis| own * nearest_axis(own.inverse() * estimate * axis));
    Some(axes_along(x, y)).filter(|axes| axes.gap(estimate) < SNAP_RAD).unwrap_or(estimate)
}

/// Gives both bones of a limb the same hinge axis. `beyond` is the lower bone's direction. A limb that is too straight to
/// show its hinge is taken to fold towards `folds`.
fn orient_limb(posture: &mut Posture, [upper, lower]: [usize; 2], beyond: Option<Vec3>, folds: Vec3) {
    let along = posture.direction(upper, lower).unwrap_or(Vec3::NEG_Y);
    let beyond = beyond.unwrap_or(along);
    let bend = Some(beyond.reject_from_normalized(along)).filter(|bend| bend.length() > CLEAR_BEND);
    posture.axes[upper] = axes_along(along, bend.unwrap_or(folds));
    posture.axes[lower] = swing(along, beyond) * posture.axes[upper];
}

fn orient_arm(rig: &Rig, side: Side, posture: &mut Posture) {
    if let Some(shoulder) = rig.get(Bone::Shoulder(side)) {
        posture.axes[shoulder] = posture.axes[rig.chest()];
    }
    let upper = rig.joint(Bone::UpperArm(side));
    let lower = rig.joint(Bone::LowerArm(side));
    let hand = rig.get(Bone::Hand(side));
    let beyond = hand.into_iter().chain(children(rig.model, lower)).find_map(|end| posture.direction(lower, end));
    orient_limb(posture, [upper, lower], beyond, Vec3::Z);

    let Some(hand) = hand else { return };
    let knuckles = || {
        let [_, index, middle, ring, little] = Bone::fingers(side).map(|bone| rig.get(bone));
        Some(axes_along(posture.direction(hand, middle?)?, posture.direction(little.or(ring)?, index?)?))
    };
    posture.axes[hand] = knuckles().unwrap_or(posture.axes[lower]);
    for finger in Bone::fingers(side).map(|bone| rig.finger(bone)) {
        let mut axes = posture.axes[hand];
        for (at, &joint) in finger.iter().enumerate() {
            let along = finger.get(at + 1).and_then(|&next| posture.direction(joint, next));
            axes = swing(axes * Vec3::X, along.unwrap_or_default()) * axes;
            posture.axes[joint] = axes;
        }
    }
}

/// Unless the foot is known to be `flat` on the ground, it is taken to be square to the leg.
fn orient_leg(rig: &Rig, side: Side, posture: &mut Posture, flat: bool) {
    let [hip, knee, ankle] = rig.leg(side);
    let toes = rig.get(Bone::Toes(side));
    orient_limb(posture, [hip, knee], posture.direction(knee, ankle), Vec3::NEG_Z);
    let up = posture.direction(ankle, hip).filter(|_| !flat).unwrap_or(Vec3::Y);
    let ahead = toes.and_then(|toes| posture.direction(ankle, toes)).filter(|ahead| ahead.z > 0.5);
    toes.into_iter().chain([ankle]).for_each(|joint| posture.axes[joint] = axes_upright(up, ahead.unwrap_or(Vec3::Z)));
}
