//! One frame of a clip, set in an animator's terms: the trunk and arms by angles, the legs by where the feet are.
//!
//! Limbs are described as if on the left, and mirrored for the right.

use glam::{EulerRot, Quat, Vec3, vec3};

use crate::shoe::HEEL_Z;
use crate::skeleton::{ABOVE_ARM, ALONG_ARM, ARM_REST_DEG, Bone, Bone::*, JOINT_COUNT, Side};

pub struct Pose {
    pub hips: Vec3,
    /// Each relative to the joint's parent.
    pub rotations: [Quat; JOINT_COUNT],
}

/// A rotation in degrees: bowing forwards, turning to the left, and raising the left side.
pub fn angles(bow: f32, turn: f32, tilt: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, turn.to_radians(), bow.to_radians(), tilt.to_radians())
}

pub fn about(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

/// In degrees from an arm that hangs straight, its palm to the thigh.
#[derive(Clone, Copy, Default)]
pub struct Arm {
    /// Raises the collarbone.
    pub shrug: f32,
    pub forward: f32,
    pub outward: f32,
    /// Turns the plane in which the arm swings away from the body.
    pub open: f32,
    /// Rolls the upper arm so that a bent forearm moves towards the belly.
    pub roll: f32,
    pub elbow: f32,
    /// Turns the palm backwards.
    pub pronate: f32,
    /// Tips the hand towards its thumb.
    pub wrist: f32,
    /// From 0 for a flat hand to 1 for a fist.
    pub grip: f32,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub ankle: Vec3,
    /// In degrees, positive with the heel up.
    pub pitch: f32,
    pub toe_out: f32,
    /// How far the toes are bent up, in degrees.
    pub toe_bend: f32,
}

impl Step {
    /// A foot that would have its ankle over (x, z) if it lay flat, rocked back on its heel or up on its ball. The
    /// part that touches the ground stays where it is.
    pub fn planted(x: f32, z: f32, pitch: f32, toe_out: f32) -> Self {
        let pivot = if pitch < 0.0 { vec3(Foot.rest().x, 0.0, HEEL_Z) } else { Toes.rest() } - Foot.rest();
        let rocked = angles(0.0, toe_out, 0.0) * (pivot - angles(pitch, 0.0, 0.0) * pivot);
        Self { ankle: vec3(x, Foot.rest().y, z) + rocked, pitch, toe_out, toe_bend: pitch.max(0.0) }
    }
}

impl Pose {
    /// Starts from the trunk, with the hips moved by `shift` and all three rotations in model space.
    pub fn new(shift: Vec3, hips: Quat, chest: Quat, head: Quat) -> Self {
        let mut pose = Self { hips: Hips.rest() + shift, rotations: [Quat::IDENTITY; JOINT_COUNT] };
        let (spine, neck) = (hips.lerp(chest, 0.5), chest.lerp(head, 0.5));
        let mut parent = Quat::IDENTITY;
        for (bone, rotation) in [(Hips, hips), (Spine, spine), (Chest, chest), (Neck, neck), (Head, head)] {
            pose.set(Side::Left, bone, parent.inverse() * rotation);
            parent = rotation;
        }
        pose
    }

    pub fn set(&mut self, side: Side, bone: Bone, left: Quat) {
        self.rotations[bone.on(side).0] = mirror(side, left).normalize();
    }

    pub fn arm(&mut self, side: Side, arm: Arm) {
        // The collarbone follows the arm, which shares a large swing between two joints.
        let collarbone = angles(0.0, -0.12 * arm.forward * arm.open.to_radians().cos(), arm.shrug - 2.0);
        let lowered = about(Vec3::Z, arm.outward - ARM_REST_DEG) * about(ALONG_ARM, arm.roll);
        self.upper_arm(side, collarbone, collarbone.inverse() * angles(-arm.forward, arm.open, 0.0) * lowered);
        self.set(side, LowerArm, about(ABOVE_ARM, -arm.elbow) * about(ALONG_ARM, 0.5 * arm.pronate));
        self.set(side, Hand, about(ALONG_ARM, 0.5 * arm.pronate) * about(ABOVE_ARM, -arm.wrist));
        self.grip(side, arm.grip);
    }

    /// Each rotation is relative to the joint's parent.
    pub fn upper_arm(&mut self, side: Side, collarbone: Quat, upper_arm: Quat) {
        let twist = 2.0 * (upper_arm.xyz().dot(ALONG_ARM) / upper_arm.w).atan();
        self.set(side, Shoulder, collarbone);
        self.set(side, UpperArm, upper_arm);
        self.set(side, UpperArmTwist, Quat::from_axis_angle(ALONG_ARM, -0.6 * twist));
    }

    pub fn grip(&mut self, side: Side, grip: f32) {
        self.set(side, Fingers, about(Vec3::Z, -78.0 * grip));
        self.set(side, FingerTips, about(Vec3::Z, -95.0 * grip));
        self.set(side, Thumb, about(ALONG_ARM, 42.0 * grip) * about(ABOVE_ARM, 22.0 * grip.sqrt()));
    }

    /// Two-bone IK, with the knee over the toes. A foot out of reach falls short along the straightened leg.
    pub fn leg(&mut self, side: Side, step: Step) {
        let pelvis = mirror(side, self.rotations[Hips as usize]);
        let hip = side.point(self.hips) + pelvis * (UpperLeg.rest() - Hips.rest());
        let (rest_thigh, rest_shin) = (LowerLeg.rest() - UpperLeg.rest(), Foot.rest() - LowerLeg.rest());
        let (thigh_m, shin_m) = (rest_thigh.length(), rest_shin.length());

        let toward = (step.ankle - hip).normalize();
        let reach_m = hip.distance(step.ankle).min(0.9995 * (thigh_m + shin_m));
        let ahead = toward.cross(angles(0.0, 0.6 * step.toe_out, 0.0) * Vec3::X).normalize();
        let along_m = (reach_m * reach_m + thigh_m * thigh_m - shin_m * shin_m) / (2.0 * reach_m);
        let knee = toward * along_m + ahead * (thigh_m * thigh_m - along_m * along_m).sqrt();

        let aim = |rest, bone| frame(bone, ahead.cross(toward)) * frame(rest, Vec3::X).inverse();
        let (thigh, shin) = (aim(rest_thigh, knee), aim(rest_shin, toward * reach_m - knee));
        self.set(side, UpperLeg, pelvis.inverse() * thigh);
        self.set(side, LowerLeg, thigh.inverse() * shin);
        self.set(side, Foot, shin.inverse() * angles(step.pitch, step.toe_out, 0.0));
        self.set(side, Toes, about(Vec3::X, -step.toe_bend));
    }
}

pub fn mirror(side: Side, left: Quat) -> Quat {
    if side == Side::Left { left } else { Quat::from_xyzw(left.x, -left.y, -left.z, left.w) }
}

/// The rotation that takes Y along `bone` and X as near to `hinge` as it can.
pub fn frame(bone: Vec3, hinge: Vec3) -> Quat {
    let (y, z) = (bone.normalize(), hinge.cross(bone).normalize());
    Quat::from_rotation_axes(y.cross(z), y, z)
}
