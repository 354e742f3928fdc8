//! The wall, with its towers, its stairs and its gatehouse. Its own origin is on the ground in the gateway, and +Z is outside.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use throng::glam::{Vec2, Vec3, ivec2, vec2, vec3};

use super::field::{chance_of, ramp, tiled_noise};
use crate::scenery::{Paint, Pattern, Scenery, Shape};

const HEIGHT_M: f32 = 7.0;
/// The z of its two faces.
const INNER_Z: f32 = -2.6;
const OUTER_Z: f32 = 1.5;
pub const HALF_GATE_M: f32 = 4.0;
pub const GATE_HEIGHT_M: f32 = 5.5;
const TOWER_SPACING_M: f32 = 39.0;
const TOWER_SIDES: u32 = 12;
/// It goes on this far beyond the field, into the hillsides.
const OVERRUN_M: f32 = 45.0;

pub const STONE: Paint = Paint::matt(0.52, 0.46, 0.37).patterned(&ASHLAR);
pub const SLATE: Paint = Paint::matt(0.06, 0.085, 0.14).rough(0.6);
pub const SLIT: Paint = Paint::matt(0.01, 0.01, 0.01);
const TRIM: Paint = Paint::matt(0.44, 0.4, 0.33);

static ASHLAR: Pattern = Pattern { name: "ashlar", size_m: Vec2::new(5.4, 4.5), color_at: ashlar };

fn ashlar(at: Vec2) -> Vec3 {
    let course = (10.0 * at.y).floor();
    let along = 6.0 * at.x + 0.5 * course + 0.3 * chance_of(ivec2(99, course as i32));
    let stone = ivec2((along as i32).rem_euclid(6), course as i32);
    let from_joint = (0.5 - (vec2(along, 10.0 * at.y).fract() - 0.5).abs()) * vec2(0.9, 0.45);
    let hue = vec3(0.95, 0.93, 0.92).lerp(vec3(1.0, 0.92, 0.78), chance_of(stone + 50));
    let shade = 0.55 + 0.3 * chance_of(stone) + 0.15 * tiled_noise(40.0 * at, 40);
    hue * shade * (0.5 + 0.5 * ramp(0.005, 0.035, from_joint.min_element()))
}

pub fn build(half_width_m: f32, scenery: &mut Scenery) {
    for side in [-1.0, 1.0] {
        let span = |from_x: f32, to_x: f32, [bottom, top]: [f32; 2], [back, front]: [f32; 2]| {
            Shape::block(vec3(side * from_x, bottom, back), vec3(side * to_x, top, front))
        };
        let end_x = half_width_m + OVERRUN_M;
        for (heights, depths) in [([-1.0, HEIGHT_M], [INNER_Z, OUTER_Z]), ([HEIGHT_M, HEIGHT_M + 0.7], [1.1, 1.8])] {
            scenery.collide(span(HALF_GATE_M, half_width_m, heights, depths));
            scenery.draw(span(HALF_GATE_M, end_x, heights, depths), STONE);
        }
        scenery.solid(span(HALF_GATE_M, half_width_m, [-1.0, 1.0], [OUTER_Z, 1.9]), STONE.shaded(0.7));
        scenery.draw(span(HALF_GATE_M, end_x, [HEIGHT_M - 0.3, HEIGHT_M], [OUTER_Z, 1.9]), TRIM);
        for x in (0..).map(|merlon| 12.5 + 2.1 * merlon as f32).take_while(|&x| x < end_x) {
            scenery.draw(span(x, x + 1.0, [HEIGHT_M + 0.7, HEIGHT_M + 1.5], [1.1, 1.8]), STONE);
        }
        let stairs = Shape::stairs(vec3(2.4, HEIGHT_M, 12.0), 35).turned(side * FRAC_PI_2);
        scenery.solid(stairs.at(vec3(side * 12.0, 0.0, INNER_Z - 1.2)), STONE);
        scenery.solid(span(24.0, 27.0, [-1.0, HEIGHT_M], [INNER_Z - 2.4, INNER_Z]), STONE);

        // The towers stand forward, so that the walk passes behind them.
        scenery.place(vec3(side * 8.0, 0.0, 3.5), 0.0, |scenery| tower(4.0, 14.0, true, scenery));
        for number in (1..).take_while(|&number| number as f32 * TOWER_SPACING_M < half_width_m + 10.0) {
            let place = vec3(side * number as f32 * TOWER_SPACING_M, 0.0, 3.0);
            scenery.place(place, 0.0, |scenery| tower(3.4, 11.0, number % 2 == 0, scenery));
        }
    }
    gatehouse(scenery);
}

