//! The joints and their A-pose. Every rest rotation is the identity, so a joint's axes at rest are the model's.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec3, vec3};

pub const JOINT_COUNT: usize = TRUNK.len() + 2 * LIMBS.len();

/// The angle between a resting arm and the vertical, with the unit vectors along the left arm and out of its top.
pub const ARM_REST_DEG: f32 = 45.0;
pub const ALONG_ARM: Vec3 = vec3(FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0);
pub const ABOVE_ARM: Vec3 = vec3(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0);

/// Distances along the arm from the shoulder's pivot.
pub const ELBOW_M: f32 = 0.268;
pub const WRIST_M: f32 = 0.505;
pub const KNUCKLES_M: f32 = WRIST_M + 0.092;
pub const MID_FINGER_M: f32 = KNUCKLES_M + 0.042;

/// A point of the left arm, given as (along it from the shoulder, above it, ahead of it).
pub fn on_arm(local: Vec3) -> Vec3 {
    vec3(0.166, 1.358, -0.012) + ALONG_ARM * local.x + ABOVE_ARM * local.y + Vec3::Z * local.z
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bone {
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder,
    UpperArm,
    /// Takes back part of the upper arm's roll, so that the sleeve does not wring at the shoulder. It has no children.
    UpperArmTwist,
    LowerArm,
    Hand,
    Fingers,
    FingerTips,
    Thumb,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
}

use Bone::*;

const TRUNK: [Bone; 5] = [Hips, Spine, Chest, Neck, Head];
const LIMBS: [Bone; 12] =
    [Shoulder, UpperArm, UpperArmTwist, LowerArm, Hand, Fingers, FingerTips, Thumb, UpperLeg, LowerLeg, Foot, Toes];

impl Bone {
    fn parent(self) -> Option<Bone> {
        Some(match self {
            Hips => return None,
            Spine | UpperLeg => Hips,
            Chest => Spine,
            Neck | Shoulder => Chest,
            Head => Neck,
            UpperArm => Shoulder,
            UpperArmTwist | LowerArm => UpperArm,
            Hand => LowerArm,
            Fingers | Thumb => Hand,
            FingerTips => Fingers,
            LowerLeg => UpperLeg,
            Foot => LowerLeg,
            Toes => Foot,
        })
    }

    /// The pivot at rest in model space; the left one, for a limb.
    pub fn rest(self) -> Vec3 {
        match self {
            Hips => vec3(0.0, 0.95, 0.0),
            Spine => vec3(0.0, 1.05, -0.01),
            Chest => vec3(0.0, 1.2, -0.015),
            Neck => vec3(0.0, 1.435, -0.018),
            Head => vec3(0.0, 1.52, -0.008),
            Shoulder => vec3(0.035, 1.38, -0.005),
            UpperArm => on_arm(Vec3::ZERO),
            UpperArmTwist => on_arm(Vec3::X * 0.08),
            LowerArm => on_arm(Vec3::X * ELBOW_M),
            Hand => on_arm(Vec3::X * WRIST_M),
            Fingers => on_arm(Vec3::X * KNUCKLES_M),
            FingerTips => on_arm(Vec3::X * MID_FINGER_M),
            Thumb => on_arm(vec3(WRIST_M + 0.028, -0.004, 0.022)),
            UpperLeg => vec3(0.09, 0.9, 0.0),
            LowerLeg => vec3(0.095, 0.495, 0.01),
            Foot => vec3(0.1, 0.09, -0.015),
            Toes => vec3(0.1, 0.02, 0.115),
        }
    }

    /// This bone's joint on one side. A bone of the trunk has the same joint on both.
    pub fn on(self, side: Side) -> Joint {
        let is_right_limb = side == Side::Right && !TRUNK.contains(&self);
        Joint(self as usize + if is_right_limb { LIMBS.len() } else { 0 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// Carries a point that was authored for the left side to this one.
    pub fn point(self, left: Vec3) -> Vec3 {
        if self == Side::Left { left } else { left.with_x(-left.x) }
    }
}

/// An index into the skin's joints: the trunk, the left limbs, then the right. Parents come before their children.
#[derive(Clone, Copy)]
pub struct Joint(pub usize);

impl Joint {
    pub fn all() -> impl Iterator<Item = Joint> {
        (0..JOINT_COUNT).map(Joint)
    }

    fn bone(self) -> Bone {
        self.0.checked_sub(TRUNK.len()).map_or_else(|| TRUNK[self.0], |limb| LIMBS[limb % LIMBS.len()])
    }

    fn side(self) -> Side {
        if self.0 < TRUNK.len() + LIMBS.len() { Side::Left } else { Side::Right }
    }

    pub fn name(self) -> String {
        let side = if self.0 < TRUNK.len() { String::new() } else { format!("{:?}", self.side()) };
        format!("{side}{:?}", self.bone())
    }

    pub fn parent(self) -> Option<Joint> {
        self.bone().parent().map(|bone| bone.on(self.side()))
    }

    pub fn opposite(self) -> Joint {
        self.bone().on(if self.side() == Side::Left { Side::Right } else { Side::Left })
    }

    pub fn rest(self) -> Vec3 {
        self.side().point(self.bone().rest())
    }

    pub fn offset_from_parent(self) -> Vec3 {
        self.rest() - self.parent().map_or(Vec3::ZERO, Joint::rest)
    }
}
