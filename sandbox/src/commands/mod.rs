//! One file for each command.

pub mod bench;
mod crowd;
mod demo;
mod dice;
pub mod inspect;
pub mod pose;
mod valley;
mod view;
mod wardrobe;

use anyhow::{Result, anyhow, ensure};
use throng::glam::{Vec3, vec3};
use throng::{Atmosphere, CharacterId, Environment, Fog, Model, PreparedModel, Scene, SceneError, Spawn};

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
    (ground.color, ground.grid_m) = (vec3(0.48, 0.44, 0.36), 1.0);
    ground
}

/// A fair day, with shadows and a view to these distances.
fn daylight(environment: &mut Environment, sun_direction: Vec3, [shadows_m, visibility_m]: [f32; 2]) -> Result<()> {
    (environment.shadow_distance_m, environment.fog) = (Some(shadows_m), Some(Fog::new(visibility_m)));
    Ok(environment.set_atmosphere(&Atmosphere::new(sun_direction))?)
}

/// The floor and the light for a few models near the origin.
fn studio(environment: &mut Environment) -> Result<()> {
    environment.ground = Some(floor(2000.0));
    daylight(environment, vec3(0.45, -0.75, -0.6), [16.0, 700.0])
}

/// Makes the lights of a character that has been scaled light it as they did before.
fn scale_lights(scene: &mut Scene, character: CharacterId, scale: f32) -> Result<()> {
    for id in scene.lights_of(character)?.to_vec() {
        let mut light = scene.light(id)?;
        if light.kind != throng::model::LightKind::Directional {
            let brightest = 1e11 / light.color.max_element().max(1.0);
            light.intensity = (light.intensity * scale * scale).min(brightest);
            light.range_m = light.range_m.map(|range_m| range_m * scale);
            scene.set_light(id, light)?;
        }
    }
    Ok(())
}
