//! The nearest point on a triangle, and on a mesh through a bounding volume hierarchy (BVH).

use glam::Vec3A;

use super::{Face, bounding_box, corners, interpolate};

const LEAF_FACES: usize = 4;

/// The barycentric coordinates of the point of a triangle that is nearest to `point`. The triangle may be degenerate.
///
/// The regions are those of Ericson, Real-Time Collision Detection, 5.1.5.
#[inline]
pub fn barycentrics([a, b, c]: [Vec3A; 3], point: Vec3A) -> Vec3A {
    let share = |part: f32, whole: f32| if whole > 0.0 { (part / whole).min(1.0) } else { 0.0 };
    let (ab, ac, ap) = (b - a, c - a, point - a);
    let (d1, d2) = (ab.dot(ap), ac.dot(ap));
    if d1 <= 0.0 && d2 <= 0.0 {
        return Vec3A::X;
    }
    let both = ab.dot(ac);
    let (d3, d4, d5, d6) = (d1 - ab.length_squared(), d2 - both, d1 - both, d2 - ac.length_squared());
    if d3 >= 0.0 && d4 <= d3 {
        return Vec3A::Y;
    }
    if d6 >= 0.0 && d5 <= d6 {
        return Vec3A::Z;
    }
    let (va, vb, vc) = (d3 * d6 - d5 * d4, d5 * d2 - d1 * d6, d1 * d4 - d3 * d2);
    if vc <= 0.0 && d1 >= 0.0 && d3 < 0.0 {
        Vec3A::X.lerp(Vec3A::Y, share(d1, d1 - d3))
    } else if vb <= 0.0 && d2 >= 0.0 && d6 < 0.0 {
        Vec3A::X.lerp(Vec3A::Z, share(d2, d2 - d6))
    } else if va <= 0.0 && d4 >= d3 && d5 >= d6 {
        Vec3A::Y.lerp(Vec3A::Z, share(d4 - d3, d4 - d3 + d5 - d6))
    } else {
        let inside = Vec3A::new(va, vb, vc).max(Vec3A::splat(1e-30));
        inside / inside.element_sum()
    }
}

pub fn distance_squared(triangle: [Vec3A; 3], point: Vec3A) -> f32 {
    interpolate(triangle, barycentrics(triangle, point)).distance_squared(point)
}

/// A BVH's topology: the faces in an order where each half of the list, and each half of that, is a node. It is built
/// once and refitted to each pose.
pub struct Bvh {
    /// Each face with its index in the list that it came from.
    faces: Vec<(Face, u32)>,
}

/// A [`Bvh`] with its boxes refitted to one pose.
pub struct PosedBvh<'a> {
    faces: &'a [(Face, u32)],
    points: &'a [Vec3A],
    /// Each node's low and high corner. The root is node 1, and the children of node `i` are `2 i` and `2 i + 1`.
    boxes: Vec<(Vec3A, Vec3A)>,
}

/// The nearest face that a search has found so far.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub distance_squared: f32,
    pub face: u32,
}

impl Nearest {
    pub const NOTHING: Self = Self { distance_squared: f32::INFINITY, face: 0 };

    /// The distance to one face, as a guess to start a search from.
    pub fn at(points: &[Vec3A], faces: &[Face], face: u32, point: Vec3A) -> Self {
        Self { distance_squared: distance_squared(corners(points, faces[face as usize]), point), face }
    }
}

impl Bvh {
    pub fn new(points: &[Vec3A], faces: &[Face]) -> Self {
        let mut centers: Vec<_> =
            faces.iter().zip(0..).map(|(&face, i)| (corners(points, face).iter().sum(), i)).collect();
        split_at_medians(&mut centers);
        Self { faces: centers.iter().map(|&(_, index)| (faces[index as usize], index)).collect() }
    }

    pub fn pose<'a>(&'a self, points: &'a [Vec3A]) -> PosedBvh<'a> {
        let boxes = vec![bounding_box([]); 2 * self.faces.len().div_ceil(LEAF_FACES).next_power_of_two()];
        let mut posed = PosedBvh { faces: &self.faces, points, boxes };
        posed.refit(1, &self.faces);
        posed
    }
}

