//! How much a scene's models take of the buffers that all models share.

use std::collections::{BTreeMap, BTreeSet};

use super::counts::{count_down, count_up};
use super::error::SceneError;
use crate::asset::prepare::{ARRAYS, KeyBlockId, Packed, SPACES, Space};

#[derive(Clone, Default)]
pub(super) struct ModelRoom {
    lengths: [usize; SPACES],
    /// How often the models have each block of keys. It takes room once.
    key_blocks: BTreeMap<KeyBlockId, usize>,
}

impl ModelRoom {
    /// What a model takes that is not counted here.
    fn own_lengths(&self, packed: &Packed) -> [usize; SPACES] {
        let ids = packed.keys.blocks.iter().map(|block| block.id);
        let unshared: BTreeSet<_> = ids.filter(|id| !self.key_blocks.contains_key(id)).collect();
        let mut lengths = packed.lengths();
        lengths[Space::Keys as usize] = unshared.iter().map(|id| id.length).sum();
        lengths
    }

    /// Counts one more model, unless that takes a buffer past `limit` bytes.
    pub fn add(&mut self, packed: &Packed, limit: u64) -> Result<(), SceneError> {
        let own = self.own_lengths(packed);
        let lengths = std::array::from_fn(|space| self.lengths[space] + own[space]);
        for kind in &ARRAYS {
            let bytes = (lengths[kind.space as usize] * kind.element_bytes) as u64;
            if bytes > limit {
                let model = packed.model.name().to_owned();
                return Err(SceneError::ModelTooLarge { model, buffer: kind.name, bytes, limit });
            }
        }
        self.lengths = lengths;
        packed.keys.blocks.iter().for_each(|block| count_up(&mut self.key_blocks, block.id));
        Ok(())
    }

    pub fn remove(&mut self, packed: &Packed) {
        packed.keys.blocks.iter().for_each(|block| count_down(&mut self.key_blocks, block.id));
        let own = self.own_lengths(packed);
        self.lengths = std::array::from_fn(|space| self.lengths[space] - own[space]);
    }
}
