//! Packs clips for the pose kernel. Keys stay where the file has them, so sampling is exact.
//!
//! Each clip's keys are a block of their own, which is known by its contents. So models that have the same clip share it on the
//! device, whatever else differs between them.

use std::collections::HashMap;

use glam::{Quat, Vec3};
use throng_shaders::layout::{CUBIC, KeyTrack, LINEAR, SAME_IN_EVERY_CLIP, STEP};
use twox_hash::XxHash3_128;

use super::packing::pack_rotation;
use crate::model::{self, Clip, Interpolation, Model, Track};

/// The keyframes of the rest pose, and then of each clip.
pub(crate) struct Keys {
    /// [`tracks_per_clip`] tracks for the rest pose, and as many for each clip. One with a single key points into the first
    /// block, and any other into its clip's.
    pub tracks: Vec<KeyTrack>,
    /// The values that never change, and then the times and values of each clip.
    pub blocks: Vec<KeyBlock>,
}

pub(crate) struct KeyBlock {
    pub id: KeyBlockId,
    pub words: Vec<u32>,
}

/// It is equal for blocks of equal words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyBlockId {
    hash: u128,
    pub length: usize,
}

impl KeyBlock {
    fn new(words: Vec<u32>) -> Self {
        Self { id: KeyBlockId { hash: XxHash3_128::oneshot(bytemuck::cast_slice(&words)), length: words.len() }, words }
    }
}

/// A position, a rotation and a scale for each joint. If there are morphs, then a weight for each, and the list of those in play.
pub(crate) fn tracks_per_clip(model: &Model) -> usize {
    3 * model.joints().len() + model.morphs().len() + usize::from(!model.morphs().is_empty())
}

trait Value: Copy + PartialEq + bytemuck::Pod {
    /// Appends the value as it is stored for a step or a linear track. A spline's values are stored unpacked.
    fn append_to(self, words: &mut Vec<u32>) {
        words.extend_from_slice(bytemuck::cast_slice(&[self]));
    }
}

impl Value for f32 {}

impl Value for Vec3 {}

impl Value for Quat {
    fn append_to(self, words: &mut Vec<u32>) {
        words.extend(pack_rotation(self));
    }
}

/// A block that is being filled.
#[derive(Default)]
struct BlockWriter {
    words: Vec<u32>,
    runs: HashMap<Vec<u32>, u32>,
}

impl BlockWriter {
    /// Stores each distinct run once. Equal lists of times so get one offset, which the kernel then searches once.
    fn add_once(&mut self, run: &[u32]) -> u32 {
        self.runs.get(run).copied().unwrap_or_else(|| {
            let start = self.words.len() as u32;
            self.words.extend_from_slice(run);
            self.runs.insert(run.to_vec(), start);
            start
        })
    }

    fn single_key(&mut self, run: &[u32]) -> KeyTrack {
        KeyTrack { first_time: 0, key_count: 1, first_value: self.add_once(run), interpolation: STEP }
    }

    fn constant(&mut self, value: impl Value) -> KeyTrack {
        let mut run = Vec::new();
        value.append_to(&mut run);
        self.single_key(&run)
    }

    /// A track that does not change goes into `constants` instead.
    fn track<T: Value>(&mut self, keys: &model::Keys<T>, constants: &mut Self) -> KeyTrack {
        let interpolation = match keys.interpolation {
            Interpolation::CubicSpline if keys.times_s.len() == 1 => return constants.constant(keys.values[1]),
            Interpolation::CubicSpline => CUBIC,
            _ if keys.values.iter().all(|&value| value == keys.values[0]) => return constants.constant(keys.values[0]),
            Interpolation::Step => STEP,
            Interpolation::Linear => LINEAR,
        };
        let first_time = self.add_once(bytemuck::cast_slice(&keys.times_s));
        let first_value = self.words.len() as u32;
        if interpolation == CUBIC {
            self.words.extend_from_slice(bytemuck::cast_slice(&keys.values));
        } else {
            keys.values.iter().for_each(|value| value.append_to(&mut self.words));
        }
        KeyTrack { first_time, key_count: keys.times_s.len() as u32, first_value, interpolation }
    }

    /// The list of the morphs whose `tracks` are ever anything but 0: their count, and then each one's index.
    fn morphs_in_play(&mut self, tracks: &[KeyTrack]) -> KeyTrack {
        let is_in_play = |track: &KeyTrack| track.key_count > 1 || self.words[track.first_value as usize] != 0;
        let morphs: Vec<u32> =
            (0..).zip(tracks).filter(|(_, track)| is_in_play(track)).map(|(morph, _)| morph).collect();
        self.single_key(&[&[morphs.len() as u32], &morphs[..]].concat())
    }
}

/// Writes a clip's tracks over those of the rest pose, and returns its block.
fn pack_clip(clip: &Clip, first_morph: usize, tracks: &mut [KeyTrack], constants: &mut BlockWriter) -> KeyBlock {
    let mut block = BlockWriter::default();
    for track in &clip.tracks {
        let (at, packed) = match track {
            Track::Position(joint, keys) => (3 * joint.index(), block.track(keys, constants)),
            Track::Rotation(joint, keys) => (3 * joint.index() + 1, block.track(keys, constants)),
            Track::Scale(joint, keys) => (3 * joint.index() + 2, block.track(keys, constants)),
            Track::Morph(morph, keys) => (first_morph + morph.index(), block.track(keys, constants)),
        };
        tracks[at] = packed;
    }
    KeyBlock::new(block.words)
}

impl Keys {
    pub(super) fn new(model: &Model) -> Self {
        let (mut constants, mut at_rest) = (BlockWriter::default(), Vec::new());
        for rest in model.joints().iter().map(|joint| joint.rest) {
            at_rest.extend([
                constants.constant(rest.position),
                constants.constant(rest.rotation),
                constants.constant(rest.scale),
            ]);
        }
        let first_morph = at_rest.len();
        at_rest.extend(model.morphs().iter().map(|morph| constants.constant(morph.rest_weight)));

        let (mut tracks, mut blocks) = (Vec::new(), Vec::new());
        for clip in std::iter::once(None).chain(model.clips().iter().map(Some)) {
            let mut own = at_rest.clone();
            blocks.extend(clip.map(|clip| pack_clip(clip, first_morph, &mut own, &mut constants)));
            if !model.morphs().is_empty() {
                own.push(constants.morphs_in_play(&own[first_morph..]));
            }
            tracks.extend(own);
        }
        let per_clip = tracks_per_clip(model);
        for at in 0..per_clip {
            if tracks[at..].iter().step_by(per_clip).all(|track| *track == tracks[at]) {
                tracks[at].first_time = SAME_IN_EVERY_CLIP;
            }
        }
        blocks.insert(0, KeyBlock::new(constants.words));
        Self { tracks, blocks }
    }

    /// The tracks for a buffer in which each block starts at its word of `block_starts`.
    pub fn placed_tracks(&self, block_starts: &[u32]) -> Vec<KeyTrack> {
        let place = |(at, &track): (usize, &KeyTrack)| {
            if track.key_count == 1 {
                return KeyTrack { first_value: block_starts[0] + track.first_value, ..track };
            }
            let start = block_starts[at / (self.tracks.len() / self.blocks.len())];
            KeyTrack { first_time: start + track.first_time, first_value: start + track.first_value, ..track }
        };
        self.tracks.iter().enumerate().map(place).collect()
    }
}
