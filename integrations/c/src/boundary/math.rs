//! Values

use throng::Transform;
use throng::glam::{Mat4, Quat, Vec3};
use throng::navigation::Zone;

/// Really zero, for a float whose 0 stands for a default. Black is {THRONG_ZERO, 0, 0}.
pub const THRONG_ZERO: f32 = 1e-30;

/// A position, a direction or a linear RGB colour.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation. It need not have unit length, and all zero is none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A matrix by columns, as GLSL's mat4.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongMat4 {
    pub m: [f32; 16],
}

/// Scales, then rotates, then translates.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongTransform {
    pub position: ThrongVec3,
    pub rotation: ThrongQuat,
    /// Positive. Default 1.
    pub scale: ThrongVec3,
}

/// An upright box in a level.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongZone {
    pub center: ThrongVec3,
    pub size_m: ThrongVec3,
    /// About +Y.
    pub turn_rad: f32,
}

impl From<ThrongVec3> for Vec3 {
    fn from(ThrongVec3 { x, y, z }: ThrongVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for ThrongVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<ThrongQuat> for Quat {
    fn from(ThrongQuat { x, y, z, w }: ThrongQuat) -> Self {
        if [x, y, z, w] == [0.0; 4] { Self::IDENTITY } else { Self::from_xyzw(x, y, z, w) }
    }
}

impl From<Quat> for ThrongQuat {
    fn from(rotation: Quat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { x, y, z, w }
    }
}

impl From<ThrongMat4> for Mat4 {
    fn from(matrix: ThrongMat4) -> Self {
        Self::from_cols_array(&matrix.m)
    }
}

impl From<Mat4> for ThrongMat4 {
    fn from(matrix: Mat4) -> Self {
        Self { m: matrix.to_cols_array() }
    }
}

impl From<ThrongTransform> for Transform {
    fn from(ThrongTransform { position, rotation, scale }: ThrongTransform) -> Self {
        let scale = Some(scale.into()).filter(|&scale| scale != Vec3::ZERO).unwrap_or(Vec3::ONE);
        Self { position: position.into(), rotation: rotation.into(), scale }
    }
}

impl From<Transform> for ThrongTransform {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self { position: position.into(), rotation: rotation.into(), scale: scale.into() }
    }
}

impl From<ThrongZone> for Zone {
    fn from(zone: ThrongZone) -> Self {
        Self::around(zone.center.into(), zone.size_m.into()).turned(zone.turn_rad)
    }
}
