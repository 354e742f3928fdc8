//! Moving a cage's nodes, and the weights of their bones, to where they stand in best for the surface.
//!
//! This is stochastic gradient descent (Adam: Kingma and Ba, 2015) on the sum of three terms: the logarithm of a high
//! norm of the distances both ways, each sight's error in covered area, and the difference in blurred coverage.

use glam::{Vec3A, Vec4};

use super::cage::Cage;
use super::outline::{Outline, Wanted};
use super::target::Target;
use crate::detail::posing::Frame;
use crate::detail::probe::nearest::{Tree, distance_squared, weights};
use crate::detail::probe::spots::{self, Spot};
use crate::detail::probe::{corners, mix};

const POSES_PER_STEP: usize = 2;
const SIGHTS_PER_STEP: usize = 6;

/// What a cage is fitted to. No list is empty.
pub(super) struct Goal<'a> {
    pub targets: &'a [Target<'a>],
    pub wanted: &'a [Wanted<'a>],
    /// The poses of the sights.
    pub frames: &'a [Frame],
}

/// For each node, the derivatives by its position and by its second bone's share.
struct Gradient(Vec<Vec4>);

impl Gradient {
    /// Adds `posed`, a gradient by the nodes' places in `frame`.
    fn add(&mut self, cage: &Cage, frame: &Frame, posed: &[Vec3A], scale: f32) {
        for ((sum, node), &push) in
            self.0.iter_mut().zip(&cage.nodes).zip(posed).filter(|(_, push)| **push != Vec3A::ZERO)
        {
            let [first, second] = node.matrices(frame);
            let by_position =
                first.matrix3.transpose_mul_vec3a(push).lerp(second.matrix3.transpose_mul_vec3a(push), node.share);
            let by_share = push.dot(second.transform_point3a(node.position) - first.transform_point3a(node.position));
            *sum += by_position.extend(by_share) * scale;
        }
    }
}

/// The distance term.
struct Distances {
    /// For each target, the face that was last found nearest to each probe.
    owners: Vec<Vec<u32>>,
    fans: Vec<Vec<u32>>,
    spots: Vec<Spot>,
    /// The running mean of the sixth powers.
    mean: f32,
}

impl Distances {
    fn new(cage: &Cage, targets: &[Target]) -> Self {
        let points = cage.points();
        let tree = Tree::new(&points, &cage.faces);
        let found: Vec<_> = targets.iter().map(|target| target.owners(cage, &tree)).collect();
        let powers = || found.iter().flatten().map(|found| found.distance_squared.powi(3));
        let mut spots = spots::at_corners(&points, &cage.faces);
        spots.extend(spots::by_area(&points, &cage.faces, targets[0].probes.len().min(4 * cage.faces.len())));
        let owners = found.iter().map(|found| found.iter().map(|found| found.face).collect()).collect();
        Self { owners, fans: cage.fans(), spots, mean: (powers().sum::<f32>() / powers().count() as f32).max(1e-18) }
    }

    fn norm(&self) -> f32 {
        self.mean.powf(1.0 / 6.0)
    }

    /// The gradient of the mean sixth power in one pose, over six; and that mean.
    fn gradient(&mut self, cage: &Cage, pose: usize, target: &Target) -> (Vec<Vec3A>, f32) {
        let points = cage.posed(target.frame);
        let (mut gradient, mut mean) = (vec![Vec3A::ZERO; points.len()], 0.0);
        let mut pull = |face: u32, weights: Vec3A, offset: Vec3A, share: f32| {
            let fourth = offset.length_squared().powi(2) * share;
            mean += fourth * offset.length_squared();
            for (corner, weight) in cage.faces[face as usize].into_iter().zip(weights.to_array()) {
                gradient[corner as usize] += offset * (fourth * weight);
            }
        };
        let triangle = |face: u32| corners(&points, cage.faces[face as usize]);
        let near = (0.6 * self.norm()).powi(2);
        for (&probe, owner) in target.probes.iter().zip(&mut self.owners[pose]) {
            let mut gap = distance_squared(triangle(*owner), probe);
            if gap > near {
                let corner = cage.faces[*owner as usize][weights(triangle(*owner), probe).max_position()];
                for &face in &self.fans[corner as usize] {
                    let other = distance_squared(triangle(face), probe);
                    (gap, *owner) = if other < gap { (other, face) } else { (gap, *owner) };
                }
                let weights = weights(triangle(*owner), probe);
                pull(*owner, weights, mix(triangle(*owner), weights) - probe, 1.0 / target.probes.len() as f32);
            }
        }
        for spot in &self.spots {
            pull(
                spot.face,
                spot.weights,
                target.field.offset(spot.on(&points, &cage.faces)),
                1.0 / self.spots.len() as f32,
            );
        }
        (gradient, mean)
    }
}

