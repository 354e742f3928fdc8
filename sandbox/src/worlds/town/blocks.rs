//! A block of houses round a garden, and a wood for the edge of the town.

use std::f32::consts::{FRAC_PI_2, PI};

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::furniture::tree;
use super::house::{DEPTH_M, row};
use super::paints::GREENERY;
use super::plan::{FRONT_M, PAVEMENT_Y, ROAD_M, SIDES_RAD};
use crate::random::Rng;
use crate::scenery::{Scenery, Shape};

pub fn houses(scenery: &mut Scenery, rng: &mut Rng) {
    let garden_m = FRONT_M - DEPTH_M;
    for turn_rad in [0.0, PI] {
        scenery.place(Vec3::ZERO, turn_rad, |scenery| {
            scenery.place(Vec3::Z * FRONT_M, 0.0, |scenery| row(scenery, 2.0 * FRONT_M, true, rng));
            scenery.place(Vec3::X * FRONT_M, FRAC_PI_2, |scenery| row(scenery, 2.0 * garden_m, false, rng));
        });
    }
    scenery.draw(Shape::floor(Vec2::splat(-garden_m), Vec2::splat(garden_m), 0.0), GREENERY.shaded(1.5));
    for turn_rad in SIDES_RAD {
        let place = Vec2::from_angle(turn_rad + rng.within(0.5)) * 7.0;
        scenery.place(vec3(place.x, 0.0, place.y), 0.0, |scenery| tree(scenery, 13.0 + rng.within(3.0), 9, rng));
    }
}

/// The house fronts, as four walls. A roof would be one more floor to bake.
pub fn collide(scenery: &mut Scenery) {
    for turn_rad in SIDES_RAD {
        scenery.collide(Shape::panel(vec2(-FRONT_M, 0.0), vec2(FRONT_M, 12.0), FRONT_M).turned(turn_rad));
    }
}

pub fn wood(scenery: &mut Scenery, rng: &mut Rng) {
    for _ in 0..26 {
        let place = vec3(rng.within(ROAD_M - 4.0), -PAVEMENT_Y, rng.within(ROAD_M - 4.0));
        scenery.place(place, rng.within(PI), |scenery| tree(scenery, 14.0 + rng.within(4.0), 5, rng));
    }
}
