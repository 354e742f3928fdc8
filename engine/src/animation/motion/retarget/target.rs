//! The body that is to play the clip, and the rule by which each of its joints follows the source.

use std::collections::HashSet;
use std::mem::discriminant;

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3};

use super::contacts::Contacts;
use super::posture::Posture;
use super::rig::Rig;
use super::stance::Stance;
use crate::animation::Locals;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::frames::Timing;
use crate::animation::motion::names::Name;
use crate::animation::motion::tree::{children, parent};
use crate::animation::motion::{Bone, MotionError};
use crate::model::{JointId, Track};

pub(super) struct TargetBody<'a> {
    pub rig: Rig<'a>,
    pub stance: Stance,
    pub contacts: Contacts,
    /// What rotates each joint.
    drives: Vec<Drive>,
}

/// What turns a joint.
#[derive(Clone, Copy)]
enum Drive {
    /// The joint rotates with its carrier.
    Carried,
    /// The joint takes the axes that lie `share` of the way from the source's bone `from` to its bone `to`.
    Copied { from: usize, to: usize, share: f32 },
    /// A twist joint. It rotates with its carrier, and about that bone by `share` of the roll between two target joints.
    Rolled { from: usize, to: usize, share: f32 },
}

impl<'a> TargetBody<'a> {
    pub fn new(rig: Rig<'a>, source: &Rig) -> Result<Self, MotionError> {
        let stance =
            Stance::at_rest(&rig).ok_or_else(|| MotionError::NotStanding { model: rig.model.name().into() })?;
        let mut drives = vec![Drive::Carried; rig.carriers.len()];
        for (joint, drive) in twists(&rig, &stance.posture).into_iter().chain(copies(&rig, source)) {
            drives[joint] = drive;
        }
        Ok(Self { contacts: Contacts::of_skin(&rig, &stance), rig, stance, drives })
    }

    /// The target with its bones oriented as in the `source` posture, and its hips where they rest.
    pub fn copy_pose(&self, source: &Posture) -> Posture {
        let mut posture = self.stance.posture.clone();
        for (axes, drive) in posture.axes.iter_mut().zip(&self.drives) {
            if let Drive::Copied { from, to, share } = *drive {
                *axes = source.axes[from].slerp(source.axes[to], share).normalize();
            }
        }
        self.update_positions(&mut posture);
        posture
    }

    /// Moves the whole body.
    pub fn shift(&self, posture: &mut Posture, by: Vec3) {
        posture.positions[self.rig.spine[0]] += by;
        self.update_positions(posture);
    }

    /// Forward kinematics: puts each joint but the hips back on its carrier, after bones were rotated.
    pub fn update_positions(&self, posture: &mut Posture) {
        let rest = &self.stance.posture;
        for &joint in self.rig.order.iter().filter(|&&joint| joint != self.rig.spine[0]) {
            let Some(carrier) = self.rig.carriers[joint] else { continue };
            let turn = self.stance.turn(posture, carrier);
            posture.positions[joint] =
                posture.positions[carrier] + turn * (rest.positions[joint] - rest.positions[carrier]);
            if let Drive::Carried = self.drives[joint] {
                posture.axes[joint] = turn * rest.axes[joint];
            }
        }
    }

    /// Turns the twist joints, once the limbs are final.
    pub fn spread_roll(&self, posture: &mut Posture) {
        let rest = &self.stance.posture;
        for (joint, drive) in self.drives.iter().enumerate() {
            let Drive::Rolled { from, to, share } = *drive else { continue };
            let Some(bone) = self.rig.carriers[joint] else { continue };
            let along = rest.axes[bone] * Vec3::X;
            let between = self.stance.turn(posture, from).inverse() * self.stance.turn(posture, to);
            // The twist of a swing-twist decomposition about the bone.
            let roll_rad = 2.0 * (between.xyz().dot(along) * between.w.signum()).atan2(between.w.abs());
            posture.axes[joint] =
                self.stance.turn(posture, bone) * Quat::from_axis_angle(along, share * roll_rad) * rest.axes[joint];
        }
        self.update_positions(posture);
    }

