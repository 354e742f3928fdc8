//! What is seen from the air: the lit square round the stadium, and the city beyond.

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::plan::{Bowl, GROUND_Y, Section};
use super::stands::draw_sweep;
use crate::random::Rng;
use crate::scenery::{Paint, Scenery, Shape};

const SQUARE_M: f32 = 42.0;
const BLOCK_M: f32 = 64.0;
/// How many blocks deep the city is.
const BLOCKS: i32 = 9;
const FLOOR_M: f32 = 3.6;

const WALL: Paint = Paint::matt(0.16, 0.16, 0.18);
const PAVING: [Paint; 2] = [WALL.glowing(vec3(0.1, 0.07, 0.04)), WALL.glowing(vec3(0.045, 0.033, 0.022))];
const STREET: Paint = Paint::matt(0.05, 0.05, 0.05).glowing(vec3(0.05, 0.027, 0.01));
const WINDOWS: [Paint; 2] = [WALL.glowing(vec3(0.75, 0.5, 0.22)), WALL.glowing(vec3(0.2, 0.26, 0.32))];
const LAMP: Paint = Paint::matt(0.0, 0.0, 0.0).glowing(vec3(6.0, 3.6, 1.4));

/// The part of the square that is outside a section of the highest tier, with a lamp.
pub fn square(scenery: &mut Scenery, bowl: &Bowl, section: &Section) {
    let wall_z = bowl.top().last().z.end;
    let [wall, middle, rim] = [0.0, 0.4, 1.0].map(|share| vec2(wall_z + share * SQUARE_M, GROUND_Y));
    draw_sweep(scenery, &[wall, middle], section.edges, PAVING[0]);
    draw_sweep(scenery, &[middle, rim], section.edges, PAVING[1]);
    let foot = vec3(0.0, GROUND_Y, rim.x - 2.0);
    scenery.draw(Shape::cylinder(0.12, 7.0, 4).at(foot), WALL);
    scenery.draw(Shape::ball(0.5, 6).at(foot + Vec3::Y * 7.0), LAMP);
}

pub fn build(scenery: &mut Scenery, bowl: &Bowl) {
    let clearing_m = Bowl::corner(bowl.depth_m).length() + SQUARE_M + 0.5 * BLOCK_M;
    let reach = (clearing_m / BLOCK_M) as i32 + BLOCKS;
    let rng = &mut Rng::new(2);
    for middle in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| vec2(x as f32, z as f32) * BLOCK_M)) {
        let beyond = (middle.length() - clearing_m) / (BLOCKS as f32 * BLOCK_M);
        if (0.0..1.0 - 0.3 * rng.unit()).contains(&beyond) {
            // Towers keep their distance from the stadium.
            let floors = 3 + (rng.unit().powi(4) * 30.0 * beyond) as u32;
            scenery.place(vec3(middle.x, GROUND_Y, middle.y), 0.0, |scenery| block(scenery, floors, rng));
        }
    }
}

/// A building, and the streets on two of its sides.
fn block(scenery: &mut Scenery, floors: u32, rng: &mut Rng) {
    let (edge, kerb) = (Vec2::splat(0.5 * BLOCK_M), 0.5 * BLOCK_M - 10.0);
    scenery.draw(Shape::floor(vec2(kerb, -edge.y), edge, 0.0), STREET);
    scenery.draw(Shape::floor(vec2(-edge.x, kerb), edge.with_x(kerb), 0.0), STREET);
    let half_m = vec2(11.0 + 11.0 * rng.unit(), 11.0 + 11.0 * rng.unit());
    let at = vec3(rng.within(24.0 - half_m.x) - 5.0, 0.0, rng.within(24.0 - half_m.y) - 5.0);
    let size_m = vec3(2.0 * half_m.x, floors as f32 * FLOOR_M + 1.0, 2.0 * half_m.y);
    scenery.draw(Shape::standing(size_m).at(at), WALL.shaded(0.6 + rng.unit()));
    for side in 0..4 {
        let [along_m, out_m] = [half_m[side % 2], half_m[1 - side % 2]];
        for _ in 0..2 * floors {
            let width_m = 2.0 + 5.0 * rng.unit();
            let floor = (rng.unit() * floors as f32).floor();
            let low = vec2(rng.within(along_m - 1.0 - 0.5 * width_m) - 0.5 * width_m, floor * FLOOR_M + 1.3);
            // Each kind has a depth of its own, in case two overlap.
            let kind = usize::from(rng.unit() < 0.3);
            let pane = Shape::panel(low, low + vec2(width_m, 1.6), out_m + 0.1 + 0.1 * kind as f32);
            scenery.draw(pane.turned(side as f32 * std::f32::consts::FRAC_PI_2).at(at), WINDOWS[kind]);
        }
    }
}
