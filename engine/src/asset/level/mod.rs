//! Levels: static scenery, and the navigation mesh that is found on it.

mod baked;
mod builder;
mod error;
mod instances;

pub(crate) use baked::COSTS;
pub use baked::{Level, Misplaced};
pub use builder::LevelBuilder;
pub use error::LevelError;
