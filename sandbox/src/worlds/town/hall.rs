//! The town hall, with its clock tower. Its front is at z = 0 and faces +Z.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use throng::glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::front::{balcony, relief, window};
use super::house::{DEPTH_M, roof};
use super::paints::{BRICK, COPPER, GLASS, IRON, LIT_GLASS, STONE, TILES, TIMBER, TRIM};
use super::plan::{FRONT_M, SIDES_RAD};
use crate::scenery::{Paint, Scenery, Shape};

const HEIGHT_M: f32 = 11.0;
const TOWER_HALF_M: f32 = 3.6;
const TOWER_M: f32 = 27.0;
const WALL: Paint = Paint { color: vec3(0.52, 0.17, 0.09), ..BRICK };
const SLATE: Paint = Paint { color: vec3(0.1, 0.125, 0.16), ..TILES };
const GOLD: Paint = Paint::matt(0.9, 0.6, 0.15).rough(0.35).metal();

pub fn draw(scenery: &mut Scenery) {
    scenery.draw(Shape::block(vec3(-FRONT_M, 0.0, -DEPTH_M), vec3(FRONT_M, HEIGHT_M, 0.0)), WALL);
    let size_m = vec3(2.0 * FRONT_M, 5.5, DEPTH_M);
    scenery.place(vec3(0.0, HEIGHT_M, -DEPTH_M / 2.0), 0.0, |scenery| roof(scenery, size_m, WALL, SLATE));
    for side in [-1.0, 1.0] {
        let wing_m = FRONT_M - TOWER_HALF_M;
        scenery.place(Vec3::X * side * (TOWER_HALF_M + wing_m / 2.0), 0.0, |scenery| wall(scenery, wing_m, 6));
        scenery.place(vec3(side * FRONT_M, 0.0, -DEPTH_M / 2.0), side * FRAC_PI_2, |scenery| wall(scenery, DEPTH_M, 3));
        scenery.place(vec3(side * (TOWER_HALF_M + wing_m / 2.0), HEIGHT_M, -2.7), FRAC_PI_2, |scenery| {
            roof(scenery, vec3(5.6, 3.8, 7.0), STONE, SLATE);
            scenery.place(Vec3::X * -2.8, -FRAC_PI_2, |scenery| window(scenery, vec2(0.0, 0.5), vec2(1.1, 1.5), GLASS));
        });
    }
    scenery.place(vec3(0.0, 0.0, -DEPTH_M), PI, |scenery| wall(scenery, 2.0 * FRONT_M, 14));
    scenery.place(Vec3::Z * (0.2 - TOWER_HALF_M), 0.0, tower);
    scenery.place(Vec3::Z * 0.2, 0.0, |scenery| {
        scenery.draw(relief(vec2(-1.9, 0.0), vec2(1.9, 4.9), 0.05), TRIM);
        scenery.draw(Shape::panel(vec2(-1.4, 0.0), vec2(1.4, 3.3), 0.07), TIMBER.shaded(0.5));
        scenery.draw(Shape::panel(vec2(-1.4, 3.45), vec2(1.4, 4.5), 0.07), LIT_GLASS[0]);
        balcony(scenery, vec2(0.0, 5.8), 4.6);
        window(scenery, vec2(0.0, 6.1), vec2(2.2, 3.4), LIT_GLASS[0]);
    });
}

