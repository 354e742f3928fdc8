//! Carrying the target over the ground, on feet that stay where they are put. Constants are in leg lengths.

use glam::Vec3;

use super::posture::Posture;
use super::puppet::Puppet;
use super::take::Take;
use super::{bulk, reach};
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::{Bone, Side};

/// A foot that was held back catches up by a factor of e for each such distance that it moves.
const CATCH_UP: f32 = 0.25;
/// A foot that is held back further than this slides after all.
const MOST_LAG: f32 = 0.3;
/// A foot bears less of the body by a factor of e for each such height over the ground.
const BEARING: f32 = 0.05;
/// A sole's height is matched up to the first of these, and from the second the leg is left as it is.
const NEAR_GROUND: f32 = 0.15;
const CLEAR_OF_GROUND: f32 = 0.4;

struct Walker<'a> {
    take: &'a Take<'a>,
    puppet: &'a Puppet<'a>,
    /// The height of the target's ground.
    ground: f32,
    /// From the source's lengths to the target's.
    scale: f32,
}

/// Moves the target's hips along the source's path, and bends its legs to suit.
pub(super) fn plant(take: &Take, puppet: &Puppet, postures: &mut [Posture]) {
    let (rig, rest, outline) = (&puppet.rig, &puppet.stance.posture, &puppet.outline);
    let (ground, scale) = (outline.soles(rest), rig.leg_length / take.rig.leg_length);
    let origin =
        rest.middle(rig, Bone::UpperLeg).with_y(ground + outline.ankle_height(rig, rest) - scale * take.ankle_height);
    for (posture, source) in postures.iter_mut().zip(&take.postures) {
        let pelvis = origin + scale * source.middle(&take.rig, Bone::UpperLeg);
        puppet.shift(posture, pelvis - posture.middle(rig, Bone::UpperLeg));
    }
    let walker = Walker { take, puppet, ground, scale };
    let [left, right] = SIDES.map(|side| walker.lags(side, postures));
    for (frame, posture) in postures.iter_mut().enumerate() {
        walker.stand(posture, &take.postures[frame], [left[frame], right[frame]]);
    }
}

impl Walker<'_> {
    /// For each frame, how far over the ground a foot must be from where the bones' directions put it, so that it moves
    /// as the source's does. Other proportions make it drift; that is held back while it stands, and let go as it swings.
    fn lags(&self, side: Side, postures: &[Posture]) -> Vec<Vec3> {
        let (rigs, sources) = ([&self.take.rig, &self.puppet.rig], &self.take.postures);
        let ankles = rigs.map(|rig| rig.joint(Bone::Foot(side)));
        let balls = rigs[0].get(Bone::Toes(side)).zip(rigs[1].get(Bone::Toes(side))).map_or(ankles, Into::into);
        let step = |lag: Vec3, frame: usize| {
            let heel_is_up = (sources[frame].axes[ankles[0]] * Vec3::Z).y < 0.0;
            let [from, to] = if heel_is_up { balls } else { ankles };
            let wanted = self.scale * (sources[frame].places[from] - sources[frame - 1].places[from]);
            let drift = postures[frame].places[to] - postures[frame - 1].places[to] - wanted;
            let kept = (-wanted.length() / (CATCH_UP * rigs[1].leg_length)).exp();
            ((lag - drift.with_y(0.0)) * kept).clamp_length_max(MOST_LAG * rigs[1].leg_length)
        };
        let from = |first: Vec3| {
            let mut lags = vec![first];
            (1..postures.len()).for_each(|frame| lags.push(step(lags[frame - 1], frame)));
            lags
        };
        let (lags, last) = (from(Vec3::ZERO), postures.len() - 1);
        let is_loop = rigs[0]
            .leg(side)
            .iter()
            .all(|&joint| sources[0].axes[joint].angle_between(sources[last].axes[joint]) < 0.02);
        if !is_loop {
            return lags;
        }
        // A loop starts with the lag that it ends with, and what is then left over is spread across it.
        let lags = from(lags[last]);
        let left_over = (lags[last] - lags[0]) / last.max(1) as f32;
        lags.iter().enumerate().map(|(frame, lag)| lag - left_over * frame as f32).collect()
    }

    /// Puts each low sole as high as the source's. The hips make up most of the difference for the foot that bears them, so
    /// that its knee keeps its angle.
    fn stand(&self, posture: &mut Posture, source: &Posture, lags: [Vec3; 2]) {
        let (puppet, rig) = (self.puppet, &self.puppet.rig);
        let least = if self.take.is_exact { f32::MIN } else { 0.0 };
        let heights = self.take.outline.feet.each_ref().map(|foot| self.scale * foot.lowest(source).max(least));
        let lift = |foot: usize| {
            let sole = puppet.outline.feet[foot].lowest(posture) - self.ground;
            let [near, far] = [NEAR_GROUND, CLEAR_OF_GROUND].map(|height| height * rig.leg_length);
            let matters = ((far - heights[foot]) / (far - near)).clamp(0.0, 1.0);
            (matters * (heights[foot] - sole)).max(heights[foot].min(near) - sole)
        };
        let lifts = [0, 1].map(lift);
        let legs = SIDES.map(|side| rig.leg(side));
        let goals = [0, 1].map(|foot| posture.places[legs[foot][2]] + lags[foot] + lifts[foot] * Vec3::Y);

        let bearing = |height: f32| (-height.max(0.0) / (BEARING * rig.leg_length)).exp();
        let shares = heights.map(|height| bearing(height - heights[0].min(heights[1])));
        let rise = (shares[0] * lifts[0] + shares[1] * lifts[1]) / (shares[0] + shares[1]);
        let out_of_reach = |foot: usize| {
            let hip = posture.places[legs[foot][0]] + rise * Vec3::Y;
            (hip.distance(goals[foot]) - reach::longest(posture, legs[foot])).max(0.0) * bearing(heights[foot])
        };
        let rise = rise - out_of_reach(0).max(out_of_reach(1));
        puppet.shift(posture, rise * Vec3::Y);
        self.lie(posture, self.ground + self.scale * self.take.outline.body(source).clamp(least, 0.0));

        legs.into_iter().zip(goals).for_each(|(leg, goal)| reach::bend(posture, leg, goal));
        puppet.join(posture);
    }

    /// Keeps a body that lies or rolls at `height` or above. A large head tips before it lifts the rest.
    fn lie(&self, posture: &mut Posture, height: f32) {
        let (puppet, outline) = (self.puppet, &self.puppet.outline);
        puppet.shift(posture, (height - outline.trunk.lowest(posture)).max(0.0) * Vec3::Y);
        bulk::lift_head(puppet, &outline.head, posture, height);
        puppet.shift(posture, (height - outline.head.lowest(posture)).max(0.0) * Vec3::Y);
    }
}
