//! Packs clips for the pose kernel. Keys stay where the file has them, so sampling is exact.

use std::collections::HashMap;

use glam::{Quat, Vec3};
use throng_shaders::layout::{CUBIC, KeyTrack, LINEAR, SAME_IN_EVERY_CLIP, STEP};

use super::packing::pack_rotation;
use crate::model::{self, Interpolation, Model, Track};

/// The keyframes of the rest pose, and then of each clip.
#[derive(Default)]
pub(crate) struct Keys {
    /// [`tracks_per_clip`] tracks for the rest pose, and as many for each clip.
    pub tracks: Vec<KeyTrack>,
    /// The times and the values that the tracks point into.
    pub words: Vec<u32>,
}

/// A position, a rotation and a scale for each joint, and then a weight for each morph.
pub(crate) fn tracks_per_clip(model: &Model) -> usize {
    3 * model.joints().len() + model.morphs().len()
}

trait Value: Copy + PartialEq + bytemuck::Pod {
    /// The value as it is stored for a step or a linear track. A spline's values are stored unpacked.
    fn words(self) -> Vec<u32> {
        bytemuck::cast_slice(&[self]).to_vec()
    }
}

impl Value for f32 {}

impl Value for Vec3 {}

impl Value for Quat {
    fn words(self) -> Vec<u32> {
        pack_rotation(self).to_vec()
    }
}

/// Stores each distinct run of words once. Equal lists of times get one offset, which the kernel then searches once.
#[derive(Default)]
struct Pool {
    words: Vec<u32>,
    times: HashMap<Vec<u32>, u32>,
    constants: HashMap<Vec<u32>, u32>,
}

fn append(words: &mut Vec<u32>, run: &[u32]) -> u32 {
    words.extend(run);
    (words.len() - run.len()) as u32
}

impl Pool {
    fn constant(&mut self, value: impl Value) -> KeyTrack {
        let first_value = *self.constants.entry(value.words()).or_insert_with_key(|run| append(&mut self.words, run));
        KeyTrack { first_time: 0, key_count: 1, first_value, interpolation: STEP }
    }

    fn track<T: Value>(&mut self, keys: &model::Keys<T>) -> KeyTrack {
        let (interpolation, values) = match keys.interpolation {
            Interpolation::CubicSpline if keys.times_s.len() == 1 => return self.constant(keys.values[1]),
            Interpolation::CubicSpline => (CUBIC, bytemuck::cast_slice(&keys.values).to_vec()),
            _ if keys.values.iter().all(|&value| value == keys.values[0]) => return self.constant(keys.values[0]),
            Interpolation::Step => (STEP, keys.values.iter().flat_map(|value| value.words()).collect()),
            Interpolation::Linear => (LINEAR, keys.values.iter().flat_map(|value| value.words()).collect()),
        };
        let times = bytemuck::cast_slice(&keys.times_s).to_vec();
        let first_time = *self.times.entry(times).or_insert_with_key(|run| append(&mut self.words, run));
        KeyTrack {
            first_time,
            key_count: keys.times_s.len() as u32,
            first_value: append(&mut self.words, &values),
            interpolation,
        }
    }
}

impl Keys {
    pub(super) fn new(model: &Model) -> Self {
        let (mut pool, mut tracks) = (Pool::default(), Vec::new());
        for rest in model.joints().iter().map(|joint| joint.rest) {
            tracks.extend([pool.constant(rest.position), pool.constant(rest.rotation), pool.constant(rest.scale)]);
        }
        tracks.extend(model.morphs().iter().map(|morph| pool.constant(morph.rest_weight)));
        for clip in model.clips() {
            let first = tracks.len();
            tracks.extend_from_within(..tracks_per_clip(model));
            for track in &clip.tracks {
                let (at, packed) = match track {
                    Track::Position(joint, keys) => (3 * joint.index(), pool.track(keys)),
                    Track::Rotation(joint, keys) => (3 * joint.index() + 1, pool.track(keys)),
                    Track::Scale(joint, keys) => (3 * joint.index() + 2, pool.track(keys)),
                    Track::Morph(morph, keys) => (3 * model.joints().len() + morph.index(), pool.track(keys)),
                };
                tracks[first + at] = packed;
            }
        }
        let per_clip = tracks_per_clip(model);
        for at in 0..per_clip {
            if tracks[at..].iter().step_by(per_clip).all(|track| *track == tracks[at]) {
                tracks[at].first_time = SAME_IN_EVERY_CLIP;
            }
        }
        Self { tracks, words: pool.words }
    }
}
