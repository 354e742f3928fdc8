//! Dual-quaternion skinning. Twin of `deform/skin/dual.comp`.

use glam::{Affine3A, Mat3A, Quat, Vec4};

use super::rotation::rotation_of;

/// The mean of matrices by their weights: of their stretches linearly, and of their rigid motions as dual quaternions.
pub(super) fn blend(pulls: impl Iterator<Item = (Affine3A, f32)>) -> Affine3A {
    let mut pulls: Vec<_> = pulls.collect();
    pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
    let zero = Quat::from_vec4(Vec4::ZERO);
    let (mut real, mut dual, mut stretch) = (zero, zero, Mat3A::ZERO);
    for (matrix, weight) in pulls {
        let rotation = rotation_of(matrix.matrix3);
        let sided = if real.dot(rotation) < 0.0 { -weight } else { weight };
        real += rotation * sided;
        dual += Quat::from_vec4(matrix.translation.extend(0.0)) * rotation * sided;
        stretch += Mat3A::from_quat(rotation).transpose() * matrix.matrix3 * weight;
    }
    let translation = (dual * real.conjugate()).xyz() / real.length_squared();
    Affine3A { matrix3: Mat3A::from_quat(real.normalize()) * stretch, translation: translation.into() }
}
