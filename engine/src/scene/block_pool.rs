//! Sub-allocates one array in blocks, for data that only some characters have.

use std::collections::HashMap;

use super::error::{Capacity, SceneError, within_capacity};
use super::tracked::Tracked;

/// Blocks of values in one array, which is uploaded to one buffer. A released block is reused for one of the same length.
#[derive(Clone, Default, serde::Deserialize, serde::Serialize)]
#[serde(bound = "T: bytemuck::Pod")]
pub(crate) struct BlockPool<T> {
    pub values: Tracked<T>,
    /// The starts of released blocks, by their length.
    free: HashMap<usize, Vec<u32>>,
    blocks_in_use: usize,
}

impl<T: Copy> BlockPool<T> {
    /// Checks that blocks can be added without the array outgrowing `buffer_bytes`. Each pair is a length and a number of blocks,
    /// and `what` names the values in the error.
    pub(super) fn check_room(
        &self,
        blocks: impl IntoIterator<Item = (usize, usize)>,
        what: Capacity,
        buffer_bytes: u64,
    ) -> Result<(), SceneError> {
        let growth = |(len, count): (usize, usize)| len * count.saturating_sub(self.free.get(&len).map_or(0, Vec::len));
        match blocks.into_iter().map(growth).sum() {
            0 => Ok(()),
            more => within_capacity(what, self.values.len() + more, buffer_bytes as usize / size_of::<T>()),
        }
    }

    /// Copies `values` into a new block, and returns its start.
    pub(super) fn add(&mut self, values: &[T]) -> u32 {
        let first = self.free.get_mut(&values.len()).and_then(Vec::pop).unwrap_or(self.values.len() as u32);
        self.write(first, values);
        self.blocks_in_use += 1;
        first
    }

    pub(super) fn write(&mut self, first: u32, values: &[T]) {
        (first as usize..).zip(values).for_each(|(index, &value)| self.values.set(index, value));
    }

    pub fn any_in_use(&self) -> bool {
        self.blocks_in_use > 0
    }

    pub(super) fn release(&mut self, first: u32, count: usize) {
        self.free.entry(count).or_default().push(first);
        self.blocks_in_use -= 1;
    }
}
