//! One frame of a body, as a position and a set of bone axes for each joint, and helpers that build such axes.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::rig::Rig;
use crate::animation::motion::bone::SIDES;
use crate::animation::motion::{Bone, Side};

/// Where each joint is, and how its bone is oriented.
///
/// The axes of the trunk, the shoulders and the feet are left, up and ahead in a neutral stance. In an arm or a leg, X
/// runs along the bone and Y is the way that the limb folds; in a hand, that is the thumb's side.
#[derive(Clone)]
pub(super) struct Posture {
    pub positions: Vec<Vec3>,
    pub axes: Vec<Quat>,
}

impl Posture {
    /// A posture that takes each joint's own axes as its bone's.
    pub fn of_joints(joints: &[Affine3A]) -> Self {
        let rotation =
            |joint: &Affine3A| Some(joint.to_scale_rotation_translation().1.normalize()).filter(|it| it.is_finite());
        Self {
            positions: joints.iter().map(|joint| joint.translation.into()).collect(),
            axes: joints.iter().map(|joint| rotation(joint).unwrap_or_default()).collect(),
        }
    }

    /// Rotates the whole body about the origin.
    pub fn rotate(&mut self, by: Quat) {
        self.positions.iter_mut().for_each(|position| *position = by * *position);
        self.axes.iter_mut().for_each(|axes| *axes = by * *axes);
    }

    /// Half-way between a required bone's left and right joints.
    pub fn middle(&self, rig: &Rig, bone: fn(Side) -> Bone) -> Vec3 {
        let [left, right] = SIDES.map(|side| self.positions[rig.joint(bone(side))]);
        left.midpoint(right)
    }

    /// From a required bone's right joint to its left one.
    pub fn across(&self, rig: &Rig, bone: fn(Side) -> Bone) -> Vec3 {
        let [left, right] = SIDES.map(|side| self.positions[rig.joint(bone(side))]);
        left - right
    }

    /// The unit vector from one joint to another, unless they coincide.
    pub fn direction(&self, from: usize, to: usize) -> Option<Vec3> {
        (self.positions[to] - self.positions[from]).try_normalize()
    }
}

/// The axes with X `along`, and Y as near to `towards` as it can be.
pub(super) fn axes_along(along: Vec3, towards: Vec3) -> Quat {
    let x = along.normalize_or(Vec3::X);
    let z = x.cross(towards).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize()
}

/// The axes with Y `up`, and Z as near to `ahead` as it can be.
pub(super) fn axes_upright(up: Vec3, ahead: Vec3) -> Quat {
    axes_along(up.cross(ahead), up)
}

/// The nearest of the six directions along the coordinate axes.
pub(super) fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The shortest rotation between the directions of two vectors. It is the identity if either is zero.
pub(super) fn swing(from: Vec3, to: Vec3) -> Quat {
    from.try_normalize().zip(to.try_normalize()).map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

/// The nearest of the 24 rotations that map coordinate axes onto coordinate axes.
pub(super) fn quarter_turns(rotation: Quat) -> Quat {
    let x = nearest_axis(rotation * Vec3::X);
    axes_along(x, nearest_axis((rotation * Vec3::Y).reject_from_normalized(x)))
}
