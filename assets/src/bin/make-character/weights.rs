//! Which joints move each part of the surface. These fields weight the left half's cage; subdivision smooths them.

use std::array;

use glam::Vec3;

use crate::curve::ramp;
use crate::skeleton::{ALONG_ARM, Bone, Bone::*, ELBOW_M, JOINT_COUNT, Joint, KNUCKLES_M, MID_FINGER_M, Side, WRIST_M};

/// Every joint's share of a vertex. The shares sum to 1.
#[derive(Clone, Copy)]
pub struct Weights(pub [f32; JOINT_COUNT]);

/// Gives the weights at a point of the rest pose.
pub type Field = fn(Vec3) -> Weights;

impl Weights {
    fn only(bone: Bone) -> Self {
        Self(array::from_fn(|joint| f32::from(joint == bone.on(Side::Left).0)))
    }

    /// Hands a share of the whole to `bone`.
    fn toward(self, bone: Bone, share: f32) -> Self {
        self.lerp(Self::only(bone), share)
    }

    fn lerp(self, target: Self, share: f32) -> Self {
        Self(array::from_fn(|joint| self.0[joint] * (1.0 - share) + target.0[joint] * share))
    }

    pub fn mirrored(self) -> Self {
        Self(array::from_fn(|joint| self.0[Joint(joint).opposite().0]))
    }

    /// The four strongest joints and their weights, in 255ths that sum to exactly 255. Unused slots name joint 0.
    pub fn strongest(self) -> ([u8; 4], [u8; 4]) {
        let mut order: [usize; JOINT_COUNT] = array::from_fn(|joint| joint);
        order.sort_by(|&a, &b| self.0[b].total_cmp(&self.0[a]));
        let total: f32 = order[..4].iter().map(|&joint| self.0[joint]).sum();
        let mut shares: [u8; 4] = array::from_fn(|slot| (self.0[order[slot]] / total * 255.0).round() as u8);
        shares[0] = 255 - shares[1] - shares[2] - shares[3];
        (array::from_fn(|slot| if shares[slot] == 0 { 0 } else { order[slot] as u8 }), shares)
    }
}

pub fn head(_: Vec3) -> Weights {
    Weights::only(Head)
}

pub fn neck(point: Vec3) -> Weights {
    Weights::only(Chest).toward(Neck, ramp(1.41, 1.49, point.y)).toward(Head, ramp(1.47, 1.55, point.y))
}

pub fn torso(point: Vec3) -> Weights {
    let outward = ramp(0.05, 0.17, point.x);
    Weights::only(Hips)
        .toward(UpperLeg, 0.6 * ramp(0.99, 0.83, point.y) * ramp(0.0, 0.07, point.x))
        .toward(Spine, ramp(0.96, 1.12, point.y))
        .toward(Chest, ramp(1.1, 1.29, point.y))
        .toward(Shoulder, 0.8 * outward * ramp(1.21, 1.4, point.y))
        .toward(UpperArmTwist, 0.25 * ramp(0.11, 0.18, point.x) * ramp(1.18, 1.31, point.y))
}

fn along_arm_m(point: Vec3) -> f32 {
    (point - UpperArm.rest()).dot(ALONG_ARM)
}

pub fn arm(point: Vec3) -> Weights {
    let along_m = along_arm_m(point);
    Weights::only(Shoulder)
        .toward(UpperArmTwist, ramp(-0.07, 0.11, along_m))
        .toward(UpperArm, ramp(0.06, 0.22, along_m))
        .toward(LowerArm, ramp(ELBOW_M - 0.055, ELBOW_M + 0.055, along_m))
        .toward(Hand, ramp(WRIST_M - 0.025, WRIST_M + 0.025, along_m))
        .toward(Fingers, ramp(KNUCKLES_M - 0.02, KNUCKLES_M + 0.02, along_m))
        .toward(FingerTips, ramp(MID_FINGER_M - 0.02, MID_FINGER_M + 0.02, along_m))
}

/// Something stiff that is held.
pub fn fist(_: Vec3) -> Weights {
    Weights::only(Hand)
}

pub fn thumb(point: Vec3) -> Weights {
    Weights::only(Hand).toward(Thumb, ramp(0.0, 0.045, point.distance(Thumb.rest())))
}

pub fn leg(point: Vec3) -> Weights {
    let knee_y = LowerLeg.rest().y;
    // A short blend in front keeps the kneecap full; a long one behind lets the fold close gently.
    let bend_m = 0.09 - 0.058 * ramp(-0.07, 0.07, point.z);
    Weights::only(Hips)
        .toward(UpperLeg, ramp(0.98, 0.73, point.y))
        .toward(LowerLeg, ramp(knee_y + bend_m, knee_y - bend_m, point.y))
        .toward(Foot, 0.75 * ramp(0.19, 0.08, point.y))
}

pub fn shoe(point: Vec3) -> Weights {
    let ball_z = Toes.rest().z;
    Weights::only(Foot).toward(Toes, ramp(ball_z - 0.04, ball_z + 0.02, point.z))
}

/// A shoe or a boot, whose shaft follows the shin.
pub fn footwear(point: Vec3) -> Weights {
    shoe(point).lerp(leg(point), ramp(0.075, 0.12, point.y))
}

/// Cloth that hangs round both legs. Each side follows its thigh, and the middle follows both alike.
pub fn skirt(point: Vec3) -> Weights {
    let thigh = Weights::only(Hips).toward(UpperLeg, ramp(0.98, 0.73, point.y));
    let shared = thigh.lerp(thigh.mirrored(), 0.5 * ramp(0.08, 0.0, point.x));
    torso(point).lerp(shared, ramp(0.9, 0.8, point.y))
}

/// Hair that turns with the head above the nape, and lies on the back below it.
pub fn long_hair(point: Vec3) -> Weights {
    Weights::only(Head).toward(Chest, 0.9 * ramp(1.57, 1.4, point.y))
}

/// Something stiff that is carried on the back.
pub fn pack(point: Vec3) -> Weights {
    Weights::only(Spine).toward(Chest, ramp(0.95, 1.25, point.y))
}
