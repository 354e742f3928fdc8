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
    /// Where [`try_write`](Self::try_write) works. Empty until then.
    spare: Vec<T>,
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

    /// Keeps what `write` puts in a run only if it returns true. A run that is most of the array is not copied again.
    #[inline]
    pub fn try_write(&mut self, run: Range<usize>, write: impl FnOnce(&mut [T]) -> bool) -> bool {
        let (len, most) = (self.values.len(), run.len() > self.values.len() / 2);
        let (place, needed) = if most { (run.clone(), len) } else { (0..run.len(), run.len()) };
        self.spare.extend_from_slice(&self.values[..needed.saturating_sub(self.spare.len())]);
        if !write(&mut self.spare[place.clone()]) {
            return false;
        }
        if most {
            for kept in [0..run.start, run.end..len] {
                self.spare[kept.clone()].copy_from_slice(&self.values[kept]);
            }
            std::mem::swap(&mut self.values, &mut self.spare);
        } else {
            self.values[run.clone()].copy_from_slice(&self.spare[place]);
        }
        self.mark(run);
        true
    }

    fn mark(&mut self, run: Range<usize>) {
        for word in run.start / WORD..run.end.div_ceil(WORD) {
            let (from, to) = (run.start.saturating_sub(word * WORD), (run.end - word * WORD).min(WORD));
            self.mark_word(word, ((1u64 << to) - (1 << from)) as u32);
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
        array.try_write(30..97, |_| true);
        array.try_write(130..130, |_| true);
        assert_eq!(runs_of(&array.take_changes()), [3..6, 30..97, 199..200]);
        assert!(array.take_changes().is_empty());
    }

    #[test]
    fn a_run_of_any_length_is_written_whole_or_not_at_all() {
        let (mut array, mut expected) = (Tracked::default(), Vec::new());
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
            expected[run].iter_mut().filter(|_| keep).for_each(|to| *to = value);
            assert_eq!(*array, expected);
        }
    }
}
