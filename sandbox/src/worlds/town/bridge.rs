//! The stair from a square, the bridge over the road, and the terrace that it leads to.

use std::f32::consts::{FRAC_PI_2, PI};

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::front::{dwelling, shop};
use super::furniture::{balustrade, lamp};
use super::house::{DEPTH_M, row};
use super::paints::{PAVEMENT, STONE, TRIM};
use super::plan::{FRONT_M, KERB_M, PITCH_M, VERGE_M};
use crate::random::Rng;
use crate::scenery::{Scenery, Shape};

/// The height of the bridge and of the terrace.
pub const DECK_Y: f32 = 5.0;
/// In its own block, the z of the back of the terrace, and that of the side stairs.
pub const TERRACE_BACK_M: f32 = 9.0;
const LANDING_M: f32 = 18.0;
const HALF_WIDTH_M: f32 = 4.2;
const STEPS: u32 = 30;
pub const RUN_M: f32 = 11.4;

/// In the square's space, where lamps stand on the balustrades' posts.
pub fn lamps() -> impl Iterator<Item = Vec3> {
    let feet = [vec2(0.0, RUN_M - FRONT_M), vec2(DECK_Y, -FRONT_M), vec2(DECK_Y, FRONT_M - PITCH_M)];
    let on_bridge = feet.map(|foot| vec3(HALF_WIDTH_M, foot.x, foot.y));
    let on_terrace = [vec3(FRONT_M - RUN_M, DECK_Y, LANDING_M - PITCH_M), vec3(FRONT_M - 0.2, DECK_Y, 13.5 - PITCH_M)];
    on_bridge.into_iter().chain(on_terrace).flat_map(|place| [place, place.with_x(-place.x)])
}

/// A flight from the origin towards +Z, up to the deck.
fn stair(scenery: &mut Scenery, half_width_m: f32) {
    let size_m = vec3(2.0 * half_width_m, DECK_Y, RUN_M);
    scenery.solid(Shape::stairs(size_m, STEPS), STONE.shaded(0.5));
    for step in 0..STEPS {
        let nose = vec3(-half_width_m, DECK_Y * (step + 1) as f32 / STEPS as f32, RUN_M * step as f32 / STEPS as f32);
        let tread = Shape::block(nose - vec3(0.0, 0.04, 0.035), nose + vec3(size_m.x, 0.008, RUN_M / STEPS as f32));
        scenery.draw(tread, PAVEMENT.shaded(1.25));
    }
    for x in [-half_width_m, half_width_m] {
        let (foot, head) = (vec3(x, 0.1, 0.0), vec3(x, DECK_Y + 0.1, RUN_M));
        scenery
            .draw(Shape::prism(&[foot.with_y(0.0), foot, head, head.with_y(0.0)], Vec3::X * 0.15 * x.signum()), STONE);
        railing(scenery, foot, head);
    }
}

/// A balustrade that is run into.
fn railing(scenery: &mut Scenery, from: Vec3, to: Vec3) {
    balustrade(scenery, from, to);
    scenery.collide(Shape::beam(from + Vec3::Y * 0.5, to + Vec3::Y * 0.5, vec2(0.34, 1.2)));
}

/// The masonry above an elliptical arch between two z.
fn arch(scenery: &mut Scenery, [from_z, to_z]: [f32; 2]) {
    const STONES: u32 = 13;
    let point = |stone: u32, out_m: f32| {
        let turn = Vec2::from_angle(PI * stone as f32 / STONES as f32);
        let along_m = from_z.midpoint(to_z) - turn.x * ((to_z - from_z) / 2.0 + out_m);
        vec3(-HALF_WIDTH_M - 0.15, 2.3 + turn.y * (1.9 + out_m), along_m)
    };
    let across = Vec3::X * 2.0 * (HALF_WIDTH_M + 0.15);
    for stone in 0..STONES {
        let [start, end] = [stone, stone + 1].map(|stone| point(stone, 0.02));
        scenery
            .draw(Shape::prism(&[start, end, end.with_y(DECK_Y - 0.02), start.with_y(DECK_Y - 0.02)], across), STONE);
        let ring = [point(stone, 0.0), point(stone + 1, 0.0), point(stone + 1, 0.45), point(stone, 0.45)];
        let paint = TRIM.shaded(if stone % 2 == 0 { 0.95 } else { 0.78 });
        scenery.draw(Shape::prism(&ring, across + Vec3::X * 0.12).at(Vec3::X * -0.06), paint);
    }
}

