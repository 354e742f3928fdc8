//! `builtin:battle`: a wall across a pass, with a field before it.
//!
//! A scene file gives its places as they are in the field of [`PLAIN_CAPACITY`], and they are stretched with the field.

mod camera;
mod field;
mod land;
mod props;
mod wall;

use anyhow::Result;
use field::{Field, PLAIN_CAPACITY, WALL_Y};
use throng::Terrain;
use throng::glam::{Vec3Swizzles, vec2, vec3};

use super::world::{Prop, World};
use crate::desc::{BoxDesc, Formation, SceneDesc};
use crate::scenery::Scenery;

pub struct Battle;

/// The side of the ground's squares. It grows with a large field, so that their number stays bounded.
fn step_m(field: &Field) -> f32 {
    2.0 * (0.25 * field.across * field.deep).sqrt().max(1.0)
}

impl World for Battle {
    fn capacity_for(&self, count: usize) -> usize {
        let least = PLAIN_CAPACITY / 2;
        least * count.div_ceil(least).next_power_of_two()
    }

    fn build(&self, capacity: usize, scenery: &mut Scenery) {
        let field = Field::holding(capacity);
        land::build(&field, step_m(&field), scenery);
        props::build(&field, scenery);
        scenery.place(vec3(0.0, WALL_Y, field.wall_z()), 0.0, |scenery| wall::build(field.bounds()[1].x, scenery));
    }

    fn terrain(&self, capacity: usize) -> Result<Option<Terrain>> {
        let field = Field::holding(capacity);
        let [low, high] = field.bounds();
        // A whole number of squares fit across it, so that nobody walks round the wall's ends.
        let squares = ((high.x - low.x) / (2.0 * step_m(&field)).min(8.0)).ceil();
        let side_m = (high.x - low.x) / squares;
        let (columns, rows) = (squares as usize + 1, ((high.y - low.y) / side_m) as usize + 1);
        let height = |at: usize| field.height(low + side_m * vec2((at % columns) as f32, (at / columns) as f32));
        Ok(Some(Terrain::new(low, side_m, columns, (0..columns * rows).map(height).collect())?))
    }

    fn furnish(&self, capacity: usize, scene: &mut SceneDesc) -> Result<()> {
        let field = Field::holding(capacity);
        stretch_crowds(&field, scene);
        for gate in scene.gates.values_mut() {
            let middle = gate.zone.min.midpoint(gate.zone.max);
            gate.zone.min += field.at(middle) - middle;
            gate.zone.max += field.at(middle) - middle;
        }
        for destination in scene.destinations.values_mut() {
            destination.boxes.iter_mut().for_each(|zone| stretch_box(&field, zone));
            destination.point.iter_mut().for_each(|point| *point = field.at(*point));
        }
        for step in scene.player.iter_mut().flat_map(|player| &mut player.autoplay) {
            step.select.iter_mut().for_each(|zone| stretch_box(&field, zone));
            step.go_to.iter_mut().chain(&mut step.attack).for_each(|point| *point = field.at(*point));
        }
        camera::stretch(&field, &mut scene.camera.path);
        scene.background.fog_m.iter_mut().for_each(|fog_m| *fog_m *= field.deep);
        Ok(())
    }

    fn props(&self) -> &'static [Prop] {
        &props::PROPS
    }
}

fn stretch_crowds(field: &Field, scene: &mut SceneDesc) {
    for crowd in scene.crowds.values_mut() {
        let place = field.stretched(crowd.position.xz());
        crowd.position = vec3(place.x, crowd.position.y, place.y);
        if let (Formation::Companies { abreast: Some(abreast), .. }, false) = (&mut crowd.formation, crowd.fixed_count)
        {
            // Crowds of a fixed count leave the others up to 3% more than their share of a larger field.
            let slack = if field.across > 1.0 { 1.03 } else { 1.0 };
            *abreast = (*abreast as f32 * field.across * slack).ceil() as usize;
        }
    }
}

fn stretch_box(field: &Field, zone: &mut BoxDesc) {
    for corner in [&mut zone.min, &mut zone.max] {
        let place = field.stretched(corner.xz());
        *corner = vec3(place.x, corner.y, place.y);
    }
}