/// Fits `cage`, and returns about how far it then strays.
pub(super) fn fit(cage: &mut Cage, goal: &Goal, steps: usize) -> f32 {
    let (area_weight, local_weight, rate) = (30.0, 3.0, 0.25);
    let mut distances = Distances::new(cage, goal.targets);
    let edges = cage.edges();
    let mut moments = vec![(Vec4::ZERO, 0.0, 0.0); cage.nodes.len()];
    // What it takes to hold the mean area against the pull of the other terms: a Lagrange multiplier.
    let mut pressure = 0.0;
    for step in 0..steps {
        let mut gradient = Gradient(vec![Vec4::ZERO; cage.nodes.len()]);
        for pose in (0..POSES_PER_STEP).map(|turn| (step * POSES_PER_STEP + turn) % goal.targets.len()) {
            let (posed, mean) = distances.gradient(cage, pose, &goal.targets[pose]);
            distances.mean = (0.9 * distances.mean + 0.1 * mean).max(1e-18);
            gradient.add(cage, goal.targets[pose].frame, &posed, 1.0 / (distances.mean * POSES_PER_STEP as f32));
        }
        for wanted in goal.wanted.iter().cycle().skip(step * SIGHTS_PER_STEP % goal.wanted.len()).take(SIGHTS_PER_STEP)
        {
            let frame = &goal.frames[wanted.sight.frame];
            let outline = Outline::new(wanted, &cage.posed(frame), &cage.faces);
            let excess = 2.0 * area_weight * (outline.ratio - 1.0).clamp(-0.5, 0.5);
            pressure += 0.01 * excess;
            gradient.add(
                cage,
                frame,
                &outline.gradient(&edges, excess + pressure, local_weight),
                1.0 / SIGHTS_PER_STEP as f32,
            );
        }
        let pace = rate * (1.0 - step as f32 / steps as f32);
        let (settled, settled_squares) = (1.0 - 0.8f32.powi(step as i32 + 1), 1.0 - 0.97f32.powi(step as i32 + 1));
        for ((node, (mean, moved, shared)), push) in cage.nodes.iter_mut().zip(&mut moments).zip(gradient.0) {
            *mean = mean.lerp(push, 0.2);
            *moved += 0.03 * (push.truncate().length_squared() - *moved);
            *shared += 0.03 * (push.w * push.w - *shared);
            let normalised = |squares: f32| *mean / settled / ((squares / settled_squares).sqrt() + 1e-3);
            let change = Vec3A::from_vec4(normalised(*moved)).extend(normalised(*shared).w) * pace;
            if change.is_finite() {
                node.position -= Vec3A::from_vec4(change) * distances.norm();
                node.share = (node.share - 0.3 * change.w).clamp(0.0, 1.0);
            }
        }
    }
    distances.norm()
}

/// Swells or shrinks `cage`, by at most `limit`, until on average it covers the wanted area.
pub(super) fn restore_area(cage: &mut Cage, goal: &Goal, limit: f32) {
    let edges = cage.edges();
    let (mut gradient, mut ratio) = (Gradient(vec![Vec4::ZERO; cage.nodes.len()]), 0.0);
    let share = 1.0 / goal.wanted.len() as f32;
    for wanted in goal.wanted {
        let frame = &goal.frames[wanted.sight.frame];
        let outline = Outline::new(wanted, &cage.posed(frame), &cage.faces);
        ratio += outline.ratio * share;
        gradient.add(cage, frame, &outline.gradient(&edges, 1.0, 0.0), share);
    }
    let pushes = || gradient.0.iter().map(|&push| Vec3A::from_vec4(push));
    let distance = (1.0 - ratio) / pushes().map(Vec3A::length).sum::<f32>();
    if distance.is_finite() {
        for (node, push) in cage.nodes.iter_mut().zip(pushes()) {
            node.position += push.normalize_or_zero() * distance.clamp(-limit, limit);
        }
    }
}
