//! Optimises the positions and the bone weights of a proxy mesh's vertices, so that it best stands in for the surface.
//!
//! This is stochastic gradient descent (Adam: Kingma and Ba, 2015) on the logarithm of a high norm of the distances
//! both ways, plus each reference view's errors in covered area, in blurred coverage and in mean normal.

use glam::{Vec3A, Vec4};

use super::proxy::{ProxyMesh, ProxyVertex};
use super::silhouette::{Silhouette, TargetCoverage};
use super::target::PosedTarget;
use crate::asset::lod::posing::PalettePose;
use crate::asset::lod::reference_views::VIEW_AXIS_COUNT;
use crate::asset::lod::triangles::nearest::{Bvh, barycentrics, distance_squared};
use crate::asset::lod::triangles::samples::{self, SurfaceSample};
use crate::asset::lod::triangles::{corners, interpolate};

/// Proxy meshes with no more faces than this draw most of a crowd, so each is the best of several trials, fitted to
/// more views.
pub(super) const FEW_FACES: usize = 32;

/// The weights of the squared relative errors in area, blurred coverage and mean normal. At 30, an area that is 6% off
/// is as bad as an error that is 11% larger.
const AREA_WEIGHT: f32 = 30.0;
const COVERAGE_WEIGHT: f32 = 3.0;
const SHADING_WEIGHT: f32 = 10.0;
/// Under this many faces the weights rise: on a few pixels, what an LOD covers shows more than its distance from the surface.
const TINY_FACES: f32 = 24.0;
/// With more faces than this, flat shading is right on average by itself.
const SHADED_FACES: usize = 64;
const POSES_PER_STEP: usize = 4;
/// Steps are sized by distances between posed surfaces, and taken in bind space. Under a bone that magnifies more than
/// this they are shortened to match, or each would overshoot by more than the last.
const SAFE_MAGNIFICATION: f32 = 2.0;

/// The weights of the loss's terms for one proxy mesh.
struct LossWeights {
    area: f32,
    coverage: f32,
    shading: f32,
}

impl LossWeights {
    fn of(proxy: &ProxyMesh) -> Self {
        let rise = (TINY_FACES / proxy.faces.len() as f32).clamp(1.0, 4.0);
        Self {
            area: AREA_WEIGHT * rise.sqrt(),
            coverage: COVERAGE_WEIGHT * rise * rise,
            shading: SHADING_WEIGHT * rise.sqrt(),
        }
    }
}

/// What a proxy mesh is fitted to. No list is empty.
pub(super) struct FitTargets<'a> {
    pub targets: &'a [PosedTarget<'a>],
    pub coverage: &'a [TargetCoverage<'a>],
    /// The poses that the reference views show.
    pub frames: &'a [PalettePose],
}

impl FitTargets<'_> {
    fn silhouette<'a>(&self, coverage: &'a TargetCoverage, proxy: &ProxyMesh) -> Silhouette<'a> {
        Silhouette::new(coverage, &proxy.posed(&self.frames[coverage.view.frame]), &proxy.faces)
    }
}

/// For each vertex, the derivatives by its position and by its second bone's share.
pub(super) struct Gradient(pub Vec<Vec4>);

impl Gradient {
    /// Applies the chain rule through skinning: adds `posed`, a gradient by the vertices' positions in `frame`, times
    /// `scale`.
    pub fn add(&mut self, proxy: &ProxyMesh, frame: &PalettePose, posed: &[Vec3A], scale: f32) {
        for ((sum, vertex), &derivative) in
            self.0.iter_mut().zip(&proxy.vertices).zip(posed).filter(|(_, derivative)| **derivative != Vec3A::ZERO)
        {
            let [first, second] = vertex.matrices(frame);
            let by_position = first
                .matrix3
                .transpose_mul_vec3a(derivative)
                .lerp(second.matrix3.transpose_mul_vec3a(derivative), vertex.share);
            let by_share =
                derivative.dot(second.transform_point3a(vertex.position) - first.transform_point3a(vertex.position));
            *sum += by_position.extend(by_share) * scale;
        }
    }
}

