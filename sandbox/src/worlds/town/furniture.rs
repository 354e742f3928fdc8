//! Trees, lamps, benches and balustrades. Each stands on the origin, unless it is given its ends.

use std::f32::consts::TAU;

use throng::glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::paints::{FLOWERS, GREENERY, IRON, LANTERN, STONE, TIMBER, TRIM, one_of};
use crate::random::Rng;
use crate::scenery::{Paint, Scenery, Shape};

/// The height of the middle of a lamp's lantern.
pub const LANTERN_M: f32 = 4.3;

/// A tree with a crown of so many clumps.
pub fn tree(scenery: &mut Scenery, height_m: f32, clumps: u32, rng: &mut Rng) {
    let leaf = vec3(0.075, 0.19, 0.03).lerp(vec3(0.22, 0.3, 0.04), rng.unit());
    let trunk = [vec2(0.035, -0.1), vec2(0.022, 0.1), vec2(0.016, 0.65)].map(|point| point * height_m);
    scenery.draw(Shape::lathe(&trunk, 6), Paint::matt(0.11, 0.07, 0.045));
    for clump in 0..clumps {
        // The clumps wind down from the top by the golden angle.
        let down = clump as f32 / clumps as f32;
        let out = Vec2::from_angle(clump as f32 * 0.382 * TAU) * 0.2 * down.sqrt();
        let middle = vec3(out.x, 0.84 - 0.3 * down + rng.within(0.03), out.y) * height_m;
        let radius_m = height_m * (0.33 + rng.within(0.05)) / (clumps as f32).cbrt();
        let tumble = Quat::from_scaled_axis(vec3(rng.within(2.0), rng.within(2.0), rng.within(2.0)));
        let crown = Shape::ball(radius_m, 7).rotated(tumble).scaled(vec3(1.0, 0.85, 1.0)).faceted();
        scenery.draw(crown.at(middle), Paint::of(leaf).shaded(1.15 - 0.4 * down + rng.within(0.12)));
    }
}

pub fn lamp(scenery: &mut Scenery) {
    let post = [vec2(0.15, 0.0), vec2(0.13, 0.7), vec2(0.06, 0.95), vec2(0.04, 3.95), vec2(0.14, 4.05)];
    scenery.draw(Shape::lathe(&post, 6), IRON);
    let glass = [vec2(0.0, -0.25), vec2(0.14, -0.25), vec2(0.25, 0.25)];
    scenery.draw(Shape::lathe(&glass, 6).faceted().at(Vec3::Y * LANTERN_M), LANTERN);
    scenery.draw(Shape::cone(0.32, 0.3, 6).faceted().at(Vec3::Y * (LANTERN_M + 0.25)), IRON);
}

/// A pole of 12 m with floodlights that look down towards +Z.
pub fn mast(scenery: &mut Scenery) {
    scenery.draw(Shape::lathe(&[vec2(0.2, 0.0), vec2(0.17, 1.2), vec2(0.11, 1.5), vec2(0.06, 12.0)], 8), IRON);
    scenery.draw(Shape::standing(vec3(1.6, 0.08, 0.08)).at(Vec3::Y * 12.0), IRON);
    for x in [-0.6, 0.0, 0.6] {
        let aimed = |shape: Shape| shape.rotated(Quat::from_rotation_x(-0.9)).at(vec3(x, 11.85, 0.25));
        scenery.draw(aimed(Shape::cone(0.24, 0.45, 8)), IRON);
        scenery.draw(aimed(Shape::cylinder(0.2, 0.02, 8).at(Vec3::Y * -0.02)), LANTERN);
    }
}

/// It faces +Z.
pub fn bench(scenery: &mut Scenery) {
    scenery.draw(Shape::block(vec3(-0.95, 0.42, -0.2), vec3(0.95, 0.47, 0.26)), TIMBER);
    for y in [0.57, 0.74] {
        scenery.draw(Shape::block(vec3(-0.95, y, -0.27), vec3(0.95, y + 0.12, -0.23)), TIMBER);
    }
    for x in [-0.8, 0.74] {
        scenery.draw(Shape::block(vec3(x, 0.0, -0.32), vec3(x + 0.06, 0.86, -0.27)), IRON);
        scenery.draw(Shape::block(vec3(x, 0.0, -0.27), vec3(x + 0.06, 0.42, 0.22)), IRON);
    }
}

/// A bed of this size with a stone rim, and flowers.
pub fn flower_bed(scenery: &mut Scenery, size_m: Vec2, rng: &mut Rng) {
    scenery.draw(Shape::standing(vec3(size_m.x, 0.3, size_m.y)), STONE);
    scenery.draw(Shape::standing(vec3(size_m.x - 0.3, 0.55, size_m.y - 0.3)), GREENERY);
    let paint = one_of(&FLOWERS, rng);
    for _ in 0..(size_m.element_product() * 1.6) as u32 {
        let place = vec3(rng.within(size_m.x / 2.0 - 0.3), 0.55, rng.within(size_m.y / 2.0 - 0.3));
        let blossom = Shape::cone(0.17, 0.14, 5).turned(rng.within(3.0));
        scenery.draw(blossom.at(place), paint.shaded(1.0 + rng.within(0.3)));
    }
}

/// It stands on the line between two points, which may slope, and has a post at each.
pub fn balustrade(scenery: &mut Scenery, from: Vec3, to: Vec3) {
    let rail = |y: f32, section_m| Shape::beam(from + Vec3::Y * y, to + Vec3::Y * y, section_m);
    scenery.draw(rail(0.05, vec2(0.34, 0.4)), TRIM.shaded(0.85));
    scenery.draw(rail(1.0, vec2(0.32, 0.13)), TRIM);
    let balusters = (from.distance(to) / 0.45) as u32;
    let profile = [vec2(0.07, 0.1), vec2(0.12, 0.42), vec2(0.06, 0.97)];
    for index in 1..balusters {
        scenery.draw(Shape::lathe(&profile, 4).at(from.lerp(to, index as f32 / balusters as f32)), TRIM);
    }
    for end in [from, to] {
        scenery.draw(Shape::standing(vec3(0.5, 1.6, 0.5)).at(end - Vec3::Y * 0.35), TRIM);
    }
}

/// A string of pennants and bulbs that sags between two points.
pub fn festoon(scenery: &mut Scenery, from: Vec3, to: Vec3) {
    let links = from.distance(to) as u32 * 2;
    let point = |link: u32| {
        let share = link as f32 / links as f32;
        from.lerp(to, share) - Vec3::Y * 0.22 * from.distance(to) * share * (1.0 - share)
    };
    for link in 0..links {
        let [start, end] = [link, link + 1].map(point);
        let tip = start.midpoint(end) - Vec3::Y * 0.45;
        scenery.draw(Shape::beam(start, end, Vec2::splat(0.025)), IRON);
        if link % 2 == 0 {
            let paint = Paint::of(FLOWERS[link as usize / 2 % FLOWERS.len()]);
            scenery.draw(Shape::face(&[start, tip, end]), paint);
            scenery.draw(Shape::face(&[end, tip, start]), paint);
        } else {
            scenery.draw(Shape::ball(0.07, 4).at(start.midpoint(end) - Vec3::Y * 0.08), LANTERN);
        }
    }
}
