//! A square: a fountain, a market to the west, and cafés to the east.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::front::awning;
use super::furniture::{LANTERN_M, bench, festoon, flower_bed, lamp, mast, tree};
use super::paints::{ACCENTS, COBBLES, COPPER, FLOWERS, IRON, STONE, TIMBER, TRIM, one_of};
use super::plan::FRONT_M;
use crate::random::Rng;
use crate::scenery::{Paint, Scenery, Shape};

const FOUNTAIN: Vec3 = vec3(0.0, 0.0, 5.0);
const BASIN_M: f32 = 4.2;
const WATER: Paint = Paint::matt(0.04, 0.24, 0.3).rough(0.08).glowing(vec3(0.03, 0.2, 0.28));
/// The x of the cafés, which is minus that of the stalls, and the z of each.
const BOOTHS_X: f32 = 22.2;
const BOOTHS_Z: [f32; 4] = [-8.4, -2.8, 2.8, 8.4];

/// They stand among the stalls and the tables, and in the flower beds.
pub fn lamps() -> impl Iterator<Item = Vec3> {
    let east = [vec3(BOOTHS_X, 0.0, 0.0), vec3(4.0, 0.0, 22.8), vec3(13.0, 0.0, -22.8)];
    east.into_iter().flat_map(|place| [place, place.with_x(-place.x)])
}

/// The foot of each mast, and the turn that points its +Z at the square.
pub fn masts() -> impl Iterator<Item = (Vec3, f32)> {
    let feet = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, z)| vec3(x * BOOTHS_X, 0.0, z * 11.2));
    feet.into_iter().map(|foot| (foot, -FRAC_PI_2 * foot.x.signum()))
}

pub fn draw(scenery: &mut Scenery, rng: &mut Rng) {
    scenery.solid(Shape::floor(Vec2::splat(-FRONT_M), Vec2::splat(FRONT_M), 0.0), COBBLES);
    scenery.place(FOUNTAIN, 0.0, fountain);
    for place in lamps() {
        scenery.place(place, 0.0, lamp);
    }
    masts().for_each(|(foot, turn_rad)| scenery.place(foot, turn_rad, mast));
    for z in BOOTHS_Z {
        scenery.place(vec3(-BOOTHS_X, 0.0, z), FRAC_PI_2, |scenery| stall(scenery, rng));
        scenery.place(vec3(BOOTHS_X, 0.0, z), 0.0, |scenery| tables(scenery, rng));
    }
    for side in [-1.0, 1.0] {
        scenery.collide(fence(vec2(2.6, 22.8)).at(Vec3::X * side * BOOTHS_X));
        for z in [-11.2, 0.0] {
            let from = vec3(side * BOOTHS_X, LANTERN_M + 0.5, z);
            festoon(scenery, from, from + Vec3::Z * 11.2);
        }
        scenery.place(vec3(side * 8.0, 0.0, 22.6), PI, |scenery| garden(scenery, true, rng));
        scenery.place(vec3(side * 9.0, 0.0, -22.6), 0.0, |scenery| garden(scenery, false, rng));
    }
}

/// What is run into in place of things that stand on this much floor. Its top is too steep to be a floor.
fn fence(size_m: Vec2) -> Shape {
    Shape::lathe(&[Vec2::ZERO, Vec2::X, vec2(1.0, 1.2), vec2(0.0, 12.0)], 4)
        .scaled(vec3(size_m.x, 1.0, size_m.y) * vec3(0.707, 1.0, 0.707))
}

fn fountain(scenery: &mut Scenery) {
    for (from_m, to_m, shade) in
        [(BASIN_M, 6.0, 0.62), (6.0, 6.5, 1.15), (12.0, 12.5, 1.15), (12.5, 13.4, 0.62), (13.4, 13.9, 1.15)]
    {
        let band = Shape::lathe(&[vec2(to_m, 0.012), vec2(from_m, 0.012)], 48);
        scenery.draw(band, Paint { color: vec3(0.48, 0.45, 0.42) * shade, ..COBBLES });
    }
    for ray in 0..16 {
        let strip = Shape::floor(vec2(-0.2, 6.45), vec2(0.2, 12.05), 0.008).turned(ray as f32 * TAU / 16.0);
        scenery.draw(strip, Paint { color: vec3(0.55, 0.52, 0.48), ..COBBLES });
    }
    let lathe = |profile: &[(f32, f32)]| Shape::lathe(&Vec::from_iter(profile.iter().copied().map(Vec2::from)), 24);
    scenery.collide(Shape::lathe(&[Vec2::ZERO, vec2(BASIN_M, 0.0), vec2(BASIN_M, 0.7), vec2(0.0, 12.0)], 12));
    let rim = [(4.1, 0.0), (4.0, 0.5), (4.2, 0.55), (4.2, 0.7), (3.7, 0.7), (3.7, 0.3)];
    scenery.draw(lathe(&rim), TRIM.shaded(0.85));
    let stem = [(1.1, 0.3), (1.0, 0.9), (0.5, 1.2), (0.45, 1.8), (1.7, 2.2), (2.0, 2.5), (1.85, 2.5), (1.8, 2.3)];
    scenery.draw(lathe(&stem), TRIM.shaded(0.85));
    let top = [(0.4, 2.3), (0.22, 2.8), (0.25, 3.4), (0.9, 3.7), (1.05, 3.9), (0.2, 3.85), (0.3, 4.25), (0.0, 4.7)];
    scenery.draw(lathe(&top), COPPER);
    for (radius_m, y) in [(3.7, 0.52), (1.85, 2.44)] {
        scenery.draw(lathe(&[(radius_m, y), (0.0, y)]), WATER);
    }
}