/// In the square's space. It has an arch for the road, and one for each pavement.
pub fn bridge(scenery: &mut Scenery) {
    scenery.place(Vec3::Z * (RUN_M - FRONT_M), PI, |scenery| stair(scenery, HALF_WIDTH_M));
    let edges = [FRONT_M, VERGE_M, KERB_M, PITCH_M - KERB_M, PITCH_M - VERGE_M, PITCH_M - FRONT_M].map(|far_m| -far_m);
    edges.chunks(2).for_each(|span| arch(scenery, [span[1], span[0]]));
    let half_m = HALF_WIDTH_M + 0.3;
    for pier in edges[1..5].chunks(2) {
        scenery.draw(
            Shape::block(vec3(-half_m, -0.2, pier[0] + 0.03), vec3(half_m, DECK_Y - 0.02, pier[1] - 0.03)),
            STONE,
        );
    }
    scenery.solid(Shape::floor(vec2(-HALF_WIDTH_M, edges[5]), vec2(HALF_WIDTH_M, edges[0]), DECK_Y), PAVEMENT);
    for x in [-HALF_WIDTH_M, HALF_WIDTH_M] {
        railing(scenery, vec3(x, DECK_Y, edges[0] - 0.01), vec3(x, DECK_Y, edges[5]));
    }
    lamps().for_each(|place| scenery.place(place, 0.0, lamp));
}

/// A block whose south end is a terrace, with a stair down to the pavement on each side. What faces it is left to the caller.
pub fn terrace(scenery: &mut Scenery, rng: &mut Rng) {
    let head_m = FRONT_M - RUN_M;
    for (half_m, [back_m, front_m]) in [(FRONT_M, [TERRACE_BACK_M, LANDING_M]), (head_m, [LANDING_M, FRONT_M])] {
        scenery.solid(Shape::block(vec3(-half_m, 0.0, back_m), vec3(half_m, DECK_Y, front_m)), STONE);
        scenery.draw(Shape::floor(vec2(-half_m, back_m), vec2(half_m, front_m), DECK_Y + 0.015), PAVEMENT);
    }
    let shop_m = head_m - HALF_WIDTH_M - 0.6;
    for side in [-1.0, 1.0] {
        let half_stair_m = (FRONT_M - LANDING_M) / 2.0 - 0.15;
        let foot = vec3(side * FRONT_M, 0.0, LANDING_M.midpoint(FRONT_M));
        scenery.place(foot, -side * FRAC_PI_2, |scenery| stair(scenery, half_stair_m));
        let at = |x: f32, z: f32| vec3(side * x, DECK_Y, z);
        railing(scenery, at(HALF_WIDTH_M + 0.02, FRONT_M - 0.16), at(head_m - 0.02, FRONT_M - 0.16));
        railing(scenery, at(head_m - 0.02, LANDING_M - 0.17), at(FRONT_M - 0.2, LANDING_M - 0.17));
        railing(scenery, at(FRONT_M - 0.19, LANDING_M - 0.18), at(FRONT_M - 0.19, TERRACE_BACK_M));
        let shop_x = side * (HALF_WIDTH_M + 0.6 + shop_m / 2.0) - shop_m / 2.0;
        scenery.place(vec3(shop_x, 0.0, FRONT_M), 0.0, |scenery| shop(scenery, shop_m, rng));
        scenery.place(Vec3::ZERO, side * FRAC_PI_2, |scenery| {
            let from_x = |z: f32, length_m: f32| -side * (z + length_m / 2.0) - length_m / 2.0;
            let (back_m, podium_m) = (TERRACE_BACK_M - DEPTH_M, LANDING_M - TERRACE_BACK_M + DEPTH_M);
            scenery.place(vec3(from_x(back_m, podium_m), 0.0, FRONT_M), 0.0, |scenery| {
                dwelling(scenery, podium_m, 6, rng)
            });
            let gap_m = back_m + FRONT_M - DEPTH_M;
            let middle = vec3(from_x(DEPTH_M - FRONT_M, gap_m) + gap_m / 2.0, 0.0, FRONT_M);
            scenery.place(middle, 0.0, |scenery| row(scenery, gap_m, false, rng));
        });
        let wall = Shape::panel(vec2(-FRONT_M, 0.0), vec2(TERRACE_BACK_M, 12.0), side * FRONT_M);
        scenery.collide(wall.turned(-FRAC_PI_2));
    }
    let podium = Shape::block(vec3(-FRONT_M, 0.0, TERRACE_BACK_M - DEPTH_M), vec3(FRONT_M, DECK_Y, TERRACE_BACK_M));
    scenery.draw(podium, STONE);
    scenery.place(Vec3::NEG_Z * FRONT_M, PI, |scenery| row(scenery, 2.0 * FRONT_M, true, rng));
    scenery.draw(Shape::floor(Vec2::splat(-FRONT_M), vec2(FRONT_M, 0.0), 0.0), PAVEMENT);
    for z in [-FRONT_M, TERRACE_BACK_M] {
        scenery.collide(Shape::panel(vec2(-FRONT_M, 0.0), vec2(FRONT_M, 12.0), z));
    }
}
