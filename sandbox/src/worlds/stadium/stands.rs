//! One section of a tier: its terraces, seats, steps and tunnel, and the floors that are walked on.

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::plan::{
    Edge, FEET_M, HALF_AISLE_M, HALF_TUNNEL_M, Kind, SEAT_M, Section, TUNNEL_HEIGHT_M, Terrace, Tier, WALL_M,
};
use crate::desc::BoxDesc;
use crate::scenery::{Paint, Scenery, Shape};

pub const CONCRETE: Paint = Paint::matt(0.13, 0.13, 0.14);
const STEP: Paint = Paint::matt(0.22, 0.22, 0.215);
const NOSING: Paint = Paint::matt(0.6, 0.42, 0.02);
/// No light reaches into a tunnel, so its walls glow as if it were lit.
const TUNNEL: Paint = Paint::matt(0.02, 0.02, 0.02).glowing(vec3(0.55, 0.36, 0.17));
const TUNNEL_SIDE: Paint = Paint::matt(0.02, 0.02, 0.02).glowing(vec3(0.26, 0.18, 0.1));
const EXIT_SIGN: Paint = Paint::matt(0.0, 0.0, 0.0).glowing(vec3(0.02, 1.0, 0.2));

/// The part of a row that is walked on, in front of the seats. It is over three times a walker's radius of 0.2 m.
const WALKWAY_M: f32 = 0.66;
/// Higher than a step.
const BARRIER_M: f32 = 0.42;
const HIGHEST_STEP_M: f32 = 0.21;
/// Under the rows, a tunnel turns towards +X and goes on to here, so that nobody vanishes in plain sight.
const TUNNEL_END_X: f32 = 3.8;

/// The surface that a profile of points (z, y) sweeps out between two edges. It faces up where the profile leads away from
/// the pitch, and the pitch where it climbs.
pub fn sweep(profile: &[Vec2], edges: [Edge; 2]) -> impl Iterator<Item = Shape> {
    let corner = move |point: Vec2, side: usize| vec3(edges[side].x_at(point.x), point.y, point.x);
    profile
        .windows(2)
        .map(move |it| Shape::face(&[corner(it[0], 0), corner(it[1], 0), corner(it[1], 1), corner(it[0], 1)]))
}

pub fn draw_sweep(scenery: &mut Scenery, profile: &[Vec2], edges: [Edge; 2], paint: Paint) {
    sweep(profile, edges).for_each(|face| scenery.draw(face, paint));
}

/// Unless it `has_single_seats`, each run of them is one bench.
pub fn build(scenery: &mut Scenery, tier: &Tier, section: &Section, seat_paint: Paint, has_single_seats: bool) {
    for (index, terrace) in tier.terraces.iter().enumerate() {
        let Terrace { z, y, kind } = terrace;
        let walked_to = if *kind == Kind::Gangway { z.end } else { z.start + WALKWAY_M };
        for edges in section.stretches(terrace, 0.0) {
            let paint = if *kind == Kind::Gangway { STEP } else { CONCRETE };
            draw_sweep(scenery, &[vec2(z.start, y - tier.rise_m), vec2(z.start, *y), vec2(z.end, *y)], edges, paint);
            sweep(&[vec2(z.start, *y), vec2(walked_to, *y)], edges).for_each(|face| scenery.collide(face));
        }
        for edges in section.stretches(terrace, HALF_AISLE_M).into_iter().filter(|_| *kind != Kind::Gangway) {
            // The seats are a wall to this row, and to the one behind.
            barrier(scenery, [walked_to, z.end], [*y, y + tier.rise_m + BARRIER_M], edges);
            if index == tier.gangway + 1 {
                barrier(scenery, [z.start - 0.02, z.start], [y - tier.rise_m, y + BARRIER_M], edges);
            }
        }
        for (start_x, count) in section.seat_runs(terrace) {
            let (pieces, width_m) = if has_single_seats { (count, SEAT_M) } else { (1, count as f32 * SEAT_M) };
            for piece in 0..pieces {
                seat(scenery, vec3(start_x + piece as f32 * width_m, *y, z.start + FEET_M), width_m, seat_paint);
            }
        }
        if index + 1 < tier.terraces.len() {
            let [low, high] = section.edges;
            steps(scenery, terrace, tier.rise_m, [low, low.shifted(HALF_AISLE_M)]);
            steps(scenery, terrace, tier.rise_m, [high.shifted(-HALF_AISLE_M), high]);
        }
    }
    let front_y = tier.terraces[0].y;
    barrier(scenery, [-WALL_M, 0.0], [front_y, front_y + BARRIER_M], section.edges);
    tunnel(scenery, tier);
}

/// Four walls between two edges that are run into, but not drawn.
fn barrier(scenery: &mut Scenery, [front_z, back_z]: [f32; 2], [bottom_y, top_y]: [f32; 2], edges: [Edge; 2]) {
    let corners = [(0, front_z), (0, back_z), (1, back_z), (1, front_z), (0, front_z)];
    for pair in corners.map(|(side, z)| vec3(edges[side].x_at(z), bottom_y, z)).windows(2) {
        scenery.collide(Shape::face(&[pair[0], pair[1], pair[1].with_y(top_y), pair[0].with_y(top_y)]));
    }
}

/// A seat that fits the clip `Sit`, for someone whose feet are level with `corner`.
fn seat(scenery: &mut Scenery, corner: Vec3, width_m: f32, paint: Paint) {
    let profile = [vec2(0.22, 0.35), vec2(0.22, 0.42), vec2(0.52, 0.4), vec2(0.58, 0.8), vec2(0.61, 0.3)];
    let edges = [Edge(corner.x + 0.04, 0.0), Edge(corner.x + width_m - 0.04, 0.0)];
    draw_sweep(scenery, &profile.map(|point| point + vec2(corner.z, corner.y)), edges, paint);
}

