//! Where people start and where they go, and the places of the town's lamps, signals and cars.

use std::f32::consts::PI;

use throng::glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::bridge::{self, DECK_Y, RUN_M, TERRACE_BACK_M};
use super::plan::{FRONT_M, KERB_M, PAVEMENT_Y, PITCH_M, Plan, ROAD_M, SIDES_RAD, VERGE_M, middle_of};
use super::signal::{CYCLE_S, WALK_FROM_S, WALK_S};
use super::{square, street};
use crate::desc::{BoxDesc, CrossingDesc, DestinationDesc};
use crate::random::Rng;
use crate::worlds::world::Start;

/// A rectangle of floor in a square's space: its least x and z, its greatest, and its height.
type Patch = (Vec2, Vec2, f32);

/// From the middle of a square to the shop windows across the road, and to the edge of the strip in front of them.
const SHOPS_M: [f32; 2] = [PITCH_M - FRONT_M - 2.4, PITCH_M - FRONT_M];

/// Each district has one box of each of these, and people make for the nearest.
const DESTINATIONS: [(&str, Patch); 12] = [
    ("market", (vec2(-20.8, -11.0), vec2(-10.5, 14.0), 0.0)),
    ("cafes", (vec2(10.5, -18.0), vec2(20.8, 11.0), 0.0)),
    ("gardens", (vec2(-18.0, -21.0), vec2(-5.5, -13.0), 0.0)),
    ("promenade", (vec2(-9.0, 15.5), vec2(16.0, 21.0), 0.0)),
    ("terrace", (vec2(-23.0, TERRACE_BACK_M + 0.5 - PITCH_M), vec2(23.0, TERRACE_BACK_M + 5.0 - PITCH_M), DECK_Y)),
    ("west-shops", (vec2(-SHOPS_M[1], -16.0), vec2(-SHOPS_M[0], 16.0), 0.0)),
    ("east-shops", (vec2(SHOPS_M[0], -16.0), vec2(SHOPS_M[1], 16.0), 0.0)),
    ("south-shops", (vec2(-16.0, SHOPS_M[0]), vec2(16.0, SHOPS_M[1]), 0.0)),
    ("north-east-shops", (vec2(56.0, -SHOPS_M[1]), vec2(88.0, -SHOPS_M[0]), 0.0)),
    ("north-west-shops", (vec2(-SHOPS_M[1], -88.0), vec2(-SHOPS_M[0], -56.0), 0.0)),
    ("south-east-shops", (vec2(56.0, SHOPS_M[0]), vec2(88.0, SHOPS_M[1]), 0.0)),
    ("south-west-shops", (vec2(-SHOPS_M[1], 56.0), vec2(-SHOPS_M[0], 88.0), 0.0)),
];

pub fn destinations(plan: &Plan) -> impl Iterator<Item = (&'static str, DestinationDesc)> {
    DESTINATIONS.into_iter().map(|(name, (low, high, y))| {
        let in_district = |square| BoxDesc {
            min: middle_of(square) + vec3(low.x, y, low.y),
            max: middle_of(square) + vec3(high.x, y + 1.0, high.y),
            turn_rad: 0.0,
        };
        (name, DestinationDesc { boxes: plan.squares().map(in_district).collect(), ..DestinationDesc::default() })
    })
}

/// Each road is one long box, of which only the junctions have a floor.
pub fn crossing(plan: &Plan) -> CrossingDesc {
    let [low, high] = [middle_of(plan.first) - ROAD_M, middle_of(plan.last) + ROAD_M];
    let road = |axis: usize, block: i32| {
        let mut road = BoxDesc { min: low.with_y(0.0), max: high.with_y(PAVEMENT_Y + 1.0), turn_rad: 0.0 };
        road.min[axis] = block as f32 * PITCH_M + KERB_M;
        road.max[axis] = (block + 1) as f32 * PITCH_M - KERB_M;
        road
    };
    let boxes = (plan.first.x..plan.last.x).map(|x| road(0, x)).chain((plan.first.y..plan.last.y).map(|z| road(2, z)));
    CrossingDesc {
        boxes: boxes.collect(),
        open_s: WALK_S,
        closed_s: CYCLE_S - WALK_S,
        opens_at_s: WALK_FROM_S,
        cost: 1.3,
    }
}

