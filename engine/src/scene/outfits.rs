//! What sets one character apart from the others of its model: its tints and its hidden parts. Only one that has more than
//! the one tint has an outfit, which is a run of words.

use glam::Vec3;
use throng_shaders::layout::{CharacterLook, NONE, OUTFIT_HIDDEN_PARTS, OUTFIT_ITEMS, PART_HIDDEN};

use super::error::{Capacity, ModelItem, SceneError, in_model, require};
use super::{CharacterId, Scene};
use crate::Model;
use crate::asset::lod::Owner;
use crate::model::{MaterialId, PartId};

/// An item that is shown, and untinted.
const PLAIN_ITEM: u32 = 512 | 512 << 10 | 512 << 20;

/// Square roots in 10 bits each, with `one` for 1.
fn pack_roots(tint: Vec3, one: f32) -> u32 {
    let [red, green, blue] = tint.to_array().map(|channel| ((channel.sqrt() * one + 0.5) as u32).min(1023));
    red | green << 10 | blue << 20
}

pub(super) fn pack_tint(tint: Vec3) -> Result<u32, SceneError> {
    require(tint.cmpge(Vec3::ZERO).all() && tint.cmple(Vec3::ONE).all(), "tint", "from 0 to 1 in each channel", tint)?;
    Ok(pack_roots(tint, 1023.0))
}

fn outfit_words(model: &Model) -> usize {
    OUTFIT_ITEMS as usize + 1 + model.parts().len().max(model.materials().len()).min(Owner::MOST)
}

impl Scene {
    /// Multiplies each material's base colour by `tint`, linear RGB from 0 to 1, as far as its
    /// [`tint_weight`](crate::model::Material::tint_weight) goes.
    pub fn set_tint(&mut self, character: CharacterId, tint: Vec3) -> Result<(), SceneError> {
        let (slot, tint) = (self.characters.slot(character)?, pack_tint(tint)?);
        self.characters.looks.set(slot, CharacterLook { tint, ..self.characters.looks[slot] });
        Ok(())
    }

    /// Multiplies the base colour of one of the model's first 255 materials by `tint`, linear RGB from 0 to 4, on top of
    /// [`set_tint`](Self::set_tint). It adds no draw calls.
    pub fn set_material_tint(
        &mut self,
        character: CharacterId,
        material: MaterialId,
        tint: Vec3,
    ) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let model = self.model_at(slot).model();
        in_model(model, ModelItem::Material, material.index())?;
        let in_range = tint.cmpge(Vec3::ZERO).all() && tint.cmple(Vec3::splat(4.0)).all();
        require(in_range, "a material's tint", "from 0 to 4 in each channel", tint)?;
        self.change_item(slot, material.index(), |item| item & PART_HIDDEN | pack_roots(tint, 512.0))
    }

    /// Hides one of the model's first 255 parts with its shadow, or shows it again. It adds no draw calls, but the coarsest
    /// detail levels have their parts merged, so the character does without those at any distance.
    pub fn set_part_hidden(&mut self, character: CharacterId, part: PartId, hidden: bool) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let model = self.model_at(slot).model();
        in_model(model, ModelItem::Part, part.index())?;
        self.change_item(slot, part.index(), |item| if hidden { item | PART_HIDDEN } else { item & !PART_HIDDEN })
    }

    /// Where the character's outfit starts, if it has one.
    fn outfit(&self, slot: usize) -> Option<usize> {
        let first = self.characters.looks[slot].outfit;
        (first != NONE).then_some(first as usize)
    }

    fn set_outfit(&mut self, slot: usize, outfit: u32) {
        self.characters.looks.set(slot, CharacterLook { outfit, ..self.characters.looks[slot] });
    }

    fn change_item(&mut self, slot: usize, index: usize, change: impl FnOnce(u32) -> u32) -> Result<(), SceneError> {
        require(index < Owner::MOST, "the index of a tinted material or a hidden part", "under 255", index)?;
        let words = outfit_words(self.model_at(slot).model());
        let first = self.outfit(slot).map_or_else(|| self.add_outfit(slot, words), Ok)?;
        let (values, items) = (&mut self.characters.outfits.values, first + OUTFIT_ITEMS as usize + 1..first + words);
        values.set(items.start + index, change(values[items.start + index]));
        let hidden = values[items.clone()].iter().filter(|&&item| item >= PART_HIDDEN).count();
        let is_plain = values[items].iter().all(|&item| item == PLAIN_ITEM);
        self.set_hidden_count(slot, first, hidden as u32);
        if is_plain {
            self.remove_outfit(slot);
        }
        Ok(())
    }

    /// Records how many parts the outfit at `first` hides, and keeps its model's count of characters that hide any.
    fn set_hidden_count(&mut self, slot: usize, first: usize, count: u32) {
        let (values, at) = (&mut self.characters.outfits.values, first + OUTFIT_HIDDEN_PARTS as usize);
        let change = isize::from(count > 0) - isize::from(values[at] > 0);
        values.set(at, count);
        if let Some(model) = &mut self.models[self.characters.model_slot(slot)] {
            model.hiding = model.hiding.saturating_add_signed(change);
        }
    }

    fn add_outfit(&mut self, slot: usize, words: usize) -> Result<usize, SceneError> {
        let outfits = &mut self.characters.outfits;
        let first = outfits.allocate(words, PLAIN_ITEM, Capacity::OutfitItems, self.limits.buffer_bytes)?;
        outfits.values.set((first + OUTFIT_HIDDEN_PARTS) as usize, 0);
        self.set_outfit(slot, first);
        Ok(first as usize)
    }

    pub(super) fn remove_outfit(&mut self, slot: usize) {
        let Some(first) = self.outfit(slot) else { return };
        self.set_hidden_count(slot, first, 0);
        let words = outfit_words(self.model_at(slot).model());
        self.characters.outfits.release(first as u32, words);
        self.set_outfit(slot, NONE);
    }
}
