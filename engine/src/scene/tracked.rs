//! An array that remembers which of its elements have changed.

use std::ops::{Deref, Range};

use throng_shaders::layout::MovedSlots;

const WORD: usize = u32::BITS as usize;

/// Changing k elements and collecting the changes costs O(k), however long the array is.
#[derive(Default)]
pub(crate) struct Tracked<T> {
    values: Vec<T>,
    /// A bit for each element.
    changed: Vec<u32>,
    /// The words of `changed` that are not 0.
    changed_words: Vec<u32>,
}

impl<T: Copy> Tracked<T> {
    /// `index` is in the array, or just past its end.
    #[inline]
    pub fn set(&mut self, index: usize, value: T) {
        if index == self.values.len() {
            self.values.push(value);
            self.changed.resize(self.values.len().div_ceil(WORD), 0);
        }
        self.values[index] = value;
        self.mark_word(index / WORD, 1 << (index % WORD));
    }

    /// Marks a run as changed, and lends it out.
    #[inline]
    pub fn run_mut(&mut self, run: Range<usize>) -> &mut [T] {
        for word in run.start / WORD..run.end.div_ceil(WORD) {
            let (from, to) = (run.start.saturating_sub(word * WORD), (run.end - word * WORD).min(WORD));
            self.mark_word(word, ((1u64 << to) - (1 << from)) as u32);
        }
        &mut self.values[run]
    }

    #[inline]
    fn mark_word(&mut self, word: usize, bits: u32) {
        if self.changed[word] == 0 && bits != 0 {
            self.changed_words.push(word as u32);
        }
        self.changed[word] |= bits;
    }

    pub fn mark_all(&mut self) {
        self.run_mut(0..self.values.len());
    }

    /// What has changed since the last call, in order.
    pub fn take_changes(&mut self) -> Vec<MovedSlots> {
        self.changed_words.sort_unstable();
        let take =
            |word: u32| MovedSlots { first: word * u32::BITS, mask: std::mem::take(&mut self.changed[word as usize]) };
        self.changed_words.drain(..).map(take).collect()
    }
}

impl<T> Deref for Tracked<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}

/// The changed elements as runs that are as long as can be.
pub(crate) fn runs_of(changes: &[MovedSlots]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for &MovedSlots { first, mask } in changes {
        let mut left = u64::from(mask);
        while left != 0 {
            let from = left.trailing_zeros();
            let to = from + (left >> from).trailing_ones();
            left &= u64::MAX << to;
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
        array.run_mut(30..97).fill(2);
        array.run_mut(130..130);
        assert_eq!(runs_of(&array.take_changes()), [3..6, 30..97, 199..200]);
        assert!(array.take_changes().is_empty());
    }
}
