//! Cars, which follow a looping clip that keeps time with the signals, and so cost the host nothing; and a van.

use std::f32::consts::{FRAC_PI_2, PI};

use throng::Transform;
use throng::glam::{Quat, Vec2, Vec3, vec2, vec3};
use throng::model::Interpolation;

use super::front::awning;
use super::paints::{GLASS, IRON, LANTERN, LIT_GLASS, TRIM};
use super::plan::{FRONT_M, KERB_M, ROAD_M};
use super::signal::{CARS_GO_S, CYCLE_S};
use super::street::{RAMP_M, ROAD_Y};
use crate::scenery::{Paint, Scenery, Shape};

/// A car goes round its own block, one side in each cycle, so it crosses no other's way.
const LANE_M: f32 = (KERB_M + ROAD_M) / 2.0;
const TURN_M: f32 = 4.0;
const STRAIGHT_M: f32 = 2.0 * (LANE_M - TURN_M);
const SIDE_M: f32 = STRAIGHT_M + FRAC_PI_2 * TURN_M;
const DRIVE_S: f32 = 19.0;
/// How far along a side each car of a queue waits.
const QUEUE_M: [f32; 3] = [49.4, 43.4, 37.0];

/// Where a car is that has gone so far round a block, from the east end of its south side.
fn on_lane(gone_m: f32) -> Transform {
    let (side, along_m) = ((gone_m / SIDE_M).floor(), gone_m % SIDE_M);
    let turned_rad = (along_m - STRAIGHT_M).max(0.0) / TURN_M;
    let centre = vec2(STRAIGHT_M / 2.0 - along_m.min(STRAIGHT_M), LANE_M - TURN_M);
    let place = centre + TURN_M * vec2(-turned_rad.sin(), turned_rad.cos());
    let y = ROAD_Y * ((FRONT_M + RAMP_M - place.x.abs()) / (3.0 * RAMP_M)).clamp(0.0, 1.0);
    let to_side = Quat::from_rotation_y(-side * FRAC_PI_2);
    Transform::at(to_side * vec3(place.x, y, place.y))
        .with_rotation(to_side * Quat::from_rotation_y(-FRAC_PI_2 - turned_rad))
}

/// A manhole, with a joint for each car of the queue that starts on the block's south side.
pub fn lane(scenery: &mut Scenery) {
    scenery.draw(Shape::cylinder(0.4, 0.02, 12).at(vec3(9.0, ROAD_Y, LANE_M)), IRON);
    for (index, waits_m) in QUEUE_M.into_iter().enumerate() {
        let key = |quarter: u32| {
            let time_s = quarter as f32 / 4.0;
            let driving_s = time_s + 2.0 * CYCLE_S - CARS_GO_S - 0.5 * index as f32;
            let share = (driving_s % CYCLE_S / DRIVE_S).min(1.0);
            let sides = (driving_s / CYCLE_S).floor() + share * share * (3.0 - 2.0 * share);
            (time_s, on_lane(waits_m + (sides + 2.0) * SIDE_M))
        };
        let keys = Vec::from_iter((0..=(4.0 * 4.0 * CYCLE_S) as u32).map(key));
        scenery.animate(&format!("car {}", index + 1), Interpolation::Linear, &keys, |_| ());
    }
}

/// Wheels, bumpers and lamps for a body that is `length_m` long and faces +Z.
fn chassis(scenery: &mut Scenery, half_width_m: f32, length_m: f32) {
    let wheel = |radius_m, width_m: f32| {
        Shape::cylinder(radius_m, width_m, 12).at(Vec3::Y * -width_m / 2.0).rotated(Quat::from_rotation_z(FRAC_PI_2))
    };
    for (x, z) in [-1.0, 1.0].into_iter().flat_map(|x| [(x, -1.0), (x, 1.0)]) {
        let hub = vec3(x * (half_width_m - 0.09), 0.33, z * 0.31 * length_m);
        scenery.draw(wheel(0.33, 0.22).at(hub), Paint::matt(0.012, 0.012, 0.012));
        scenery.draw(wheel(0.18, 0.25).at(hub), Paint::matt(0.45, 0.45, 0.45));
        let lamp = if z > 0.0 { LANTERN } else { Paint::matt(0.4, 0.01, 0.01).glowing(vec3(4.0, 0.1, 0.05)) };
        scenery.draw(
            Shape::standing(vec3(0.34, 0.15, 0.08)).at(vec3(x * (half_width_m - 0.24), 0.56, z * length_m / 2.0)),
            lamp,
        );
    }
    scenery.draw(Shape::standing(vec3(2.0 * half_width_m - 0.06, 0.2, length_m + 0.14)).at(Vec3::Y * 0.24), IRON);
}

