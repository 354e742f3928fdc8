//! The pitch, which runs along x, with its markings, goals, advertising boards and the players' tunnel.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::plan::GROUND_Y;
use super::shell::SCREENS;

use crate::desc::BoxDesc;
use crate::scenery::{Paint, Scenery, Shape};
use crate::worlds::world::Start;

/// Half the pitch's length and width.
const HALF_M: Vec2 = vec2(52.5, 34.0);
const STRIPES: u32 = 20;
const GRASS: Paint = Paint::matt(0.045, 0.17, 0.028);
const WHITE: Paint = Paint::matt(0.85, 0.85, 0.85);
const BOARD: Paint = Paint::matt(0.03, 0.03, 0.035);
/// Where the players' tunnel starts, and where it meets the stand.
const TUNNEL_Z: [f32; 2] = [-36.5, -40.8];

pub fn build(scenery: &mut Scenery) {
    scenery.collide(Shape::floor(-HALF_M - vec2(0.0, 2.5), HALF_M, GROUND_Y));
    scenery.place(Vec3::Y * GROUND_Y, 0.0, |scenery| {
        scenery.draw(Shape::floor(vec2(-62.0, -43.0), vec2(62.0, 43.0), 0.0), GRASS.shaded(0.6));
        for stripe in 0..STRIPES {
            let [from, to] = [stripe, stripe + 1].map(|edge| HALF_M.x * (2.0 * edge as f32 / STRIPES as f32 - 1.0));
            let paint = GRASS.shaded(if stripe % 2 == 0 { 1.0 } else { 1.3 });
            scenery.draw(Shape::floor(vec2(from, -HALF_M.y), vec2(to, HALF_M.y), 0.005), paint);
        }
        line(scenery, &[vec2(0.0, -HALF_M.y), vec2(0.0, HALF_M.y)]);
        arc(scenery, Vec2::ZERO, 9.15, [0.0, TAU]);
        arc(scenery, Vec2::ZERO, 0.1, [0.0, TAU]);
        for turn_rad in [0.0, PI] {
            scenery.place(Vec3::ZERO, turn_rad, half);
        }
        tunnel(scenery);
    });
}

fn line(scenery: &mut Scenery, points: &[Vec2]) {
    for pair in points.windows(2) {
        let along = (pair[1] - pair[0]).normalize() * 0.09;
        let (from, to, aside) = (pair[0] - along, pair[1] + along, along.perp());
        let corners = [from + aside, to + aside, to - aside, from - aside];
        scenery.draw(Shape::face(&corners.map(|corner| vec3(corner.x, 0.015, corner.y))), WHITE);
    }
}

fn arc(scenery: &mut Scenery, center: Vec2, radius_m: f32, [from, to]: [f32; 2]) {
    let pieces = ((to - from) * (radius_m + 1.0)).ceil();
    let point = |piece: u32| center + radius_m * Vec2::from_angle(from + (to - from) * piece as f32 / pieces);
    line(scenery, &Vec::from_iter((0..=pieces as u32).map(point)));
}

/// The half towards +X, with the measures of the laws of the game.
fn half(scenery: &mut Scenery) {
    for (depth_m, z) in [(16.5, 20.16), (5.5, 9.16)] {
        let x = HALF_M.x - depth_m;
        line(scenery, &[vec2(HALF_M.x, -z), vec2(x, -z), vec2(x, z), vec2(HALF_M.x, z)]);
    }
    line(scenery, &[vec2(0.0, -HALF_M.y), HALF_M * vec2(1.0, -1.0), HALF_M, vec2(0.0, HALF_M.y)]);
    let (spot, beyond_box) = (vec2(HALF_M.x - 11.0, 0.0), (5.5f32 / 9.15).acos());
    arc(scenery, spot, 0.1, [0.0, TAU]);
    arc(scenery, spot, 9.15, [PI - beyond_box, PI + beyond_box]);
    for (side, from) in [(1.0, PI), (-1.0, FRAC_PI_2)] {
        let corner = vec3(HALF_M.x, 0.0, side * HALF_M.y);
        arc(scenery, vec2(corner.x, corner.z), 1.0, [from, from + FRAC_PI_2]);
        scenery.draw(Shape::cylinder(0.025, 1.6, 5).at(corner), WHITE);
        scenery.draw(Shape::block(vec3(0.0, 1.25, 0.0), vec3(0.45, 1.6, 0.02)).at(corner), Paint::matt(0.9, 0.7, 0.02));
    }
    scenery.place(Vec3::X * HALF_M.x, FRAC_PI_2, goal);
    scenery.place(Vec3::X * (HALF_M.x + 4.5), -FRAC_PI_2, |scenery| boards(scenery, -27.0, 9));
    for start_x in [-51.0, 3.0] {
        scenery.place(Vec3::Z * -(HALF_M.y + 4.0), 0.0, |scenery| boards(scenery, start_x, 8));
    }
}

