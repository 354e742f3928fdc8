//! Cleans a motion: trims it, smooths it, closes its loop, or keeps it in place.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use super::error::{AllowedRange, not_negative};
use super::frames::Timing;
use super::tree::{is_within, parent};
use super::{Motion, MotionError};
use crate::animation::Pose;
use crate::animation::curve::Easing;
use crate::animation::sampling::Animated;
use crate::model::Track;

/// A position track that carries the body over the ground: it moves, and no joint above it does.
struct Root {
    track: usize,
    joint: usize,
    model_from_parent: Affine3A,
}

impl Motion {
    /// Keeps the frames nearest to `range_s`, which then starts at 0. An end beyond the motion's means its end.
    pub fn trim(&mut self, range_s: Range<f32>) -> Result<(), MotionError> {
        let Range { start, end } = range_s;
        if !(0.0..=self.duration_s()).contains(&start) {
            let rule = AllowedRange::WithinClip(self.duration_s());
            return Err(MotionError::Invalid { what: "the start of the trim", value: start, rule });
        } else if end.is_nan() || end < start {
            let rule = AllowedRange::NotBefore(start);
            return Err(MotionError::Invalid { what: "the end of the trim", value: end, rule });
        }
        let (first, last) = (self.timing.steps_in(start), self.timing.steps_in(end));
        self.timing = Timing { frames: last - first + 1, duration_s: self.timing.time_s(last - first) };
        for track in &mut self.clip.tracks {
            with_keys!(track, keys => *keys = self.timing.keys(keys.values[first..=last].iter().copied()));
        }
        Ok(())
    }

    /// Takes out jitter with a Gaussian whose standard deviation is `width_s`. 0.02 halves a tremor of 9 Hz and keeps
    /// 97% of a swing of 2 Hz. The window narrows towards the ends, so the first and last frames stay as they are.
    pub fn smooth(&mut self, width_s: f32) -> Result<(), MotionError> {
        not_negative("the width of the smoothing", width_s)?;
        let weight = |step: usize| (-0.5 * (self.timing.time_s(step) / width_s).powi(2)).exp();
        let weights: Vec<_> = (1..=self.timing.steps_in(3.0 * width_s)).map(weight).collect();
        for track in &mut self.clip.tracks {
            with_keys!(track, keys => keys.values = blurred(&keys.values, &weights));
        }
        Ok(())
    }

    /// Bends the last `blend_s`, or the whole if that is shorter, so that the motion ends in the pose and at the speed
    /// with which it starts. Its travel over the ground is kept. Feet slide by what is left to mend, so first trim it to
    /// whole strides; 0.3 s then suits a walk.
    pub fn close_loop(&mut self, blend_s: f32) -> Result<(), MotionError> {
        not_negative("the time to close the loop in", blend_s)?;
        if self.timing.frames < 2 {
            return Ok(());
        }
        let (steps, roots) = (self.timing.steps_in(blend_s).max(1), self.roots());
        let travel = self.ground_path(&roots).map_or(Vec3::ZERO, |path| path[path.len() - 1] - path[0]);
        self.carry(&roots, |share| -travel * share);
        for track in &mut self.clip.tracks {
            with_keys!(track, keys => close(&mut keys.values, steps));
        }
        self.carry(&roots, |share| travel * share);
        Ok(())
    }

    /// Takes out the straight travel from the first frame to the last, and centres what is left on the rest pose, for a
    /// character that the application moves. Returns that travel, in model space.
    pub fn keep_in_place(&mut self) -> Vec3 {
        let roots = self.roots();
        let Some(path) = self.ground_path(&roots) else { return Vec3::ZERO };
        let travel = path[path.len() - 1] - path[0];
        let start = path.iter().sum::<Vec3>() / path.len() as f32 - travel / 2.0;
        self.carry(&roots, |share| -start - travel * share);
        travel
    }

