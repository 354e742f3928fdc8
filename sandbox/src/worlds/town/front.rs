//! What is on the front of a house. The wall is at z = 0 and faces +Z, and the pavement is at y = 0.

use throng::glam::{Vec2, Vec3, vec2, vec3};

use super::paints::{ACCENTS, FLOWERS, GLASS, GREENERY, IRON, LIT_GLASS, STONE, TRIM, one_of};
use crate::random::Rng;
use crate::scenery::{Paint, Scenery, Shape};

pub const GROUND_FLOOR_M: f32 = 4.0;

/// A box that stands out from the wall by `depth_m`.
pub fn relief(low: Vec2, high: Vec2, depth_m: f32) -> Shape {
    Shape::block(low.extend(0.0), high.extend(depth_m))
}

/// Nearly half of all windows are lit at night.
pub fn pane(rng: &mut Rng) -> Paint {
    rng.pick(&LIT_GLASS).filter(|_| rng.unit() < 0.45).unwrap_or(GLASS)
}

/// A window whose sill has its middle at `sill`.
pub fn window(scenery: &mut Scenery, sill: Vec2, size_m: Vec2, glass: Paint) {
    let (half_m, height_m) = (size_m.x / 2.0, size_m.y);
    let at = |x: f32, y: f32| sill + vec2(x, y);
    scenery.draw(Shape::panel(at(-half_m - 0.12, 0.0), at(half_m + 0.12, height_m), 0.03), TRIM);
    scenery.draw(Shape::panel(at(-half_m, 0.06), at(half_m, height_m - 0.04), 0.05), glass);
    scenery.draw(Shape::panel(at(-0.03, 0.0), at(0.03, height_m), 0.07), TRIM);
    scenery.draw(Shape::panel(at(-half_m, 0.66 * height_m), at(half_m, 0.66 * height_m + 0.06), 0.07), TRIM);
    scenery.draw(relief(at(-half_m - 0.2, -0.12), at(half_m + 0.2, 0.0), 0.2), TRIM);
    scenery.draw(relief(at(-half_m - 0.18, height_m), at(half_m + 0.18, height_m + 0.18), 0.16), TRIM);
}

pub fn shutters(scenery: &mut Scenery, sill: Vec2, size_m: Vec2, paint: Paint) {
    for side in [-1.0, 1.0] {
        let [near, far] = [0.12, 0.52].map(|beyond_m| side * (size_m.x / 2.0 + beyond_m));
        scenery.draw(relief(sill + vec2(near, 0.0), sill + vec2(far, size_m.y), 0.06), paint);
    }
}

pub fn window_box(scenery: &mut Scenery, sill: Vec2, rng: &mut Rng) {
    scenery.draw(relief(sill + vec2(-0.6, -0.1), sill + vec2(0.6, 0.16), 0.36), GREENERY);
    let paint = one_of(&FLOWERS, rng);
    for x in [-0.4, 0.0, 0.4] {
        scenery.draw(Shape::cone(0.2, 0.2, 4).turned(rng.within(1.0)).at((sill + vec2(x, 0.16)).extend(0.24)), paint);
    }
}

/// Its floor has its middle at `floor`.
pub fn balcony(scenery: &mut Scenery, floor: Vec2, width_m: f32) {
    let half_m = width_m / 2.0;
    scenery.draw(relief(floor - vec2(half_m, 0.16), floor + vec2(half_m, 0.0), 0.85), TRIM);
    let rim = [vec2(-half_m, 0.0), vec2(-half_m, 0.8), vec2(half_m, 0.8), vec2(half_m, 0.0)];
    let rim = rim.map(|corner| vec3(floor.x + corner.x, floor.y, corner.y));
    for ends in rim.windows(2) {
        scenery.draw(Shape::beam(ends[0] + Vec3::Y, ends[1] + Vec3::Y, Vec2::splat(0.06)), IRON);
        let bars = (ends[0].distance(ends[1]) / 0.26) as u32;
        for place in (0..bars).map(|bar| ends[0].lerp(ends[1], bar as f32 / bars as f32)) {
            scenery.draw(Shape::lathe(&[vec2(0.025, 0.0), vec2(0.025, 1.0)], 3).at(place), IRON);
        }
    }
}

