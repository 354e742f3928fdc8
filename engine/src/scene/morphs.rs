//! Morph weights that a character sets for itself, in place of its clip's.

use throng_shaders::layout::{FOLLOW_CLIP, NONE};

use super::block_pool::BlockPool;
use super::error::{Capacity, ModelItem, SceneError, in_model, require};
use super::{CharacterId, Scene};
use crate::model::MorphId;

/// A character that overrides any morph has a block with a weight for each morph of its model. The weights that it leaves to
/// the clip are [`FOLLOW_CLIP`].
pub(super) type MorphOverrides = BlockPool<f32>;

impl MorphOverrides {
    /// The weight that the block at `first` gives a morph, if it overrides it. `first` may be [`NONE`].
    fn weight(&self, first: u32, morph: usize) -> Option<f32> {
        if first == NONE {
            return None;
        }
        Some(self.values[first as usize + morph]).filter(|&weight| weight != FOLLOW_CLIP)
    }

    /// Replaces those of a clip's `weights` that the block at `first` overrides.
    pub(super) fn apply(&self, first: u32, weights: &mut [f32]) {
        for (morph, weight) in weights.iter_mut().enumerate() {
            *weight = self.weight(first, morph).unwrap_or(*weight);
        }
    }
}

impl Scene {
    /// Sets one character's weight of a morph, from -1 to 1, whatever its clip or build says. `None` gives it back to those.
    /// A morph with in-between shapes passes through them.
    pub fn set_morph(&mut self, character: CharacterId, morph: MorphId, weight: Option<f32>) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let model = self.model_at(slot).model();
        in_model(model, ModelItem::Morph, morph.index())?;
        if let Some(weight) = weight {
            // The model's bounding volumes cover this range.
            require(weight.abs() <= 1.0, "a morph weight", "from -1 to 1", weight)?;
        }

        let count = model.morphs().len();
        let correctives = model.morphs()[morph.index()].corrective_weights(weight.unwrap_or_default());
        let correctives: Vec<_> = correctives.map(|(id, share)| (id, weight.map(|_| share.clamp(-1.0, 1.0)))).collect();
        let mut look = self.characters.looks[slot];
        let overrides = &mut self.characters.morphs;
        if look.morphs == NONE {
            overrides.check_room([(count, 1)], Capacity::MorphWeights, self.limits.buffer_bytes)?;
            look.morphs = overrides.add(&vec![FOLLOW_CLIP; count]);
        }
        for (morph, weight) in correctives.into_iter().chain([(morph, weight)]) {
            overrides.values.set(look.morphs as usize + morph.index(), weight.unwrap_or(FOLLOW_CLIP));
        }
        // A character without overrides can share poses with others again.
        if overrides.values[look.morphs as usize..][..count].iter().all(|&weight| weight == FOLLOW_CLIP) {
            overrides.release(look.morphs, count);
            look.morphs = NONE;
        }
        self.characters.looks.set(slot, look);
        Ok(())
    }

    /// The weight that [`set_morph`](Self::set_morph) has given the character; `None` if the morph follows the clip.
    pub fn morph(&self, character: CharacterId, morph: MorphId) -> Result<Option<f32>, SceneError> {
        let slot = self.characters.slot(character)?;
        in_model(self.model_at(slot).model(), ModelItem::Morph, morph.index())?;
        Ok(self.characters.morphs.weight(self.characters.looks[slot].morphs, morph.index()))
    }
}