/// The distance term of the loss: the 6-norm of the distances from the probes to the mesh, and from the mesh's samples
/// to the surface.
struct DistanceTerm {
    /// For each target, the face that was last found nearest to each probe.
    owners: Vec<Vec<u32>>,
    fans: Vec<Vec<u32>>,
    samples: Vec<SurfaceSample>,
    /// The running mean of the sixth powers.
    mean: f32,
}

impl DistanceTerm {
    fn new(proxy: &ProxyMesh, targets: &[PosedTarget]) -> Self {
        let points = proxy.points();
        let bvh = Bvh::new(&points, &proxy.faces);
        let found: Vec<_> = targets.iter().map(|target| target.owners(proxy, &bvh)).collect();
        let powers = || found.iter().flatten().map(|found| found.distance_squared.powi(3));
        let mut samples = samples::at_corners(&points, &proxy.faces);
        samples.extend(samples::by_area(&points, &proxy.faces, targets[0].probes.len().min(3 * proxy.faces.len())));
        let owners = found.iter().map(|found| found.iter().map(|found| found.face).collect()).collect();
        Self { owners, fans: proxy.fans(), samples, mean: (powers().sum::<f32>() / powers().count() as f32).max(1e-18) }
    }

    fn norm(&self) -> f32 {
        self.mean.powf(1.0 / 6.0)
    }

    /// The gradient of the mean sixth power in one pose, over six; and that mean.
    fn gradient(&mut self, proxy: &ProxyMesh, pose: usize, target: &PosedTarget) -> (Vec<Vec3A>, f32) {
        let points = proxy.posed(target.frame);
        let (mut gradient, mut mean) = (vec![Vec3A::ZERO; points.len()], 0.0);
        let mut accumulate = |face: u32, barycentrics: Vec3A, offset: Vec3A, share: f32| {
            let fourth = offset.length_squared().powi(2) * share;
            mean += fourth * offset.length_squared();
            for (corner, weight) in proxy.faces[face as usize].into_iter().zip(barycentrics.to_array()) {
                gradient[corner as usize] += offset * (fourth * weight);
            }
        };
        let triangle = |face: u32| corners(&points, proxy.faces[face as usize]);
        let near = (0.6 * self.norm()).powi(2);
        for (&probe, owner) in target.probes.iter().zip(&mut self.owners[pose]) {
            let mut gap_squared = distance_squared(triangle(*owner), probe);
            if gap_squared > near {
                let corner = proxy.faces[*owner as usize][barycentrics(triangle(*owner), probe).max_position()];
                for &face in &self.fans[corner as usize] {
                    let other = distance_squared(triangle(face), probe);
                    if other < gap_squared {
                        gap_squared = other;
                        *owner = face;
                    }
                }
                let barycentrics = barycentrics(triangle(*owner), probe);
                accumulate(
                    *owner,
                    barycentrics,
                    interpolate(triangle(*owner), barycentrics) - probe,
                    1.0 / target.probes.len() as f32,
                );
            }
        }
        for sample in &self.samples {
            accumulate(
                sample.face,
                sample.barycentrics,
                target.field.offset(sample.on(&points, &proxy.faces)),
                1.0 / self.samples.len() as f32,
            );
        }
        (gradient, mean)
    }
}

/// Adam's state for one vertex: the running means of its gradient and of that gradient's squares.
#[derive(Clone, Copy, Default)]
struct AdamMoments {
    mean: Vec4,
    /// The squared length for the position in x, y and z, and the square for the bone weight in w.
    squares: Vec4,
}

impl AdamMoments {
    /// The next step, about 1 long, after `taken` others. It is shorter while the gradient is small beside `epsilon`,
    /// or vertices that are well placed would wander.
    fn step(&mut self, gradient: Vec4, taken: usize, epsilon: f32) -> Vec4 {
        let squares = Vec4::splat(gradient.truncate().length_squared()).with_w(gradient.w * gradient.w);
        *self = Self { mean: self.mean.lerp(gradient, 0.2), squares: self.squares.lerp(squares, 0.03) };
        let bias_correction = |kept: f32| 1.0 - kept.powi(taken as i32 + 1);
        let size = (self.squares / bias_correction(0.97)).map(f32::sqrt) + Vec4::splat(epsilon).with_w(0.1 * epsilon);
        Some(self.mean / bias_correction(0.8) / size).filter(|step| step.is_finite()).unwrap_or_default()
    }
}

