//! The actors' words, given out in blocks.

use std::collections::HashMap;

use bytemuck::Pod;

use super::Timed;

/// A block's length is in the word before it. No block starts at 0, and word 0 is 0.
#[derive(Default)]
pub(crate) struct Arena {
    pub words: Timed<u32>,
    /// By length.
    free: HashMap<u32, Vec<u32>>,
}

impl Arena {
    /// Where a block of this length will start if it is the next to be added.
    pub(super) fn next(&self, len: usize) -> u32 {
        let freed = self.free.get(&(len as u32)).and_then(|free| free.last().copied());
        freed.unwrap_or(self.words.len().max(1) as u32 + 1)
    }

    pub(super) fn add(&mut self, values: &[impl Pod]) -> u32 {
        let len = size_of_val(values) / size_of::<u32>();
        let at = self.next(len);
        self.free.get_mut(&(len as u32)).and_then(Vec::pop);
        if self.words.len() == 0 {
            self.words.write(0, &[0u32]);
        }
        self.words.write(at as usize - 1, &[len as u32]);
        self.words.write(at as usize, values);
        at
    }

    /// 0 is no block.
    pub(super) fn release(&mut self, at: u32) {
        if at != 0 {
            self.free.entry(self.words.get(at as usize - 1)).or_default().push(at);
        }
    }

    /// `count` values from `at`.
    pub(super) fn list<V: Pod>(&self, at: u32, count: usize) -> Vec<V> {
        (0..count).map(|index| self.words.read(at as usize + index * size_of::<V>() / size_of::<u32>())).collect()
    }
}
