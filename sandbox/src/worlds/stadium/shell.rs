//! All round the stands that is only drawn: parapets, the boxes between the tiers, the outer wall, the roof and the masts.

use std::f32::consts::PI;

use throng::glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::plan::{Bowl, Edge, GROUND_Y, OVERHANG_M, STOREY_M, Section, Tier, WALL_M};
use super::stands::{CONCRETE, draw_sweep};
use crate::scenery::{Paint, Scenery, Shape};

const DARK: Paint = Paint::matt(0.035, 0.04, 0.05);
const STEEL: Paint = Paint::matt(0.4, 0.42, 0.45).glowing(vec3(0.05, 0.05, 0.055));
/// It is dark, since the floodlights are close above it.
const CANOPY: Paint = Paint::matt(0.03, 0.033, 0.04).rough(1.0).glowing(vec3(0.022, 0.025, 0.034));
/// Its glow stands for the light that the bowl throws back.
const CEILING: Paint = CANOPY.glowing(vec3(0.045, 0.052, 0.052));
const LAMP: Paint = Paint::matt(0.0, 0.0, 0.0).glowing(vec3(38.0, 38.0, 34.0));
const ROOF_LAMP: Paint = Paint::matt(0.0, 0.0, 0.0).glowing(vec3(7.0, 7.0, 6.5));
const WINDOWS: [Paint; 2] = [DARK.glowing(vec3(0.7, 0.42, 0.17)), DARK.glowing(vec3(0.22, 0.13, 0.06))];
/// The ribbons of screens, in the colours of the two teams.
pub const SCREENS: [Paint; 2] = [DARK.glowing(vec3(0.95, 0.015, 0.012)), DARK.glowing(vec3(0.012, 0.16, 1.0))];

/// The roof's height above the last row, at the back, and its slope up from there.
const EAVES_M: f32 = 4.5;
const ROOF_SLOPE: f32 = 0.12;

/// The part of the way from one edge to the other between two shares.
fn between([low, high]: [Edge; 2], shares: [f32; 2]) -> [Edge; 2] {
    shares.map(|share| Edge(low.0 + share * (high.0 - low.0), low.1 + share * (high.1 - low.1)))
}

/// The wall in front of a section's first row. Above the lowest tier it has a ribbon of screens, and a soffit.
pub fn parapet(scenery: &mut Scenery, tier: &Tier, section: &Section, is_lowest: bool) {
    let (y, edges) = (tier.terraces[0].y, section.edges);
    let bottom_y = if is_lowest { GROUND_Y } else { y - 1.0 };
    let profile = [vec2(4.0, bottom_y), vec2(-WALL_M, bottom_y), vec2(-WALL_M, y + 0.65)];
    draw_sweep(scenery, &profile[usize::from(is_lowest)..], edges, DARK);
    draw_sweep(scenery, &[vec2(-WALL_M, y + 0.65), vec2(0.0, y + 0.65), vec2(0.0, y)], edges, CONCRETE);
    if !is_lowest {
        let screen = SCREENS[usize::from(section.origin.x > 0.0)];
        draw_sweep(scenery, &[vec2(-0.25, y - 0.5), vec2(-0.25, y + 0.2)], between(edges, [0.01, 0.99]), screen);
    }
}

/// The wall behind a section's last row, with the lit windows of boxes.
pub fn boxes(scenery: &mut Scenery, tier: &Tier, section: &Section, number: usize) {
    let (z, y) = (tier.last().z.end, tier.last().y);
    let profile = [vec2(z, y), vec2(z, y + STOREY_M - 0.9), vec2(z + 2.0 * OVERHANG_M, y + STOREY_M - 0.9)];
    draw_sweep(scenery, &profile, section.edges, DARK);
    for pane in 0..6 {
        let edges = between(section.edges, [0.06, 0.94].map(|share| (pane as f32 + share) / 6.0));
        let paint = WINDOWS[usize::from((number * 7 + pane / 2 * 3).is_multiple_of(5))];
        draw_sweep(scenery, &[vec2(z - 0.05, y + 1.7), vec2(z - 0.05, y + 2.9)], edges, paint);
    }
}

