//! Finds a neutral pose in which to measure a body, whose nodes may have been saved in any frame of any clip.

use glam::{DVec3, Quat};

use super::bind;
use super::posture::{Posture, quarter_turns};
use super::rig::Rig;
use super::stance::Stance;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::humanoid::Humanoid;
use crate::animation::motion::tree::is_within;
use crate::animation::motion::{Bone, MotionError};
use crate::model::{Clip, JointId, Keys, Model, Track};

/// The target in its bind pose, or else as it was saved.
pub(super) fn target_rig(humanoid: &Humanoid) -> Result<Rig<'_>, MotionError> {
    let bound = bind::tracks(humanoid).and_then(|tracks| standing(humanoid, tracks));
    bound.map_or_else(|| Rig::new(humanoid, Vec::new()), Ok)
}

/// The source in its neutral pose. A skeleton without a skin has no bind pose, but many stand in a neutral one when all
/// their joints have the identity rotation.
pub(super) fn source_rig<'a>(humanoid: &'a Humanoid, clip: &Clip) -> Result<Rig<'a>, MotionError> {
    if !is_bare(&humanoid.model) {
        return target_rig(humanoid);
    }
    let lengths = bone_lengths(humanoid, clip);
    let unturned =
        standing(humanoid, [lengths.clone(), unturned(humanoid)].concat()).filter(|rig| !is_in_action_pose(rig));
    unturned.map_or_else(|| Rig::new(humanoid, lengths), Ok)
}

/// Whether the body has no neutral pose, because all that its file holds is a frame of some motion.
pub(super) fn lacks_neutral_pose(rig: &Rig) -> bool {
    let is_turned = rig.model.joints().iter().any(|joint| joint.rest.rotation != Quat::IDENTITY);
    is_bare(rig.model) && is_turned && is_in_action_pose(rig)
}

fn is_bare(model: &Model) -> bool {
    model.parts().is_empty() && model.skins().is_empty()
}

fn standing(humanoid: &Humanoid, neutral: Vec<Track>) -> Option<Rig<'_>> {
    Rig::new(humanoid, neutral).ok().filter(|rig| Stance::at_rest(rig).is_some())
}

/// Whether the rig's pose is one that nobody would model a body in: it is lopsided, or bends its knees or its back.
fn is_in_action_pose(rig: &Rig) -> bool {
    const MAX_LOPSIDED: f32 = 0.08;
    const MAX_KNEE_RAD: f32 = 0.5;
    const MAX_BOW_RAD: f32 = 0.25;
    let joints = Posture::of_joints(&rig.neutral_pose().model_from_joint);
    let (pelvis, left) = (joints.middle(rig, Bone::UpperLeg), joints.across(rig, Bone::UpperLeg).normalize_or_zero());
    let is_lopsided = [Bone::LowerArm, Bone::LowerLeg, Bone::Foot].into_iter().any(|bone| {
        let off_centre = (joints.middle(rig, bone) - pelvis).dot(left).abs();
        let askew = joints.across(rig, bone).reject_from_normalized(left).length();
        off_centre.max(askew) > MAX_LOPSIDED * rig.leg_length
    });
    let kneels = SIDES.into_iter().any(|side| {
        let [hip, knee, ankle] = rig.leg(side).map(|joint| joints.positions[joint]);
        (knee - hip).angle_between(ankle - knee) > MAX_KNEE_RAD
    });
    let (legs, back) = (pelvis - joints.middle(rig, Bone::Foot), joints.middle(rig, Bone::UpperArm) - pelvis);
    is_lopsided || kneels || legs.angle_between(back) > MAX_BOW_RAD
}

/// The mean of each position track below the hips. It replaces the joint's offset, which some recordings leave at zero.
fn bone_lengths(humanoid: &Humanoid, clip: &Clip) -> Vec<Track> {
    let hips = humanoid.bones[&Bone::Hips];
    let mean = |track: &Track| {
        let Track::Position(joint, keys) = track else { return None };
        let mean = keys.key_values().map(|at| at.as_dvec3()).sum::<DVec3>() / keys.times_s.len() as f64;
        let is_bone = joint.index() != hips && is_within(&humanoid.model, joint.index(), hips);
        is_bone.then(|| Track::Position(*joint, Keys::constant(mean.as_vec3())))
    };
    clip.tracks.iter().filter_map(mean).collect()
}

/// Tracks that remove all rotation below the hips. The hips keep whole quarter turns, which may be a change of axes.
fn unturned(humanoid: &Humanoid) -> Vec<Track> {
    let (model, hips) = (&humanoid.model, humanoid.bones[&Bone::Hips]);
    let track = |joint: usize| {
        let rotation = if joint == hips { quarter_turns(model.joints()[hips].rest.rotation) } else { Quat::IDENTITY };
        Track::Rotation(JointId::new(joint), Keys::constant(rotation))
    };
    (hips..model.joints().len()).filter(|&joint| is_within(model, joint, hips)).map(track).collect()
}
