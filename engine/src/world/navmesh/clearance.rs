//! Finds, for each span, the nearest point of a wall or a ledge. The points lie on the level's own triangles, and not on the
//! lattice, so a door is as wide whichever way the level is turned.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use throng_shaders::layout::NONE;

use super::floors::{Floors, Plane};
use super::lattice::{STEPS, Tile};
use crate::world::bvh::{Bounds, Triangle};

/// How often nearest points are handed on to neighbours. They then reach a cell past a walker's radius.
const ROUNDS: usize = 3;

/// The nearest place where a span's floor ends.
#[derive(Clone, Copy)]
pub(super) struct Barrier {
    /// From the span, in cells.
    pub offset: Vec2,
    pub is_ledge: bool,
}

impl Barrier {
    const FAR: Self = Self { offset: Vec2::splat(1e3), is_ledge: false };

    fn is_far(&self) -> bool {
        self.offset == Self::FAR.offset
    }

    /// Returns whether `other` has taken its place.
    fn keep_nearer(&mut self, other: Self) -> bool {
        let key = |it: &Self| (it.offset.length_squared(), it.offset.x, it.offset.y);
        let is_nearer = key(&other) < key(self);
        if is_nearer {
            *self = other;
        }
        is_nearer
    }
}

/// One for each span.
pub(super) fn barriers(tile: &Tile, triangles: &[Triangle], floors: &Floors) -> Vec<Barrier> {
    let mut barriers = vec![Barrier::FAR; floors.items.len()];
    triangles.iter().for_each(|triangle| add_wall(&mut barriers, tile, triangle, floors));
    add_ledges(&mut barriers, tile, triangles, floors);
    let mut changed: Vec<_> = (0..barriers.len()).filter(|&span| !barriers[span].is_far()).collect();
    for _ in 0..ROUNDS {
        // Each round hands on what the last one found, so the result does not depend on the order of the spans.
        let found: Vec<_> = changed.drain(..).map(|span| (span, barriers[span])).collect();
        for (span, barrier) in found {
            for (link, step) in floors.items[span].links.into_iter().zip(STEPS).filter(|&(link, _)| link != NONE) {
                if barriers[link as usize].keep_nearer(Barrier { offset: barrier.offset - step.as_vec2(), ..barrier }) {
                    changed.push(link as usize);
                }
            }
        }
        changed.sort_unstable();
        changed.dedup();
    }
    barriers
}

/// A triangle is a wall to the spans within a cell of it, where it is higher than a step and lower than a head.
fn add_wall(barriers: &mut [Barrier], tile: &Tile, triangle: &Triangle, floors: &Floors) {
    let (cell_m, rise_m, height_m) = (tile.lattice.cell_m, tile.lattice.rise_m(), tile.lattice.shape.height_m);
    let (bounds, plane) = (Bounds::of(*triangle), Plane::of(triangle));
    let spread_m = plane.as_ref().map_or(0.0, |plane| plane.slope() * cell_m);
    tile.for_columns_near(triangle, 1.0, |column, place| {
        let (mut low, mut high) = (bounds.low.y, bounds.high.y);
        if let Some(y) = plane.as_ref().map(|plane| plane.height_at(place)) {
            (low, high) = (low.max(y - spread_m), high.min(y + spread_m));
        }
        for span in floors.range(column) {
            let (knee, head) = (floors.items[span].y + rise_m, floors.items[span].y + height_m - 1e-3);
            if high > knee && low < head {
                let offset = nearest_between(triangle, place, knee, head) / cell_m;
                if offset.length_squared() <= 1.0 {
                    barriers[span].keep_nearer(Barrier { offset, is_ledge: false });
                }
            }
        }
    });
}

/// From `place` to the nearest point, seen from above, of the outline of the triangle's part between two heights.
fn nearest_between(triangle: &Triangle, place: DVec2, bottom: f32, top: f32) -> Vec2 {
    let origin = glam::DVec3::new(place.x, 0.0, place.y);
    let [a, b, c] = triangle.map(|corner| (corner.as_dvec3() - origin).as_vec3());
    let (mut outline, mut count) = ([Vec2::ZERO; 6], 0);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.y.max(to.y) >= bottom && from.y.min(to.y) <= top {
            let clamped = |end: Vec3| match end.y.clamp(bottom, top) {
                y if y == end.y => end.xz(),
                y => from.lerp(to, (y - from.y) / (to.y - from.y)).xz(),
            };
            outline[count..count + 2].copy_from_slice(&[clamped(from), clamped(to)]);
            count += 2;
        }
    }
    let on_edge = |index: usize| nearest_on_segment(outline[index], outline[(index + 1) % count], Vec2::ZERO);
    (0..count).map(on_edge).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(Vec2::MAX)
}

pub(super) fn nearest_on_segment(from: Vec2, to: Vec2, point: Vec2) -> Vec2 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(1e-20)).clamp(0.0, 1.0)
}

/// Where a span has no link and no wall explains it, the floor ends with the span's triangle.
fn add_ledges(barriers: &mut [Barrier], tile: &Tile, triangles: &[Triangle], floors: &Floors) {
    for (span, barrier) in floors.items.iter().zip(barriers).filter(|(_, barrier)| barrier.is_far()) {
        for direction in (0..4).filter(|&direction| span.links[direction] == NONE) {
            let (place, step) = (tile.lattice.position(tile.point(span.column as usize)), STEPS[direction]);
            let triangle = triangles.get(span.triangle as usize);
            let distance_m = triangle.map_or(0.0, |triangle| distance_to_edge(triangle, place, step.as_dvec2()));
            let offset = step.as_vec2() * (distance_m / tile.lattice.cell_m).clamp(0.0, 1.0);
            barrier.keep_nearer(Barrier { offset, is_ledge: true });
        }
    }
}

/// How far one goes from a place within a triangle until one leaves it, seen from above.
fn distance_to_edge(triangle: &Triangle, place: DVec2, direction: DVec2) -> f32 {
    let [a, b, c] = triangle.map(|corner| corner.xz().as_dvec2() - place);
    let winding = (b - a).perp_dot(c - a).signum();
    let exit = |(from, to): (DVec2, DVec2)| {
        let outwards = -(to - from).perp() * winding;
        (outwards.dot(direction) > 0.0).then(|| outwards.dot(from) / outwards.dot(direction))
    };
    [(a, b), (b, c), (c, a)].into_iter().filter_map(exit).fold(f64::MAX, f64::min) as f32
}
