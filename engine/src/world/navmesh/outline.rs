//! The convex outline of a piece of floor within a square. Coordinates are in cells from the square's first corner, and outlines
//! run anticlockwise in x and z.

use glam::Vec2;

use super::clearance::nearest_on_segment;

/// How far an outline may cut across a bend in a wall, in cells. It is a fifth of a walker's radius.
const TOLERANCE: f32 = 0.3;

/// What lies beyond an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Beyond {
    /// More floor, past this side of the square. They count from the side of the least z.
    Side(usize),
    Wall,
    Ledge,
}

/// A corner, and the edge that starts there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    pub position: Vec2,
    pub beyond: Beyond,
}

/// A stretch of one of the square's sides that can be walked across.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub side: usize,
    pub from: Vec2,
    pub to: Vec2,
}

/// What marching squares finds of a piece of floor.
#[derive(Default)]
pub(super) struct Contour {
    pub openings: Vec<Opening>,
    /// The points on lattice lines that are just a walker's radius from a wall or a ledge.
    pub limits: Vec<Vertex>,
}

impl Contour {
    /// `None` unless the floor reaches a side of the square and is convex, within the tolerance.
    pub fn convex_outline(mut self) -> Option<Vec<Vertex>> {
        self.join_openings();
        let mut outline = self.outline(0.5 * TOLERANCE);
        if area_and_middle(outline.iter().map(|vertex| vertex.position)).0 < 1e-4 {
            outline = self.outline(1e-4);
        }
        let closed = edges(&outline).filter(|(from, _)| !matches!(from.beyond, Beyond::Side(_)));
        let closed: Vec<_> = closed.map(|(from, to)| (from.position, to.position)).collect();
        let is_on_outline = |limit: &Vertex| {
            let mut nearest = closed.iter().map(|&(from, to)| nearest_on_segment(from, to, limit.position));
            nearest.any(|point| point.distance(limit.position) <= TOLERANCE)
        };
        (outline.len() >= 3 && self.limits.iter().all(is_on_outline)).then_some(outline)
    }

    /// Puts them in order round the square, and makes one of those that touch.
    fn join_openings(&mut self) {
        let key = |it: &Opening| (it.side, it.from.dot(super::lattice::STEPS[it.side].as_vec2()));
        self.openings.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("positions are finite"));
        self.openings.dedup_by(|later, earlier| {
            let touches = later.side == earlier.side && later.from == earlier.to;
            if touches {
                earlier.to = later.to;
            }
            touches
        });
    }

    fn outline(&self, tolerance: f32) -> Vec<Vertex> {
        let mut outline = Vec::new();
        for (opening, next) in edges(&self.openings) {
            outline.push(Vertex { position: opening.from, beyond: Beyond::Side(opening.side) });
            if opening.to != next.from {
                self.add_hull(&mut outline, opening.to, next.from, tolerance);
            }
        }
        outline
    }

    /// Adds the edges that lead from one point to another round the limits, as quickhull finds them.
    fn add_hull(&self, outline: &mut Vec<Vertex>, from: Vec2, to: Vec2, tolerance: f32) {
        let outwards = -(to - from).perp().normalize_or_zero();
        let most = |measure: &dyn Fn(Vec2) -> f32| {
            self.limits.iter().max_by(|a, b| measure(a.position).total_cmp(&measure(b.position)))
        };
        match most(&|point| outwards.dot(point)).filter(|it| outwards.dot(it.position - from) > tolerance) {
            Some(farthest) => {
                self.add_hull(outline, from, farthest.position, tolerance);
                self.add_hull(outline, farthest.position, to, tolerance);
            }
            None => {
                let nearest = most(&|point| -point.distance_squared(from.midpoint(to)));
                outline.push(Vertex { position: from, beyond: nearest.map_or(Beyond::Wall, |limit| limit.beyond) });
            }
        }
    }
}

/// Each item of a ring with the next.
pub(super) fn edges<T>(ring: &[T]) -> impl Iterator<Item = (&T, &T)> {
    ring.iter().zip(ring.iter().cycle().skip(1))
}

/// The area of an anticlockwise polygon, and the mean of its corners.
pub(super) fn area_and_middle(corners: impl Iterator<Item = Vec2>) -> (f32, Vec2) {
    let corners: Vec<_> = corners.collect();
    let middle = corners.iter().sum::<Vec2>() / corners.len().max(1) as f32;
    (0.5 * edges(&corners).map(|(from, to)| (from - middle).perp_dot(to - middle)).sum::<f32>(), middle)
}