fn door(scenery: &mut Scenery, x: f32, depth_m: f32, paint: Paint) {
    scenery.draw(relief(vec2(x - 0.72, 0.0), vec2(x + 0.72, 2.95), depth_m + 0.05), TRIM);
    scenery.draw(Shape::panel(vec2(x - 0.55, 0.05), vec2(x + 0.55, 2.25), depth_m + 0.07), paint);
    scenery.draw(Shape::panel(vec2(x - 0.38, 0.3), vec2(x + 0.38, 2.0), depth_m + 0.09), paint.shaded(0.6));
    scenery.draw(Shape::panel(vec2(x - 0.55, 2.35), vec2(x + 0.55, 2.8), depth_m + 0.07), LIT_GLASS[0]);
}

/// A stone ground floor from x = 0 to `width_m`, with a door and windows.
pub fn dwelling(scenery: &mut Scenery, width_m: f32, bays: u32, rng: &mut Rng) {
    scenery.draw(relief(Vec2::ZERO, vec2(width_m, GROUND_FLOOR_M - 0.2), 0.015), STONE.shaded(0.9 + rng.within(0.2)));
    let entrance = rng.whole() % bays;
    for bay in 0..bays {
        let x = width_m * (bay as f32 + 0.5) / bays as f32;
        if bay == entrance {
            door(scenery, x, 0.05, one_of(&ACCENTS, rng));
        } else {
            window(scenery, vec2(x, 1.1), vec2(1.1, 1.8), pane(rng));
        }
    }
}

/// A shop front from x = 0 to `width_m`, with a sign, goods in its windows, and perhaps an awning.
pub fn shop(scenery: &mut Scenery, width_m: f32, rng: &mut Rng) {
    let (paint, glass) = (one_of(&ACCENTS, rng), LIT_GLASS[2 * (rng.whole() % 2) as usize]);
    scenery.draw(relief(vec2(0.25, 0.0), vec2(width_m - 0.25, 3.1), 0.08), paint);
    scenery.draw(relief(vec2(0.2, 3.1), vec2(width_m - 0.2, 3.75), 0.2), paint);
    let mut x = width_m * 0.28;
    while x < width_m * 0.7 {
        let letter = vec2(0.17 + rng.within(0.07), if rng.unit() < 0.3 { 0.34 } else { 0.24 });
        scenery.draw(Shape::panel(vec2(x, 3.27), vec2(x, 3.27) + letter, 0.22), Paint::matt(0.85, 0.7, 0.35));
        x += letter.x + if rng.unit() < 0.2 { 0.3 } else { 0.08 };
    }
    let bays = (width_m / 1.9) as u32;
    let (bay_m, entrance) = ((width_m - 0.8) / bays as f32, rng.whole() % bays);
    for bay in 0..bays {
        let left = 0.4 + bay_m * bay as f32;
        if bay == entrance {
            door(scenery, left + bay_m / 2.0, 0.08, paint);
            continue;
        }
        scenery.draw(Shape::panel(vec2(left + 0.1, 0.65), vec2(left + bay_m - 0.1, 2.85), 0.1), glass);
        scenery.draw(Shape::panel(vec2(left, 2.3), vec2(left + bay_m, 2.37), 0.12), paint);
        for item in 0..4 {
            let low = vec2(left + 0.22 + item as f32 * (bay_m - 0.35) / 4.0, 0.65);
            let size_m = vec2(0.27, 0.5 + rng.within(0.3));
            scenery.draw(Shape::panel(low, low + size_m, 0.12), one_of(&FLOWERS, rng).shaded(0.45));
        }
    }
    if rng.unit() < 0.65 {
        let cloth = paint.shaded(1.8);
        let other = if rng.unit() < 0.7 { TRIM } else { cloth };
        scenery.place(vec3(0.35, 3.1, 0.1), 0.0, |scenery| awning(scenery, vec2(width_m - 0.7, 1.6), [cloth, other]));
    }
}

/// Striped cloth that slopes down from the x axis towards +Z. `size_m` is its width and its reach.
pub fn awning(scenery: &mut Scenery, size_m: Vec2, paints: [Paint; 2]) {
    let stripes = (size_m.x / 0.9) as usize * 2 + 1;
    let profile = [vec2(0.0, 0.0), vec2(size_m.y, -0.6), vec2(size_m.y, -0.82)];
    for stripe in 0..stripes {
        let [left, right] = [stripe, stripe + 1].map(|edge| size_m.x * edge as f32 / stripes as f32);
        for pair in profile.windows(2) {
            let corner = |x: f32, end: usize| vec3(x, pair[end].y, pair[end].x);
            let mut corners = [corner(left, 0), corner(left, 1), corner(right, 1), corner(right, 0)];
            scenery.draw(Shape::face(&corners), paints[stripe % 2]);
            corners.reverse();
            scenery.draw(Shape::face(&corners), paints[stripe % 2]);
        }
    }
}
