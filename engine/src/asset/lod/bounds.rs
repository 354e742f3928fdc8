//! Spheres that hold a model at every moment of a clip.
//!
//! A skinned vertex is a weighted mean of the places where its joints would each take it, so a sphere holds it if it
//! holds a few balls that ride on each joint. A clip is halved again and again until, in each stretch of time, the
//! balls at the middle plus the farthest that they can travel within the stretch all fit.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::travel::{Motion, largest_weight, stretch};
use super::{Geometry, Sphere};
use crate::animation::Pose;
use crate::model::{ClipId, Model, Track};
use crate::{Cancelled, Progress};

/// How much wider than the poses that were tried a sphere may be before a stretch of time is halved.
const SLACK: f64 = 1.04;
/// The poses that place a sphere's centre.
const CENTERING_POSES: usize = 8;
/// The poses that one clip may cost, beyond [`POSES_PER_KEY`] for each key time. Past that, the sphere grows instead.
const SPARE_POSES: usize = 128;
const POSES_PER_KEY: usize = 4;
/// A joint's vertices are halved this many times, and each share gets a ball.
const BALL_SPLITS: u32 = 2;

#[derive(Clone, Copy)]
struct Ball {
    center: DVec3,
    radius: f64,
}

impl Ball {
    fn reach_from(&self, point: DVec3) -> f64 {
        self.center.distance(point) + self.radius
    }
}

/// For each joint, balls in its space around all that it pulls on.
struct Hull<'a> {
    model: &'a Model,
    balls: Vec<Vec<Ball>>,
}

/// The sphere at rest, then one for each clip.
pub(super) fn spheres(model: &Model, geometry: &Geometry, progress: &Progress) -> Result<Vec<Sphere>, Cancelled> {
    let hull = Hull::new(model, geometry);
    let count = model.clips().len() + 1;
    let sphere = |slot: usize| hull.sphere(slot.checked_sub(1).map(ClipId::new), progress);
    let spheres = (0..count).into_par_iter().map(sphere).collect();
    progress.report(1.0)?;
    spheres
}

/// The largest weight that each morph has in any clip, at rest, or when an application sets it.
pub(crate) fn morph_limits(model: &Model) -> Vec<f32> {
    let mut limits: Vec<f32> = model.morphs().iter().map(|morph| morph.rest_weight.abs().max(1.0)).collect();
    for track in model.clips().iter().flat_map(|clip| &clip.tracks) {
        if let Track::Morph(morph, keys) = track {
            limits[morph.index()] = limits[morph.index()].max(largest_weight(keys));
        }
    }
    limits
}

impl<'a> Hull<'a> {
    fn new(model: &'a Model, geometry: &Geometry) -> Self {
        let limits = morph_limits(model);
        let binds: Vec<_> = geometry.palette.iter().map(|entry| entry.joint_from_bind.as_daffine3()).collect();
        let stretches: Vec<_> = binds.iter().map(|bind| stretch(bind.matrix3)).collect();
        let mut points = vec![Vec::new(); model.joints().len()];
        for level in &geometry.levels {
            for vertex in &level.vertices {
                let offsets = level.morphs_of(vertex).iter();
                let reach: f64 = offsets
                    .map(|offset| offset.position.as_dvec3().length() * f64::from(limits[offset.morph.index()]))
                    .sum();
                for entry in level.influences_of(vertex).iter().map(|pull| pull.entry as usize) {
                    let center = binds[entry].transform_point3(vertex.position.as_dvec3());
                    points[geometry.palette[entry].joint.index()]
                        .push(Ball { center, radius: reach * stretches[entry] });
                }
            }
        }
        if geometry.palette.is_empty() {
            points.fill(vec![Ball { center: DVec3::ZERO, radius: 0.0 }]);
        }
        Self { model, balls: points.into_par_iter().map(|mut points| cover(&mut points, BALL_SPLITS)).collect() }
    }

    /// Each ball in model space, with its joint and how far it extends from that joint in the joint's space.
    fn posed(&self, pose: &Pose) -> impl Iterator<Item = (usize, f64, Ball)> {
        let joints = self.balls.iter().zip(&pose.model_from_joint).enumerate();
        joints.filter(|(_, (balls, _))| !balls.is_empty()).flat_map(|(joint, (balls, matrix))| {
            let matrix: DAffine3 = matrix.as_daffine3();
            let stretch = stretch(matrix.matrix3);
            balls.iter().map(move |ball| {
                let posed = Ball { center: matrix.transform_point3(ball.center), radius: ball.radius * stretch };
                (joint, ball.reach_from(DVec3::ZERO), posed)
            })
        })
    }

