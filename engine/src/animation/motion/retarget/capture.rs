//! Estimates what a motion capture file does not say: which way is up and ahead, when a foot is flat, and where the
//! ground is.

use glam::{Quat, Vec3};

use super::contacts::Contacts;
use super::posture::{Posture, axes_upright, nearest_axis};
use super::rig::Rig;
use crate::animation::motion::Bone;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::frames::Timing;

/// Long enough for the hips' sway over a stride to cancel, and for a jump to land.
const STRIDE_S: f32 = 1.0;
/// How far the floor may seem to rise through poor calibration or a suit's drift, in leg lengths. More is a real climb.
const FLOOR_DRIFT: f32 = 0.25;
/// A foot is taken to be flat in this fraction of the frames: those in which it is lowest and slowest.
const FLAT_SHARE: f32 = 0.15;

/// Many recordings open with one frame of a T-pose, which shows as a sudden jump. It is replaced by the second frame.
pub(super) fn drop_calibration(rig: &Rig, postures: &mut [Posture]) {
    let leap = |pair: &[Posture]| {
        pair[0].positions.iter().zip(&pair[1].positions).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
    };
    if postures.len() > 2 && leap(&postures[..2]) > (10.0 * leap(&postures[1..3])).max(0.3 * rig.leg_length) {
        postures[0] = postures[1].clone();
    }
}

/// Turns the motion so that +Y is up and the hips start out facing +Z.
///
/// Up is either the rest pose's up, or the axis along which the body mostly stands. The two differ if the root is rotated
/// to other axes, but also if the body lies down. The one that keeps the body's lowest joint nearer to 0 is chosen.
pub(super) fn set_upright(rig: &Rig, postures: &mut [Posture], rest_up: Vec3, timing: Timing) {
    let body = |posture: &Posture| posture.middle(rig, Bone::UpperArm) - posture.middle(rig, Bone::Foot);
    let body_up = nearest_axis(postures.iter().map(body).sum());
    let joints: Vec<_> = Bone::all().filter_map(|bone| rig.get(bone)).collect();
    let off_ground = |up: Vec3| {
        let lowest =
            |posture: &Posture| joints.iter().map(|&joint| posture.positions[joint].dot(up)).fold(f32::MAX, f32::min);
        postures.iter().map(|posture| lowest(posture).abs()).sum::<f32>()
    };
    let up = if off_ground(rest_up) < off_ground(body_up) { rest_up } else { body_up };
    let left: Vec3 = postures[..=timing.steps_in(STRIDE_S)].iter().map(|it| it.across(rig, Bone::UpperLeg)).sum();
    let ahead = left.cross(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    postures.iter_mut().for_each(|posture| posture.rotate(axes_upright(up, ahead).inverse()));
}

/// Corrects the axes of the feet and toes so that they are level while they stand. A foot that seems to stand more than
/// 45 degrees off is not standing, and is left alone.
pub(super) fn level_feet(rig: &Rig, postures: &mut [Posture], timing: Timing) {
    for side in SIDES {
        let (ankle, toes) = (rig.joint(Bone::Foot(side)), rig.get(Bone::Toes(side)));
        let frames = flat_frames(postures, [ankle, toes.unwrap_or(ankle)], timing);
        for joint in toes.into_iter().chain([ankle]) {
            let up = frames.iter().map(|&frame| postures[frame].axes[joint].inverse() * Vec3::Y).sum::<Vec3>();
            let up = up.normalize_or_zero();
            if up.y > std::f32::consts::FRAC_1_SQRT_2 {
                postures.iter_mut().for_each(|posture| posture.axes[joint] *= Quat::from_rotation_arc(Vec3::Y, up));
            }
        }
    }
}

/// The frames in which a foot is lowest and slowest. A joint's score is its height plus how far it moves in 0.1 s.
fn flat_frames(postures: &[Posture], joints: [usize; 2], timing: Timing) -> Vec<usize> {
    let (last, steps) = (postures.len() - 1, timing.steps_in(0.05));
    let score = |frame: usize, joint: usize| {
        let [before, now, after] =
            [frame.saturating_sub(steps), frame, last.min(frame + steps)].map(|at| postures[at].positions[joint]);
        now.y + before.distance(after)
    };
    let mut frames: Vec<_> =
        (0..=last).map(|frame| (score(frame, joints[0]) + score(frame, joints[1]), frame)).collect();
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    frames.into_iter().take((FLAT_SHARE * postures.len() as f32).ceil() as usize).map(|(_, frame)| frame).collect()
}

/// The ground's height in each frame. It is the lower sole's height after a morphological opening (a sliding minimum,
/// then a sliding maximum), which removes rises that are shorter than a stride.
pub(super) fn ground(rig: &Rig, contacts: &Contacts, postures: &[Posture], timing: Timing) -> Vec<f32> {
    let soles: Vec<_> = postures.iter().map(|posture| contacts.soles(posture)).collect();
    let radius = timing.steps_in(STRIDE_S / 2.0);
    let sliding = |values: &[f32], combine: fn(&[f32]) -> f32| -> Vec<f32> {
        (0..values.len())
            .map(|at| combine(&values[at.saturating_sub(radius)..values.len().min(at + radius + 1)]))
            .collect()
    };
    let least = |values: &[f32]| values.iter().copied().fold(f32::INFINITY, f32::min);
    let greatest = |values: &[f32]| values.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let opened = sliding(&sliding(&soles, least), greatest);
    let highest = least(&soles) + FLOOR_DRIFT * rig.leg_length;
    opened.into_iter().map(|height| height.min(highest)).collect()
}