    /// The root tracks, starting with the one that carries the most joints. A rig with detached IK feet has several.
    fn roots(&self) -> Vec<Root> {
        let (model, tracks) = (&self.model, &self.clip.tracks);
        let moving = |track: &Track| with_keys!(track, keys => varies(&keys.values));
        let mut moves = vec![false; model.joints().len()];
        for track in tracks.iter().filter(|track| moving(track)) {
            if let Track::Position(joint, _) | Track::Rotation(joint, _) | Track::Scale(joint, _) = track {
                moves[joint.index()] = true;
            }
        }
        let first = Pose::of_tracks(model, tracks, 0.0).model_from_joint;
        let root = |(index, track): (usize, &Track)| {
            let Track::Position(joint, _) = track else { return None };
            let model_from_parent = parent(model, joint.index()).map_or(Affine3A::IDENTITY, |parent| first[parent]);
            let free = moving(track) && !model.lineage(joint.index()).skip(1).any(|above| moves[above]);
            let root = Root { track: index, joint: joint.index(), model_from_parent };
            (free && model_from_parent.inverse().is_finite()).then_some(root)
        };
        let mut roots: Vec<_> = tracks.iter().enumerate().filter_map(root).collect();
        roots.sort_by_cached_key(|root| (0..moves.len()).filter(|&joint| !is_within(model, joint, root.joint)).count());
        roots
    }

    /// The first root's horizontal offset from its rest position in each frame, in model space.
    fn ground_path(&self, roots: &[Root]) -> Option<Vec<Vec3>> {
        let root = roots.first()?;
        let Track::Position(_, keys) = &self.clip.tracks[root.track] else { return None };
        let rest = self.model.joints()[root.joint].rest.position;
        let over_ground = |&at: &Vec3| root.model_from_parent.transform_vector3(at - rest).reject_from(self.up);
        Some(keys.values.iter().map(over_ground).collect())
    }

    /// Moves the body by an offset in model space, which is a function of the time from 0 at the start to 1 at the end.
    fn carry(&mut self, roots: &[Root], offset: impl Fn(f32) -> Vec3) {
        let steps = (self.timing.frames - 1).max(1) as f32;
        for root in roots {
            let Track::Position(_, keys) = &mut self.clip.tracks[root.track] else { continue };
            let parent_from_model = root.model_from_parent.inverse();
            for (frame, position) in keys.values.iter_mut().enumerate() {
                *position += parent_from_model.transform_vector3(offset(frame as f32 / steps));
            }
        }
    }
}

/// Whether the values differ by more than an exporter's rounding.
fn varies<T: Animated>(values: &[T]) -> bool {
    let rounding = 1e-5 * values[0].components().length();
    values.iter().any(|value| value.gap(values[0]) > rounding)
}

/// A symmetric filter. `weights` are for one step to either side, two steps, and so on; the value itself has weight 1.
fn blurred<T: Animated>(values: &[T], weights: &[f32]) -> Vec<T> {
    let blur = |(frame, &value): (usize, &T)| {
        let neighbours = values[..frame].iter().rev().zip(&values[frame + 1..]);
        let mut offset = value * 0.0;
        let mut total_weight: f32 = 1.0;
        for ((&before, &after), &weight) in neighbours.zip(weights) {
            offset = offset + ((before - value) + (after - value)) * weight;
            total_weight += 2.0 * weight;
        }
        (value + offset * total_weight.recip()).settle()
    };
    values.iter().enumerate().map(blur).collect()
}

/// Makes the values end as they start. The difference in value is faded in over the last `steps`. The difference in speed
/// is faded in over only a third of those, since a speed that is changed for long carries the pose far off.
fn close<T: Animated>(values: &mut [T], steps: usize) {
    let last = values.len() - 1;
    let sign = values[0].sign_towards(values[last]);
    let gap = values[0] * sign - values[last];
    fade_in(values, steps, |t| gap * Easing::QuadInOut.apply(t));

    let steps = steps / 3;
    if steps >= 2 {
        let shortfall = (values[last] - values[last - 1]) - (values[1] - values[0]) * sign;
        let bump = |t: f32| t * t * (1.0 - t);
        fade_in(values, steps, |t| shortfall * (bump(t) / bump(1.0 - 1.0 / steps as f32)));
    }
}

/// Adds `change(t)` to the last `steps` values, with `t` rising to 1 at the last one.
fn fade_in<T: Animated>(values: &mut [T], steps: usize, change: impl Fn(f32) -> T) {
    for (back, value) in values.iter_mut().rev().take(steps).enumerate() {
        *value = (*value + change(1.0 - back as f32 / steps as f32)).settle();
    }
}
