//! Particles, bodies and cloth as plain data, written in Rust or read from TOML. `docs/physics.md` has the format.

mod body;
mod check;
mod cloth;
mod cloth_desc;
mod cloth_grid;
mod collider;
mod emitter;
mod error;
mod field;
mod file;
mod interval;
mod physics;
pub(super) mod ranges;
mod shape;
mod sprite;

pub use body::{Body, Integrator, Spring};
pub use cloth::Cloth;
pub use cloth_desc::{Capsule, ClothDesc, Pin, Place};
pub use collider::Collider;
pub use emitter::Emitter;
pub use error::{EffectDefect, EffectError};
pub use field::Field;
pub use file::Effects;
pub use interval::Interval;
pub(crate) use physics::PackedPhysics;
pub use physics::Physics;
pub use shape::Shape;
pub use sprite::Sprite;
