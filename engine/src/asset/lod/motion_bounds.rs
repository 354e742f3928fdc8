//! Upper bounds on how far tracks and joints can move between two times, for bounding spheres that hold between samples too.

use glam::{DMat3, DVec3, DVec4, Quat, Vec3};

use crate::animation::Pose;
use crate::model::{ClipId, Interpolation, Keys, Model, Track};

/// An upper bound on how far a point that rides on a joint moves from where it is in one pose.
#[derive(Clone, Copy, Default)]
pub(super) struct Drift {
    /// How far the joint's origin moves.
    pub origin: f64,
    /// How much further a point moves for each unit of its distance from that origin.
    pub axes: f64,
}

/// The tracks of a clip that move joints.
pub(super) struct ClipMotion<'a> {
    /// For each joint, the paths of its position, its rotation and its scale, where those change.
    paths: Vec<[Option<PathLength<'a>>; 3]>,
    /// For each joint, the length of its position and its largest scale factor at any key, plus what splines add.
    sizes: Vec<[f64; 2]>,
    /// The distinct times of the keys, in order.
    pub keys_s: Vec<f32>,
}

impl<'a> ClipMotion<'a> {
    pub fn new(model: &'a Model, clip: ClipId) -> Self {
        let rests = model.joints().iter().map(|joint| joint.rest);
        let mut sizes: Vec<_> =
            rests.map(|rest| [rest.position.as_dvec3().length(), rest.scale.abs().max_element().into()]).collect();
        let mut paths: Vec<[Option<PathLength>; 3]> = model.joints().iter().map(|_| Default::default()).collect();
        let (mut keys_s, mut last_times_s) = (Vec::new(), &[][..]);
        for track in &model.clips()[clip.index()].tracks {
            let (joint, channel, path) = match track {
                Track::Position(joint, keys) => {
                    sizes[joint.index()][0] = largest(keys, DVec3::length);
                    (joint, 0, PathLength::of_vectors(keys))
                }
                Track::Rotation(joint, keys) => (joint, 1, PathLength::of_rotations(keys)),
                Track::Scale(joint, keys) => {
                    sizes[joint.index()][1] = largest(keys, |scale| scale.abs().max_element());
                    (joint, 2, PathLength::of_vectors(keys))
                }
                Track::Morph(..) => continue,
            };
            if !path.is_still() && track.times_s() != last_times_s {
                last_times_s = track.times_s();
                keys_s.extend_from_slice(last_times_s);
            }
            paths[joint.index()][channel] = (!path.is_still()).then_some(path);
        }
        keys_s.sort_by(f32::total_cmp);
        keys_s.dedup();
        Self { paths, sizes, keys_s }
    }

    /// Where to split an interval: at a key if there is one inside, so that jumps end up between intervals.
    pub fn split(&self, from_s: f32, to_s: f32) -> f32 {
        let later = &self.keys_s[self.keys_s.partition_point(|&key| key <= from_s)..];
        let inside = &later[..later.partition_point(|&key| key < to_s)];
        inside.get(inside.len() / 2).copied().unwrap_or(from_s / 2.0 + to_s / 2.0)
    }

    /// How far each joint can move from `pose`, which is the one at `at_s`, between `from_s` and `to_s`.
    pub fn drifts(&self, model: &Model, pose: &Pose, from_s: f32, at_s: f32, to_s: f32) -> Vec<Drift> {
        let mut drifts: Vec<Drift> = Vec::with_capacity(self.paths.len());
        for ((joint, paths), &[offset, scale]) in model.joints().iter().zip(&self.paths).zip(&self.sizes) {
            let [moved, turned, scaled] =
                paths.each_ref().map(|path| path.as_ref().map_or(0.0, |path| path.max_change(from_s, at_s, to_s)));
            let (above, parent_scale) = joint.parent.map_or((Drift::default(), 1.0), |parent| {
                (drifts[parent.index()], max_scale(pose.model_from_joint[parent.index()].matrix3.as_dmat3()))
            });
            drifts.push(Drift {
                origin: above.origin + above.axes * offset + parent_scale * moved,
                axes: above.axes * scale + parent_scale * (turned.min(2.0) * scale + scaled),
            });
        }
        drifts
    }
}

/// An upper bound on how much `matrix` lengthens a vector (Gershgorin's), which is exact without shear.
pub(super) fn max_scale(matrix: DMat3) -> f64 {
    let gram = matrix.transpose() * matrix;
    (gram.x_axis.abs() + gram.y_axis.abs() + gram.z_axis.abs()).max_element().sqrt()
}

/// An upper bound on the length of a track's path, as a function of time. For rotations, in radians.
struct PathLength<'a> {
    times_s: &'a [f32],
    /// The length up to each key.
    lengths: Vec<f64>,
    /// Whether the value holds between keys, and so covers each length at once.
    is_stepped: bool,
}

