//! Throng animates, culls, skins and draws very large crowds on the GPU.

mod animation;
mod detail;
pub mod import;
mod message;
pub mod model;
mod progress;
mod transform;

pub use glam;
pub use model::Model;
pub use progress::{Cancelled, Progress};
pub use transform::Transform;
