//! Dropping the keys that the skin does not miss.

use rayon::prelude::*;

use super::error::not_negative;
use super::shell::Shell;
use super::tree::parent;
use super::{Motion, MotionError};
use crate::animation::Pose;
use crate::animation::sampling::Animated;
use crate::model::{Clip, Keys, Track};

/// How often the threshold's range is halved. It starts as the error allowed down to a 256th of that, in octaves.
const SEARCH_STEPS: usize = 7;
const SEARCH_OCTAVES: f32 = 8.0;

impl Motion {
    /// The clip with few keys, such that at every frame no vertex of the skin is further than `max_error`, in model
    /// units, from where all the keys put it. A thousandth of the model's height is hard to see. Each track keeps its
    /// first and last key, so a closed loop stays closed.
    pub fn reduce(&self, max_error: f32) -> Result<Clip, MotionError> {
        not_negative("the error allowed on the skin", max_error)?;
        let (model, shell) = (&self.model, Shell::new(&self.model, &self.clip.tracks));
        let exact: Vec<_> = self.timing.times_s().map(|at_s| Pose::of_tracks(model, &self.clip.tracks, at_s)).collect();
        let worth = self.worth_of_keys(&shell, &exact[0]);
        let fits = |clip: &Clip| {
            exact.par_iter().enumerate().all(|(frame, exact)| {
                shell.distance(exact, &Pose::of_tracks(model, &clip.tracks, self.timing.time_s(frame))) <= max_error
            })
        };
        // The tracks' errors add up along a limb, by how much only the whole pose tells.
        let (mut best, mut fitting, mut failing) = (None, -SEARCH_OCTAVES, 0.0);
        for _ in 0..SEARCH_STEPS {
            let octave = f32::midpoint(fitting, failing);
            let clip = self.keeping(&worth, max_error * octave.exp2());
            if fits(&clip) {
                (best, fitting) = (Some(clip), octave);
            } else {
                failing = octave;
            }
        }
        Ok(best.unwrap_or_else(|| self.to_clip()))
    }

    /// For each key of each track, roughly how far the skin moves without it.
    fn worth_of_keys(&self, shell: &Shell, pose: &Pose) -> Vec<Vec<f32>> {
        let reach = shell.joint_reach(&self.model, pose);
        // A joint without skin may yet hold something, such as a sword, so it counts as the smallest one with skin.
        let least = reach.iter().flatten().copied().reduce(f32::min).unwrap_or(1.0);
        let size = |joint: usize| pose.model_from_joint[joint].to_scale_rotation_translation().0.abs().max_element();
        let lever = |track: &Track| match track {
            Track::Position(joint, _) => parent(&self.model, joint.index()).map_or(1.0, size),
            Track::Rotation(joint, _) => reach[joint.index()].unwrap_or(least),
            Track::Scale(joint, keys) => {
                reach[joint.index()].unwrap_or(least) / keys.values[0].abs().max_element().max(1e-6)
            }
            Track::Morph(morph, _) => shell.morph_reach[morph.index()],
        };
        self.clip.tracks.par_iter().map(|track| with_keys!(track, keys => worth(&keys.values, lever(track)))).collect()
    }

    fn keeping(&self, worth: &[Vec<f32>], threshold: f32) -> Clip {
        let mut clip = self.to_clip();
        for (track, worth) in clip.tracks.iter_mut().zip(worth) {
            with_keys!(track, keys => keep(keys, |key| worth[key] > threshold));
        }
        clip
    }
}

/// The tolerance below which Douglas and Peucker's splitting keeps each value, times `lever`.
fn worth<T: Animated>(values: &[T], lever: f32) -> Vec<f32> {
    let mut worth = vec![f32::INFINITY; values.len()];
    let mut spans = vec![(0, values.len() - 1)];
    while let Some((first, last)) = spans.pop() {
        let line = |key: usize| values[first].blend(values[last], (key - first) as f32 / (last - first) as f32);
        let misses = (first + 1..last).map(|key| (key, values[key].gap(line(key)) * lever));
        match misses.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((key, miss)) if miss > 0.0 && values[first..=last].iter().any(|&value| value != values[first]) => {
                worth[key] = miss.min(worth[first]).min(worth[last]);
                spans.extend([(first, key), (key, last)]);
            }
            Some(_) => worth[first + 1..last].fill(0.0),
            None => {}
        }
    }
    worth
}

fn keep<T: Copy>(keys: &mut Keys<T>, wanted: impl Fn(usize) -> bool) {
    let kept = (0..keys.values.len()).filter(|&key| wanted(key));
    (keys.times_s, keys.values) = kept.map(|key| (keys.times_s[key], keys.values[key])).unzip();
}