/// Half an aisle's steps, from a terrace to the next.
fn steps(scenery: &mut Scenery, terrace: &Terrace, rise_m: f32, edges: [Edge; 2]) {
    let count = (rise_m / HIGHEST_STEP_M).ceil();
    let tread_m = 0.8 / count;
    for step in 1..count as u32 {
        let (z, y) = (terrace.z.end - (count - step as f32) * tread_m, terrace.y + step as f32 * rise_m / count);
        let (nose, back) = (vec2(z + 0.06, y), vec2(terrace.z.end, y));
        draw_sweep(scenery, &[vec2(z, y - rise_m / count), vec2(z, y)], edges, STEP);
        draw_sweep(scenery, &[vec2(z, y), nose], edges, NOSING);
        draw_sweep(scenery, &[nose, back], edges, STEP);
        sweep(&[vec2(z, y), back], edges).for_each(|face| scenery.collide(face));
        for edge in edges {
            let side = [vec2(z, terrace.y), vec2(z, y), back, back.with_y(terrace.y)];
            let mut corners = side.map(|point| vec3(edge.x_at(point.x), point.y, point.x));
            // Only the end that faces the section's seats shows.
            if edge.0.abs() < edges[0].0.abs().max(edges[1].0.abs()) {
                if edge.0 > 0.0 {
                    corners.reverse();
                }
                scenery.draw(Shape::face(&corners), STEP);
            }
        }
    }
}

/// From the least z of the passage that turns off a tunnel, to the greatest.
fn passage(tier: &Tier) -> [f32; 2] {
    [0.3, 0.3 + 2.0 * HALF_TUNNEL_M].map(|z| tier.bridge().z.start + z)
}

fn tunnel(scenery: &mut Scenery, tier: &Tier) {
    let (mouth_z, floor_y, bridge) = (tier.gangway().z.end, tier.gangway().y, tier.bridge());
    let ([turn_z, end_z], ceiling_y, half_m) = (passage(tier), floor_y + TUNNEL_HEIGHT_M, HALF_TUNNEL_M);
    scenery.solid(Shape::floor(vec2(-half_m, mouth_z), vec2(half_m, turn_z), floor_y), STEP);
    scenery.solid(Shape::floor(vec2(-half_m, turn_z), vec2(TUNNEL_END_X, end_z), floor_y), TUNNEL_SIDE);

    let parapet_y = bridge.y + 0.9;
    let outline = [
        vec2(turn_z, floor_y),
        vec2(mouth_z, floor_y),
        vec2(mouth_z, floor_y + 1.2),
        vec2(bridge.z.start, parapet_y),
        vec2(bridge.z.start, ceiling_y),
        vec2(turn_z, ceiling_y),
    ];
    // The outline must start at a corner that sees all the others.
    let outline = [4, 5, 0, 1, 2, 3].map(|index| outline[index]);
    for x in [-half_m - WALL_M, half_m] {
        barrier(scenery, [mouth_z, turn_z], [floor_y, ceiling_y], [Edge(x, 0.0), Edge(x + WALL_M, 0.0)]);
        scenery.draw(Shape::prism(&outline.map(|point| vec3(x, point.y, point.x)), Vec3::X * WALL_M), STEP);
    }
    let lintel_z = bridge.z.start - 0.12;
    scenery
        .draw(Shape::block(vec3(-half_m, ceiling_y, lintel_z), vec3(half_m, parapet_y, bridge.z.start - 0.005)), STEP);
    scenery.draw(
        Shape::panel(vec2(-0.35, ceiling_y + 0.2), vec2(0.35, ceiling_y + 0.45), 0.0)
            .turned(std::f32::consts::PI)
            .at(Vec3::Z * (lintel_z - 0.02)),
        EXIT_SIGN,
    );

    barrier(scenery, [end_z, end_z + WALL_M], [floor_y, ceiling_y], [Edge(-half_m, 0.0), Edge(TUNNEL_END_X, 0.0)]);
    barrier(
        scenery,
        [bridge.z.start - 0.1, bridge.z.start],
        [ceiling_y, parapet_y],
        [Edge(-half_m - WALL_M, 0.0), Edge(half_m + WALL_M, 0.0)],
    );
    let inside = [Edge(-half_m, 0.0), Edge(TUNNEL_END_X, 0.0)];
    draw_sweep(scenery, &[vec2(end_z, floor_y), vec2(end_z, ceiling_y)], inside, TUNNEL);
    draw_sweep(scenery, &[vec2(end_z, ceiling_y), vec2(bridge.z.start, ceiling_y)], inside, TUNNEL_SIDE);
    for x in [-half_m - WALL_M, TUNNEL_END_X] {
        scenery.solid(Shape::block(vec3(x, floor_y, turn_z), vec3(x + WALL_M, ceiling_y, end_z)), TUNNEL_SIDE);
    }
}

/// The end of a section's tunnel, in the world.
pub fn exit(tier: &Tier, section: &Section) -> BoxDesc {
    let [turn_z, end_z] = passage(tier);
    let center = section.to_world(vec3(TUNNEL_END_X - 0.7, tier.gangway().y + 0.5, turn_z.midpoint(end_z)));
    let half_m = vec3(0.7, 0.6, HALF_TUNNEL_M);
    BoxDesc { min: center - half_m, max: center + half_m, turn_rad: section.turn_rad }
}
