//! The demos that take code. Each has a function that makes its props, and one that builds its part of the scene.

mod bodies;
mod easing;
mod energy;
mod energy_figure;
mod hills;
mod ik;
mod setup;
mod states;
mod torch;

use anyhow::Result;
use setup::Started;
use throng::Scene;

use crate::desc::{ModelDesc, PERSON, Script};
use crate::library::Library;

pub(super) fn start(script: Script, scene: &mut Scene, library: &Library, aspect: f32) -> Result<Started> {
    let person = || library.model(&ModelDesc::of(PERSON)).map(|loaded| loaded.prepared);
    let props = |make: fn() -> _| library.props(script, make);
    match script {
        Script::States => states::build(scene, &person()?, &props(states::models)?),
        Script::Ik => ik::build(scene, &person()?, &props(ik::models)?, aspect),
        Script::Easing => easing::build(),
        Script::Bodies => bodies::build(scene, &props(bodies::models)?),
    }
}