    /// Turns the postures into tracks, for each joint that does not simply keep its rest transform.
    pub fn tracks(&self, postures: &[Posture], timing: Timing) -> Vec<Track> {
        let model = self.rig.model;
        let mut tracks = Vec::new();
        let at_rest = self.rig.neutral_pose().model_from_joint;
        for (index, rest) in Locals::of_tracks(model, &self.rig.neutral, 0.0).joints.into_iter().enumerate() {
            let (id, parent) = (JointId::new(index), parent(model, index));
            let local = |posture: &Posture| {
                let position = |joint: usize| self.model_from_joint(posture, joint, at_rest[joint]);
                Some(parent.map_or(Affine3A::IDENTITY, position).inverse() * position(index))
                    .filter(Affine3A::is_finite)
            };
            // A joint that is scaled to nothing has no rotation to recover, and keeps its rest rotation.
            let rotation = |posture: &Posture| {
                let unscaled = Mat3::from(local(posture)?.matrix3) * Mat3::from_diagonal(rest.scale.recip());
                Some(Quat::from_mat3(&unscaled).normalize()).filter(|rotation| rotation.is_finite())
            };
            let needs_position = index == self.rig.spine[0] || self.rig.carriers[index] != parent;
            if needs_position {
                let position = |posture| local(posture).map_or(rest.position, |local| local.translation.into());
                tracks.push(Track::Position(id, timing.keys(postures.iter().map(position))));
            }
            if needs_position || !matches!(self.drives[index], Drive::Carried) {
                let rotations = postures.iter().map(|posture| rotation(posture).unwrap_or(rest.rotation));
                tracks.push(Track::Rotation(id, timing.keys(rotations)));
            }
        }
        let driven: HashSet<_> = tracks.iter().map(|track| (track.joint(), discriminant(track))).collect();
        for held in self.rig.neutral.iter().filter(|&held| !driven.contains(&(held.joint(), discriminant(held)))) {
            let mut track = held.clone();
            timing.resample(&mut track);
            tracks.push(track);
        }
        tracks
    }

    fn model_from_joint(&self, posture: &Posture, joint: usize, at_rest: Affine3A) -> Affine3A {
        let (upright, back) = (self.stance.upright_from_model, self.stance.upright_from_model.inverse());
        let turn = Mat3A::from_quat((back * self.stance.turn(posture, joint) * upright).normalize());
        Affine3A { matrix3: turn * at_rest.matrix3, translation: (back * posture.positions[joint]).into() }
    }
}

/// The joints that follow the source. A later entry overrules an earlier one.
fn copies(rig: &Rig, source: &Rig) -> Vec<(usize, Drive)> {
    let same = |(joint, from): (usize, usize)| (joint, Drive::Copied { from, to: from, share: 0.0 });
    let mut drives: Vec<_> = spread(&rig.neck, &source.neck).chain(spread(&rig.spine, &source.spine)).collect();
    for bone in Bone::all() {
        let is_finger = bone.parent().is_some_and(|parent| matches!(parent, Bone::Hand(_)));
        let (joints, from) = (rig.finger(bone), source.finger(bone));
        if !is_finger {
            drives.extend(rig.get(bone).zip(source.get(bone)).map(same));
        } else if joints.len() > 1 && from.len() > 1 {
            // A finger of one joint does not show which way it points.
            drives.extend(joints.into_iter().zip(from).map(same));
        }
    }
    drives
}

/// Maps a chain of joints evenly onto a source chain of any length, so that their ends correspond.
fn spread(joints: &[usize], source: &[usize]) -> impl Iterator<Item = (usize, Drive)> {
    let last = source.len() - 1;
    joints.iter().enumerate().map(move |(at, &joint)| {
        let along = (at * last) as f32 / (joints.len() - 1).max(1) as f32;
        let from = source[along as usize];
        let to = source[last.min(along as usize + 1)];
        (joint, Drive::Copied { from, to, share: along.fract() })
    })
}

/// The upper or lower bone of a limb, with the roll that its twist joints share.
struct Segment {
    bone: usize,
    tip: usize,
    roll_between: [usize; 2],
    /// The share of the roll for a twist joint at the bone's root. It grows by 1 towards the tip.
    share_at_root: f32,
}

/// The twist joints beside each limb. One on the upper bone undoes that bone's roll, the more the nearer it is to the
/// trunk. One on the lower bone takes on the roll of the hand or the foot, the more the nearer it is to that.
fn twists(rig: &Rig, rest: &Posture) -> Vec<(usize, Drive)> {
    let mut drives = Vec::new();
    for limb in SIDES.into_iter().flat_map(|side| [Bone::arm(side), Bone::leg(side)]) {
        let [Some(upper), Some(lower), Some(end)] = limb.map(|bone| rig.get(bone)) else { continue };
        let trunk = rig.carriers[upper].unwrap_or(upper);
        let segments = [
            Segment { bone: upper, tip: lower, roll_between: [trunk, upper], share_at_root: -1.0 },
            Segment { bone: lower, tip: end, roll_between: [lower, end], share_at_root: 0.0 },
        ];
        for Segment { bone, tip, roll_between: [from, to], share_at_root } in segments {
            let length = rest.positions[tip] - rest.positions[bone];
            let is_twist = |&joint: &usize| Name::parse(&rig.model.joints()[joint].name).twists;
            for joint in children(rig.model, bone).filter(is_twist) {
                let along = (rest.positions[joint] - rest.positions[bone]).dot(length) / length.length_squared();
                if along.is_finite() && !rig.carried_by(&[joint])[tip] {
                    drives.push((joint, Drive::Rolled { from, to, share: share_at_root + along.clamp(0.0, 1.0) }));
                }
            }
        }
    }
    drives
}
