//! Sub-allocates one array in blocks, for data that only some characters have.

use std::collections::HashMap;

use super::error::{Capacity, SceneError, within_capacity};
use super::tracked::Tracked;

/// Blocks of values in one array, which is uploaded to one buffer. A released block is reused for one of the same length.
#[derive(Clone, Default)]
pub(crate) struct BlockPool<T> {
    pub values: Tracked<T>,
    /// The starts of released blocks, by their length.
    free: HashMap<usize, Vec<u32>>,
    blocks_in_use: usize,
}

impl<T: Copy> BlockPool<T> {
    /// Returns the start of a block of `count` copies of `value`. `what` names the values in the error if the array would
    /// outgrow `buffer_bytes`.
    pub(super) fn allocate(
        &mut self,
        count: usize,
        value: T,
        what: Capacity,
        buffer_bytes: u64,
    ) -> Result<u32, SceneError> {
        let first = match self.free.get_mut(&count).and_then(Vec::pop) {
            Some(released) => released as usize,
            None => {
                within_capacity(what, self.values.len() + count, buffer_bytes as usize / size_of::<T>())?;
                self.values.len()
            }
        };
        for index in first..first + count {
            self.values.set(index, value);
        }
        self.blocks_in_use += 1;
        Ok(first as u32)
    }

    pub fn any_in_use(&self) -> bool {
        self.blocks_in_use > 0
    }

    pub(super) fn release(&mut self, first: u32, count: usize) {
        self.free.entry(count).or_default().push(first);
        self.blocks_in_use -= 1;
    }
}
