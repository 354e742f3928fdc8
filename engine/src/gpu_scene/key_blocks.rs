//! The clips' keys on the device. Each block is there once, however many models have it.

use std::collections::BTreeMap;

use super::model_pool::{ModelPool, Ranges};
use crate::asset::prepare::{KeyBlockId, Keys, SPACES, Space};
use crate::gpu::GpuError;
use crate::gpu::recorder::Recorder;

#[derive(Default)]
pub(super) struct KeyBlocks(BTreeMap<KeyBlockId, SharedBlock>);

struct SharedBlock {
    ranges: Ranges,
    users: usize,
    uploaded_words: usize,
}

impl KeyBlocks {
    /// Makes room for those of a model's blocks that are not there yet.
    pub fn add(&mut self, pool: &mut ModelPool, keys: &Keys) {
        for block in &keys.blocks {
            let mut lengths = [0; SPACES];
            lengths[Space::Keys as usize] = block.words.len();
            let new = || SharedBlock { ranges: pool.allocate(lengths), users: 0, uploaded_words: 0 };
            self.0.entry(block.id).or_insert_with(new).users += 1;
        }
    }

    /// Frees those of a model's blocks that no other has.
    pub fn remove(&mut self, pool: &mut ModelPool, keys: &Keys) {
        for block in &keys.blocks {
            let mut shared = self.0.remove(&block.id).expect("a block stays while a model has it");
            shared.users -= 1;
            if shared.users == 0 {
                pool.free(shared.ranges);
            } else {
                self.0.insert(block.id, shared);
            }
        }
    }

    /// How many words have been uploaded, in all.
    #[cfg(test)]
    pub fn words(&self) -> usize {
        self.0.values().map(|block| block.uploaded_words).sum()
    }

    pub fn ranges_mut(&mut self) -> impl Iterator<Item = &mut Ranges> {
        self.0.values_mut().map(|block| &mut block.ranges)
    }

    /// The word at which each of a model's blocks starts.
    pub fn starts_of(&self, keys: &Keys) -> Vec<u32> {
        keys.blocks.iter().map(|block| self.0[&block.id].ranges.first(Space::Keys)).collect()
    }

    /// Uploads about `allowance` more bytes of a model's blocks, and takes them off it. Returns whether all are there.
    pub fn upload(
        &mut self,
        recorder: &mut Recorder,
        pool: &ModelPool,
        keys: &Keys,
        allowance: &mut usize,
    ) -> Result<bool, GpuError> {
        const WORD: usize = size_of::<u32>();
        let (mut pieces, mut is_complete) = (Vec::new(), true);
        for block in &keys.blocks {
            let shared = self.0.get_mut(&block.id).expect("a block stays while a model has it");
            let left = &block.words[shared.uploaded_words..];
            let due = &left[..left.len().min(allowance.div_ceil(WORD))];
            let start = (shared.ranges.first(Space::Keys) as usize + shared.uploaded_words) * WORD;
            pieces.extend((!due.is_empty()).then(|| (start, bytemuck::cast_slice(due))));
            shared.uploaded_words += due.len();
            *allowance = allowance.saturating_sub(size_of_val(due));
            is_complete &= due.len() == left.len();
        }
        recorder.upload_pieces(pool.buffer("keys"), pieces.into_iter())?;
        Ok(is_complete)
    }
}