/// It faces +Z.
fn stall(scenery: &mut Scenery, rng: &mut Rng) {
    scenery.draw(Shape::standing(vec3(4.0, 0.85, 2.2)), TIMBER);
    for (x, z) in [-1.5, -0.5, 0.5, 1.5].into_iter().flat_map(|x| [(x, -0.55), (x, 0.55)]) {
        let wares = if rng.unit() < 0.3 { Paint::matt(0.15, 0.4, 0.04) } else { one_of(&FLOWERS, rng) };
        scenery.draw(Shape::standing(vec3(0.9, 0.16, 0.95)).at(vec3(x, 0.85, z)), TIMBER.shaded(1.8));
        scenery.draw(Shape::ball(0.42, 6).scaled(vec3(1.0, 0.5, 1.0)).faceted().at(vec3(x, 1.0, z)), wares);
    }
    let cloth = one_of(&ACCENTS, rng).shaded(2.0);
    for turn_rad in [0.0, PI] {
        scenery.place(Vec3::ZERO, turn_rad, |scenery| {
            scenery.place(vec3(-2.2, 3.1, 0.0), 0.0, |scenery| awning(scenery, vec2(4.4, 1.6), [cloth, TRIM]));
            for x in [-2.0, 2.0] {
                scenery.draw(Shape::standing(vec3(0.08, 2.65, 0.08)).at(vec3(x, 0.0, 1.1)), TIMBER);
            }
        });
    }
}

/// Two tables with their chairs, under a parasol.
fn tables(scenery: &mut Scenery, rng: &mut Rng) {
    let cloth = if rng.unit() < 0.5 { TRIM } else { Paint::matt(0.55, 0.07, 0.05) };
    scenery.draw(Shape::cylinder(0.04, 2.6, 6), TIMBER);
    let canopy = [vec2(0.0, 2.6), vec2(2.2, 2.35), vec2(2.2, 2.5), vec2(0.0, 3.25)];
    scenery.draw(Shape::lathe(&canopy, 8).faceted(), cloth);
    for z in [-1.3, 1.3] {
        let table =
            [vec2(0.25, 0.0), vec2(0.04, 0.06), vec2(0.04, 0.7), vec2(0.48, 0.72), vec2(0.48, 0.76), vec2(0.0, 0.76)];
        scenery.draw(Shape::lathe(&table, 10).at(Vec3::Z * z), TRIM);
        for turn_rad in [FRAC_PI_2, -FRAC_PI_2] {
            scenery.place(Vec3::Z * z, turn_rad + rng.within(0.3), |scenery| {
                scenery.draw(Shape::block(vec3(-0.2, 0.42, 0.6), vec3(0.2, 0.46, 1.0)), TIMBER);
                scenery.draw(Shape::block(vec3(-0.2, 0.62, 0.98), vec3(0.2, 0.86, 1.02)), TIMBER);
                for (x, z, height_m) in [-0.19, 0.19].into_iter().flat_map(|x| [(x, 0.62, 0.42), (x, 1.0, 0.8)]) {
                    scenery.draw(Shape::standing(vec3(0.03, height_m, 0.03)).at(vec3(x, 0.0, z)), IRON);
                }
            });
        }
    }
}

/// A flower bed along x, with benches that face +Z.
fn garden(scenery: &mut Scenery, has_tree: bool, rng: &mut Rng) {
    scenery.collide(fence(vec2(9.0, 2.8)));
    scenery.draw(Shape::floor(vec2(-4.5, -1.4), vec2(4.5, 1.4), 0.012), STONE.shaded(0.7));
    scenery.place(Vec3::Z * -0.4, 0.0, |scenery| {
        flower_bed(scenery, vec2(9.0, 2.0), rng);
        if has_tree {
            tree(scenery, 8.5 + rng.within(0.7), 12, rng);
        }
    });
    for x in [-3.0, 0.0, 3.0] {
        scenery.place(vec3(x, 0.0, 1.0), 0.0, bench);
    }
}