/// The solid of a side view in z and y.
fn body(outline: &[(f32, f32)], half_width_m: f32) -> Shape {
    Shape::prism(&Vec::from_iter(outline.iter().map(|&(z, y)| vec3(-half_width_m, y, z))), Vec3::X * 2.0 * half_width_m)
}

/// It is white, for a tint.
pub fn car(scenery: &mut Scenery) {
    let paint = Paint::matt(0.62, 0.62, 0.62).rough(0.3);
    chassis(scenery, 0.85, 4.0);
    scenery.draw(
        body(&[(-2.0, 0.3), (2.0, 0.3), (2.0, 0.72), (1.8, 0.83), (0.9, 0.93), (-1.9, 0.95), (-2.0, 0.8)], 0.85),
        paint,
    );
    scenery.draw(body(&[(-1.8, 0.92), (0.95, 0.92), (0.3, 1.42), (-1.3, 1.42)], 0.76), GLASS);
    scenery.draw(body(&[(-1.36, 1.39), (0.36, 1.39), (0.15, 1.48), (-1.2, 1.48)], 0.78), paint);
    for x in [-0.75, 0.75] {
        for (foot_z, head_z) in [(0.93, 0.3), (-0.45, -0.5), (-1.78, -1.3)] {
            scenery.draw(Shape::beam(vec3(x, 0.92, foot_z), vec3(x, 1.42, head_z), Vec2::splat(0.08)), paint);
        }
    }
}

/// It fits a box of 2.2 by 5 m.
pub fn ice_cream_van(scenery: &mut Scenery) {
    let (pink, cream) = (Paint::matt(0.85, 0.2, 0.32).rough(0.35), Paint::matt(0.88, 0.82, 0.66).rough(0.35));
    chassis(scenery, 1.05, 4.8);
    scenery.draw(body(&[(-2.4, 0.3), (2.4, 0.3), (2.4, 1.0), (2.2, 1.2), (-2.4, 1.2)], 1.05), pink);
    scenery.draw(body(&[(-2.4, 1.2), (1.8, 1.2), (1.3, 2.2), (0.9, 2.5), (-2.2, 2.5), (-2.4, 2.3)], 1.03), cream);
    scenery.draw(body(&[(0.6, 1.35), (1.76, 1.35), (1.38, 2.1), (0.6, 2.1)], 0.9), GLASS);
    scenery.draw(body(&[(0.6, 1.35), (1.58, 1.35), (1.22, 2.1), (0.6, 2.1)], 1.05), GLASS);
    scenery.draw(body(&[(-2.0, 1.3), (0.2, 1.3), (0.2, 2.1), (-2.0, 2.1)], 1.05), LIT_GLASS[2]);
    for side in [-1.0, 1.0] {
        let foot = vec3(side * 1.03, 2.5, -0.9 + side * 1.25);
        scenery.place(foot, side * FRAC_PI_2, |scenery| awning(scenery, vec2(2.5, 0.45), [pink, TRIM]));
    }
    scenery.draw(
        Shape::cone(0.42, 1.2, 10).rotated(Quat::from_rotation_x(PI)).at(vec3(0.0, 3.5, -0.6)),
        Paint::matt(0.7, 0.4, 0.12),
    );
    for (y, radius_m, paint) in [(3.6, 0.47, cream), (4.1, 0.37, pink)] {
        scenery.draw(Shape::ball(radius_m, 10).at(vec3(0.0, y, -0.6)), paint.glowing(paint.color));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lane_is_one_smooth_loop_on_the_road_and_cars_face_along_it() {
        let places = Vec::from_iter((0..=1000).map(|step| on_lane(step as f32 * 4.0 * SIDE_M / 1000.0)));
        assert!(places[0].position.distance(places[1000].position) < 0.01);
        for pair in places.windows(2) {
            let step = pair[1].position - pair[0].position;
            assert!(step.length() < 0.3 && step.normalize().dot(pair[0].rotation * Vec3::Z) > 0.99, "{pair:?}");
            assert!((KERB_M + 0.8..ROAD_M - 0.9).contains(&pair[0].position.abs().max_element()), "{pair:?}");
        }
    }
}
