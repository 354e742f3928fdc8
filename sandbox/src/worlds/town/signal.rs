//! The signals at the crossings. Their lamps follow a looping clip that keeps time with the crossings.

use std::f32::consts::FRAC_PI_2;

use throng::Transform;
use throng::glam::{Quat, Vec3, vec2, vec3};
use throng::model::Interpolation;

use super::paints::IRON;
use super::plan::SIDES_RAD;
use crate::scenery::{Paint, Scenery, Shape};

/// All signals change together. In each cycle the cars go, then people may start to cross, and then the last of them clear
/// the road.
pub const CYCLE_S: f32 = 48.0;
pub const CARS_GO_S: f32 = 0.5;
const AMBER_S: f32 = 11.0;
const CARS_STOP_S: f32 = 13.5;
pub const WALK_FROM_S: f32 = 14.5;
pub const WALK_S: f32 = 13.0;

const RED: Vec3 = vec3(1.0, 0.03, 0.02);
const AMBER: Vec3 = vec3(1.0, 0.45, 0.0);
const GREEN: Vec3 = vec3(0.03, 1.0, 0.25);

/// From the post's axis to the face of a head.
const FACE_M: f32 = 0.19;

/// The strokes of a figure, each from one z and y to another.
type Figure = [[f32; 4]; 6];
const STANDING: Figure = [
    [0.0, 0.11, 0.0, 0.17],
    [0.0, -0.03, 0.0, 0.1],
    [-0.055, -0.03, -0.045, 0.1],
    [0.055, -0.03, 0.045, 0.1],
    [-0.027, -0.17, -0.022, 0.0],
    [0.027, -0.17, 0.022, 0.0],
];
const WALKING: Figure = [
    [0.015, 0.11, 0.015, 0.17],
    [0.0, -0.03, 0.01, 0.1],
    [-0.09, 0.0, 0.0, 0.09],
    [0.11, 0.02, 0.01, 0.09],
    [-0.09, -0.17, 0.0, 0.0],
    [0.09, -0.17, 0.0, 0.0],
];

/// A post with lamps for the cars that come from +X, and with lamps for people on all sides.
pub fn draw(scenery: &mut Scenery) {
    scenery.draw(Shape::cylinder(0.07, 3.2, 8), IRON);
    for (y, height_m) in [(2.1, 0.88), (3.15, 1.05)] {
        scenery.draw(Shape::standing(vec3(2.0 * FACE_M, height_m, 2.0 * FACE_M)).at(Vec3::Y * y), IRON);
    }
    let for_cars = [
        (4.0, RED, [CARS_STOP_S, CARS_GO_S]),
        (3.68, AMBER, [AMBER_S, CARS_STOP_S]),
        (3.36, GREEN, [CARS_GO_S, AMBER_S]),
    ];
    for (y, color, times_s) in for_cars {
        let lens = Shape::cylinder(0.13, 0.02, 10).rotated(Quat::from_rotation_z(-FRAC_PI_2));
        lamp(scenery, &[lens], (y, 0.0), color, times_s);
    }
    let walk_until_s = WALK_FROM_S + WALK_S;
    let for_people =
        [(2.75, RED, STANDING, [walk_until_s, WALK_FROM_S]), (2.33, GREEN, WALKING, [WALK_FROM_S, walk_until_s])];
    for (y, color, figure, times_s) in for_people {
        let strokes = figure.map(|[from_z, from_y, to_z, to_y]| {
            let (from, to) = (vec2(from_z, from_y), vec2(to_z, to_y));
            let aside = (to - from).perp().normalize() * 0.03;
            let outline = [from - aside, to - aside, to + aside, from + aside].map(|at| vec3(0.0, at.y, at.x));
            Shape::prism(&outline, Vec3::X * 0.02)
        });
        SIDES_RAD.into_iter().for_each(|turn_rad| lamp(scenery, &strokes, (y, turn_rad), color, times_s));
    }
}

/// A lamp that faces +X, at a height and a turn. It is on from the first of the times to the second, and hides in the head
/// for the rest of the cycle.
fn lamp(scenery: &mut Scenery, shapes: &[Shape], (y, turn_rad): (f32, f32), color: Vec3, [on_s, off_s]: [f32; 2]) {
    let key = |time_s: f32| {
        let is_on = (time_s - on_s).rem_euclid(CYCLE_S) < (off_s - on_s).rem_euclid(CYCLE_S);
        (time_s, Transform::at(Quat::from_rotation_y(turn_rad) * Vec3::X * if is_on { 0.0 } else { -0.05 }))
    };
    let keys = [0.0, on_s.min(off_s), on_s.max(off_s), CYCLE_S].map(key);
    scenery.animate(&format!("lamp at {y}, {turn_rad}"), Interpolation::Step, &keys, |scenery| {
        for shape in shapes {
            scenery.draw(shape.clone().at(vec3(FACE_M, y, 0.0)).turned(turn_rad), Paint::of(color).unlit());
        }
    });
}
