//! Running animation graphs

use throng::graph::Graph;

use super::playback::Phases;
use crate::boundary::prelude::*;

/// Runs a graph from its first states, in place of whatever was playing. `phases` has a start from 0 to 1 for each
/// character, or is null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_start_graph(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    graph: ThrongGraph,
    phases: In<f32>,
) -> ThrongResult {
    call(|| {
        let (graph, phases) = (registry::get::<Graph>(graph.id)?, Phases(phases.optional_slice(count, "phases")?));
        scene.for_each(&characters, count, |scene, id, index| scene.start_graph(id, &graph, phases.at(index)))
    })
}

/// Sets a float of each character's graph. Like every input, it counts from the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_float(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    name: In<c_char>,
    value: f32,
) -> ThrongResult {
    call(|| {
        let name = name.text("name")?;
        scene.for_each(&characters, count, |scene, id, _| scene.set_float(id, name, value))
    })
}

/// Sets a bool or a trigger. A trigger stays set until a transition uses it, or false withdraws it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_bool(
    scene: ThrongScene,
    characters: In<ThrongCharacter>,
    count: usize,
    name: In<c_char>,
    value: Raw<bool>,
) -> ThrongResult {
    call(|| {
        let name = name.text("name")?;
        scene.for_each(&characters, count, |scene, id, _| scene.set_bool(id, name, value.get()))
    })
}

/// A float as the host last set it. What the device makes of it does not show here.
#[unsafe(no_mangle)]
pub extern "C" fn throng_get_float(
    scene: ThrongScene,
    character: ThrongCharacter,
    name: In<c_char>,
    out_value: Out<f32>,
) -> ThrongResult {
    call(|| scene.with(|scene| out_value.one("out_value")?.set(scene.float(character.into(), name.text("name")?)?)))
}

/// A bool or a trigger as the host last set it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_get_bool(
    scene: ThrongScene,
    character: ThrongCharacter,
    name: In<c_char>,
    out_value: Out<bool>,
) -> ThrongResult {
    call(|| scene.with(|scene| out_value.one("out_value")?.set(scene.bool(character.into(), name.text("name")?)?)))
}

/// Where a parameter is among the floats that your shaders may write. It holds until the character starts or stops a
/// graph.
#[unsafe(no_mangle)]
pub extern "C" fn throng_get_parameter_index(
    scene: ThrongScene,
    character: ThrongCharacter,
    name: In<c_char>,
    out_index: Out<u32>,
) -> ThrongResult {
    call(|| {
        scene
            .with(|scene| out_index.one("out_index")?.set(scene.parameter_index(character.into(), name.text("name")?)?))
    })
}