    fn sphere(&self, clip: Option<ClipId>, progress: &Progress) -> Result<Sphere, Cancelled> {
        let duration_s = clip.map_or(0.0, |clip| self.model.clips()[clip.index()].duration_s());
        let steps = if duration_s > 0.0 { CENTERING_POSES } else { 0 };
        let mut balls = Vec::new();
        for step in 0..=steps {
            let pose = Pose::sample(self.model, clip, duration_s * (step as f32 / CENTERING_POSES as f32));
            balls.extend(self.posed(&pose).map(|(_, _, ball)| ball));
        }
        let mut ball = enclose(&balls, 16);
        if let Some(clip) = clip.filter(|_| duration_s > 0.0) {
            ball.radius = self.radius_through(clip, ball, progress)?;
        }
        // The kernels work in single precision.
        let radius = ball.radius + 1e-5 * ball.reach_from(DVec3::ZERO);
        let center = ball.center.as_vec3();
        let finite = center.is_finite() && (radius as f32).is_finite();
        Ok(if finite {
            Sphere { center, radius: radius as f32 }
        } else {
            Sphere { center: Vec3::ZERO, radius: f32::MAX }
        })
    }

    /// The radius about `start`'s centre that holds the whole clip.
    fn radius_through(&self, clip: ClipId, start: Ball, progress: &Progress) -> Result<f64, Cancelled> {
        let motion = Motion::new(self.model, clip);
        let (mut seen, mut radius) = (start.radius, start.radius);
        let mut poses_left = SPARE_POSES + POSES_PER_KEY * motion.keys_s.len();
        let mut stretches = std::collections::VecDeque::from([(0.0, self.model.clips()[clip.index()].duration_s())]);
        while let Some((from_s, to_s)) = stretches.pop_front() {
            progress.report(0.0)?;
            let at_s = motion.split(from_s, to_s);
            let pose = Pose::sample(self.model, Some(clip), at_s);
            let drifts = motion.drifts(self.model, &pose, from_s, at_s, to_s);
            let mut possible = 0.0f64;
            for (joint, extent, ball) in self.posed(&pose) {
                let reach = ball.reach_from(start.center);
                seen = seen.max(reach);
                possible = possible.max(reach + drifts[joint].origin + drifts[joint].axes * extent);
            }
            if possible > (seen * SLACK).max(radius) && poses_left >= 2 && from_s < at_s && at_s < to_s {
                poses_left -= 2;
                stretches.extend([(from_s, at_s), (at_s, to_s)]);
            } else {
                radius = radius.max(possible);
            }
        }
        Ok(radius)
    }
}

fn corners(balls: &[Ball]) -> (DVec3, DVec3) {
    let grow = |(low, high): (DVec3, DVec3), ball: &Ball| {
        (low.min(ball.center - ball.radius), high.max(ball.center + ball.radius))
    };
    balls.iter().fold((DVec3::MAX, DVec3::MIN), grow)
}

/// Up to 2^`splits` balls around `balls`.
fn cover(balls: &mut [Ball], splits: u32) -> Vec<Ball> {
    if balls.len() <= 1 << splits {
        return balls.to_vec();
    }
    if splits == 0 {
        return vec![enclose(balls, 1)];
    }
    let (low, high) = corners(balls);
    let axis = (high - low).max_position();
    let middle = (low[axis] + high[axis]) / 2.0;
    let mut below = 0;
    for index in 0..balls.len() {
        if balls[index].center[axis] < middle {
            balls.swap(index, below);
            below += 1;
        }
    }
    let (first, second) = balls.split_at_mut(below);
    [cover(first, splits - 1), cover(second, splits - 1)].concat()
}

/// A ball around `balls`: the best of `tries` centres, from the middle of their box towards the farthest each time.
fn enclose(balls: &[Ball], tries: usize) -> Ball {
    let (low, high) = corners(balls);
    let mut center = (low + high) / 2.0;
    let mut best: Option<Ball> = None;
    for step in 0..tries {
        let reaches = balls.iter().map(|ball| (ball.reach_from(center), ball.center));
        let Some((radius, farthest)) = reaches.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        best = best.filter(|best| best.radius <= radius).or(Some(Ball { center, radius }));
        center = center.lerp(farthest, 1.0 / (step + 12) as f64);
    }
    best.unwrap_or(Ball { center: DVec3::ZERO, radius: 0.0 })
}
