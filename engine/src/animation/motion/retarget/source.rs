//! The source's clip as a posture for each frame, in upright space, with the measurements of its body.

use glam::Vec3;

use super::contacts::Contacts;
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

pub(super) struct SourceMotion<'a> {
    pub rig: Rig<'a>,
    /// For each frame. The ground is at height 0, and travel counts from the origin.
    pub postures: Vec<Posture>,
    pub contacts: Contacts,
    /// The ankle's height above the sole of a flat foot.
    pub ankle_height: f32,
    /// How far out its left and right arms must hang to pass its trunk.
    pub arm_clearance_rad: [f32; 2],
    /// From each ankle to the tip of its foot, in leg lengths.
    pub foot_lengths: [f32; 2],
    /// Whether the ground is known from a mesh. If it is only estimated, whatever lies below it is noise.
    pub knows_ground: bool,
}

impl<'a> SourceMotion<'a> {
    /// A model with a mesh was animated around its rest pose, which shows where the ground is and which way is ahead.
    /// For a bare skeleton, the motion must show that.
    pub fn new(rig: Rig<'a>, clip: &Clip, timing: Timing) -> Self {
        let at_rest = Stance::at_rest(&rig).filter(|_| !neutral::lacks_neutral_pose(&rig));
        let rest_up = at_rest.as_ref().map_or(Vec3::Y, |stance| stance.upright_from_model.inverse() * Vec3::Y);
        let knows_ground = at_rest.is_some() && !rig.model.parts().is_empty();
        let stance = at_rest.unwrap_or_else(|| Stance::on_average(&rig, clip, timing));
        let read = |time_s| stance.read(&Pose::of_tracks(rig.model, &clip.tracks, time_s).model_from_joint);
        let mut postures: Vec<_> = timing.times_s().map(read).collect();

        let (contacts, ankle_height);
        if knows_ground {
            contacts = Contacts::of_skin(&rig, &stance);
            ankle_height = contacts.ankle_height(&rig, &stance.posture);
            let origin = stance.posture.middle(&rig, Bone::UpperLeg).with_y(contacts.soles(&stance.posture));
            postures.iter_mut().for_each(|posture| posture.rotate(stance.upright_from_model));
            move_origin(&mut postures, |_| origin);
        } else {
            capture::drop_calibration(&rig, &mut postures);
            capture::set_upright(&rig, &mut postures, rest_up, timing);
            capture::level_feet(&rig, &mut postures, timing);
            contacts = Contacts::of_joints(&rig, &postures[0]);
            ankle_height = contacts.ankle_height(&rig, &postures[0]);
            let start = postures[0].middle(&rig, Bone::UpperLeg);
            let ground = capture::ground(&rig, &contacts, &postures, timing);
            move_origin(&mut postures, |frame| start.with_y(ground[frame]));
        }
        let arm_clearance_rad = SIDES.map(|side| contacts.arm_clearance_rad(&rig, &stance.posture, side));
        let foot_length = |side: Side| contacts.feet[side as usize].reach(&stance.posture, rig.leg(side)[2]);
        let foot_lengths = SIDES.map(|side| if knows_ground { foot_length(side) / rig.leg_length } else { HUMAN_FOOT });
        Self { rig, postures, contacts, ankle_height, foot_lengths, arm_clearance_rad, knows_ground }
    }
}

fn move_origin(postures: &mut [Posture], origin: impl Fn(usize) -> Vec3) {
    for (frame, posture) in postures.iter_mut().enumerate() {
        posture.positions.iter_mut().for_each(|position| *position -= origin(frame));
    }
}
