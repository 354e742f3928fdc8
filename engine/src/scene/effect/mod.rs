//! Particles, bodies and cloth as plain data, written in Rust or read from TOML. `docs/physics.md` has the format.

mod body;
mod check;
mod cloth;
mod emitter;
mod error;
mod file;
mod physics;
mod sprite;
mod tagged;
mod weave;

pub use body::{Body, Integrator, Spring};
pub use cloth::{Capsule, ClothDesc, Pin, Place};
pub use emitter::{Emitter, Interval, Shape};
pub use error::EffectError;
pub use file::Effects;
pub use physics::{Collider, Field, Physics};
pub use sprite::Sprite;
pub use weave::Cloth;

use glam::Vec3;

use super::error::{SceneError, require};

/// Far beyond any use, and small enough that the kernels' products stay finite.
const LARGEST: f32 = 1e6;

fn share(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((0.0..=1.0).contains(&value), field, "from 0 to 1", value)
}

fn amount(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((0.0..=LARGEST).contains(&value), field, "from 0 to 1e6", value)
}

fn length(field: &'static str, value: f32) -> Result<(), SceneError> {
    require((1e-4..=LARGEST).contains(&value), field, "from 1e-4 to 1e6", value)
}

fn signed(field: &'static str, value: f32) -> Result<(), SceneError> {
    require(value.abs() <= LARGEST, field, "from -1e6 to 1e6", value)
}

pub(super) fn vector(field: &'static str, value: Vec3) -> Result<(), SceneError> {
    require(value.abs().cmple(Vec3::splat(1e9)).all(), field, "finite, within 1e9", value)
}

fn extents(field: &'static str, value: Vec3) -> Result<(), SceneError> {
    value.to_array().into_iter().try_for_each(|side| amount(field, side))
}

/// What is left after a tick of a speed that falls by a factor of e in 1 / `per_s` seconds.
fn damping(per_s: f32) -> f32 {
    (-per_s / throng_shaders::layout::TICKS_PER_S as f32).exp()
}
