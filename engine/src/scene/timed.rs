//! An array that both the host and the device write. The host's writes are batched by tick, so that the device applies each
//! between the same two ticks whatever the frame rate.

use std::collections::{BTreeMap, VecDeque};
use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::{Pod, cast_slice};
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{RegionChange, TICKS_PER_S};

use super::tracked::{Tracked, runs_of};

/// Beyond this many ticks without a frame, the oldest changes are merged.
const MAX_BATCHES: usize = 4096;

/// The number of ticks that are due at `clock_ns`, and the weight from 0 to 1 by which drawing interpolates from the last but
/// one to the last.
///
/// A tick is due as soon as its span begins, so drawing never lags the clock. It waits a 64th of its span, so that a
/// clock which has summed rounded frame times sees the same ticks as an exact one.
pub(crate) fn ticks_at(clock_ns: u64) -> (u64, f32) {
    const SECOND: u128 = 1_000_000_000;
    let time = u128::from(clock_ns) * u128::from(TICKS_PER_S);
    let due = time.saturating_sub(SECOND / 64).div_ceil(SECOND);
    (due as u64, ((time + SECOND - due * SECOND) as f32 / SECOND as f32).min(1.0))
}

/// The time on the clock at which so many ticks have run, and the next is not yet due.
pub(super) fn end_of_ticks_ns(ticks: u64) -> u64 {
    (u128::from(ticks) * 1_000_000_000 / u128::from(TICKS_PER_S)) as u64
}

/// Changes to everyone in a region, from the oldest, each with the number of ticks that come before it.
pub(crate) type RegionChanges = VecDeque<(u64, RegionChange)>;

/// The words that the host wrote between two ticks.
#[derive(Clone)]
pub(crate) struct Batch {
    /// The number of ticks that come before it.
    pub tick: u64,
    /// The ranges of the array that were written, in words.
    pub runs: Vec<Range<usize>>,
    /// The new contents of each range in turn.
    pub words: Vec<u32>,
}

/// Only the words that the host writes are uploaded, so the device's own stay. Reading gives what the host wrote last.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(bound = "")]
pub(crate) struct Timed<T> {
    words: Tracked<u32>,
    /// The batches that no frame has uploaded yet, from the oldest.
    #[serde(skip)]
    pub batches: VecDeque<Batch>,
    element: PhantomData<T>,
}

impl<T: Pod> Timed<T> {
    const WORDS: usize = size_of::<T>() / size_of::<u32>();

    pub fn len(&self) -> usize {
        self.words.len() / Self::WORDS
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    pub fn get(&self, index: usize) -> T {
        self.read(index)
    }

    /// Reads a value of any type that starts at element `index`.
    pub fn read<V: Pod>(&self, index: usize) -> V {
        bytemuck::pod_read_unaligned(&cast_slice(&self.words[index * Self::WORDS..])[..size_of::<V>()])
    }

    /// Writes `values` from element `index` on, which is in the array or just past its end.
    pub fn write(&mut self, index: usize, values: &[impl Pod]) {
        self.write_field(index, 0, values);
    }

    /// As [`write`](Self::write), from `offset` bytes into the element.
    pub fn write_field(&mut self, index: usize, offset: usize, values: &[impl Pod]) {
        let first = index * Self::WORDS + offset / size_of::<u32>();
        for (at, &word) in (first..).zip(cast_slice(values)) {
            self.words.set(at, word);
        }
    }

    /// Makes a batch of what has been written since the last call, which the device applies after `tick` ticks.
    pub fn close(&mut self, tick: u64) {
        let runs = runs_of(&self.words.take_changes());
        if !runs.is_empty() {
            let words = runs.iter().map(|run| &self.words[run.clone()]).collect::<Vec<_>>().concat();
            self.batches.push_back(Batch { tick, runs, words });
        }
        if self.batches.len() > MAX_BATCHES {
            self.merge_older_half();
        }
    }

    /// Replaces the older half of the batches by one that holds the latest value of each word.
    fn merge_older_half(&mut self) {
        let tick = self.batches[MAX_BATCHES / 2].tick;
        let mut latest = BTreeMap::new();
        for batch in self.batches.drain(..=MAX_BATCHES / 2) {
            latest.extend(batch.runs.into_iter().flatten().zip(batch.words));
        }
        let (runs, words) = latest.into_iter().map(|(at, word)| (at..at + 1, word)).unzip();
        self.batches.push_front(Batch { tick, runs, words });
    }

    /// Takes on all that the device's copy holds, which may be longer.
    pub fn adopt(&mut self, device_bytes: &[u8]) {
        let words = device_bytes.as_chunks().0.iter().take(self.words.len());
        words.enumerate().for_each(|(at, &word)| self.words.set(at, u32::from_ne_bytes(word)));
    }

    /// Makes the next batch the whole array, and the only one.
    pub fn restart(&mut self) {
        self.batches.clear();
        self.words.mark_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_is_due_once_its_span_has_begun() {
        assert_eq!([0, 1_000, 500_000_000, 500_001_000].map(ticks_at), [(0, 1.0), (0, 1.0), (30, 1.0), (30, 1.0)]);
        assert_eq!(ticks_at(25_000_000), (2, 0.5));
        assert_eq!(ticks_at(604_800_025_000_000), (36_288_002, 0.5));
    }

    #[test]
    fn changes_that_no_frame_takes_are_merged_and_none_is_lost() {
        let mut array = Timed::<u32>::default();
        let mut copy = [0; 3];
        array.write(0, &[7u32, 8, 9]);
        for tick in 0..10_000u32 {
            array.close(tick.into());
            array.write(1, &[tick]);
        }
        assert!(array.batches.len() <= MAX_BATCHES);
        for batch in array.batches {
            for (at, word) in batch.runs.into_iter().flatten().zip(batch.words) {
                copy[at] = word;
            }
        }
        assert_eq!(copy, [7, 9998, 9]);
    }
}
