//! The vectors of `ufbx`, which have 64 bits a component, as the engine's.

use glam::{Affine3A, DQuat, DVec2, DVec3, DVec4, Quat, Vec2, Vec3, Vec4};

use crate::Transform;

pub(super) fn vec2(vector: ufbx::Vec2) -> Vec2 {
    DVec2::new(vector.x, vector.y).as_vec2()
}

pub(super) fn vec3(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

pub(super) fn vec4(vector: ufbx::Vec4) -> Vec4 {
    DVec4::new(vector.x, vector.y, vector.z, vector.w).as_vec4()
}

pub(super) fn quat(rotation: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).as_quat()
}

pub(super) fn transform(transform: &ufbx::Transform) -> Transform {
    Transform {
        position: vec3(transform.translation),
        rotation: quat(transform.rotation),
        scale: vec3(transform.scale),
    }
}

pub(super) fn affine(matrix: &ufbx::Matrix) -> Affine3A {
    let &ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = matrix;
    Affine3A::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23].map(|value| value as f32))
}
