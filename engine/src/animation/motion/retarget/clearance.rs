//! Corrects for a target with a wider trunk, longer feet or a larger head than the source's.

use glam::{Quat, Vec3};

use super::contacts::Points;
use super::posture::Posture;
use super::source::SourceMotion;
use super::target::TargetBody;
use crate::animation::motion::Bone;
use crate::animation::motion::bone::SIDES;

/// The furthest that an arm or the head is turned from where the source has it.
const MAX_TURN_RAD: f32 = 0.7;

/// Swings hanging arms outwards, by the extra angle that the target's arms need to clear its trunk.
pub(super) fn spread_arms(source: &SourceMotion, target: &TargetBody, postures: &mut [Posture]) {
    let rig = &target.rig;
    for side in SIDES {
        let needed_rad = target.contacts.arm_clearance_rad(rig, &target.stance.posture, side);
        let extra_rad = (needed_rad - source.arm_clearance_rad[side as usize]).clamp(0.0, MAX_TURN_RAD);
        let upper = rig.joint(Bone::UpperArm(side));
        let in_arm = rig.carried_by(&[upper]);
        for posture in postures.iter_mut() {
            let chest = posture.axes[rig.chest()];
            let hanging = (posture.axes[upper] * Vec3::X).dot(chest * Vec3::NEG_Y).max(0.0);
            let out = Quat::from_axis_angle(chest * Vec3::Z, side.sign() * extra_rad * hanging);
            for (axes, &is_in_arm) in posture.axes.iter_mut().zip(&in_arm) {
                if is_in_arm {
                    *axes = out * *axes;
                }
            }
            target.update_positions(posture);
        }
    }
}

/// Points a foot that is long for its leg less steeply down than the source's. Otherwise the knee would have to fold up
/// to keep the toes out of the ground.
pub(super) fn ease_long_feet(source: &SourceMotion, target: &TargetBody, postures: &mut [Posture]) {
    /// Human feet differ by less than this factor, and are left alone.
    const USUAL: f32 = 1.25;
    let rig = &target.rig;
    for side in SIDES {
        let [hip, _, ankle] = rig.leg(side);
        let foot_length = target.contacts.feet[side as usize].reach(&target.stance.posture, ankle) / rig.leg_length;
        let reduction = 1.0 - USUAL * source.foot_lengths[side as usize] / foot_length;
        for posture in postures.iter_mut().filter(|_| reduction > 0.0) {
            let standing = posture.direction(ankle, hip).map_or(0.0, |leg| leg.y.max(0.0));
            for joint in rig.get(Bone::Toes(side)).into_iter().chain([ankle]) {
                let down_rad = (posture.axes[joint] * Vec3::NEG_Z).y.clamp(0.0, 1.0).asin();
                posture.axes[joint] *= Quat::from_rotation_x(-reduction * standing * down_rad);
            }
            target.update_positions(posture);
        }
    }
}

/// Tips the head upwards until its `points` are at `height` or above, as far as a neck allows.
pub(super) fn lift_head(target: &TargetBody, points: &Points, posture: &mut Posture, height: f32) {
    const STEPS: usize = 10;
    let Some(head) = target.rig.get(Bone::Head).filter(|_| points.lowest(posture) < height) else { return };
    let level = posture.axes[head];
    let tip = |posture: &mut Posture, share: f32| {
        posture.axes[head] = Quat::from_scaled_axis((level * Vec3::Y).cross(Vec3::Y) * MAX_TURN_RAD * share) * level;
        target.update_positions(posture);
    };
    // Bisects between a share of the turn that leaves the head too low and one that clears the height.
    let (mut sunk, mut clear) = (0.0, 1.0);
    for _ in 0..STEPS {
        let share = f32::midpoint(sunk, clear);
        tip(posture, share);
        if points.lowest(posture) < height {
            sunk = share;
        } else {
            clear = share;
        }
    }
    tip(posture, clear);
}
