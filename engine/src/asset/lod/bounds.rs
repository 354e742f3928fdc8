//! Spheres that hold a model at every moment of a clip.
//!
//! A skinned vertex is a weighted mean of the positions that its joints would each give it, so a sphere holds it if it
//! holds a few balls that ride on each joint. A clip's time is bisected until, in each interval, the balls at the
//! middle plus the farthest that they can move within the interval all fit.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::motion_bounds::{ClipMotion, largest_weight, max_scale};
use super::{Geometry, Sphere};
use crate::animation::Pose;
use crate::model::{ClipId, Model, Track};
use crate::{Cancelled, Progress};

/// An interval is split while its bound is more than this many times the radius that the sampled poses need.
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
    /// The distance from `point` to the far side of the ball.
    fn reach_from(&self, point: DVec3) -> f64 {
        self.center.distance(point) + self.radius
    }
}

/// For each joint, a few balls in its own space around all the vertices that it influences.
struct JointBalls(Vec<Vec<Ball>>);

/// The bounding sphere of the rest pose, then one for each clip.
pub(super) fn spheres(model: &Model, geometry: &Geometry, progress: &Progress) -> Result<Vec<Sphere>, Cancelled> {
    let balls_by_joint = JointBalls::new(model, geometry);
    let count = model.clips().len() + 1;
    let skeletons = model.skeletons();
    let sphere = |slot: usize| balls_by_joint.sphere(&skeletons, slot.checked_sub(1).map(ClipId::new), progress);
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

impl JointBalls {
    fn new(model: &Model, geometry: &Geometry) -> Self {
        let limits = morph_limits(model);
        let binds: Vec<_> = geometry.palette.iter().map(|entry| entry.joint_from_bind.as_daffine3()).collect();
        let scales: Vec<_> = binds.iter().map(|bind| max_scale(bind.matrix3)).collect();
        let mut points = vec![Vec::new(); model.joints().len()];
        for lod in geometry.all_lods() {
            for vertex in &lod.vertices {
                let offsets = lod.morphs_of(vertex).iter();
                let reach: f64 = offsets
                    .map(|offset| offset.position.as_dvec3().length() * f64::from(limits[offset.morph.index()]))
                    .sum();
                for entry in lod.influences_of(vertex).iter().map(|influence| influence.entry as usize) {
                    let center = binds[entry].transform_point3(vertex.position.as_dvec3());
                    points[geometry.palette[entry].joint.index()].push(Ball { center, radius: reach * scales[entry] });
                }
            }
        }
        if geometry.palette.is_empty() {
            points.fill(vec![Ball { center: DVec3::ZERO, radius: 0.0 }]);
        }
        Self(points.into_par_iter().map(|mut points| cover(&mut points, BALL_SPLITS)).collect())
    }

    /// Each ball in model space, with its joint and how far it extends from that joint in the joint's space.
    fn posed(&self, pose: &Pose) -> impl Iterator<Item = (usize, f64, Ball)> {
        let joints = self.0.iter().zip(&pose.model_from_joint).enumerate();
        joints.filter(|(_, (balls, _))| !balls.is_empty()).flat_map(|(joint, (balls, matrix))| {
            let matrix: DAffine3 = matrix.as_daffine3();
            let scale = max_scale(matrix.matrix3);
            balls.iter().map(move |ball| {
                let posed = Ball { center: matrix.transform_point3(ball.center), radius: ball.radius * scale };
                (joint, ball.reach_from(DVec3::ZERO), posed)
            })
        })
    }

    /// `skeletons` has the model in each of its builds.
    fn sphere(&self, skeletons: &[Model], clip: Option<ClipId>, progress: &Progress) -> Result<Sphere, Cancelled> {
        let duration_s = clip.map_or(0.0, |clip| skeletons[0].clips()[clip.index()].duration_s());
        let steps = if duration_s > 0.0 { CENTERING_POSES } else { 0 };
        let mut balls = Vec::new();
        for (model, step) in skeletons.iter().flat_map(|model| (0..=steps).map(move |step| (model, step))) {
            let pose = Pose::sample(model, clip, duration_s * (step as f32 / CENTERING_POSES as f32));
            balls.extend(self.posed(&pose).map(|(_, _, ball)| ball));
        }
        let mut ball = enclose(&balls, 16);
        if let Some(clip) = clip.filter(|_| duration_s > 0.0) {
            let start = ball;
            for model in skeletons {
                ball.radius = ball.radius.max(self.radius_through(model, clip, start, progress)?);
            }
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
    fn radius_through(&self, model: &Model, clip: ClipId, start: Ball, progress: &Progress) -> Result<f64, Cancelled> {
        let motion = ClipMotion::new(model, clip);
        let (mut sampled, mut radius) = (start.radius, start.radius);
        let mut poses_left = SPARE_POSES + POSES_PER_KEY * motion.keys_s.len();
        let mut intervals = std::collections::VecDeque::from([(0.0, model.clips()[clip.index()].duration_s())]);
        while let Some((from_s, to_s)) = intervals.pop_front() {
            progress.report(0.0)?;
            let at_s = motion.split(from_s, to_s);
            let pose = Pose::sample(model, Some(clip), at_s);
            let drifts = motion.drifts(model, &pose, from_s, at_s, to_s);
            let mut bound = 0.0f64;
            for (joint, joint_distance, ball) in self.posed(&pose) {
                let reach = ball.reach_from(start.center);
                sampled = sampled.max(reach);
                bound = bound.max(reach + drifts[joint].origin + drifts[joint].axes * joint_distance);
            }
            if bound > (sampled * SLACK).max(radius) && poses_left >= 2 && from_s < at_s && at_s < to_s {
                poses_left -= 2;
                intervals.extend([(from_s, at_s), (at_s, to_s)]);
            } else {
                radius = radius.max(bound);
            }
        }
        Ok(radius)
    }
}

fn bounding_box(balls: &[Ball]) -> (DVec3, DVec3) {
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
    let (low, high) = bounding_box(balls);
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
    let (low, high) = bounding_box(balls);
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
