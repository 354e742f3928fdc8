//! Runs of values that only some characters have, in one array.

use std::collections::HashMap;

use super::Tracked;
use super::error::{SceneError, require};

#[derive(Default)]
pub(crate) struct Runs<T> {
    pub values: Tracked<T>,
    /// The starts of unused runs, by their length.
    free: HashMap<usize, Vec<u32>>,
    in_use: usize,
}

impl<T: Copy> Runs<T> {
    /// The start of a run of `count` times `value`. `what` names the values if one buffer cannot hold them.
    pub(super) fn allocate(
        &mut self,
        count: usize,
        value: T,
        what: &'static str,
        buffer_bytes: u64,
    ) -> Result<u32, SceneError> {
        let first = self.free.get_mut(&count).and_then(Vec::pop).map_or(self.values.len(), |first| first as usize);
        require(((first + count) * size_of::<T>()) as u64 <= buffer_bytes, what, "within one buffer", first + count)?;
        (first..first + count).for_each(|at| self.values.set(at, value));
        self.in_use += 1;
        Ok(first as u32)
    }

    pub fn any_in_use(&self) -> bool {
        self.in_use > 0
    }

    pub(super) fn release(&mut self, first: u32, count: usize) {
        self.free.entry(count).or_default().push(first);
        self.in_use -= 1;
    }
}
