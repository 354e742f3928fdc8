//! The demos that take code. Each makes its props, and then builds its part of the scene from them.

mod bodies;
mod easing;
mod energy;
mod hills;
mod ik;
mod states;
mod torch;

use anyhow::Result;
use throng::glam::{Vec2, Vec3, vec3};
use throng::{Camera, CharacterId, PreparedModel, Scene, Spawn};

use super::{Director, Orbit, add_model};
use crate::desc::{ModelDesc, PERSON, Script};
use crate::library::Library;

/// Where it is seen from, and what runs it.
type Started = (Orbit, Box<dyn Director>);

pub(super) fn start(script: Script, scene: &mut Scene, library: &Library, aspect: f32) -> Result<Started> {
    let (person, props) = (
        || library.model(&ModelDesc::of(PERSON)).map(|loaded| loaded.prepared),
        |make: fn() -> _| library.props(script, make),
    );
    match script {
        Script::States => states::build(scene, &person()?, &props(states::models)?),
        Script::Ik => ik::build(scene, &person()?, &props(ik::models)?, aspect),
        Script::Easing => easing::build(scene, &props(easing::models)?, aspect),
        Script::Bodies => bodies::build(scene, &props(bodies::models)?),
    }
}

/// Adds a model with its one character.
fn add_one(scene: &mut Scene, model: &PreparedModel, spawn: Spawn) -> Result<CharacterId> {
    Ok(add_model(scene, model, [spawn])?[0])
}

/// Looks from +Z, and down at a slope, at an upright rectangle of `size` around `middle`.
fn facing(middle: Vec3, size: Vec2, slope: f32, aspect: f32) -> Orbit {
    let spread = 2.0 * (Camera::looking_at(Vec3::Z, Vec3::ZERO).fov_y_rad / 2.0).tan();
    Orbit::new(middle + vec3(0.0, slope, 1.0) * size.y.max(size.x / aspect) / spread, middle)
}