/// Fits `proxy`, and returns about how far it then is from the surface. A vertex's first steps are `rate` times that
/// distance.
pub(super) fn fit(proxy: &mut ProxyMesh, goal: &FitTargets, steps: usize, rate: f32) -> f32 {
    let mut distances = DistanceTerm::new(proxy, goal.targets);
    let edges = proxy.edges();
    let mut moments = vec![AdamMoments::default(); proxy.vertices.len()];
    // Lagrange multipliers, which hold the mean area along each view axis against the other terms.
    let mut multipliers = [0.0; VIEW_AXIS_COUNT];
    let loss_weights = LossWeights::of(proxy);
    let views_per_step = if proxy.faces.len() <= FEW_FACES { 16 } else { 10 };
    let damping_of = |vertex: &ProxyVertex| {
        let magnifications = goal.targets.iter().map(|target| vertex.magnification(target.frame));
        SAFE_MAGNIFICATION / magnifications.fold(SAFE_MAGNIFICATION, f32::max)
    };
    let dampings: Vec<f32> = proxy.vertices.iter().map(damping_of).collect();
    let mut views = goal.coverage.iter().cycle();
    for step in 0..steps {
        let mut gradient = Gradient(vec![Vec4::ZERO; proxy.vertices.len()]);
        for pose in (0..POSES_PER_STEP).map(|turn| (step * POSES_PER_STEP + turn) % goal.targets.len()) {
            let (posed, mean) = distances.gradient(proxy, pose, &goal.targets[pose]);
            distances.mean = (0.9 * distances.mean + 0.1 * mean).max(1e-18);
            gradient.add(proxy, goal.targets[pose].frame, &posed, 1.0 / (distances.mean * POSES_PER_STEP as f32));
        }
        for coverage in views.by_ref().take(views_per_step) {
            let (silhouette, multiplier) = (goal.silhouette(coverage, proxy), &mut multipliers[coverage.view.axis]);
            let excess = 2.0 * loss_weights.area * (silhouette.ratio - 1.0).clamp(-0.5, 0.5);
            *multiplier += 0.03 * excess;
            let mut posed = silhouette.gradient(&edges, excess + *multiplier, loss_weights.coverage);
            if proxy.faces.len() <= SHADED_FACES {
                silhouette.add_shading(&proxy.faces, loss_weights.shading, &mut posed);
            }
            gradient.add(proxy, &goal.frames[coverage.view.frame], &posed, 1.0 / views_per_step as f32);
        }
        let step_size = rate * (1.0 - step as f32 / steps as f32) * distances.norm();
        let typical = gradient.0.iter().map(|derivative| derivative.truncate().length()).sum::<f32>()
            / proxy.vertices.len() as f32;
        debug_assert!(step_size.is_finite(), "the sample poses keep distances small enough for their sixth powers");
        for (index, vertex) in proxy.vertices.iter_mut().enumerate() {
            let change =
                moments[index].step(gradient.0[index], step, typical / 2.0 + 1e-6) * (step_size * dampings[index]);
            vertex.shift(-Vec3A::from_vec4(change));
            // A vertex's two bones put it about a fifth of a unit apart, so its weight takes steps five times as long.
            vertex.share = (vertex.share - 5.0 * change.w).clamp(0.0, 1.0);
        }
    }
    distances.norm()
}

/// The loss, for choosing among trials. Its scale is that of the logarithm of the error.
pub(super) fn loss(proxy: &ProxyMesh, goal: &FitTargets) -> f32 {
    let loss_weights = LossWeights::of(proxy);
    let miss = |coverage| {
        let silhouette = goal.silhouette(coverage, proxy);
        // Area counts thrice: what is off here will not be mended later, and may get the LOD refused.
        3.0 * loss_weights.area * (silhouette.ratio - 1.0).powi(2) + loss_weights.coverage * silhouette.mismatch()
    };
    let misses: f32 = goal.coverage.iter().map(miss).sum();
    DistanceTerm::new(proxy, goal.targets).norm().ln() + misses / goal.coverage.len() as f32
}
