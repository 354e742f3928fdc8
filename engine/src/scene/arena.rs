//! The actors' arena: one buffer of 32-bit words, allocated in blocks.

use std::collections::HashMap;

use bytemuck::Pod;

use super::timed::Timed;

/// Holds the tables of graphs and IK, and each actor's fades, IK targets and supplied pose.
///
/// A block is known by its offset in words, and its length is in the word before it. No block starts at offset 0, which
/// therefore means "none", and the word there is 0.
#[derive(Clone, Default, serde::Deserialize, serde::Serialize)]
pub(crate) struct Arena {
    pub words: Timed<u32>,
    /// The offsets of released blocks, by their length.
    free: HashMap<u32, Vec<u32>>,
}

impl Arena {
    /// The offset that a block of `len` words will get if it is the next to be added. Blocks that hold offsets into
    /// themselves need this before they can be packed.
    pub(super) fn next_offset(&self, len: usize) -> u32 {
        let released = self.free.get(&(len as u32)).and_then(|free| free.last().copied());
        released.unwrap_or(self.words.len().max(1) as u32 + 1)
    }

    /// Copies `values` into a new block, and returns its offset.
    pub(super) fn add(&mut self, values: &[impl Pod]) -> u32 {
        let len = size_of_val(values) / size_of::<u32>();
        let offset = self.next_offset(len);
        if let Some(free) = self.free.get_mut(&(len as u32)) {
            free.pop();
        }
        if self.words.len() == 0 {
            self.words.write(0, &[0u32]);
        }
        self.words.write(offset as usize - 1, &[len as u32]);
        self.words.write(offset as usize, values);
        offset
    }

    /// Frees the block at `offset`. An offset of 0 is ignored.
    pub(super) fn release(&mut self, offset: u32) {
        if offset != 0 {
            let len = self.words.get(offset as usize - 1);
            self.free.entry(len).or_default().push(offset);
        }
    }

    /// Reads `count` values that start at `offset`.
    pub(super) fn read_array<V: Pod>(&self, offset: u32, count: usize) -> Vec<V> {
        let stride = size_of::<V>() / size_of::<u32>();
        (0..count).map(|index| self.words.read(offset as usize + index * stride)).collect()
    }
}
