//! A bounding volume hierarchy (BVH) over a level's triangles, for finding those in a box and for casting rays.

use glam::Vec3;

/// Its corners, counter-clockwise from the front.
pub(crate) type Triangle = [Vec3; 3];

const LEAF_TRIANGLES: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };
        points.into_iter().fold(empty, |all, point| Self { low: all.low.min(point), high: all.high.max(point) })
    }

    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    fn meets_ray(&self, from: Vec3, direction: Vec3, length: f32) -> bool {
        let direction = Vec3::select(direction.cmpeq(Vec3::ZERO), Vec3::splat(1e-20), direction);
        let [a, b] = [self.low - 1e-3, self.high + 1e-3].map(|side| (side - from) / direction);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(length)
    }
}

/// A complete binary tree: node `n` has the children `2n + 1` and `2n + 2`, which halve its run of the triangles.
pub(crate) struct Bvh {
    pub triangles: Vec<Triangle>,
    nodes: Vec<Bounds>,
}

impl Bvh {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        let leaves = triangles.len().div_ceil(LEAF_TRIANGLES).next_power_of_two();
        let mut nodes = vec![Bounds::of([]); 2 * leaves - 1];
        build(&mut nodes, 0, &mut triangles);
        Self { triangles, nodes }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes[0]
    }

    /// Calls `visit` with the triangles of each leaf that is reached through nodes of which `enters` is true.
    fn walk(&self, enters: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(&Triangle)) {
        let mut waiting = vec![(0, &self.triangles[..])];
        while let Some((node, run)) = waiting.pop() {
            if run.is_empty() || !enters(&self.nodes[node]) {
                continue;
            }
            if 2 * node + 1 >= self.nodes.len() {
                run.iter().for_each(&mut visit);
            } else {
                let (first, second) = run.split_at(run.len() / 2);
                waiting.extend([(2 * node + 2, second), (2 * node + 1, first)]);
            }
        }
    }

    /// The triangles whose bounds overlap these, always in the same order.
    pub fn within(&self, bounds: &Bounds) -> Vec<Triangle> {
        let mut found = Vec::new();
        let keep = |triangle: &Triangle| found.extend(Bounds::of(*triangle).overlaps(bounds).then_some(*triangle));
        self.walk(|node| node.overlaps(bounds), keep);
        found
    }

    /// The distance along a unit `direction` to the nearest triangle within `length`, from either side.
    pub fn cast_ray(&self, from: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        self.first_hit(from, direction, length).map(|(distance, _)| distance)
    }

    /// Whether what lies on all four sides of a point is the back of a triangle, as inside a wall.
    pub fn encloses(&self, point: Vec3) -> bool {
        [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().all(|direction| {
            self.first_hit(point, direction, f32::MAX)
                .is_some_and(|(_, [a, b, c])| (b - a).cross(c - a).dot(direction) > 0.0)
        })
    }

    fn first_hit(&self, from: Vec3, direction: Vec3, length: f32) -> Option<(f32, Triangle)> {
        let nearest = std::cell::Cell::new(None);
        let reach = || nearest.get().map_or(length, |(distance, _)| distance);
        let try_triangle = |triangle: &Triangle| {
            if let Some(distance) = distance_to(triangle, from, direction).filter(|&distance| distance <= reach()) {
                nearest.set(Some((distance, *triangle)));
            }
        };
        self.walk(|node| node.meets_ray(from, direction, reach()), try_triangle);
        nearest.get()
    }
}

fn build(nodes: &mut [Bounds], node: usize, run: &mut [Triangle]) {
    nodes[node] = Bounds::of(run.as_flattened().iter().copied());
    if 2 * node + 1 < nodes.len() && !run.is_empty() {
        let middle = |[a, b, c]: &Triangle| a + b + c;
        let (axis, half) = (Bounds::of(run.iter().map(middle)).size().max_position(), run.len() / 2);
        run.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (first, second) = run.split_at_mut(half);
        build(nodes, 2 * node + 1, first);
        build(nodes, 2 * node + 2, second);
    }
}

/// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
fn distance_to(triangle: &Triangle, from: Vec3, direction: Vec3) -> Option<f32> {
    let ([a, b, c], direction) = (triangle.map(|corner| corner.as_dvec3()), direction.as_dvec3());
    let (across, offset) = (direction.cross(c - a), from.as_dvec3() - a);
    let (scale, other) = ((b - a).dot(across).recip(), offset.cross(b - a));
    let (u, v, distance) = (offset.dot(across) * scale, direction.dot(other) * scale, (c - a).dot(other) * scale);
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::Dice;

    #[test]
    fn rays_and_boxes_find_what_trying_every_triangle_finds() {
        let dice = &mut Dice(4);
        for count in [0, 1, 9, 700] {
            let middles: Vec<_> = (0..count).map(|_| dice.vector() * 5.0).collect();
            let bvh = Bvh::new(middles.iter().map(|middle| [(); 3].map(|()| middle + dice.vector())).collect());
            let mut hits = 0;
            for _ in 0..100 {
                let (from, direction) = (dice.vector() * 5.0, dice.vector().normalize());
                let all = bvh.triangles.iter().filter_map(|triangle| distance_to(triangle, from, direction));
                let nearest = all.filter(|&distance| distance <= 6.0).reduce(f32::min);
                assert_eq!(bvh.cast_ray(from, direction, 6.0), nearest);
                hits += usize::from(nearest.is_some());
                let bounds = Bounds::of([from, from + 2.0]);
                let overlapping = bvh.triangles.iter().filter(|&&triangle| Bounds::of(triangle).overlaps(&bounds));
                assert_eq!(bvh.within(&bounds).len(), overlapping.count());
            }
            assert!(count < 700 || hits > 30);
        }
    }
}
