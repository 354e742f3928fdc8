//! Outlines, rings and bars, in pixels. Everything else in these pictures is black or grey.

#[cfg(test)]
mod bars;
#[cfg(test)]
mod lifetime;
#[cfg(test)]
mod lines;

use glam::Vec2;

use super::*;
use crate::graph::{Graph, GraphDesc, Layer, Parameter, State};
use crate::{Ground, Mark, Region};

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

/// Red outlines and green rings for the selected, and blue bars for the hurt.
fn add_for_graphs(scene: &mut Scene) {
    let outline = Mark::outline().when("selected").with_color(Vec3::X);
    let ring = Mark::ring().when("selected").when("health > 0").with_color(Vec3::Y).with_size_m(2.0);
    let bar = Mark::bar("health").when("health < 1").with_color(Vec3::Z).with_empty_color(Vec3::Z).with_range_m(1e3);
    for mark in [outline, ring, bar] {
        scene.add_mark(mark).unwrap();
    }
}

/// Gives a scene an outline and a ring on `character`, and a bar on a new one that is attached to it.
pub(super) fn add_every_kind(scene: &mut Scene, character: CharacterId) {
    let model = fixtures::slider();
    let id = scene.add_model(&PreparedModel::new(&model).unwrap()).unwrap();
    let carried = scene.spawn(id, Spawn::at(Vec3::ZERO)).unwrap();
    scene.start_graph(carried, &graph_of(&model, [Parameter::float("health", 0.5)]), 0.0).unwrap();
    scene.attach(carried, character, crate::model::JointId::new(0), Transform::IDENTITY).unwrap();
    for mark in [Mark::outline().only(character), Mark::ring().only(character), Mark::bar("health")] {
        scene.add_mark(mark).unwrap();
    }
}

fn graph_of<const N: usize>(model: &Model, parameters: [Parameter; N]) -> Graph {
    let desc = GraphDesc::new().layer(Layer::new("body").state(State::clip("still", "slide").speed(0.0)));
    Graph::new(model, &parameters.into_iter().fold(desc, GraphDesc::parameter)).unwrap()
}

fn selectable(model: &Model) -> Graph {
    graph_of(model, [Parameter::bool("selected", false), Parameter::float("health", 1.0)])
}

/// The centre of each pixel that a mark of this colour covers at all, with the share that it covers.
fn inked(radiance: &Radiance, channel: usize) -> Vec<(Vec2, f32)> {
    let shares = radiance.pixels().map(|(at, light)| (at, light[channel] - light.min_element()));
    shares.filter(|&(_, share)| share > 0.01).collect()
}

impl Rig {
    /// Darkens the scene, and adds a black cube of 1 m that can run a graph.
    fn add_black_cubes<const N: usize>(&mut self, places: [Vec3; N]) -> (Model, [CharacterId; N]) {
        self.darken();
        let model = fixtures::slider();
        let id = self.add(&model);
        (model, places.map(|place| self.scene.spawn(id, Spawn::at(place).tinted(Vec3::ZERO)).unwrap()))
    }
}

#[cfg_attr(test, test)]
pub(super) fn each_character_has_the_marks_that_its_own_graph_s_parameters_give_it() {
    const COLUMNS: usize = 12;
    const COUNT: usize = 6 * COLUMNS;
    validated(|rig| {
        // From 45 degrees above, each has a cell of 26 x 30 pixels.
        let camera = Camera::looking_at(vec3(0.0, 30.0, 30.0), Vec3::ZERO).orthographic(18.0);
        let cell_of = |pixel: Vec2| (pixel.y / 30.0) as usize * COLUMNS + ((pixel.x - 4.0) / 26.0) as usize;
        let place = |index: usize| {
            vec3(2.6 * ((index % COLUMNS) as f32 - 5.5), 0.5, 18f32.sqrt() * ((index / COLUMNS) as f32 - 2.4))
        };
        let (model, cubes) = rig.add_black_cubes::<COUNT>(std::array::from_fn(place));
        rig.scene.environment.ground = Some(Ground::new(200.0));
        add_for_graphs(&mut rig.scene);

        // The first has no graph, the second's lacks one parameter, and the others' have them in two orders.
        let reordered =
            [Parameter::float("other", 0.0), Parameter::float("health", 1.0), Parameter::bool("selected", false)];
        let graphs = [selectable(&model), graph_of(&model, reordered)];
        rig.scene.start_graph(cubes[1], &graph_of(&model, [Parameter::bool("selected", false)]), 0.0).unwrap();
        for (index, &cube) in cubes.iter().enumerate().skip(2) {
            rig.scene.start_graph(cube, &graphs[index % 2], 0.0).unwrap();
        }
        let marked = |rig: &mut Rig| {
            let radiance = rig.radiance(&camera);
            [RED, GREEN, BLUE].map(|channel| {
                let cells = inked(&radiance, channel).into_iter().map(|(pixel, _)| cell_of(pixel));
                Vec::from_iter(std::collections::BTreeSet::from_iter(cells))
            })
        };
        assert_eq!(marked(rig), <[Vec<usize>; 3]>::default());

        // The clock stands still, as in a game that is paused.
        rig.scene.set_bool_within(Region::Sphere { center: Vec3::ZERO, radius_m: 99.0 }, "selected", true).unwrap();
        let everyone = [Vec::from_iter(1..COUNT), Vec::from_iter(2..COUNT), vec![]];
        rig.with_both_rasterisers(|rig| assert_eq!(marked(rig), everyone));

        rig.scene.set_bool(cubes[70], "selected", false).unwrap();
        for (index, health) in [(7, 0.5), (40, 0.0), (70, 0.9)] {
            rig.scene.set_float(cubes[index], "health", health).unwrap();
        }
        rig.scene.stop(cubes[9]).unwrap();
        let all_but = |first, others: &[usize]| Vec::from_iter((first..COUNT).filter(|index| !others.contains(index)));
        assert_eq!(marked(rig), [all_but(1, &[9, 70]), all_but(2, &[9, 40, 70]), vec![7, 40, 70]]);
    });
}

/// The pixels that a mark of this colour covers.
#[cfg(test)]
fn area(radiance: &Radiance, channel: usize) -> f32 {
    inked(radiance, channel).iter().map(|(_, share)| share).sum()
}
