//! The points of a body that can touch the ground or its own arms: feet, trunk and head.

use std::collections::BTreeMap;

use glam::Vec3;

use super::posture::Posture;
use super::rig::Rig;
use super::stance::Stance;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::skin_bounds::influencing_joints;
use crate::animation::motion::{Bone, Side};

/// Points that each move rigidly with one joint. They are listed by joint, in the axes of its bone.
#[derive(Default)]
pub(super) struct Points(BTreeMap<usize, Vec<Vec3>>);

impl Points {
    /// The height of the lowest point.
    pub fn lowest(&self, posture: &Posture) -> f32 {
        let of_joint = |(&joint, points): (&usize, &Vec<Vec3>)| {
            let up = posture.axes[joint].inverse() * Vec3::Y;
            posture.positions[joint].y + points.iter().map(|point| point.dot(up)).fold(f32::INFINITY, f32::min)
        };
        self.0.iter().map(of_joint).fold(f32::INFINITY, f32::min)
    }

    pub fn positions(&self, posture: &Posture) -> impl Iterator<Item = Vec3> {
        let position = |joint: usize, point: Vec3| posture.positions[joint] + posture.axes[joint] * point;
        self.0.iter().flat_map(move |(&joint, points)| points.iter().map(move |&point| position(joint, point)))
    }

    /// How far the points reach ahead of `joint`, along its bone's Z.
    pub fn reach(&self, posture: &Posture, joint: usize) -> f32 {
        let ahead = posture.axes[joint] * Vec3::Z;
        self.positions(posture).map(|position| (position - posture.positions[joint]).dot(ahead)).fold(0.0, f32::max)
    }

    fn or(self, other: Self) -> Self {
        if self.0.is_empty() { other } else { self }
    }
}

pub(super) struct Contacts {
    /// Left and right.
    pub feet: [Points; 2],
    /// From the hips to the neck, without what is only attached to it.
    pub trunk: Points,
    /// The head and all that it wears. This may be empty.
    pub head: Points,
}

impl Contacts {
    /// Takes the points from the skin in the neutral pose, with each vertex on its strongest joint. A part of the body that
    /// has no skin gets the points of [`Self::of_joints`].
    pub fn of_skin(rig: &Rig, stance: &Stance) -> Self {
        let model = rig.model;
        let rest = &stance.posture;
        let mut skin = Points::default();
        let pose = rig.neutral_pose();
        for part in model.parts() {
            for (vertex, (position, _normal)) in pose.skin(model, part).into_iter().enumerate() {
                let joint = influencing_joints(model, part, vertex)[0].0;
                let offset = stance.upright_from_model * position - rest.positions[joint];
                skin.0.entry(joint).or_default().push(rest.axes[joint].inverse() * offset);
            }
        }
        let mut extract =
            |wanted: &dyn Fn(usize) -> bool| Points(skin.0.extract_if(.., |&joint, _| wanted(joint)).collect());
        let Self { feet: [left, right], trunk, .. } = Self::of_joints(rig, rest);
        let feet = [(Side::Left, left), (Side::Right, right)].map(|(side, joints)| {
            let in_foot = rig.carried_by(&[rig.joint(Bone::Foot(side))]);
            extract(&|joint| in_foot[joint]).or(joints)
        });
        let on_head = rig.carried_by(rig.get(Bone::Head).as_slice());
        let head = extract(&|joint| on_head[joint]);
        Self { feet, head, trunk: extract(&|joint| rig.spine.contains(&joint) || rig.neck.contains(&joint)).or(trunk) }
    }

    /// Takes the points from a bare skeleton: the trunk's joints and, for each foot, its ball and a heel level with that.
    pub fn of_joints(rig: &Rig, posture: &Posture) -> Self {
        let foot = |side: Side| {
            let ankle = rig.joint(Bone::Foot(side));
            let toes = rig.get(Bone::Toes(side)).unwrap_or(ankle);
            let ball = posture.axes[ankle].inverse() * (posture.positions[toes] - posture.positions[ankle]);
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
        let [shoulder, elbow] =
            [Bone::UpperArm(side), Bone::LowerArm(side)].map(|bone| stance.positions[rig.joint(bone)]);
        let length = shoulder.distance(elbow);
        let offsets = self.trunk.positions(stance).map(|position| position - shoulder);
        let beside =
            offsets.filter(|offset| (length..2.0 * length).contains(&offset.truncate().length()) && offset.y < 0.0);
        beside.map(|offset| (side.sign() * offset.x).atan2(-offset.y)).fold(0.0, f32::max)
    }

    /// The height of the lower sole.
    pub fn soles(&self, posture: &Posture) -> f32 {
        self.feet[0].lowest(posture).min(self.feet[1].lowest(posture))
    }

    /// How high the ankles are above the soles when the feet are flat.
    pub fn ankle_height(&self, rig: &Rig, stance: &Posture) -> f32 {
        let height = |side: Side| {
            let (ankle, mut flat) = (rig.joint(Bone::Foot(side)), stance.clone());
            flat.rotate(stance.axes[ankle].inverse());
            flat.positions[ankle].y - self.feet[side as usize].lowest(&flat)
        };
        height(Side::Left).midpoint(height(Side::Right))
    }
}
