//! Tests of the CPU reference against cases worked by hand, on a model whose clips only slide its joints.

mod files;
mod motion;
mod playing;
mod variety;

use glam::{Vec3, vec3};

use super::machine::Machine;
use super::*;
use crate::animation::blend::blend;
use crate::animation::curve::Easing;
use crate::fixtures::{glide, tube};

/// "a", "b" and "c" hold joint 0 at x = 0, 10 and 20, "z" at z = 10, and "up" lifts joint 1 from 1 to 3 in a second.
/// "slow" takes joint 0 from x = 0 to 6 in 3 s.
fn model() -> Model {
    let mut builder = tube(3);
    for (name, place) in [("a", Vec3::ZERO), ("b", Vec3::X * 10.0), ("c", Vec3::X * 20.0), ("z", Vec3::Z * 10.0)] {
        builder.add_clip(glide(name, 0, 1.0, [place; 2]));
    }
    builder.add_clip(glide("up", 1, 1.0, [Vec3::Y, Vec3::Y * 3.0]));
    builder.add_clip(glide("slow", 0, 3.0, [Vec3::ZERO, Vec3::X * 6.0]));
    builder.build().unwrap()
}

/// With the floats x and y, the bool "on" and the trigger "go".
fn desc(layers: impl IntoIterator<Item = Layer>) -> GraphDesc {
    let floats = GraphDesc::new().parameter(Parameter::float("x", 0.0)).parameter(Parameter::float("y", 0.0));
    layers
        .into_iter()
        .fold(floats.parameter(Parameter::bool("on", false)).parameter(Parameter::trigger("go")), GraphDesc::layer)
}

fn graph(layers: impl IntoIterator<Item = Layer>) -> Graph {
    Graph::new(&model(), &desc(layers)).unwrap()
}

/// A state for each of the clips "a", "b" and "c".
fn abc() -> Layer {
    ["a", "b", "c"].into_iter().fold(Layer::new("base"), |layer, name| layer.state(State::clip(name, name)))
}

/// Where joints 0 and 1 are, each relative to its parent, so many ticks later.
fn after(machine: &mut Machine, ticks: usize) -> [Vec3; 2] {
    (0..ticks).for_each(|_| _ = machine.tick());
    let locals = blend(&model(), &machine.layers(1.0));
    [0, 1].map(|joint| locals.joints[joint].position)
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} instead of {expected}");
}
