//! Characters' own morph weights.

use throng_shaders::layout::{FOLLOW_CLIP, NONE};

use super::block_pool::BlockPool;
use super::error::{Capacity, ModelItem, SceneError, in_model, require};
use super::{CharacterId, Scene};
use crate::model::MorphId;

/// A run of weights, one for each morph of its model, for each character that overrides any.
pub(super) type MorphOverrides = BlockPool<f32>;

impl MorphOverrides {
    /// Replaces those of a clip's `weights` that the run at `first` overrides.
    pub(super) fn apply(&self, first: u32, weights: &mut [f32]) {
        let own = self.values.get(first as usize..).unwrap_or_default();
        weights.iter_mut().zip(own).filter(|(_, own)| **own != FOLLOW_CLIP).for_each(|(weight, own)| *weight = *own);
    }
}

impl Scene {
    /// Sets one character's weight of a morph, from -1 to 1, whatever its clip says. `None` gives it back to the clip.
    pub fn set_morph(&mut self, character: CharacterId, morph: MorphId, weight: Option<f32>) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let model = self.model_at(slot).model();
        let (index, count) = (morph.index(), model.morphs().len());
        in_model(model, ModelItem::Morph, index)?;
        // The model's bounds cover this range.
        weight.map_or(Ok(()), |weight| require(weight.abs() <= 1.0, "a morph weight", "from -1 to 1", weight))?;

        let (mut look, morphs) = (self.characters.looks[slot], &mut self.characters.morphs);
        if look.morphs == NONE {
            look.morphs = morphs.allocate(count, FOLLOW_CLIP, Capacity::MorphWeights, self.limits.buffer_bytes)?;
        }
        morphs.values.set(look.morphs as usize + index, weight.unwrap_or(FOLLOW_CLIP));
        // Without weights of its own, it can share poses again.
        if morphs.values[look.morphs as usize..][..count].iter().all(|&weight| weight == FOLLOW_CLIP) {
            morphs.release(std::mem::replace(&mut look.morphs, NONE), count);
        }
        self.characters.looks.set(slot, look);
        Ok(())
    }
}