/// A goal whose line is the x axis, with its net towards +Z.
fn goal(scenery: &mut Scenery) {
    let (half_m, height_m, depth_m) = (3.66, 2.44, 2.0);
    let mut bars = |points: &[Vec3], thickness_m: f32| {
        points.windows(2).for_each(|it| scenery.draw(Shape::beam(it[0], it[1], Vec2::splat(thickness_m)), WHITE));
    };
    let hoop = |z| [vec3(-half_m, 0.0, z), vec3(-half_m, height_m, z), vec3(half_m, height_m, z), vec3(half_m, 0.0, z)];
    bars(&hoop(0.0), 0.12);
    (1..=6).for_each(|step| bars(&hoop(depth_m * step as f32 / 6.0), 0.02));
    for x in (0..=22).map(|step| half_m * (step as f32 / 11.0 - 1.0)) {
        bars(&[vec3(x, height_m, 0.0), vec3(x, height_m, depth_m), vec3(x, 0.0, depth_m)], 0.02);
    }
    for y in (0..7).map(|step| height_m * step as f32 / 7.0) {
        bars(&[vec3(-half_m, y, 0.0), vec3(-half_m, y, depth_m), vec3(half_m, y, depth_m), vec3(half_m, y, 0.0)], 0.02);
    }
}

/// A row of advertising boards along the x axis, which face +Z.
fn boards(scenery: &mut Scenery, start_x: f32, count: usize) {
    let screens = [SCREENS[0], BOARD.glowing(Vec3::splat(0.7)), SCREENS[1], BOARD.glowing(vec3(0.95, 0.55, 0.02))];
    for board in 0..count {
        let x = start_x + 6.0 * board as f32;
        scenery.draw(Shape::block(vec3(x, 0.0, -0.25), vec3(x + 6.0, 0.9, 0.0)), BOARD);
        scenery.draw(Shape::panel(vec2(x + 0.1, 0.15), vec2(x + 5.9, 0.8), 0.02), screens[board % screens.len()]);
    }
}

fn tunnel(scenery: &mut Scenery) {
    let [mouth_z, end_z] = TUNNEL_Z;
    scenery.collide(Shape::floor(vec2(-1.5, end_z), vec2(1.5, mouth_z), 0.0));
    for x in [-1.6, 1.5] {
        scenery.draw(Shape::block(vec3(x, 0.0, end_z), vec3(x + 0.1, 2.1, mouth_z)), BOARD);
    }
    scenery.draw(Shape::block(vec3(-1.6, 2.1, end_z), vec3(1.6, 2.2, mouth_z)), BOARD);
    // Players leave behind this curtain.
    scenery.draw(Shape::panel(vec2(-1.5, 0.0), vec2(1.5, 2.1), end_z + 2.0), BOARD);
}

/// The far end of the players' tunnel.
pub fn exit() -> BoxDesc {
    BoxDesc { min: vec3(-1.5, 0.0, TUNNEL_Z[1]), max: vec3(1.5, 1.0, TUNNEL_Z[1] + 1.2), turn_rad: 0.0 }
}

/// Where a team stands at the kick-off, in the half on this side of x = 0.
pub fn line_up(side: f32) -> Vec<Start> {
    let lines: [(f32, &[f32]); 4] =
        [(3.0, &[-10.0, 10.0]), (15.0, &[-22.0, -7.0, 7.0, 22.0]), (30.0, &[-21.0, -8.0, 8.0, 21.0]), (48.0, &[0.0])];
    let start = |x: f32, z: f32| Start { position: vec3(side * x, GROUND_Y, z), facing_rad: -side * FRAC_PI_2 };
    lines.into_iter().flat_map(|(x, across)| across.iter().map(move |&z| start(x, z))).collect()
}