/// Two rows of tall windows between pilasters, around x = 0.
fn wall(scenery: &mut Scenery, width_m: f32, bays: u32) {
    let (half_m, bay_m) = (width_m / 2.0, width_m / bays as f32);
    for (y, height_m, depth_m) in [(0.0, 0.9, 0.12), (5.2, 0.35, 0.2), (HEIGHT_M - 0.6, 0.6, 0.35)] {
        scenery.draw(relief(vec2(-half_m, y), vec2(half_m, y + height_m), depth_m), TRIM);
    }
    for bay in 0..bays {
        let x = bay_m * (bay as f32 + 0.5) - half_m;
        window(scenery, vec2(x, 1.4), vec2(1.5, 3.0), LIT_GLASS[bay as usize % 2]);
        window(scenery, vec2(x, 6.3), vec2(1.5, 3.2), if bay % 3 == 1 { GLASS } else { LIT_GLASS[0] });
        for edge in [-0.5, 0.5].map(|side| x + side * (bay_m - 0.3)) {
            scenery.draw(relief(vec2(edge - 0.15, 0.0), vec2(edge + 0.15, HEIGHT_M), 0.1), STONE);
        }
    }
}

fn tower(scenery: &mut Scenery) {
    let side_m = 2.0 * TOWER_HALF_M;
    scenery.draw(Shape::standing(vec3(side_m, TOWER_M, side_m)), STONE.shaded(1.15));
    for (y, out_m) in [(HEIGHT_M - 0.5, 0.4), (19.5, 0.5), (TOWER_M, 1.0)] {
        scenery.draw(Shape::standing(vec3(side_m + out_m, 0.55, side_m + out_m)).at(Vec3::Y * y), TRIM);
    }
    for turn_rad in SIDES_RAD {
        scenery.place(Quat::from_rotation_y(turn_rad) * Vec3::Z * TOWER_HALF_M, turn_rad, |scenery| {
            [-1.2, 1.2].into_iter().for_each(|x| window(scenery, vec2(x, 14.8), vec2(0.9, 3.2), LIT_GLASS[1]));
            scenery.place(Vec3::Y * 23.5, 0.0, clock);
            let pinnacle = vec3(TOWER_HALF_M - 0.3, TOWER_M + 0.55, -0.3);
            scenery.draw(Shape::standing(vec3(0.9, 1.3, 0.9)).at(pinnacle), TRIM);
            scenery.draw(Shape::cone(0.6, 2.2, 4).faceted().at(pinnacle + Vec3::Y * 1.3), COPPER);
        });
    }
    scenery.place(Vec3::Y * (TOWER_M + 0.55), 0.0, |scenery| {
        scenery.draw(Shape::cylinder(1.9, 4.0, 8).faceted(), LIT_GLASS[1]);
        for column in 0..8 {
            scenery.draw(
                Shape::standing(vec3(0.7, 4.0, 0.7)).at(Vec3::Z * 2.3).turned((column as f32 + 0.5) * TAU / 8.0),
                TRIM,
            );
        }
        let spire = [(0.0, 4.0), (3.1, 4.0), (2.7, 4.5), (2.5, 5.6), (1.7, 6.9), (0.7, 7.8), (0.0, 14.0)];
        scenery.draw(Shape::lathe(&spire.map(Vec2::from), 8).faceted(), COPPER);
        scenery.draw(Shape::ball(0.35, 8).at(Vec3::Y * 13.8), GOLD);
    });
}

/// A dial around the origin that faces +Z.
fn clock(scenery: &mut Scenery) {
    let disc = |radius_m, depth_m| Shape::cylinder(radius_m, depth_m, 24).rotated(Quat::from_rotation_x(FRAC_PI_2));
    scenery.draw(disc(2.5, 0.12), IRON);
    scenery.draw(disc(2.2, 0.16), Paint::matt(0.85, 0.83, 0.75).glowing(vec3(1.8, 1.5, 0.9)));
    let mut stroke = |hour: f32, [from_m, to_m]: [f32; 2], half_m: f32| {
        let shape = Shape::panel(vec2(-half_m, from_m), vec2(half_m, to_m), 0.2);
        scenery.draw(shape.rotated(Quat::from_rotation_z(-hour * TAU / 12.0)), IRON);
    };
    (0..12).for_each(|hour| stroke(hour as f32, [1.65, 2.05], 0.07));
    stroke(4.83, [-0.3, 1.15], 0.11);
    stroke(10.0, [-0.3, 1.6], 0.08);
}