impl<'a> PathLength<'a> {
    pub fn of_vectors(keys: &'a Keys<Vec3>) -> Self {
        let widen = |value: Vec3| value.extend(0.0).as_dvec4();
        Self::new(keys, widen, DVec4::distance, |controls| top_speed(&controls))
    }

    pub fn of_rotations(keys: &'a Keys<Quat>) -> Self {
        let arc = |a: DVec4, b: DVec4| 4.0 * (a.distance(b).min(a.distance(-b)) / 2.0).min(1.0).asin();
        let spline = |controls: [DVec4; 4]| {
            // Normalising speeds the curve up by as much as it comes near the origin.
            let middle = (controls[0] + controls[3]).normalize_or_zero();
            let nearest = controls.iter().map(|control| control.dot(middle)).fold(f64::MAX, f64::min);
            2.0 * top_speed(&controls) / nearest.max(1e-6)
        };
        Self::new(keys, |value| DVec4::from_array(value.as_dquat().to_array()), arc, spline)
    }

    fn new<T: Copy>(
        keys: &'a Keys<T>,
        widen: impl Fn(T) -> DVec4,
        straight: impl Fn(DVec4, DVec4) -> f64,
        spline: impl Fn([DVec4; 4]) -> f64,
    ) -> Self {
        let mut lengths = vec![0.0];
        for key in 0..keys.times_s.len().saturating_sub(1) {
            let length = match keys.interpolation {
                Interpolation::CubicSpline => spline(controls(keys, key, &widen)),
                _ => straight(widen(keys.values[key]), widen(keys.values[key + 1])),
            };
            lengths.push(lengths[key] + length);
        }
        Self { times_s: &keys.times_s, lengths, is_stepped: keys.interpolation == Interpolation::Step }
    }

    pub fn is_still(&self) -> bool {
        self.lengths.last() == Some(&0.0)
    }

    /// The farthest that the value gets from what it is at `at_s`, from `from_s` up to but not including `to_s`.
    pub fn max_change(&self, from_s: f32, at_s: f32, to_s: f32) -> f64 {
        let [from, at] = [from_s, at_s].map(|time| self.length(time, self.times_s.partition_point(|&key| key <= time)));
        (at - from).max(self.length(to_s, self.times_s.partition_point(|&key| key < to_s)) - at)
    }

    /// The length up to `time_s`. `next` is the index of the first key after that time.
    fn length(&self, time_s: f32, next: usize) -> f64 {
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times_s.len() || self.is_stepped {
            return self.lengths[key];
        }
        let share = f64::from(time_s - self.times_s[key]) / f64::from(self.times_s[next] - self.times_s[key]);
        self.lengths[key] + (self.lengths[next] - self.lengths[key]) * share
    }
}

/// The Bézier control points of the spline after `key`, whose hull holds it.
fn controls<T: Copy>(keys: &Keys<T>, key: usize, widen: impl Fn(T) -> DVec4) -> [DVec4; 4] {
    let third = f64::from(keys.times_s[key + 1] - keys.times_s[key]) / 3.0;
    let [from, leaving, arriving, to] = [1, 2, 3, 4].map(|i| widen(keys.values[3 * key + i]));
    [from, from + leaving * third, to - arriving * third, to]
}

/// An upper bound on the speed of a cubic Bézier curve, and so on its length.
fn top_speed(controls: &[DVec4; 4]) -> f64 {
    3.0 * controls.windows(2).map(|leg| leg[0].distance(leg[1])).fold(0.0, f64::max)
}

/// An upper bound on a convex `size` of a track's value.
fn largest_of<T: Copy>(keys: &Keys<T>, widen: impl Fn(T) -> DVec4, size: impl Fn(DVec4) -> f64) -> f64 {
    match keys.interpolation {
        Interpolation::CubicSpline => (0..keys.times_s.len().saturating_sub(1))
            .flat_map(|key| controls(keys, key, &widen))
            .fold(size(widen(keys.values[1])), |most, control| most.max(size(control))),
        _ => keys.values.iter().map(|&value| size(widen(value))).fold(0.0, f64::max),
    }
}

/// An upper bound on a convex `size` of a position or a scale.
fn largest(keys: &Keys<Vec3>, size: impl Fn(DVec3) -> f64) -> f64 {
    largest_of(keys, |value| value.extend(0.0).as_dvec4(), |value| size(value.truncate()))
}

/// An upper bound on the size of a morph's weight.
pub(super) fn largest_weight(keys: &Keys<f32>) -> f32 {
    largest_of(keys, |value| DVec4::splat(value.into()), |value| value.x.abs()) as f32
}
