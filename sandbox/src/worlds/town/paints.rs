//! The town's materials.

use throng::glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use crate::random::Rng;
use crate::scenery::{Paint, Pattern};

pub const ASPHALT: Paint = Paint::matt(0.085, 0.085, 0.092).patterned(&GRAIN);
pub const MARKING: Paint = Paint::matt(0.72, 0.72, 0.68).patterned(&GRAIN);
pub const PAVEMENT: Paint = Paint::matt(0.46, 0.43, 0.39).patterned(&SLABS);
pub const COBBLES: Paint = Paint::matt(0.5, 0.39, 0.28).patterned(&SETTS);
pub const STONE: Paint = Paint::matt(0.62, 0.52, 0.38).patterned(&ASHLAR);
pub const TRIM: Paint = Paint::matt(0.76, 0.72, 0.63);
pub const PLASTER: Paint = Paint::of(Vec3::ONE).patterned(&GRAIN);
pub const BRICK: Paint = Paint::of(Vec3::ONE).patterned(&BRICKS);
pub const TILES: Paint = Paint::of(Vec3::ONE).patterned(&PANTILES);
pub const GREENERY: Paint = Paint::matt(0.07, 0.17, 0.035).patterned(&LEAVES);
pub const IRON: Paint = Paint::matt(0.02, 0.028, 0.028).rough(0.5);
pub const TIMBER: Paint = Paint::matt(0.3, 0.15, 0.06);
pub const COPPER: Paint = Paint::matt(0.13, 0.38, 0.3).rough(0.5);
pub const LANTERN: Paint = Paint::matt(0.75, 0.72, 0.62).glowing(vec3(9.0, 5.4, 2.2));

pub const GLASS: Paint = Paint::matt(0.03, 0.055, 0.08).rough(0.12);
/// Windows that are lit at night.
pub const LIT_GLASS: [Paint; 3] = [
    GLASS.glowing(vec3(1.25, 0.66, 0.2)),
    GLASS.glowing(vec3(0.75, 0.33, 0.09)),
    GLASS.glowing(vec3(0.85, 0.62, 0.33)),
];

/// For shop fronts, doors, shutters and awnings.
pub const ACCENTS: [Vec3; 7] = [
    vec3(0.02, 0.13, 0.08),
    vec3(0.36, 0.03, 0.03),
    vec3(0.02, 0.07, 0.2),
    vec3(0.03, 0.2, 0.24),
    vec3(0.62, 0.27, 0.03),
    vec3(0.16, 0.025, 0.06),
    vec3(0.14, 0.24, 0.08),
];
pub const FLOWERS: [Vec3; 4] =
    [vec3(0.7, 0.04, 0.05), vec3(0.8, 0.2, 0.4), vec3(0.85, 0.55, 0.04), vec3(0.3, 0.12, 0.6)];

static SLABS: Pattern =
    Pattern { name: "town slabs", size_m: vec2(4.8, 4.8), color_at: |at| bond(at, ivec2(6, 8), 0.03, 0.14, 0.62) };
static SETTS: Pattern =
    Pattern { name: "town setts", size_m: vec2(3.6, 3.6), color_at: |at| bond(at, ivec2(10, 16), 0.07, 0.3, 0.55) };
static ASHLAR: Pattern =
    Pattern { name: "town ashlar", size_m: vec2(4.0, 4.0), color_at: |at| bond(at, ivec2(4, 8), 0.03, 0.18, 0.6) };
static BRICKS: Pattern =
    Pattern { name: "town bricks", size_m: vec2(2.4, 2.0), color_at: |at| bond(at, ivec2(8, 20), 0.08, 0.42, 1.0) };
static PANTILES: Pattern = Pattern {
    name: "town pantiles",
    size_m: vec2(3.6, 3.2),
    // Each row lies in the shadow of the one above.
    color_at: |at| bond(at, ivec2(12, 8), 0.05, 0.3, 0.6) * (1.0 - 0.5 * (at.y * 8.0).fract().powi(3)),
};
static GRAIN: Pattern = Pattern {
    name: "town grain",
    size_m: vec2(7.0, 7.0),
    color_at: |at| Vec3::splat(1.0 - 0.1 * noise(at, 5) - 0.06 * noise(at, 19) - 0.06 * noise(at, 128)),
};
static LEAVES: Pattern = Pattern {
    name: "town leaves",
    size_m: vec2(3.0, 3.0),
    color_at: |at| vec3(0.3, 0.42, 0.4).lerp(Vec3::ONE, (1.5 * noise(at, 40) * noise(at, 17) + 0.2).min(1.0)),
};

/// From 0 to 1. It repeats after `cells`.
fn random_at(cell: IVec2, cells: IVec2) -> f32 {
    let cell = cell.rem_euclid(cells);
    Rng::stream(cell.x as u64, cell.y as u64).unit()
}

/// Value noise with so many cells along each side of a repeat.
fn noise(at: Vec2, cells: i32) -> f32 {
    let at = at * cells as f32;
    let (cell, share) = (at.floor().as_ivec2(), at.fract());
    let corner = |x, y| random_at(cell + ivec2(x, y), IVec2::splat(cells));
    let row = |y| corner(0, y) * (1.0 - share.x) + corner(1, y) * share.x;
    row(0) * (1.0 - share.y) + row(1) * share.y
}

/// Courses of stones, each shifted by half a stone. A joint takes `joint` of a course's height, and the stones are up to
/// `spread` darker than white.
fn bond(at: Vec2, stones: IVec2, joint: f32, spread: f32, mortar: f32) -> Vec3 {
    let mut at = at * stones.as_vec2();
    at.x += 0.5 * (at.y.floor() % 2.0);
    let within = at.fract() * vec2(stones.y as f32 / stones.x as f32, 1.0);
    if within.min_element() < 2.0 * joint {
        return Vec3::splat(mortar);
    }
    let cell = at.floor().as_ivec2();
    let warmth = random_at(cell + ivec2(3, 5), stones);
    (1.0 - spread * random_at(cell, stones)) * (1.0 - 0.3 * spread * warmth * vec3(0.0, 0.5, 1.0))
}

/// One of the colours, as a matt paint.
pub fn one_of(colors: &[Vec3], rng: &mut Rng) -> Paint {
    Paint::of(rng.pick(colors).unwrap_or(Vec3::ONE))
}
