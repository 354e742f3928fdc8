//! The castle and the camp beyond the ends of the field, and the models that the scene names.

use std::f32::consts::FRAC_PI_2;

use throng::glam::{Quat, Vec3, vec2, vec3};

use super::field::Field;
use super::wall::{GATE_HEIGHT_M, HALF_GATE_M, SLATE, SLIT, STONE, tower};
use crate::random::Rng;
use crate::scenery::{Paint, Scenery, Shape};
use crate::worlds::Prop;

pub const PROPS: [Prop; 3] = [("portcullis", portcullis), ("arrow", arrow), ("standard", standard)];

const OAK: Paint = Paint::matt(0.09, 0.05, 0.025);

/// Adds the defenders' keep and town behind the field, and the attackers' tents before it.
pub fn build(field: &Field, scenery: &mut Scenery) {
    let [low, high] = field.bounds();
    let on_ground = |x: f32, z: f32| vec3(x, field.height(vec2(x, z)), z);
    scenery.place(on_ground(0.0, low.y - 34.0), 0.0, keep);
    let rng = &mut Rng::new(3);
    let columns = (high.x.min(300.0) / 13.0) as i32;
    for (column, row) in (-columns..=columns).flat_map(|column| (0..4).map(move |row| (column, row as f32))) {
        let x = 13.0 * column as f32 + rng.within(2.5);
        if x.abs() > 27.0 && rng.unit() < 0.75 {
            let turn_rad = FRAC_PI_2 * (rng.whole() % 2) as f32 + rng.within(0.15);
            scenery.place(on_ground(x, low.y - 9.0 - 15.0 * row), turn_rad, |scenery| house(rng, scenery));
        }
        if x.abs() > 14.0 && rng.unit() < 0.8 {
            let place = on_ground(x, high.y + 8.0 + 11.0 * row + rng.within(2.5));
            scenery.place(place, 0.0, |scenery| tent(rng.unit() < 0.35, scenery));
        }
    }
}

fn keep(scenery: &mut Scenery) {
    scenery.draw(Shape::standing(vec3(28.0, 24.0, 22.0)), STONE);
    scenery.draw(Shape::gable(vec3(28.0, 9.0, 23.0)).at(Vec3::Y * 24.0), SLATE);
    for (column, y) in (-2..=2).flat_map(|column| [9.0, 14.0, 19.0].map(|y| (column, y))) {
        scenery.draw(Shape::standing(vec3(0.8, 2.0, 22.2)).at(vec3(3.8 * column as f32, y, 0.0)), SLIT);
    }
    scenery.draw(Shape::standing(vec3(3.6, 5.0, 22.3)), OAK);
    for (x, z, height_m) in [(-14.0, 11.0, 29.0), (14.0, 11.0, 29.0), (-14.0, -11.0, 29.0), (14.0, -11.0, 40.0)] {
        scenery.place(vec3(x, 0.0, z), 0.0, |scenery| tower(4.5, height_m, true, scenery));
    }
}

fn house(rng: &mut Rng, scenery: &mut Scenery) {
    let size_m = vec3(8.0 + 2.5 * rng.unit(), 3.5 + 3.0 * rng.unit(), 6.0);
    scenery.draw(Shape::standing(size_m), Paint::matt(0.6, 0.53, 0.4).shaded(0.7 + 0.4 * rng.unit()));
    let roof = Paint::of(vec3(0.26, 0.08, 0.04).lerp(vec3(0.2, 0.14, 0.07), rng.unit()));
    scenery.draw(Shape::gable(size_m.with_y(3.8) + vec3(0.8, 0.0, 1.0)).at(Vec3::Y * size_m.y), roof);
    for x in [-2.6, 0.0, 2.6] {
        scenery.draw(Shape::standing(vec3(0.9, 1.1, 6.1)).at(vec3(x, size_m.y - 1.9, 0.0)), OAK);
    }
}

fn tent(is_red: bool, scenery: &mut Scenery) {
    let [canvas, red] = [Paint::matt(0.66, 0.6, 0.48), Paint::matt(0.38, 0.03, 0.02)];
    scenery.draw(Shape::lathe(&[vec2(3.0, -0.6), vec2(2.7, 2.0)], 10).faceted(), canvas);
    scenery.draw(Shape::lathe(&[vec2(2.9, 1.6), vec2(2.9, 2.05)], 10).faceted(), red);
    let roof = Shape::lathe(&[vec2(2.9, 2.05), vec2(1.1, 3.2), vec2(0.0, 4.6)], 10).faceted();
    scenery.draw(roof, if is_red { red } else { canvas });
}

/// It stands on its origin, across x.
fn portcullis(scenery: &mut Scenery) {
    for column in -7..=7 {
        let x = column as f32 * HALF_GATE_M / 7.5;
        scenery.draw(Shape::standing(vec3(0.17, GATE_HEIGHT_M, 0.16)).at(Vec3::X * x), OAK);
    }
    for row in 1..10 {
        let rail = Shape::standing(vec3(2.0 * HALF_GATE_M + 0.3, 0.15, 0.24)).at(Vec3::Y * 0.56 * row as f32);
        scenery.draw(rail, Paint::matt(0.06, 0.055, 0.05).rough(0.5));
    }
}

/// Its tip is a little past its origin, along +Z. It is stouter than life, so that a volley shows from afar.
fn arrow(scenery: &mut Scenery) {
    let along_z = |shape: Shape| shape.rotated(Quat::from_rotation_x(FRAC_PI_2));
    let shaft = [vec2(0.0, -0.85), vec2(0.016, -0.85), vec2(0.016, 0.05), vec2(0.0, 0.15)];
    scenery.draw(along_z(Shape::lathe(&shaft, 3)), Paint::matt(0.1, 0.06, 0.03));
    let fletching = [vec2(0.0, -0.8), vec2(0.05, -0.84), vec2(0.0, -0.55)];
    scenery.draw(along_z(Shape::lathe(&fletching, 3)), Paint::matt(0.8, 0.78, 0.7));
}

/// A banner's pole, whose origin is at the feet of whoever has it on their back.
fn standard(scenery: &mut Scenery) {
    scenery.draw(Shape::cylinder(0.025, 2.9, 5).at(Vec3::Y * 0.9), Paint::matt(0.2, 0.12, 0.05));
    let finial = Shape::lathe(&[vec2(0.0, 3.76), vec2(0.06, 3.86), vec2(0.0, 4.1)], 5);
    scenery.draw(finial, Paint::matt(0.8, 0.55, 0.15).metal().rough(0.35));
}
