//! The ranges that effects' numbers must be in.

use glam::Vec3;

use crate::scene::error::{SceneError, require};

/// Far beyond any use, and small enough that the kernels' products stay finite.
const LARGEST: f32 = 1e6;

pub(super) fn share(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((0.0..=1.0).contains(&value), field, "from 0 to 1", value)
}

pub(super) fn amount(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((0.0..=LARGEST).contains(&value), field, "from 0 to 1e6", value)
}

pub(super) fn length(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((1e-4..=LARGEST).contains(&value), field, "from 1e-4 to 1e6", value)
}

pub(super) fn signed(field: &'static str, value: f32) -> Result<(), SceneError> {
    require(value.abs() <= LARGEST, field, "from -1e6 to 1e6", value)
}

pub(in crate::scene) fn vector(field: &'static str, value: Vec3) -> Result<(), SceneError> {
    require(value.abs().cmple(Vec3::splat(1e9)).all(), field, "finite, within 1e9", value)
}

pub(super) fn extents(field: &'static str, value: Vec3) -> Result<(), SceneError> {
    value.to_array().into_iter().try_for_each(|side| amount(field, side))
}

/// What is left after a tick of a speed that falls by a factor of e in 1 / `per_s` seconds.
pub(super) fn damping(per_s: f32) -> f32 {
    (-per_s / throng_shaders::layout::TICKS_PER_S as f32).exp()
}
