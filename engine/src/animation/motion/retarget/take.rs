//! The source's performance, in upright space.

use glam::Vec3;

use super::outline::Outline;
use super::posture::Posture;
use super::rig::Rig;
use super::stance::Stance;
use super::{capture, neutral};
use crate::animation::Pose;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::frames::Timing;
use crate::animation::motion::{Bone, Side};
use crate::model::Clip;

/// From the ankle to the tip of a shoe, in leg lengths: 0.21 m on 0.85 m. A bare skeleton does not show it.
const HUMAN_FOOT: f32 = 0.25;

pub(super) struct Take<'a> {
    pub rig: Rig<'a>,
    /// For each frame. The ground is at height 0, and travel counts from the origin.
    pub postures: Vec<Posture>,
    pub outline: Outline,
    /// Over the sole of a flat foot.
    pub ankle_height: f32,
    /// How far out its left and right arms must hang to pass its trunk.
    pub arm_clearance_rad: [f32; 2],
    /// From each ankle to the tip of its foot, in leg lengths.
    pub foot_lengths: [f32; 2],
    /// Whether the ground is known. If it is estimated, what lies below it is noise.
    pub is_exact: bool,
}

impl<'a> Take<'a> {
    /// A model with a mesh was animated around its rest pose, which shows where the ground is and which way is ahead.
    /// For a bare skeleton, the motion must show that.
    pub fn new(rig: Rig<'a>, clip: &Clip, timing: Timing) -> Self {
        let at_rest = Stance::at_rest(&rig).filter(|_| !neutral::is_unknown(&rig));
        let rest_up = at_rest.as_ref().map_or(Vec3::Y, |stance| stance.upright_from_model.inverse() * Vec3::Y);
        let is_exact = at_rest.is_some() && !rig.model.parts().is_empty();
        let stance = at_rest.unwrap_or_else(|| Stance::on_average(&rig, clip, timing));
        let read = |time_s| stance.read(&Pose::of_tracks(rig.model, &clip.tracks, time_s).model_from_joint);
        let mut postures: Vec<_> = timing.times_s().map(read).collect();

        let (outline, ankle_height);
        if is_exact {
            outline = Outline::of_skin(&rig, &stance);
            ankle_height = outline.ankle_height(&rig, &stance.posture);
            let origin = stance.posture.middle(&rig, Bone::UpperLeg).with_y(outline.soles(&stance.posture));
            postures.iter_mut().for_each(|posture| posture.rotate(stance.upright_from_model));
            move_origin(&mut postures, |_| origin);
        } else {
            capture::drop_calibration(&rig, &mut postures);
            capture::set_upright(&rig, &mut postures, rest_up, timing);
            capture::level_feet(&rig, &mut postures, timing);
            outline = Outline::of_joints(&rig, &postures[0]);
            ankle_height = outline.ankle_height(&rig, &postures[0]);
            let start = postures[0].middle(&rig, Bone::UpperLeg);
            let ground = capture::ground(&rig, &outline, &postures, timing);
            move_origin(&mut postures, |frame| start.with_y(ground[frame]));
        }
        let arm_clearance_rad = SIDES.map(|side| outline.arm_clearance_rad(&rig, &stance.posture, side));
        let foot_length = |side: Side| outline.feet[side as usize].reach(&stance.posture, rig.leg(side)[2]);
        let foot_lengths = SIDES.map(|side| if is_exact { foot_length(side) / rig.leg_length } else { HUMAN_FOOT });
        Self { rig, postures, outline, ankle_height, foot_lengths, arm_clearance_rad, is_exact }
    }
}

fn move_origin(postures: &mut [Posture], origin: impl Fn(usize) -> Vec3) {
    for (frame, posture) in postures.iter_mut().enumerate() {
        posture.places.iter_mut().for_each(|place| *place -= origin(frame));
    }
}
