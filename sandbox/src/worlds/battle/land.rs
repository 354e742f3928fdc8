//! The ground that is drawn, and what grows on it.

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::field::{Field, noise, ramp, tiled_noise};
use crate::random::Rng;
use crate::scenery::{Paint, Pattern, Scenery, Shape};

/// How far the land goes on beyond the field.
const HORIZON_M: f32 = 1500.0;
const TREES: usize = 2600;
const TUFTS: usize = 2500;

static TURF: Pattern = Pattern { name: "battlefield turf", size_m: Vec2::splat(5.0), color_at: turf };

fn turf(at: Vec2) -> Vec3 {
    let octave = |cells: i32| tiled_noise(at * cells as f32, cells) - 0.5;
    let clumps = octave(9) + octave(23);
    vec3(0.74, 0.74, 0.7) + vec3(0.17, 0.1, 0.1) * clumps + 0.24 * octave(61) + 0.26 * octave(128)
}

/// From 0 on grass to 1 where the road, or many feet, have worn it away.
fn wear(field: &Field, at: Vec2) -> f32 {
    let from_wall_m = at.y - field.wall_z();
    let road_x = 9.0 * (from_wall_m / 45.0).sin() * ramp(8.0, 70.0, from_wall_m);
    let ragged_m = 3.0 * noise(at, 5.0);
    let road = ramp(6.0, 3.2, (at.x - road_x).abs() + ragged_m) * ramp(130.0, 60.0, field.outside_m(at).y);
    let at_gate = ramp(24.0, 8.0, vec2(0.7 * at.x, from_wall_m).length() + 2.0 * ragged_m);
    let trampled = 0.8 * ramp(0.5, 0.8, noise(at + 300.0, 13.0)) * ramp(25.0, 0.0, field.outside_m(at).length());
    road.max(at_gate).max(trampled)
}

fn grass(at: Vec2) -> Vec3 {
    let green = vec3(0.085, 0.15, 0.03).lerp(vec3(0.16, 0.22, 0.045), noise(at - 90.0, 9.0));
    green.lerp(vec3(0.3, 0.28, 0.085), 0.85 * ramp(0.4, 0.8, noise(at + 700.0, 45.0)))
}

fn color(field: &Field, at: Vec2, normal: Vec3) -> Vec3 {
    let wooded = grass(at).lerp(vec3(0.04, 0.08, 0.03), 0.8 * ramp(90.0, 260.0, field.outside_m(at).length()));
    let earth = vec3(0.33, 0.24, 0.14) * (0.8 + 0.4 * noise(at, 4.0));
    wooded.lerp(earth, wear(field, at)).lerp(vec3(0.27, 0.25, 0.22), ramp(0.84, 0.72, normal.y))
}

/// Even steps from `low` to `high`, and ever longer ones from both out to the horizon.
fn grid_lines(low: f32, high: f32, step_m: f32) -> Vec<f32> {
    let steps = ((high - low) / step_m).ceil() as u32;
    let growing = std::iter::successors(Some(step_m), |out_m| Some(1.075 * out_m + step_m));
    let beyond = Vec::from_iter(growing.take_while(|&out_m| out_m < HORIZON_M));
    let within = (0..=steps).map(|step| low + (high - low) * step as f32 / steps as f32);
    beyond.iter().rev().map(|out_m| low - out_m).chain(within).chain(beyond.iter().map(|out_m| high + out_m)).collect()
}

pub fn build(field: &Field, step_m: f32, scenery: &mut Scenery) {
    let [low, high] = field.bounds();
    let lines = [grid_lines(low.x, high.x, step_m), grid_lines(low.y, high.y, step_m)];
    scenery.draw_land(&lines, &TURF, |at| field.height(at), |at, normal| color(field, at, normal));

    let rng = &mut Rng::new(7);
    let on_ground = |at: Vec2| vec3(at.x, field.height(at), at.y);
    for _ in 0..TREES {
        // Most are on the slopes that the camera sees best.
        let (out_m, along) = (6.0 + 210.0 * rng.unit().powf(1.5), rng.unit());
        let at = match rng.whole() % 6 {
            0 => vec2(low.x + (high.x - low.x) * along, low.y - 75.0 - out_m),
            1 => vec2(low.x + (high.x - low.x) * along, high.y + 60.0 + out_m),
            side => vec2(
                (high.x + out_m) * [-1.0, 1.0][side as usize % 2],
                (high.y - low.y + 400.0) * along + low.y - 200.0,
            ),
        };
        if noise(at + 40.0, 55.0) > 0.4 && (at.y - field.wall_z()).abs() > 9.0 {
            scenery.place(on_ground(at), rng.within(3.0), |scenery| tree(rng, scenery));
        }
    }
    for number in 0..TUFTS {
        let at = vec2(rng.within(50.0), rng.within(36.0) - 6.0);
        if number % 8 == 0 {
            let stone = Shape::ball(0.06 + 0.14 * rng.unit().powi(3), 5).scaled(vec3(1.3, 0.6, 1.0)).faceted();
            scenery.draw(stone.turned(rng.within(3.0)).at(on_ground(at)), Paint::matt(0.24, 0.23, 0.2));
        } else if wear(field, at) < 0.3 {
            scenery.place(on_ground(at), rng.within(3.0), |scenery| tuft(grass(at), rng, scenery));
        }
    }
}

fn tree(rng: &mut Rng, scenery: &mut Scenery) {
    let size = 0.75 + 0.6 * rng.unit();
    let needles = Paint::of(vec3(0.025, 0.06, 0.025).lerp(vec3(0.075, 0.115, 0.03), rng.unit()));
    let trunk = Shape::lathe(&[vec2(0.3, -2.0), vec2(0.2, 2.5)], 4);
    scenery.draw(trunk.scaled(Vec3::splat(size)), Paint::matt(0.07, 0.045, 0.03));
    for (radius_m, y, height_m) in [(2.9, 1.6, 5.0), (2.2, 4.2, 4.6), (1.4, 6.9, 4.2)] {
        let tier = Shape::cone(radius_m, height_m, 6).turned(y).at(Vec3::Y * y);
        scenery.draw(tier.scaled(Vec3::splat(size)), needles);
    }
}

fn tuft(color: Vec3, rng: &mut Rng, scenery: &mut Scenery) {
    for blade in 0..5 {
        let tip = vec3(0.0, 0.16 + 0.2 * rng.unit(), 0.06 + 0.12 * rng.unit());
        let [left, right] = [vec3(-0.03, -0.03, 0.02), vec3(0.03, -0.03, 0.02)];
        for corners in [[left, right, tip], [right, left, tip]] {
            scenery.draw(Shape::face(&corners).turned(1.26 * blade as f32), Paint::of(color * 1.3));
        }
    }
}