/// Orders the faces by median splits of their centres along the longest axis.
fn split_at_medians(centers: &mut [(Vec3A, u32)]) {
    if centers.len() > LEAF_FACES {
        let (low, high) = bounding_box(centers.iter().map(|&(center, _)| center));
        let (axis, half) = ((high - low).max_position(), centers.len() / 2);
        centers.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (first, second) = centers.split_at_mut(half);
        split_at_medians(first);
        split_at_medians(second);
    }
}

impl PosedBvh<'_> {
    fn refit(&mut self, node: usize, faces: &[(Face, u32)]) -> (Vec3A, Vec3A) {
        self.boxes[node] = if faces.len() <= LEAF_FACES {
            bounding_box(faces.iter().flat_map(|&(face, _)| corners(self.points, face)))
        } else {
            let (first, second) = faces.split_at(faces.len() / 2);
            let (first, second) = (self.refit(2 * node, first), self.refit(2 * node + 1, second));
            (first.0.min(second.0), first.1.max(second.1))
        };
        self.boxes[node]
    }

    /// The nearest face to `point` that beats `best`. The search ends at any face within `enough_squared`.
    pub fn nearest(&self, point: Vec3A, mut best: Nearest, enough_squared: f32) -> Nearest {
        self.search(1, self.faces, point, &mut best, enough_squared);
        best
    }

    fn search(&self, node: usize, faces: &[(Face, u32)], point: Vec3A, best: &mut Nearest, enough_squared: f32) {
        if faces.len() <= LEAF_FACES {
            for &(face, index) in faces {
                let distance_squared = distance_squared(corners(self.points, face), point);
                if distance_squared < best.distance_squared {
                    *best = Nearest { distance_squared, face: index };
                }
            }
            return;
        }
        let (first, second) = faces.split_at(faces.len() / 2);
        let gap = |node: usize| point.max(self.boxes[node].0).min(self.boxes[node].1).distance_squared(point);
        let (first, second) = ((gap(2 * node), 2 * node, first), (gap(2 * node + 1), 2 * node + 1, second));
        for (gap, node, faces) in if first.0 <= second.0 { [first, second] } else { [second, first] } {
            if gap < best.distance_squared && best.distance_squared > enough_squared {
                self.search(node, faces, point, best, enough_squared);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asset::lod::triangles::{golden_sequence, r2_sequence};

    fn scattered(index: usize) -> Vec3A {
        Vec3A::new(r2_sequence(index)[0], r2_sequence(index)[1], golden_sequence(index * index))
    }

    #[test]
    fn no_point_of_a_triangle_is_nearer_even_when_it_is_degenerate() {
        for seed in 0..200 {
            let [a, b, c, point] = [0, 1, 2, 3].map(|i| scattered(4 * seed + i));
            for triangle in [[a, b, c], [a, a, b], [a, b, a], [a, b, b], [a, a, a]] {
                let grid = (0..=40)
                    .flat_map(|u| (0..=40 - u).map(move |v| Vec3A::new(u as f32, v as f32, (40 - u - v) as f32)));
                let tried = grid
                    .map(|barycentrics| interpolate(triangle, barycentrics / 40.0).distance(point))
                    .fold(9.0, f32::min);
                let found = distance_squared(triangle, point).sqrt();
                assert!(found <= tried + 1e-5 && found > tried - 0.03, "{triangle:?}: {found} against {tried}");
            }
        }
    }

    #[test]
    fn a_bvh_finds_what_trying_every_face_finds_in_another_pose() {
        let faces: Vec<Face> = (0..101).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let pose = |seed: usize| -> Vec<_> { (0..303).map(|i| scattered(seed + i / 3) + scattered(i) * 0.1).collect() };
        let (bvh, points) = (Bvh::new(&pose(0), &faces), pose(500));
        for point in (900..950).map(scattered) {
            let least = faces.iter().map(|&face| distance_squared(corners(&points, face), point)).fold(9.0, f32::min);
            assert_eq!(bvh.pose(&points).nearest(point, Nearest::NOTHING, 0.0).distance_squared, least);
        }
    }
}
