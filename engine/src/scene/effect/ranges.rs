//! Checks of the ranges that effects' numbers must be in. Each takes the name of the field for its error.

use glam::Vec3;

use crate::scene::error::{SceneError, require};

/// This bound is far beyond any use, and small enough that the kernels' products stay finite.
const LARGEST: f32 = 1e6;

pub(super) fn fraction(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((0.0..=1.0).contains(&value), field, "from 0 to 1", value)
}

pub(super) fn amount(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((0.0..=LARGEST).contains(&value), field, "from 0 to 1e6", value)
}

/// For a value that the kernels divide by.
pub(super) fn divisor(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((1e-4..=LARGEST).contains(&value), field, "from 1e-4 to 1e6", value)
}

pub(super) fn signed(field: &'static str, value: f32) -> Result<(), SceneError> {
    require(value.abs() <= LARGEST, field, "from -1e6 to 1e6", value)
}

pub(in crate::scene) fn vector(field: &'static str, value: Vec3) -> Result<(), SceneError> {
    require(value.abs().cmple(Vec3::splat(1e9)).all(), field, "finite, within 1e9", value)
}

/// For the size of a box.
pub(super) fn extents(field: &'static str, value: Vec3) -> Result<(), SceneError> {
    value.to_array().into_iter().try_for_each(|side| amount(field, side))
}
