//! Particles, bodies and cloth as plain data, written in Rust or read from TOML. `docs/physics.md` has the format.

mod body;
mod check;
mod cloth;
mod emitter;
mod error;
mod file;
mod physics;
pub(super) mod ranges;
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
