//! The parts of a body that meet the ground.

use std::collections::BTreeMap;

use glam::Vec3;

use super::posture::Posture;
use super::rig::Rig;
use super::stance::Stance;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::shell::pullers;
use crate::animation::motion::{Bone, Side};

/// Points that each move with one joint, in the axes of its bone.
#[derive(Default)]
pub(super) struct Points(BTreeMap<usize, Vec<Vec3>>);

impl Points {
    /// The height of the lowest.
    pub fn lowest(&self, posture: &Posture) -> f32 {
        let of_joint = |(&joint, points): (&usize, &Vec<Vec3>)| {
            let up = posture.axes[joint].inverse() * Vec3::Y;
            posture.places[joint].y + points.iter().map(|point| point.dot(up)).fold(f32::INFINITY, f32::min)
        };
        self.0.iter().map(of_joint).fold(f32::INFINITY, f32::min)
    }

    pub fn places(&self, posture: &Posture) -> impl Iterator<Item = Vec3> {
        let place = |joint: usize, point: Vec3| posture.places[joint] + posture.axes[joint] * point;
        self.0.iter().flat_map(move |(&joint, points)| points.iter().map(move |&point| place(joint, point)))
    }

    /// How far they reach ahead of `joint`, along its bone's Z.
    pub fn reach(&self, posture: &Posture, joint: usize) -> f32 {
        let ahead = posture.axes[joint] * Vec3::Z;
        self.places(posture).map(|place| (place - posture.places[joint]).dot(ahead)).fold(0.0, f32::max)
    }

    fn or(self, other: Self) -> Self {
        if self.0.is_empty() { other } else { self }
    }
}

pub(super) struct Outline {
    /// Left and right.
    pub feet: [Points; 2],
    /// From the hips to the neck, without what is only attached to it.
    pub trunk: Points,
    /// With all that it wears. There may be no point.
    pub head: Points,
}

impl Outline {
    /// The skin of a model that stands in its neutral pose, with each vertex on its strongest joint. Joints serve where it has none.
    pub fn of_skin(rig: &Rig, stance: &Stance) -> Self {
        let (model, rest, mut skin) = (rig.model, &stance.posture, Points::default());
        let pose = rig.neutral_pose();
        for part in model.parts() {
            for (vertex, (position, _normal)) in pose.skin(model, part).into_iter().enumerate() {
                let joint = pullers(model, part, vertex)[0].0;
                let offset = stance.upright_from_model * position - rest.places[joint];
                skin.0.entry(joint).or_default().push(rest.axes[joint].inverse() * offset);
            }
        }
        let mut take =
            |wanted: &dyn Fn(usize) -> bool| Points(skin.0.extract_if(.., |&joint, _| wanted(joint)).collect());
        let Self { feet: [left, right], trunk, .. } = Self::of_joints(rig, rest);
        let feet = [(Side::Left, left), (Side::Right, right)].map(|(side, joints)| {
            let in_foot = rig.carried_by(&[rig.joint(Bone::Foot(side))]);
            take(&|joint| in_foot[joint]).or(joints)
        });
        let on_head = rig.carried_by(rig.get(Bone::Head).as_slice());
        let head = take(&|joint| on_head[joint]);
        Self { feet, head, trunk: take(&|joint| rig.spine.contains(&joint) || rig.neck.contains(&joint)).or(trunk) }
    }

    /// The trunk's joints, and each foot as its ball and the point under its ankle that is level with that.
    pub fn of_joints(rig: &Rig, posture: &Posture) -> Self {
        let foot = |side: Side| {
            let ankle = rig.joint(Bone::Foot(side));
            let toes = rig.get(Bone::Toes(side)).unwrap_or(ankle);
            let ball = posture.axes[ankle].inverse() * (posture.places[toes] - posture.places[ankle]);
            Points([(ankle, vec![ball, ball * Vec3::Y])].into())
        };
        let trunk = rig.spine.iter().chain(&rig.neck).map(|&joint| (joint, vec![Vec3::ZERO]));
        Self { feet: SIDES.map(foot), trunk: Points(trunk.collect()), head: Points::default() }
    }

    /// The height of the lowest point of the trunk and the head.
    pub fn body(&self, posture: &Posture) -> f32 {
        self.trunk.lowest(posture).min(self.head.lowest(posture))
    }

    /// How far from straight down an arm must hang for its bones to be outside the trunk from the elbow on.
    pub fn arm_clearance_rad(&self, rig: &Rig, stance: &Posture, side: Side) -> f32 {
        let [shoulder, elbow] = [Bone::UpperArm(side), Bone::LowerArm(side)].map(|bone| stance.places[rig.joint(bone)]);
        let length = shoulder.distance(elbow);
        let offsets = self.trunk.places(stance).map(|place| place - shoulder);
        let beside =
            offsets.filter(|offset| (length..2.0 * length).contains(&offset.truncate().length()) && offset.y < 0.0);
        beside.map(|offset| (side.sign() * offset.x).atan2(-offset.y)).fold(0.0, f32::max)
    }

    /// The height of the lower sole.
    pub fn soles(&self, posture: &Posture) -> f32 {
        self.feet[0].lowest(posture).min(self.feet[1].lowest(posture))
    }

    /// How high the ankles are over the soles of feet that are flat.
    pub fn ankle_height(&self, rig: &Rig, stance: &Posture) -> f32 {
        let height = |side: Side| {
            let (ankle, mut flat) = (rig.joint(Bone::Foot(side)), stance.clone());
            flat.rotate(stance.axes[ankle].inverse());
            flat.places[ankle].y - self.feet[side as usize].lowest(&flat)
        };
        height(Side::Left).midpoint(height(Side::Right))
    }
}
