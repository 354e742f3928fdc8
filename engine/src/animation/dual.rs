//! Dual-quaternion skinning. This is the CPU reference of `deform/skin/dual.comp`.

use glam::{Affine3A, Mat3A, Quat, Vec4};

use super::rotation::rotation_of;

/// Blends weighted joint matrices. Their rigid parts are blended as dual quaternions, and their scale and shear linearly.
pub(super) fn blend(influences: impl Iterator<Item = (Affine3A, f32)>) -> Affine3A {
    let mut influences: Vec<_> = influences.collect();
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let zero = Quat::from_vec4(Vec4::ZERO);
    let (mut real, mut dual, mut stretch) = (zero, zero, Mat3A::ZERO);
    for (matrix, weight) in influences {
        let rotation = rotation_of(matrix.matrix3);
        let signed_weight = if real.dot(rotation) < 0.0 { -weight } else { weight };
        real += rotation * signed_weight;
        dual += Quat::from_vec4(matrix.translation.extend(0.0)) * rotation * signed_weight;
        stretch += Mat3A::from_quat(rotation).transpose() * matrix.matrix3 * weight;
    }
    let translation = (dual * real.conjugate()).xyz() / real.length_squared();
    Affine3A { matrix3: Mat3A::from_quat(real.normalize()) * stretch, translation: translation.into() }
}
