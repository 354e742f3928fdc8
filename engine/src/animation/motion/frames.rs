//! [`Motion`]: a clip resampled to evenly spaced frames.

use glam::Vec3;

use super::MotionError;
use crate::animation::sampling::{Animated, sample};
use crate::model::{Clip, ClipId, Interpolation, Keys, Model, Track};

/// Sparser keys are sampled at a multiple of their rate, so that splines and arcs keep their shape.
const SLOWEST_HZ: f32 = 29.0;
const FASTEST_HZ: f32 = 240.0;
/// The limit on frames times joints or tracks. It is 19 minutes of 60 joints at 120 Hz, which take about 1 GiB to retarget.
const MAX_SAMPLES: usize = 1 << 23;

/// A clip of one model as evenly spaced frames, ready to be cleaned. A call that fails changes nothing.
#[derive(Clone, Debug)]
pub struct Motion {
    pub(super) model: Model,
    /// Each track has a linear key for each frame, and neighbouring quaternions are in the same hemisphere.
    pub(super) clip: Clip,
    pub(super) timing: Timing,
    /// The up direction in model space. Travel is at right angles to it.
    pub(super) up: Vec3,
}

/// When the frames are. The first is at 0 and the last at `duration_s`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    /// At least one.
    pub frames: usize,
    pub duration_s: f32,
}

impl Timing {
    /// Frames at the rate of the clip's densest track. `width` is the number of joints or tracks, which limits the length.
    pub fn of(clip: &Clip, width: usize) -> Result<Self, MotionError> {
        let densest = clip.tracks.iter().map(Track::times_s).max_by_key(|times_s| times_s.len()).unwrap_or_default();
        let mut gaps_s: Vec<_> = densest.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
        gaps_s.sort_by(f32::total_cmp);
        // The mean of the usual gaps, since one alone is too coarsely rounded to count a long clip's frames by.
        let median_s = gaps_s.get(gaps_s.len() / 2).copied().unwrap_or_default();
        gaps_s.retain(|gap_s| (gap_s - median_s).abs() < 0.25 * median_s);
        let keys_hz = gaps_s.len() as f64 / gaps_s.iter().copied().map(f64::from).sum::<f64>();
        let keys_hz = if gaps_s.is_empty() { SLOWEST_HZ } else { (keys_hz as f32).clamp(1.0, FASTEST_HZ) };
        let rate_hz = keys_hz * (SLOWEST_HZ / keys_hz).ceil();
        let duration_s = clip.duration_s();
        let limit_s = (MAX_SAMPLES / width.max(1)) as f32 / rate_hz;
        if duration_s > limit_s {
            return Err(MotionError::TooLong { clip: clip.name.clone(), duration_s, limit_s });
        }
        let steps = ((duration_s * rate_hz).round() as usize).max(usize::from(duration_s > 0.0));
        Ok(Self { frames: steps + 1, duration_s })
    }

    pub fn time_s(self, frame: usize) -> f32 {
        self.duration_s * (frame as f32 / (self.frames - 1).max(1) as f32)
    }

    pub fn times_s(self) -> impl Iterator<Item = f32> {
        (0..self.frames).map(move |frame| self.time_s(frame))
    }

    /// The whole number of steps that is nearest to `time_s`, within the clip.
    pub fn steps_in(self, time_s: f32) -> usize {
        ((time_s / self.time_s(1)).round() as usize).min(self.frames - 1)
    }

    /// Gives a track one key for each frame.
    pub fn resample(self, track: &mut Track) {
        with_keys!(track, keys => *keys = self.keys(self.times_s().map(|time_s| sample(keys, time_s))));
    }

    /// Makes linear keys from one value for each frame.
    pub fn keys<T: Animated>(self, values: impl IntoIterator<Item = T>) -> Keys<T> {
        let mut values: Vec<T> = values.into_iter().collect();
        for frame in 1..values.len() {
            values[frame] = values[frame] * values[frame].sign_towards(values[frame - 1]);
        }
        Keys::new(Interpolation::Linear, self.times_s().collect(), values)
    }
}

pub(super) fn find_clip(model: &Model, clip: ClipId) -> Result<&Clip, MotionError> {
    let (index, count) = (clip.index(), model.clips().len());
    model.clips().get(index).ok_or_else(|| MotionError::UnknownClip { model: model.name().to_owned(), index, count })
}

impl Motion {
    /// One of the model's own clips, sampled at the rate of its keys, from about 30 to 240 frames a second. A step
    /// becomes a ramp of one frame. +Y is taken to be up.
    pub fn new(model: &Model, clip: ClipId) -> Result<Self, MotionError> {
        Self::of_clip(model, find_clip(model, clip)?.clone())
    }

    /// Like [`Self::new`], for a valid clip that uses the model's ids but need not be one of its own.
    pub(super) fn of_clip(model: &Model, mut clip: Clip) -> Result<Self, MotionError> {
        let timing = Timing::of(&clip, clip.tracks.len().max(model.joints().len()))?;
        clip.tracks.iter_mut().for_each(|track| timing.resample(track));
        Ok(Self { model: model.clone(), clip, timing, up: Vec3::Y })
    }

    /// Adds valid tracks with the model's ids.
    pub(super) fn add_tracks(&mut self, tracks: impl IntoIterator<Item = Track>) {
        for mut track in tracks {
            self.timing.resample(&mut track);
            self.clip.tracks.push(track);
        }
    }

    /// The time of the last frame.
    pub fn duration_s(&self) -> f32 {
        self.timing.duration_s
    }

    /// The clip with a key for every frame, under its source's name. [`reduce`](Self::reduce) makes a smaller one.
    pub fn to_clip(&self) -> Clip {
        let mut clip = self.clip.clone();
        clip.set_origin(self.model.rigging());
        clip
    }
}
