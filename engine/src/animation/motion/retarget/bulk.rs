//! Making room for a body that is bulkier than the source's.

use glam::{Quat, Vec3};

use super::outline::Points;
use super::posture::Posture;
use super::puppet::Puppet;
use super::take::Take;
use crate::animation::motion::Bone;
use crate::animation::motion::bone::SIDES;

/// The furthest that an arm or the head is turned from where the source has it.
const MOST_TURN_RAD: f32 = 0.7;

/// Swings hanging arms outwards, by as much more as the target's need to pass its trunk than the source's do.
pub(super) fn spread_arms(take: &Take, puppet: &Puppet, postures: &mut [Posture]) {
    let rig = &puppet.rig;
    for side in SIDES {
        let needed_rad = puppet.outline.arm_clearance_rad(rig, &puppet.stance.posture, side);
        let extra_rad = (needed_rad - take.arm_clearance_rad[side as usize]).clamp(0.0, MOST_TURN_RAD);
        let upper = rig.joint(Bone::UpperArm(side));
        let in_arm = rig.carried_by(&[upper]);
        for posture in postures.iter_mut() {
            let chest = posture.axes[rig.chest()];
            let hanging = (posture.axes[upper] * Vec3::X).dot(chest * Vec3::NEG_Y).max(0.0);
            let out = Quat::from_axis_angle(chest * Vec3::Z, side.sign() * extra_rad * hanging);
            posture
                .axes
                .iter_mut()
                .zip(&in_arm)
                .filter(|(_, in_arm)| **in_arm)
                .for_each(|(axes, _)| *axes = out * *axes);
            puppet.join(posture);
        }
    }
}

/// Points a foot that is long for its leg less steeply down than the source's, or its knee would fold up to lift it.
pub(super) fn ease_long_feet(take: &Take, puppet: &Puppet, postures: &mut [Posture]) {
    /// Human feet differ by less than this factor, and are left alone.
    const USUAL: f32 = 1.25;
    let rig = &puppet.rig;
    for side in SIDES {
        let [hip, _, ankle] = rig.leg(side);
        let long = puppet.outline.feet[side as usize].reach(&puppet.stance.posture, ankle) / rig.leg_length;
        let eased = 1.0 - USUAL * take.foot_lengths[side as usize] / long;
        for posture in postures.iter_mut().filter(|_| eased > 0.0) {
            let standing = posture.direction(ankle, hip).map_or(0.0, |leg| leg.y.max(0.0));
            for joint in rig.get(Bone::Toes(side)).into_iter().chain([ankle]) {
                let down_rad = (posture.axes[joint] * Vec3::NEG_Z).y.clamp(0.0, 1.0).asin();
                posture.axes[joint] *= Quat::from_rotation_x(-eased * standing * down_rad);
            }
            puppet.join(posture);
        }
    }
}

/// Tips the head upwards until its `points` are at `height` or above, as far as a neck allows.
pub(super) fn lift_head(puppet: &Puppet, points: &Points, posture: &mut Posture, height: f32) {
    const STEPS: usize = 10;
    let Some(head) = puppet.rig.get(Bone::Head).filter(|_| points.lowest(posture) < height) else { return };
    let level = posture.axes[head];
    let tip = |posture: &mut Posture, share: f32| {
        posture.axes[head] = Quat::from_scaled_axis((level * Vec3::Y).cross(Vec3::Y) * MOST_TURN_RAD * share) * level;
        puppet.join(posture);
    };
    let (mut sunk, mut clear) = (0.0, 1.0);
    for _ in 0..STEPS {
        let share = f32::midpoint(sunk, clear);
        tip(posture, share);
        *(if points.lowest(posture) < height { &mut sunk } else { &mut clear }) = share;
    }
    tip(posture, clear);
}
