//! Two-bone IK for a leg.

use glam::Vec3;

use super::posture::{Posture, swing};

/// How far from the hip the ankle may go. A knee rotates ever faster as it straightens, so the leg may use only half of
/// the length that it has left, or it would pop.
pub(super) fn longest(posture: &Posture, leg: [usize; 3]) -> f32 {
    let [hip, knee, ankle] = leg.map(|joint| posture.positions[joint]);
    hip.distance(ankle).midpoint(hip.distance(knee) + knee.distance(ankle))
}

/// Turns the thigh and the shin so that the ankle is at `goal`, or as near as it may go. The knee keeps its direction,
/// and any further bend goes the way that a knee points. The caller must update the joints' positions.
pub(super) fn bend(posture: &mut Posture, leg: [usize; 3], goal: Vec3) {
    let [hip, knee, ankle] = leg.map(|joint| posture.positions[joint]);
    let (thigh, shin) = (knee - hip, ankle - knee);
    let Some(along) = (ankle - hip).try_normalize() else { return };
    let shortest = (thigh.length() - shin.length()).abs().max(0.01 * thigh.length());
    let distance = hip.distance(goal).min(longest(posture, leg)).max(shortest);

    // By the law of cosines, the knee is `down` the line from the hip to the ankle, and `out` from it.
    let down = (thigh.length_squared() - shin.length_squared() + distance * distance) / (2.0 * distance);
    let out = (thigh.length_squared() - down * down).max(0.0).sqrt();
    let pointing = (posture.axes[leg[0]] * Vec3::Z).cross(-along).normalize_or_zero();
    let was_out = thigh.reject_from_normalized(along);
    let bent_thigh =
        along * down + (was_out + pointing * (out - was_out.length()).max(0.0)).normalize_or(pointing) * out;

    let aim = swing(along, goal - hip);
    posture.axes[leg[0]] = aim * swing(thigh, bent_thigh) * posture.axes[leg[0]];
    posture.axes[leg[1]] = aim * swing(shin, along * distance - bent_thigh) * posture.axes[leg[1]];
}
