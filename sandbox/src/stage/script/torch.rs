//! A torch for the built-in character's hand.

use anyhow::Result;
use throng::glam::{Vec3, vec3};
use throng::model::{JointId, Material, Mesh};
use throng::{Model, Transform};

use crate::library::shapes::{capsule, lit};

/// The middle of the flame. The hand is at the origin.
const FLAME: Vec3 = vec3(0.0, 0.0, 0.425);

pub fn pieces(flame: Material) -> [(Mesh, Material); 2] {
    let stick = (capsule([Vec3::Z * -0.1, Vec3::Z * 0.38], 0.016), lit(vec3(0.25, 0.12, 0.05)));
    [stick, (capsule([FLAME - Vec3::Z * 0.025, FLAME + Vec3::Z * 0.025], 0.055), flame)]
}

/// The left hand, and the torch's place in it.
pub fn grip(model: &Model) -> Result<(JointId, Transform)> {
    // It is given in model space at rest, where the palm is easy to find.
    let hand = model.joint("LeftHand")?;
    let hand_from_model = model.rest_pose().model_from_joint[hand.index()].inverse();
    let grip = Transform::at(hand_from_model.transform_point3(vec3(0.565, 0.915, 0.0)));
    Ok((hand, grip.with_rotation(hand_from_model.to_scale_rotation_translation().1)))
}
