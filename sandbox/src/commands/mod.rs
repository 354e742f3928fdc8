//! One file for each command.

pub mod bench;
mod crowd;
mod demo;
pub mod inspect;
pub mod pose;
mod view;

use anyhow::{Result, anyhow, ensure};
use throng::{CharacterId, Model, PreparedModel, Scene, SceneError, Spawn};

use crate::extent::Extent;
use crate::output::plain;

/// The scale that makes the longest side of `extent` 1.8 m.
fn human_scale(model: &Model, extent: Extent) -> Result<f32> {
    let size = extent.longest_side();
    ensure!((1e-11..1e11).contains(&size), "{} is {size:e} units across; export it in metres", plain(model.name()));
    Ok(1.8 / size)
}

/// Adds a model with its characters. A value that the scene refuses came from the model, so the error names that.
fn add_model(
    scene: &mut Scene,
    prepared: &PreparedModel,
    spawns: impl IntoIterator<Item = Spawn>,
) -> Result<Vec<CharacterId>> {
    let model = scene.add_model(prepared)?;
    scene.spawn_many(model, spawns).map_err(|error| match error {
        SceneError::Invalid { .. } => anyhow!("{} cannot be placed: {error}", plain(prepared.model().name())),
        error => error.into(),
    })
}

/// A pale floor with metre lines.
fn floor(size_m: f32) -> throng::Ground {
    let mut ground = throng::Ground::new(size_m);
    (ground.color, ground.grid_m) = (throng::glam::Vec3::new(0.42, 0.40, 0.36), 1.0);
    ground
}
