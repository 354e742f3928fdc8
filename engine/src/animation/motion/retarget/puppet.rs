//! The target, and the strings from the source's bones to its own.

use std::collections::HashSet;
use std::mem::discriminant;

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3};

use super::outline::Outline;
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

pub(super) struct Puppet<'a> {
    pub rig: Rig<'a>,
    pub stance: Stance,
    pub outline: Outline,
    /// For each joint.
    drives: Vec<Drive>,
}

/// What turns a joint.
#[derive(Clone, Copy)]
enum Drive {
    /// Its carrier.
    Carried,
    /// The source's bones: it takes the axes that lie this share of the way from one to the other.
    Copied([usize; 2], f32),
    /// Its carrier, and this share of the roll from one of the target's joints to the next, about the carrier's bone.
    Rolled([usize; 2], f32),
}

impl<'a> Puppet<'a> {
    pub fn new(rig: Rig<'a>, source: &Rig) -> Result<Self, MotionError> {
        let stance =
            Stance::at_rest(&rig).ok_or_else(|| MotionError::NotStanding { model: rig.model.name().into() })?;
        let mut drives = vec![Drive::Carried; rig.carriers.len()];
        for (joint, drive) in twists(&rig, &stance.posture).into_iter().chain(copies(&rig, source)) {
            drives[joint] = drive;
        }
        Ok(Self { outline: Outline::of_skin(&rig, &stance), rig, stance, drives })
    }

    /// The target with its bones laid as in the source's `posture`, and its hips where they rest.
    pub fn mimic(&self, source: &Posture) -> Posture {
        let mut posture = self.stance.posture.clone();
        for (axes, drive) in posture.axes.iter_mut().zip(&self.drives) {
            if let Drive::Copied([from, to], share) = *drive {
                *axes = source.axes[from].slerp(source.axes[to], share).normalize();
            }
        }
        self.join(&mut posture);
        posture
    }

    /// Moves the whole body.
    pub fn shift(&self, posture: &mut Posture, by: Vec3) {
        posture.places[self.rig.spine[0]] += by;
        self.join(posture);
    }

    /// Puts each joint but the hips back on its carrier, after bones were turned.
    pub fn join(&self, posture: &mut Posture) {
        let rest = &self.stance.posture;
        for &joint in self.rig.order.iter().filter(|&&joint| joint != self.rig.spine[0]) {
            let Some(carrier) = self.rig.carriers[joint] else { continue };
            let turn = self.stance.turn(posture, carrier);
            posture.places[joint] = posture.places[carrier] + turn * (rest.places[joint] - rest.places[carrier]);
            if let Drive::Carried = self.drives[joint] {
                posture.axes[joint] = turn * rest.axes[joint];
            }
        }
    }

    /// Turns the twist joints, once the limbs are final.
    pub fn spread_roll(&self, posture: &mut Posture) {
        let rest = &self.stance.posture;
        for (joint, drive) in self.drives.iter().enumerate() {
            let (Drive::Rolled([from, to], share), Some(bone)) = (*drive, self.rig.carriers[joint]) else { continue };
            let (along, between) =
                (rest.axes[bone] * Vec3::X, self.stance.turn(posture, from).inverse() * self.stance.turn(posture, to));
            let roll_rad = 2.0 * (between.xyz().dot(along) * between.w.signum()).atan2(between.w.abs());
            posture.axes[joint] =
                self.stance.turn(posture, bone) * Quat::from_axis_angle(along, share * roll_rad) * rest.axes[joint];
        }
        self.join(posture);
    }

    /// The tracks of the joints that do not simply follow their parents as they rest.
    pub fn tracks(&self, postures: &[Posture], timing: Timing) -> Vec<Track> {
        let (model, mut tracks) = (self.rig.model, Vec::new());
        let at_rest = self.rig.neutral_pose().model_from_joint;
        for (index, rest) in Locals::of_tracks(model, &self.rig.neutral, 0.0).joints.into_iter().enumerate() {
            let (id, parent) = (JointId::new(index), parent(model, index));
            let local = |posture: &Posture| {
                let place = |joint: usize| self.model_from_joint(posture, joint, at_rest[joint]);
                Some(parent.map_or(Affine3A::IDENTITY, place).inverse() * place(index)).filter(Affine3A::is_finite)
            };
            // A joint of no size has no rotation to find, and nothing to show.
            let rotation = |posture: &Posture| {
                let unscaled = Mat3::from(local(posture)?.matrix3) * Mat3::from_diagonal(rest.scale.recip());
                Some(Quat::from_mat3(&unscaled).normalize()).filter(|rotation| rotation.is_finite())
            };
            let loose = index == self.rig.spine[0] || self.rig.carriers[index] != parent;
            if loose {
                let position = |posture| local(posture).map_or(rest.position, |local| local.translation.into());
                tracks.push(Track::Position(id, timing.keys(postures.iter().map(position))));
            }
            if loose || !matches!(self.drives[index], Drive::Carried) {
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
        Affine3A { matrix3: turn * at_rest.matrix3, translation: (back * posture.places[joint]).into() }
    }
}

/// The joints that follow the source. A later entry overrules an earlier one.
fn copies(rig: &Rig, source: &Rig) -> Vec<(usize, Drive)> {
    let same = |(joint, from): (usize, usize)| (joint, Drive::Copied([from; 2], 0.0));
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

/// Lays a chain of joints evenly along one of any other count, with their ends together.
fn spread(joints: &[usize], source: &[usize]) -> impl Iterator<Item = (usize, Drive)> {
    let last = source.len() - 1;
    joints.iter().enumerate().map(move |(at, &joint)| {
        let along = (at * last) as f32 / (joints.len() - 1).max(1) as f32;
        (joint, Drive::Copied([source[along as usize], source[last.min(along as usize + 1)]], along.fract()))
    })
}

/// The twist joints beside each limb. One near the trunk takes back the upper bone's roll, and one near the hand or the
/// foot takes on their roll, each by how near it is.
fn twists(rig: &Rig, rest: &Posture) -> Vec<(usize, Drive)> {
    let mut drives = Vec::new();
    for limb in SIDES.into_iter().flat_map(|side| [Bone::arm(side), Bone::leg(side)]) {
        let [Some(upper), Some(lower), Some(end)] = limb.map(|bone| rig.get(bone)) else { continue };
        let trunk = rig.carriers[upper].unwrap_or(upper);
        for (bone, tip, roll, at_root) in [(upper, lower, [trunk, upper], -1.0), (lower, end, [lower, end], 0.0)] {
            let length = rest.places[tip] - rest.places[bone];
            for joint in children(rig.model, bone).filter(|&joint| Name::parse(&rig.model.joints()[joint].name).twists)
            {
                let along = (rest.places[joint] - rest.places[bone]).dot(length) / length.length_squared();
                if along.is_finite() && !rig.carried_by(&[joint])[tip] {
                    drives.push((joint, Drive::Rolled(roll, at_root + along.clamp(0.0, 1.0))));
                }
            }
        }
    }
    drives
}
