//! Moving a cage's nodes, and the weights of their bones, to where they stand in best for the surface.
//!
//! This is stochastic gradient descent (Adam: Kingma and Ba, 2015) on the logarithm of a high norm of the distances
//! both ways, plus each sight's errors in covered area, in blurred coverage and in mean normal.

use glam::{Vec3A, Vec4};

use super::FEW_FACES;
use super::cage::{Cage, Node};
use super::outline::{Outline, Wanted};
use super::target::Target;
use crate::asset::lod::posing::Frame;
use crate::asset::lod::probe::nearest::{Tree, distance_squared, weights};
use crate::asset::lod::probe::spots::{self, Spot};
use crate::asset::lod::probe::{corners, mix};
use crate::asset::lod::study::SIDES;

/// The weights of the squared relative errors in area, blurred coverage and mean normal. At 30, an area that is 6% off
/// is as bad as an error that is 11% larger.
const AREA_WEIGHT: f32 = 30.0;
const COVERAGE_WEIGHT: f32 = 3.0;
const SHADING_WEIGHT: f32 = 10.0;
/// Under this many faces the weights rise: on a few pixels, what a level covers shows more than how far it strays.
const TINY_FACES: f32 = 24.0;
/// With more faces than this, flat shading is right on average by itself.
const SHADED_FACES: usize = 64;
const POSES_PER_STEP: usize = 4;
/// Steps are sized by distances between posed surfaces, and taken in bind space. Under a bone that magnifies more than
/// this they are shortened to match, or each would overshoot by more than the last.
const SAFE_MAGNIFICATION: f32 = 2.0;

struct Weights {
    area: f32,
    coverage: f32,
    shading: f32,
}

impl Weights {
    fn of(cage: &Cage) -> Self {
        let rise = (TINY_FACES / cage.faces.len() as f32).clamp(1.0, 4.0);
        Self {
            area: AREA_WEIGHT * rise.sqrt(),
            coverage: COVERAGE_WEIGHT * rise * rise,
            shading: SHADING_WEIGHT * rise.sqrt(),
        }
    }
}

/// What a cage is fitted to. No list is empty.
pub(super) struct Goal<'a> {
    pub targets: &'a [Target<'a>],
    pub wanted: &'a [Wanted<'a>],
    /// The poses of the sights.
    pub frames: &'a [Frame],
}

impl Goal<'_> {
    fn outline<'a>(&self, wanted: &'a Wanted, cage: &Cage) -> Outline<'a> {
        Outline::new(wanted, &cage.posed(&self.frames[wanted.sight.frame]), &cage.faces)
    }
}

/// For each node, the derivatives by its position and by its second bone's share.
pub(super) struct Gradient(pub Vec<Vec4>);