/// The outer wall and the roof of a section of the highest tier.
pub fn roof(scenery: &mut Scenery, bowl: &Bowl, section: &Section) {
    let (last, edges) = (bowl.top().last(), section.edges);
    let reach_m = (0.3 * bowl.depth_m).clamp(7.0, 22.0).min(last.z.end);
    let eaves = vec2(last.z.end + 1.0, last.y + EAVES_M);
    let rim = eaves + vec2(-reach_m, ROOF_SLOPE * reach_m);
    let thickness = Vec2::Y * 0.9;
    draw_sweep(scenery, &[vec2(last.z.end, last.y), vec2(last.z.end, eaves.y + 0.2)], edges, CONCRETE.shaded(0.6));
    draw_sweep(scenery, &[eaves, rim], edges, CEILING);
    draw_sweep(scenery, &[rim, rim + thickness], edges, DARK);
    draw_sweep(scenery, &[rim + thickness, eaves + thickness, eaves], edges, CANOPY);
    draw_sweep(scenery, &[eaves, eaves.with_y(GROUND_Y)], edges, CONCRETE);
    for lamp in 0..4 {
        let edges = between(edges, [0.35, 0.65].map(|share| (lamp as f32 + share) / 4.0));
        draw_sweep(scenery, &[rim + vec2(-0.05, 0.25), rim + vec2(-0.05, 0.65)], edges, ROOF_LAMP);
    }

    // A rib under the roof, a stay above it, and the column that carries both.
    let on_edge = |point: Vec2| vec3(edges[0].x_at(point.x), point.y, point.x);
    let (foot, head) = (vec2(eaves.x + 0.6, GROUND_Y), eaves + vec2(1.6, 0.35 * reach_m));
    scenery.draw(Shape::beam(on_edge(eaves), on_edge(rim), vec2(0.35, 0.9)), STEEL);
    scenery.draw(Shape::beam(on_edge(head), on_edge(rim + thickness), Vec2::splat(0.25)), STEEL);
    scenery.draw(Shape::beam(on_edge(foot), on_edge(head), vec2(0.6, 1.2)), STEEL);

    // Outside, the concourses show as bands of light.
    let floors = ((eaves.y - GROUND_Y) / 6.0) as u32;
    for floor in 0..floors {
        let bottom = vec2(eaves.x + 0.05, GROUND_Y + 1.0 + 6.0 * floor as f32);
        let paint = if floor + 1 == floors {
            SCREENS[usize::from(section.origin.x > 0.0)]
        } else {
            WINDOWS[floor.min(1) as usize]
        };
        draw_sweep(scenery, &[bottom + Vec2::Y * 2.2, bottom], between(edges, [0.08, 0.92]), paint);
    }
}

/// The middle of each mast's bank of lamps.
pub fn mast_heads(bowl: &Bowl) -> [Vec3; 4] {
    let corner = Bowl::corner(bowl.depth_m - 2.0);
    let head = vec3(corner.x, bowl.top().last().y + 22.0 + 0.15 * bowl.depth_m, corner.y);
    [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(x, z)| head * vec3(x, 1.0, z))
}

/// A lattice mast outside the wall, which leans in to hold its lamps just behind `head`.
pub fn mast(scenery: &mut Scenery, head: Vec3) {
    let scale = head.y / 75.0 + 0.25;
    scenery.place(head.with_y(0.0), head.x.atan2(head.z) + PI, |scenery| {
        let (top, tilt) = (vec3(0.0, head.y, -2.0 * scale), Quat::from_rotation_x(0.45));
        let feet = [vec3(-3.0, 0.0, -9.0), vec3(3.0, 0.0, -9.0), vec3(0.0, 0.0, -14.0)]
            .map(|foot| (foot * scale - Vec3::Z * 4.0).with_y(GROUND_Y));
        let on_leg = |leg: usize, bay: usize| feet[leg % 3].lerp(top, bay as f32 / 12.0);
        for (leg, foot) in feet.into_iter().enumerate() {
            scenery.draw(Shape::beam(foot, top, Vec2::splat(0.55 * scale)), STEEL);
            for bay in 0..10 {
                let brace = Shape::beam(
                    on_leg(leg + bay % 2, bay),
                    on_leg(leg + 1 - bay % 2, bay + 1),
                    Vec2::splat(0.25 * scale),
                );
                scenery.draw(brace, STEEL);
            }
        }
        let placed = |shape: Shape| shape.scaled(Vec3::splat(scale)).rotated(tilt).at(top);
        scenery.draw(placed(Shape::block(vec3(-6.3, -3.3, 0.0), vec3(6.3, 3.3, 0.7))), DARK);
        for lamp in 0..32 {
            let middle = vec2((lamp % 8) as f32 - 3.5, (lamp / 8) as f32 - 1.5) * 1.5;
            scenery.draw(placed(Shape::panel(middle - 0.5, middle + 0.5, 0.8)), LAMP);
        }
    });
}
