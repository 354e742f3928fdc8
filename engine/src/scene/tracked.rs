//! An array with a dirty bit for each element, so that a frame uploads only what has changed.

use std::ops::{Deref, Range};

use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng_shaders::layout::ChangedSlots;

const WORD_BITS: usize = u32::BITS as usize;

/// Changing k elements and collecting the changes costs O(k), however long the array is.
#[derive(Clone, Default)]
pub(crate) struct Tracked<T> {
    values: Vec<T>,
    /// A bit for each element.
    changed: Vec<u32>,
    /// The indices of the words of `changed` that are not 0.
    changed_words: Vec<u32>,
    /// The working space of [`try_write`](Self::try_write). It is empty until that is called.
    scratch: Vec<T>,
}

impl<T: Copy> Tracked<T> {
    /// Writes an element and marks it. `index` is in the array, or just past its end to append.
    #[inline]
    pub fn set(&mut self, index: usize, value: T) {
        if index == self.values.len() {
            self.values.push(value);
            self.changed.resize(self.values.len().div_ceil(WORD_BITS), 0);
        }
        self.values[index] = value;
        self.mark_word(index / WORD_BITS, 1 << (index % WORD_BITS));
    }

    /// Lets `write` fill a scratch copy of `range`, and keeps that only if it returns true.
    ///
    /// If the range is most of the array, the scratch array is completed and swapped in, so that the range is copied only once.
    #[inline]
    pub fn try_write(&mut self, range: Range<usize>, write: impl FnOnce(&mut [T]) -> bool) -> bool {
        let len = self.values.len();
        let swaps = range.len() > len / 2;
        let scratch_range = if swaps { range.clone() } else { 0..range.len() };
        let scratch_len = if swaps { len } else { range.len() };
        // Any values will do to lengthen it.
        self.scratch.extend_from_slice(&self.values[..scratch_len.saturating_sub(self.scratch.len())]);
        if !write(&mut self.scratch[scratch_range.clone()]) {
            return false;
        }
        if swaps {
            for kept in [0..range.start, range.end..len] {
                self.scratch[kept.clone()].copy_from_slice(&self.values[kept]);
            }
            std::mem::swap(&mut self.values, &mut self.scratch);
        } else {
            self.values[range.clone()].copy_from_slice(&self.scratch[scratch_range]);
        }
        self.mark(range);
        true
    }

    fn mark(&mut self, range: Range<usize>) {
        for word in range.start / WORD_BITS..range.end.div_ceil(WORD_BITS) {
            let first_bit = range.start.saturating_sub(word * WORD_BITS);
            let end_bit = (range.end - word * WORD_BITS).min(WORD_BITS);
            self.mark_word(word, ((1u64 << end_bit) - (1 << first_bit)) as u32);
        }
    }

    #[inline]
    fn mark_word(&mut self, word: usize, bits: u32) {
        if self.changed[word] == 0 && bits != 0 {
            self.changed_words.push(word as u32);
        }
        self.changed[word] |= bits;
    }

    pub fn mark_all(&mut self) {
        self.mark(0..self.values.len());
    }

    /// The elements that have changed since the last call, in order, as a mask for each group of 32.
    pub fn take_changes(&mut self) -> Vec<ChangedSlots> {
        self.changed_words.sort_unstable();
        let take = |word: u32| ChangedSlots {
            first: word * u32::BITS,
            mask: std::mem::take(&mut self.changed[word as usize]),
        };
        self.changed_words.drain(..).map(take).collect()
    }
}

/// A snapshot holds the elements as the device does.
impl<T: Pod> Serialize for Tracked<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(&self.values))
    }
}

/// Every element counts as changed.
impl<'de, T: Pod> Deserialize<'de> for Tracked<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let values: Vec<T> =
            <&[u8]>::deserialize(from)?.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect();
        let changed = vec![0; values.len().div_ceil(WORD_BITS)];
        let mut array = Self { values, changed, changed_words: Vec::new(), scratch: Vec::new() };
        array.mark_all();
        Ok(array)
    }
}

impl<T> Deref for Tracked<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}

/// The changed elements as ranges, with neighbours merged.
pub(crate) fn runs_of(changes: &[ChangedSlots]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for &ChangedSlots { first, mask } in changes {
        let mut bits = u64::from(mask);
        while bits != 0 {
            let from = bits.trailing_zeros();
            let to = from + (bits >> from).trailing_ones();
            bits &= u64::MAX << to;
            let run = (first + from) as usize..(first + to) as usize;
            match runs.last_mut() {
                Some(last) if last.end == run.start => last.end = run.end,
                _ => runs.push(run),
            }
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_come_back_once_as_exact_runs() {
        let mut array = Tracked::default();
        (0..200).for_each(|index| array.set(index, 0u8));
        assert_eq!(runs_of(&array.take_changes()), std::slice::from_ref(&(0..200)));
        [199, 3, 5, 4].into_iter().for_each(|index| array.set(index, 1));
        array.try_write(30..97, |_| true);
        array.try_write(130..130, |_| true);
        assert_eq!(runs_of(&array.take_changes()), [3..6, 30..97, 199..200]);
        assert!(array.take_changes().is_empty());
    }

    #[test]
    fn a_run_of_any_length_is_written_whole_or_not_at_all() {
        let mut array = Tracked::default();
        let mut expected = Vec::new();
        for (value, (run, keep)) in
            (1u8..).zip([(2..4, true), (1..9, false), (1..9, true), (5..7, false), (0..11, true)])
        {
            while expected.len() < 9 + usize::from(value) {
                array.set(expected.len(), 100 + value);
                expected.push(100 + value);
            }
            let write = |to: &mut [u8]| {
                to.fill(value);
                keep
            };
            assert_eq!(array.try_write(run.clone(), write), keep);
            if keep {
                expected[run].fill(value);
            }
            assert_eq!(*array, expected);
        }
    }
}
