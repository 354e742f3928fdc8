//! Rotation helpers that stay finite whatever they are given. These are the CPU references of `common/rotation.glsl`.

use glam::{Mat3, Mat3A, Quat, Vec2, Vec3};

pub(crate) fn unit_rotation(q: Quat) -> Quat {
    if q.length_squared() > 1e-20 { q.normalize() } else { Quat::IDENTITY }
}

pub(crate) fn nlerp(a: Quat, b: Quat, t: f32) -> Quat {
    unit_rotation(a * (1.0 - t) + b * if a.dot(b) < 0.0 { -t } else { t })
}

pub(crate) fn unit_or(v: Vec3, otherwise: Vec3) -> Vec3 {
    if v.length_squared() > 1e-20 { v.normalize() } else { otherwise }
}

/// The part of `v` that is perpendicular to a unit vector.
pub(crate) fn across(v: Vec3, unit: Vec3) -> Vec3 {
    v - unit * v.dot(unit)
}

/// Some unit vector that is perpendicular to `unit`.
pub(crate) fn any_across(unit: Vec3) -> Vec3 {
    across(if unit.x.abs() < 0.8 { Vec3::X } else { Vec3::Y }, unit).normalize()
}

/// The shortest rotation from one direction to another, or the identity if either is zero. Opposite directions rotate
/// about `axis`.
pub(crate) fn arc_about(from: Vec3, to: Vec3, axis: Vec3) -> Quat {
    let [from, to] = [from, to].map(|v| unit_or(v, Vec3::ZERO));
    let halfway = from + to;
    if from == Vec3::ZERO || to == Vec3::ZERO {
        Quat::IDENTITY
    } else if halfway.length_squared() < 1e-8 {
        Quat::from_vec4(unit_or(across(axis, from), any_across(from)).extend(0.0))
    } else {
        Quat::from_vec4(from.cross(halfway).extend(0.5 * halfway.length_squared())).normalize()
    }
}

/// Clamps a rotation's angle. `limit` is the cosine and sine of half the largest angle.
pub(crate) fn limited(q: Quat, limit: Vec2) -> Quat {
    let q = if q.w < 0.0 { -q } else { q };
    let sine = q.xyz().length();
    if sine * limit.x > q.w * limit.y { Quat::from_vec4((q.xyz() * (limit.y / sine)).extend(limit.x)) } else { q }
}

/// The rotation that is left of a matrix once its first two columns are made orthonormal.
pub(crate) fn rotation_of(matrix: Mat3A) -> Quat {
    let x = unit_or(matrix.x_axis.into(), Vec3::X);
    let y = unit_or(across(matrix.y_axis.into(), x), any_across(x));
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}
