//! What every block has around it: pavements, hedges, trees and lamps, and its half of the roads and junctions.

use std::f32::consts::{FRAC_PI_4, PI};

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::furniture::{bench, flower_bed, lamp, tree};
use super::paints::{ASPHALT, GREENERY, MARKING, PAVEMENT, TRIM};
use super::plan::{FRONT_M, KERB_M, PAVEMENT_Y, ROAD_M, SIDES_RAD, VERGE_M};
use crate::random::Rng;
use crate::scenery::{Scenery, Shape};

/// The height of the road. At a junction it rises to the pavement, by a ramp of this length.
pub const ROAD_Y: f32 = -0.13;
pub const RAMP_M: f32 = 1.2;
/// Markings lie so far above the road.
const PAINT_M: f32 = 0.012;

/// The lamps and the signals of a block's south side. The middle of a side is left clear for a bridge.
pub const LAMPS: [Vec3; 4] = [on_verge(-21.0), on_verge(-5.8), on_verge(5.8), on_verge(21.0)];
pub const SIGNALS: [Vec3; 2] = [on_verge(-23.5), on_verge(23.5)];

const fn on_verge(x: f32) -> Vec3 {
    vec3(x, 0.0, (VERGE_M + KERB_M) / 2.0)
}

pub fn draw(scenery: &mut Scenery) {
    let rng = &mut Rng::new(1);
    for turn_rad in SIDES_RAD {
        scenery.place(Vec3::ZERO, turn_rad, |scenery| {
            scenery.draw(Shape::floor(vec2(-FRONT_M, FRONT_M), Vec2::splat(KERB_M), 0.0), PAVEMENT);
            road(scenery);
            verge(scenery, rng);
        });
    }
}

/// The floor of the pavements. The verges and the roads are no floor, so nobody steps on them.
pub fn collide(scenery: &mut Scenery) {
    for turn_rad in SIDES_RAD {
        scenery.collide(Shape::floor(vec2(-VERGE_M, FRONT_M), Vec2::splat(VERGE_M), 0.0).turned(turn_rad));
    }
}

fn road(scenery: &mut Scenery) {
    let foot_m = FRONT_M - RAMP_M;
    scenery.draw(Shape::floor(vec2(-foot_m, KERB_M), vec2(foot_m, ROAD_M), ROAD_Y), ASPHALT);
    scenery.draw(
        Shape::block(vec3(-KERB_M + 0.3, -PAVEMENT_Y, KERB_M - 0.3), vec3(KERB_M, 0.015, KERB_M)),
        TRIM.shaded(0.7),
    );
    scenery.draw(Shape::floor(vec2(FRONT_M, KERB_M), Vec2::splat(ROAD_M), -PAINT_M), ASPHALT);
    scenery.draw(Shape::floor(vec2(-KERB_M, KERB_M), vec2(-FRONT_M, ROAD_M), -PAINT_M), ASPHALT);
    for side in [-1.0, 1.0] {
        let ramp = [vec2(foot_m, ROAD_Y), vec2(FRONT_M, -PAINT_M), vec2(FRONT_M, ROAD_Y)];
        let ramp = ramp.map(|corner| vec3(corner.x * side, corner.y, KERB_M));
        scenery.draw(Shape::prism(&ramp, Vec3::Z * (ROAD_M - KERB_M)), ASPHALT.shaded(1.5));
        for z in (0..4).map(|stripe| KERB_M + 0.25 + stripe as f32) {
            let middle = vec2(28.0 * side, z + 0.25);
            scenery.draw(Shape::floor(middle - vec2(3.0, 0.25), middle + vec2(3.0, 0.25), 0.0), MARKING);
        }
    }
    // Dashes mark both sides of the diagonal crossing that starts at the corner.
    for (x, z) in [-1.5, 1.3].into_iter().flat_map(|x| [-4.2, -3.2, -2.2].map(|z| (x, z))) {
        let dash = Shape::floor(vec2(x, z), vec2(x + 0.2, z + 0.65), 0.0);
        scenery.draw(dash.turned(FRAC_PI_4).at(vec3(ROAD_M, 0.0, ROAD_M)), MARKING);
    }
    let line = |low: Vec2, high: Vec2| Shape::floor(low, high, ROAD_Y + PAINT_M);
    scenery.draw(line(vec2(-22.4, KERB_M + 0.2), vec2(-22.0, ROAD_M - 0.1)), MARKING);
    for x in (-4..4).map(|dash| 5.0 * dash as f32 + 1.25) {
        scenery.draw(line(vec2(x, ROAD_M - 0.08), vec2(x + 2.5, ROAD_M)), MARKING);
    }
}

fn verge(scenery: &mut Scenery, rng: &mut Rng) {
    LAMPS.into_iter().for_each(|place| scenery.place(place, 0.0, lamp));
    scenery.draw(Shape::standing(vec3(8.0, 0.7, 0.9)).at(on_verge(0.0)), GREENERY);
    for side in [-1.0, 1.0] {
        scenery.draw(Shape::standing(vec3(3.4, 0.7, 0.9)).at(on_verge(18.8 * side)), GREENERY);
        scenery.place(on_verge(7.6 * side), PI, bench);
        scenery.place(on_verge(15.6 * side), PI, bench);
        scenery.place(on_verge(11.6 * side) - Vec3::Z * 0.1, 0.0, |scenery| {
            flower_bed(scenery, vec2(5.2, 1.2), rng);
            tree(scenery, 7.0 + rng.within(0.8), 9, rng);
        });
    }
}
