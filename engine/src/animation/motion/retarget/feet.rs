//! Foot locking: moves the target along the source's path, and bends its legs so that planted feet do not slide.
//!
//! The constants are in leg lengths.

use glam::Vec3;

use super::posture::Posture;
use super::source::SourceMotion;
use super::target::TargetBody;
use super::{clearance, leg_ik};
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::{Bone, Side};

/// A locked foot's lag shrinks by a factor of e each time the foot moves this far.
const CATCH_UP: f32 = 0.25;
/// A foot that would lag further than this slides after all.
const MAX_LAG: f32 = 0.3;
/// The weight that a foot bears falls by a factor of e for each such height above the ground.
const BEARING: f32 = 0.05;
/// Up to this height, the target's sole is put exactly as high as the source's.
const NEAR_GROUND: f32 = 0.15;
/// From this height on, the leg is left as it is. The correction fades out between the two.
const CLEAR_OF_GROUND: f32 = 0.4;

struct FootLock<'a> {
    source: &'a SourceMotion<'a>,
    target: &'a TargetBody<'a>,
    /// The height of the target's ground.
    ground: f32,
    /// Multiplies a length of the source to give the target's.
    scale: f32,
}

/// Moves the target's hips along the source's path, and bends its legs to suit.
pub(super) fn plant(source: &SourceMotion, target: &TargetBody, postures: &mut [Posture]) {
    let rig = &target.rig;
    let rest = &target.stance.posture;
    let contacts = &target.contacts;
    let ground = contacts.soles(rest);
    let scale = rig.leg_length / source.rig.leg_length;
    let origin = rest
        .middle(rig, Bone::UpperLeg)
        .with_y(ground + contacts.ankle_height(rig, rest) - scale * source.ankle_height);
    for (posture, source_posture) in postures.iter_mut().zip(&source.postures) {
        let pelvis = origin + scale * source_posture.middle(&source.rig, Bone::UpperLeg);
        target.shift(posture, pelvis - posture.middle(rig, Bone::UpperLeg));
    }
    let foot_lock = FootLock { source, target, ground, scale };
    let [left, right] = SIDES.map(|side| foot_lock.lags(side, postures));
    for (frame, posture) in postures.iter_mut().enumerate() {
        foot_lock.stand(posture, &source.postures[frame], [left[frame], right[frame]]);
    }
}

impl FootLock<'_> {
    /// For each frame, the horizontal offset that makes a foot move as the source's does. With other proportions, copied
    /// bone directions make a foot drift. The offset cancels that while the foot stands, and decays as it swings.
    fn lags(&self, side: Side, postures: &[Posture]) -> Vec<Vec3> {
        let (source_rig, target_rig) = (&self.source.rig, &self.target.rig);
        let sources = &self.source.postures;
        // Each pair is the source's joint, then the target's.
        let ankles = [source_rig, target_rig].map(|rig| rig.joint(Bone::Foot(side)));
        let balls = source_rig.get(Bone::Toes(side)).zip(target_rig.get(Bone::Toes(side))).map_or(ankles, Into::into);
        let step = |lag: Vec3, frame: usize| {
            let heel_is_up = (sources[frame].axes[ankles[0]] * Vec3::Z).y < 0.0;
            let [from, to] = if heel_is_up { balls } else { ankles };
            let wanted = self.scale * (sources[frame].positions[from] - sources[frame - 1].positions[from]);
            let drift = postures[frame].positions[to] - postures[frame - 1].positions[to] - wanted;
            let kept = (-wanted.length() / (CATCH_UP * target_rig.leg_length)).exp();
            ((lag - drift.with_y(0.0)) * kept).clamp_length_max(MAX_LAG * target_rig.leg_length)
        };
        let lags_from = |first: Vec3| {
            let mut lags = vec![first];
            for frame in 1..postures.len() {
                lags.push(step(lags[frame - 1], frame));
            }
            lags
        };
        let lags = lags_from(Vec3::ZERO);
        let last = postures.len() - 1;
        let is_loop = source_rig
            .leg(side)
            .iter()
            .all(|&joint| sources[0].axes[joint].angle_between(sources[last].axes[joint]) < 0.02);
        if !is_loop {
            return lags;
        }
        // A loop starts with the lag that it ends with, and what is then left over is spread across it.
        let lags = lags_from(lags[last]);
        let left_over = (lags[last] - lags[0]) / last.max(1) as f32;
        lags.iter().enumerate().map(|(frame, lag)| lag - left_over * frame as f32).collect()
    }

    /// Puts each sole that is near the ground as high as the source's. For the foot that bears the weight, the hips rise or
    /// sink by most of the difference, so that its knee keeps its angle.
    fn stand(&self, posture: &mut Posture, source_posture: &Posture, lags: [Vec3; 2]) {
        let (target, rig) = (self.target, &self.target.rig);
        let least = if self.source.knows_ground { f32::MIN } else { 0.0 };
        let heights =
            self.source.contacts.feet.each_ref().map(|foot| self.scale * foot.lowest(source_posture).max(least));
        let lift = |foot: usize| {
            let sole = target.contacts.feet[foot].lowest(posture) - self.ground;
            let [near, far] = [NEAR_GROUND, CLEAR_OF_GROUND].map(|height| height * rig.leg_length);
            let matters = ((far - heights[foot]) / (far - near)).clamp(0.0, 1.0);
            (matters * (heights[foot] - sole)).max(heights[foot].min(near) - sole)
        };
        let lifts = [0, 1].map(lift);
        let legs = SIDES.map(|side| rig.leg(side));
        let goals = [0, 1].map(|foot| posture.positions[legs[foot][2]] + lags[foot] + lifts[foot] * Vec3::Y);

        let bearing = |height: f32| (-height.max(0.0) / (BEARING * rig.leg_length)).exp();
        let shares = heights.map(|height| bearing(height - heights[0].min(heights[1])));
        let rise = (shares[0] * lifts[0] + shares[1] * lifts[1]) / (shares[0] + shares[1]);
        let out_of_reach = |foot: usize| {
            let hip = posture.positions[legs[foot][0]] + rise * Vec3::Y;
            (hip.distance(goals[foot]) - leg_ik::longest(posture, legs[foot])).max(0.0) * bearing(heights[foot])
        };
        let rise = rise - out_of_reach(0).max(out_of_reach(1));
        target.shift(posture, rise * Vec3::Y);
        self.lie(posture, self.ground + self.scale * self.source.contacts.body(source_posture).clamp(least, 0.0));

        legs.into_iter().zip(goals).for_each(|(leg, goal)| leg_ik::bend(posture, leg, goal));
        target.update_positions(posture);
    }

    /// Keeps a body that lies or rolls at `height` or above. A large head is tipped up before the whole body is raised.
    fn lie(&self, posture: &mut Posture, height: f32) {
        let (target, contacts) = (self.target, &self.target.contacts);
        target.shift(posture, (height - contacts.trunk.lowest(posture)).max(0.0) * Vec3::Y);
        clearance::lift_head(target, &contacts.head, posture, height);
        target.shift(posture, (height - contacts.head.lowest(posture)).max(0.0) * Vec3::Y);
    }
}