impl Gradient {
    /// Adds `posed`, a gradient by the nodes' places in `frame`.
    pub fn add(&mut self, cage: &Cage, frame: &Frame, posed: &[Vec3A], scale: f32) {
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
        spots.extend(spots::by_area(&points, &cage.faces, targets[0].probes.len().min(3 * cage.faces.len())));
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

/// The running means of a node's gradient and of its squares.
#[derive(Clone, Copy, Default)]
struct Moments {
    mean: Vec4,
    /// For the position, three times, and for the share.
    squares: Vec4,
}

impl Moments {
    /// The step, about 1 long, after `taken` others. It is shorter while the gradient is small beside `calm`, or nodes
    /// that are well placed would wander.
    fn step(&mut self, gradient: Vec4, taken: usize, calm: f32) -> Vec4 {
        let squares = Vec4::splat(gradient.truncate().length_squared()).with_w(gradient.w * gradient.w);
        *self = Self { mean: self.mean.lerp(gradient, 0.2), squares: self.squares.lerp(squares, 0.03) };
        let settled = |kept: f32| 1.0 - kept.powi(taken as i32 + 1);
        let size = (self.squares / settled(0.97)).map(f32::sqrt) + Vec4::splat(calm).with_w(0.1 * calm);
        Some(self.mean / settled(0.8) / size).filter(|step| step.is_finite()).unwrap_or_default()
    }
}

/// Fits `cage`, and returns about how far it then strays. A node's first steps are `rate` times that.
pub(super) fn fit(cage: &mut Cage, goal: &Goal, steps: usize, rate: f32) -> f32 {
    let mut distances = Distances::new(cage, goal.targets);
    let edges = cage.edges();
    let mut moments = vec![Moments::default(); cage.nodes.len()];
    // What it takes to hold the mean area from each side against the other terms: Lagrange multipliers.
    let mut pressures = [0.0; SIDES];
    let weights = Weights::of(cage);
    let sights_per_step = if cage.faces.len() <= FEW_FACES { 16 } else { 10 };
    let damping_of = |node: &Node| {
        let magnifications = goal.targets.iter().map(|target| node.magnification(target.frame));
        SAFE_MAGNIFICATION / magnifications.fold(SAFE_MAGNIFICATION, f32::max)
    };
    let dampings: Vec<f32> = cage.nodes.iter().map(damping_of).collect();
    let mut sights = goal.wanted.iter().cycle();
    for step in 0..steps {
        let mut gradient = Gradient(vec![Vec4::ZERO; cage.nodes.len()]);
        for pose in (0..POSES_PER_STEP).map(|turn| (step * POSES_PER_STEP + turn) % goal.targets.len()) {
            let (posed, mean) = distances.gradient(cage, pose, &goal.targets[pose]);
            distances.mean = (0.9 * distances.mean + 0.1 * mean).max(1e-18);
            gradient.add(cage, goal.targets[pose].frame, &posed, 1.0 / (distances.mean * POSES_PER_STEP as f32));
        }
        for wanted in sights.by_ref().take(sights_per_step) {
            let (outline, pressure) = (goal.outline(wanted, cage), &mut pressures[wanted.sight.side]);
            let excess = 2.0 * weights.area * (outline.ratio - 1.0).clamp(-0.5, 0.5);
            *pressure += 0.03 * excess;
            let mut posed = outline.gradient(&edges, excess + *pressure, weights.coverage);
            if cage.faces.len() <= SHADED_FACES {
                outline.add_shading(&cage.faces, weights.shading, &mut posed);
            }
            gradient.add(cage, &goal.frames[wanted.sight.frame], &posed, 1.0 / sights_per_step as f32);
        }
        let pace = rate * (1.0 - step as f32 / steps as f32) * distances.norm();
        let typical = gradient.0.iter().map(|push| push.truncate().length()).sum::<f32>() / cage.nodes.len() as f32;
        debug_assert!(pace.is_finite(), "the repertoire keeps distances small enough for their sixth powers");
        for (index, node) in cage.nodes.iter_mut().enumerate() {
            let change = moments[index].step(gradient.0[index], step, typical / 2.0 + 1e-6) * (pace * dampings[index]);
            node.shift(-Vec3A::from_vec4(change));
            // Two bones take a node about a fifth of a unit apart.
            node.share = (node.share - 5.0 * change.w).clamp(0.0, 1.0);
        }
    }
    distances.norm()
}

/// How badly `cage` does, on the scale of the logarithm of its error.
pub(super) fn loss(cage: &Cage, goal: &Goal) -> f32 {
    let weights = Weights::of(cage);
    let miss = |wanted| {
        let outline = goal.outline(wanted, cage);
        // Area counts thrice: what is off here will not be mended later, and may get the level refused.
        3.0 * weights.area * (outline.ratio - 1.0).powi(2) + weights.coverage * outline.mismatch()
    };
    let misses: f32 = goal.wanted.iter().map(miss).sum();
    Distances::new(cage, goal.targets).norm().ln() + misses / goal.wanted.len() as f32
}