/// A round tower, with a roof or with battlements.
pub fn tower(radius_m: f32, height_m: f32, has_roof: bool, scenery: &mut Scenery) {
    let round = |profile: &[(f32, f32)]| {
        Shape::lathe(&Vec::from_iter(profile.iter().map(|&point| Vec2::from(point))), TOWER_SIDES).faceted()
    };
    let (top_m, foot_m) = (radius_m + 0.5, radius_m + 0.35);
    scenery.collide(Shape::cylinder(radius_m, height_m + 1.0, TOWER_SIDES).at(Vec3::NEG_Y));
    scenery
        .solid(round(&[(0.0, -3.0), (foot_m, -3.0), (foot_m, 1.2), (radius_m, 2.2), (0.0, 2.2)]), STONE.shaded(0.75));
    scenery.draw(round(&[(radius_m, 2.2), (radius_m, height_m - 2.2)]), STONE);
    scenery.draw(round(&[(radius_m, height_m - 2.2), (top_m, height_m - 1.5)]), TRIM.shaded(0.7));
    scenery.draw(round(&[(top_m, height_m - 1.5), (top_m, height_m), (0.0, height_m)]), STONE);
    // The middles of its faces are this share of the way to its corners.
    let inset = (PI / TOWER_SIDES as f32).cos();
    for face in 0..TOWER_SIDES {
        let turn_rad = face as f32 / TOWER_SIDES as f32 * TAU;
        let merlon = Shape::standing(vec3(0.27 * top_m, 0.9, 0.5)).at(vec3(0.0, height_m, inset * top_m - 0.25));
        scenery.draw(merlon.turned(turn_rad), STONE);
        if face % 2 == 0 {
            let y = height_m * if face % 4 == 0 { 0.62 } else { 0.38 };
            let slit = Shape::standing(vec3(0.22, 1.4, 0.1)).at(vec3(0.0, y, inset * radius_m));
            scenery.draw(slit.turned(turn_rad), SLIT);
        }
    }
    if has_roof {
        let eaves_y = height_m + 0.9;
        let roof = [(0.0, eaves_y), (top_m + 0.5, eaves_y), (0.55 * top_m, eaves_y + 0.5 * radius_m)];
        scenery.draw(round(&[&roof[..], &[(0.0, eaves_y + 1.35 * radius_m)]].concat()), SLATE);
    }
}

fn gatehouse(scenery: &mut Scenery) {
    const FRONT_Z: f32 = 3.3;
    const TOP_M: f32 = 11.0;
    const VOUSSOIRS: u32 = 12;
    let across = |half_m: f32, [bottom, top]: [f32; 2], [back, front]: [f32; 2]| {
        Shape::block(vec3(-half_m, bottom, back), vec3(half_m, top, front))
    };
    scenery.solid(across(HALF_GATE_M, [GATE_HEIGHT_M, HEIGHT_M], [INNER_Z, OUTER_Z]), STONE);
    // The portcullis rises into this.
    scenery.solid(across(5.0, [GATE_HEIGHT_M, TOP_M], [OUTER_Z, FRONT_Z]), STONE);
    scenery.draw(across(4.6, [TOP_M - 0.4, TOP_M], [OUTER_Z - 0.1, FRONT_Z + 0.3]), TRIM);
    for x in [-3.0, -1.0, 1.0, 3.0] {
        scenery.draw(Shape::standing(vec3(1.1, 1.0, 0.6)).at(vec3(x, TOP_M, FRONT_Z)), STONE);
    }
    let arms = [(-0.9, 9.6), (0.9, 9.6), (0.9, 8.3), (0.0, 7.2), (-0.9, 8.3)].map(|(x, y)| vec3(x, y, FRONT_Z));
    scenery.draw(Shape::prism(&arms, Vec3::Z * 0.15), Paint::matt(0.02, 0.07, 0.33));
    for bar in [vec3(0.3, 2.0, 0.4), vec3(1.6, 0.3, 0.4)] {
        scenery.draw(Shape::standing(bar).at(vec3(0.0, 8.65 - 0.55 * bar.y, FRONT_Z)), Paint::matt(0.75, 0.72, 0.62));
    }

    let on_arch = |step: u32, out_m: f32, z: f32| {
        let (sine, cosine) = (step as f32 / VOUSSOIRS as f32 * PI).sin_cos();
        vec3((HALF_GATE_M + out_m) * cosine, 2.8 + (GATE_HEIGHT_M - 2.85 + out_m) * sine, z)
    };
    for step in 0..VOUSSOIRS {
        let [from, to] = [step, step + 1].map(|step| on_arch(step, 0.0, INNER_Z));
        let spandrel = [from, to, to.with_y(GATE_HEIGHT_M), from.with_y(GATE_HEIGHT_M)];
        scenery.draw(Shape::prism(&spandrel, Vec3::Z * (FRONT_Z - INNER_Z)), STONE);
        let corners = [(step, 0.0), (step + 1, 0.0), (step + 1, 0.7), (step, 0.7)];
        let voussoir = corners.map(|(step, out_m)| on_arch(step, out_m, FRONT_Z));
        scenery.draw(Shape::prism(&voussoir, Vec3::Z * 0.15), TRIM.shaded([1.15, 0.85][step as usize % 2]));
    }
}
