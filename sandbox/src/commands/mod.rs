//! One file for each command.

pub mod bench;
mod crowd;
pub mod inspect;
pub mod pose;
mod view;

/// The longest side that `crowd`, `view` and `bench` give a model.
const HUMAN_SIZE_M: f32 = 1.8;

/// A pale floor with metre lines.
fn floor(size_m: f32) -> throng::Ground {
    let mut ground = throng::Ground::new(size_m);
    (ground.color, ground.grid_m) = (throng::glam::Vec3::new(0.42, 0.40, 0.36), 1.0);
    ground
}
