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

/// Where a span has no link and no wall explains it, the floor ends with the last triangle that goes on from it. That need
/// not be the span's own: the diagonal of a long plank runs close beside its edge, and to stop there would cut a notch.
fn add_ledges(barriers: &mut [Barrier], tile: &Tile, triangles: &[Triangle], floors: &Floors) {
    let (cell_m, rise_m) = (f64::from(tile.lattice.cell_m), tile.lattice.rise_m());
    let unlinked = |span: usize| (0..4).filter(move |&direction| floors.items[span].links[direction] == NONE);
    let at_ledges = Vec::from_iter((0..barriers.len()).filter(|&it| barriers[it].is_far() && unlinked(it).count() > 0));
    let mut has_ledge = vec![false; Tile::COLUMNS];
    at_ledges.iter().for_each(|&span| has_ledge[floors.items[span].column as usize] = true);
    // For each span at a ledge, how far the floor goes on in each direction.
    let mut reaches_m = vec![[0.0f64; 4]; at_ledges.len()];
    let steepest = tile.lattice.shape.slope_rad.tan() + 1e-3;
    for triangle in triangles {
        let Some(plane) = Plane::of(triangle).filter(|plane| plane.slope() <= steepest) else { continue };
        tile.for_columns_near(triangle, 1.0, |column, place| {
            if !has_ledge[column] {
                return;
            }
            for span in floors.range(column) {
                let Ok(index) = at_ledges.binary_search(&span) else { continue };
                for direction in unlinked(span) {
                    let step = STEPS[direction].as_dvec2();
                    let Some(reach_m) = last_within(triangle, place, step, cell_m) else { continue };
                    if (plane.height_at(place + step * reach_m) - floors.items[span].y).abs() <= rise_m {
                        reaches_m[index][direction] = reach_m.max(reaches_m[index][direction]);
                    }
                }
            }
        });
    }
    for (span, reaches_m) in at_ledges.into_iter().zip(reaches_m) {
        for direction in unlinked(span) {
            let offset = STEPS[direction].as_vec2() * (reaches_m[direction] / cell_m) as f32;
            barriers[span].keep_nearer(Barrier { offset, is_ledge: true });
        }
    }
}

/// How far from `place`, up to `length_m`, a line is last within a triangle, seen from above. `None` if it never is.
fn last_within(triangle: &Triangle, place: DVec2, direction: DVec2, length_m: f64) -> Option<f64> {
    let [a, b, c] = triangle.map(|corner| corner.xz().as_dvec2() - place);
    let winding = (b - a).perp_dot(c - a).signum();
    let (mut entry, mut exit) = (0.0f64, length_m);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let outwards = -(to - from).perp() * winding;
        let (room, approach) = (outwards.dot(from), outwards.dot(direction));
        if approach > 0.0 {
            exit = exit.min(room / approach);
        } else if approach < 0.0 {
            entry = entry.max(room / approach);
        } else if room < 0.0 {
            return None;
        }
    }
    (entry <= exit).then_some(exit)
}