/// So many people, shared evenly among the districts. They start where people mostly are, and facing along the pavements.
pub fn people(plan: &Plan, count: usize) -> Vec<Start> {
    let pavement = |turn_rad: f32| {
        let [near, far] = [PITCH_M - VERGE_M + 0.3, PITCH_M - FRONT_M - 0.3];
        let own = (vec2(-FRONT_M, FRONT_M + 0.5), vec2(VERGE_M, VERGE_M - 0.3));
        let across = (vec2(-VERGE_M, near), vec2(VERGE_M, far));
        [own, across, (Vec2::splat(near), Vec2::splat(far))].map(|(low, high)| ((low, high, 0.0), turn_rad))
    };
    let own: [Patch; 7] = [
        (vec2(-20.4, -20.5), vec2(-5.0, 20.5), 0.0),
        (vec2(5.0, -20.5), vec2(20.4, 20.5), 0.0),
        (vec2(-5.0, -12.0), vec2(5.0, 0.2), 0.0),
        (vec2(-5.0, 9.8), vec2(5.0, 20.5), 0.0),
        (vec2(-3.6, FRONT_M - PITCH_M), vec2(3.6, -FRONT_M), DECK_Y),
        (vec2(-3.6, FRONT_M - PITCH_M - 6.0), vec2(3.6, FRONT_M - PITCH_M), DECK_Y),
        DESTINATIONS[4].1,
    ];
    let stair = (0..11u8).map(f32::from).map(|down_m| {
        (vec2(-3.6, down_m - FRONT_M), vec2(3.6, down_m + 1.0 - FRONT_M), DECK_Y * (1.0 - (down_m + 0.5) / RUN_M))
    });
    let patches =
        own.into_iter().chain(stair).map(|patch| (patch, 0.0)).chain(SIDES_RAD.into_iter().flat_map(pavement));

    // A spot for each square metre, in a random order.
    let rng = &mut Rng::new(3);
    let mut spots = Vec::new();
    for ((low, high, y), turn_rad) in patches {
        let cells = (high - low).as_uvec2();
        for cell in (0..cells.y).flat_map(|z| (0..cells.x).map(move |x| vec2(x as f32, z as f32))) {
            let at = low + cell + 0.5 + vec2(rng.within(0.24), rng.within(0.24));
            let facing_rad = turn_rad + PI * ((rng.whole() % 2) as f32 - 0.5);
            spots.push((rng.whole(), Quat::from_rotation_y(turn_rad) * vec3(at.x, y, at.y), facing_rad));
        }
    }
    spots.sort_by_key(|spot| spot.0);
    let squares = Vec::from_iter(plan.squares().map(middle_of));
    let starts = spots.iter().flat_map(|&(_, place, facing_rad)| {
        squares.iter().map(move |&square| Start { position: square + place, facing_rad })
    });
    starts.take(count).collect()
}

/// These places of a block's south side, on every side of every block.
fn on_every_side(plan: &Plan, places: &[Vec3]) -> Vec<Start> {
    let on_side = |middle: Vec3, facing_rad: f32| {
        places
            .iter()
            .map(move |&place| Start { position: middle + Quat::from_rotation_y(facing_rad) * place, facing_rad })
    };
    plan.blocks(1).flat_map(|block| SIDES_RAD.map(|side| on_side(middle_of(block), side))).flatten().collect()
}

pub fn lamps(plan: &Plan) -> Vec<Start> {
    let of_square = |square| square::lamps().chain(bridge::lamps()).map(move |place| middle_of(square) + place);
    let own = plan.squares().flat_map(of_square).map(|position| Start { position, facing_rad: 0.0 });
    on_every_side(plan, &street::LAMPS).into_iter().chain(own).collect()
}

pub fn masts(plan: &Plan) -> Vec<Start> {
    let of_square =
        |block| square::masts().map(move |(foot, facing_rad)| Start { position: middle_of(block) + foot, facing_rad });
    plan.squares().flat_map(of_square).collect()
}

pub fn signals(plan: &Plan) -> Vec<Start> {
    on_every_side(plan, &street::SIGNALS)
}

pub fn lanes(plan: &Plan) -> Vec<Start> {
    on_every_side(plan, &[Vec3::ZERO])
}
