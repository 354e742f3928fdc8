//! Characters' own morph weights.

use std::collections::HashMap;

use throng_shaders::layout::{FOLLOW_CLIP, NONE};

use super::error::{SceneError, require};
use super::{CharacterId, Scene, Tracked};
use crate::model::MorphId;

/// A run of weights, one for each morph of its model, for each character that overrides any.
#[derive(Default)]
pub(crate) struct OwnMorphs {
    pub weights: Tracked<f32>,
    /// The starts of unused runs, by their length.
    free: HashMap<usize, Vec<u32>>,
}

impl OwnMorphs {
    fn allocate(&mut self, count: usize, most: usize) -> Result<u32, SceneError> {
        let first = self.free.get_mut(&count).and_then(Vec::pop).map_or(self.weights.len(), |first| first as usize);
        require(
            first + count <= most,
            "the number of characters' own morph weights",
            "within one buffer",
            first + count,
        )?;
        (first..first + count).for_each(|at| self.weights.set(at, FOLLOW_CLIP));
        Ok(first as u32)
    }

    pub(super) fn release(&mut self, first: u32, count: usize) {
        if first != NONE {
            self.free.entry(count).or_default().push(first);
        }
    }

    /// Replaces those of a clip's `weights` that the run at `first` overrides.
    pub(super) fn apply(&self, first: u32, weights: &mut [f32]) {
        let own = self.weights.get(first as usize..).unwrap_or_default();
        weights.iter_mut().zip(own).filter(|(_, own)| **own != FOLLOW_CLIP).for_each(|(weight, own)| *weight = *own);
    }
}

impl Scene {
    /// Sets one character's weight of a morph, from -1 to 1, whatever its clip says. `None` gives it back to the clip.
    pub fn set_morph(&mut self, character: CharacterId, morph: MorphId, weight: Option<f32>) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let model = self.model_at(slot).model();
        let (index, count) = (morph.index(), model.morphs().len());
        if index >= count {
            return Err(SceneError::NotInModel { model: model.name().to_owned(), kind: "morph", index, count });
        }
        // The model's bounds cover this range.
        weight.map_or(Ok(()), |weight| require(weight.abs() <= 1.0, "a morph weight", "from -1 to 1", weight))?;

        let (mut look, morphs) = (self.characters.looks[slot], &mut self.characters.morphs);
        if look.morphs == NONE {
            look.morphs = morphs.allocate(count, self.limits.buffer_bytes as usize / size_of::<f32>())?;
        }
        morphs.weights.set(look.morphs as usize + index, weight.unwrap_or(FOLLOW_CLIP));
        // Without weights of its own, it can share poses again.
        if morphs.weights[look.morphs as usize..][..count].iter().all(|&weight| weight == FOLLOW_CLIP) {
            morphs.release(std::mem::replace(&mut look.morphs, NONE), count);
        }
        self.characters.looks.set(slot, look);
        Ok(())
    }
}
