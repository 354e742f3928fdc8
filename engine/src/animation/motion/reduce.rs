//! Keyframe reduction, with the error measured on the skin.

use rayon::prelude::*;

use super::error::not_negative;
use super::skin_bounds::SkinBounds;
use super::tree::parent;
use super::{Motion, MotionError};
use crate::animation::Pose;
use crate::animation::sampling::Animated;
use crate::model::{Clip, Keys, Track};

/// The steps of the binary search for the threshold below which keys are dropped.
const SEARCH_STEPS: usize = 7;
/// The search runs from the allowed error down to this many halvings of it, on a logarithmic scale.
const SEARCH_OCTAVES: f32 = 8.0;

impl Motion {
    /// The clip with few keys, such that at every frame no vertex of the skin is further than `max_error`, in model
    /// units, from where all the keys put it. A thousandth of the model's height is hard to see. Each track keeps its
    /// first and last key, so a closed loop stays closed.
    pub fn reduce(&self, max_error: f32) -> Result<Clip, MotionError> {
        not_negative("the error allowed on the skin", max_error)?;
        let (model, bounds) = (&self.model, SkinBounds::new(&self.model, &self.clip.tracks));
        let exact: Vec<_> = self.timing.times_s().map(|at_s| Pose::of_tracks(model, &self.clip.tracks, at_s)).collect();
        let importance = self.key_importance(&bounds, &exact[0]);
        let fits = |clip: &Clip| {
            exact.par_iter().enumerate().all(|(frame, exact)| {
                bounds.distance(exact, &Pose::of_tracks(model, &clip.tracks, self.timing.time_s(frame))) <= max_error
            })
        };
        // The tracks' errors add up along a limb, so each threshold is tried on whole poses.
        let mut best = None;
        let (mut fitting, mut failing) = (-SEARCH_OCTAVES, 0.0);
        for _ in 0..SEARCH_STEPS {
            let octave = f32::midpoint(fitting, failing);
            let clip = self.keeping(&importance, max_error * octave.exp2());
            if fits(&clip) {
                best = Some(clip);
                fitting = octave;
            } else {
                failing = octave;
            }
        }
        Ok(best.unwrap_or_else(|| self.to_clip()))
    }

    /// For each key of each track, roughly how far the skin moves without it.
    fn key_importance(&self, bounds: &SkinBounds, pose: &Pose) -> Vec<Vec<f32>> {
        let reach = bounds.joint_reach(&self.model, pose);
        // A joint without skin may yet hold something, such as a sword, so it counts as the smallest one with skin.
        let least = reach.iter().flatten().copied().reduce(f32::min).unwrap_or(1.0);
        let size = |joint: usize| pose.model_from_joint[joint].to_scale_rotation_translation().0.abs().max_element();
        let lever = |track: &Track| match track {
            Track::Position(joint, _) => parent(&self.model, joint.index()).map_or(1.0, size),
            Track::Rotation(joint, _) => reach[joint.index()].unwrap_or(least),
            Track::Scale(joint, keys) => {
                reach[joint.index()].unwrap_or(least) / keys.values[0].abs().max_element().max(1e-6)
            }
            Track::Morph(morph, _) => bounds.morph_reach[morph.index()],
        };
        self.clip
            .tracks
            .par_iter()
            .map(|track| with_keys!(track, keys => importance(&keys.values, lever(track))))
            .collect()
    }

    fn keeping(&self, importance: &[Vec<f32>], threshold: f32) -> Clip {
        let mut clip = self.to_clip();
        for (track, importance) in clip.tracks.iter_mut().zip(importance) {
            with_keys!(track, keys => keep(keys, |key| importance[key] > threshold));
        }
        clip
    }
}

/// For each value, the tolerance below which the Douglas-Peucker algorithm keeps it. `lever` converts a difference of values
/// to a distance on the skin.
fn importance<T: Animated>(values: &[T], lever: f32) -> Vec<f32> {
    let mut importance = vec![f32::INFINITY; values.len()];
    let mut spans = vec![(0, values.len() - 1)];
    while let Some((first, last)) = spans.pop() {
        let line = |key: usize| values[first].blend(values[last], (key - first) as f32 / (last - first) as f32);
        let misses = (first + 1..last).map(|key| (key, values[key].gap(line(key)) * lever));
        match misses.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((key, miss)) if miss > 0.0 && values[first..=last].iter().any(|&value| value != values[first]) => {
                importance[key] = miss.min(importance[first]).min(importance[last]);
                spans.extend([(first, key), (key, last)]);
            }
            Some(_) => importance[first + 1..last].fill(0.0),
            None => {}
        }
    }
    importance
}

fn keep<T: Copy>(keys: &mut Keys<T>, wanted: impl Fn(usize) -> bool) {
    let kept = (0..keys.values.len()).filter(|&key| wanted(key));
    (keys.times_s, keys.values) = kept.map(|key| (keys.times_s[key], keys.values[key])).unzip();
}
