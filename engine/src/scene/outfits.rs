//! What sets one character apart from the others of its model: its tints and its hidden parts.
//!
//! Every character has one tint. One that also tints a material or hides a part has an *outfit*, which is a block of words: a
//! header, and then an item for each index. Item `i` holds both the tint of material `i` and whether part `i` is hidden.

use std::ops::Range;

use glam::Vec3;
use throng_shaders::layout::{CharacterLook, NONE, OUTFIT_HIDDEN_PARTS, OUTFIT_ITEMS, PART_HIDDEN};

use super::error::{Capacity, ModelItem, SceneError, in_model, require};
use super::{CharacterId, Scene};
use crate::Model;
use crate::asset::lod::Owner;
use crate::model::{MaterialId, PartId};

/// The packed value that stands for 1 in a character's tint, which goes up to 1.
const TINT_ONE: f32 = 1023.0;
/// The same in a material's tint, which goes up to 4.
const MATERIAL_TINT_ONE: f32 = 512.0;
/// An item whose part is shown and whose material is untinted.
const DEFAULT_ITEM: u32 = 512 | 512 << 10 | 512 << 20;
/// Where item 0 is in an outfit. The word before it is for vertices that belong to no part or material.
const FIRST_ITEM: usize = OUTFIT_ITEMS as usize + 1;

/// Packs the square root of each channel into 10 bits, which gives dark colours the finer steps that the eye needs.
fn pack_color(color: Vec3, one: f32) -> u32 {
    let [red, green, blue] = color.to_array().map(|channel| ((channel.sqrt() * one + 0.5) as u32).min(1023));
    red | green << 10 | blue << 20
}

fn unpack_color(packed: u32, one: f32) -> Vec3 {
    let roots = Vec3::from_array([0, 10, 20].map(|shift| (packed >> shift & 1023) as f32 / one));
    roots * roots
}

pub(super) fn pack_tint(tint: Vec3) -> Result<u32, SceneError> {
    require(tint.cmpge(Vec3::ZERO).all() && tint.cmple(Vec3::ONE).all(), "tint", "from 0 to 1 in each channel", tint)?;
    Ok(pack_color(tint, TINT_ONE))
}

/// The length of an outfit of `model`, in words.
fn outfit_len(model: &Model) -> usize {
    FIRST_ITEM + model.parts().len().max(model.materials().len()).min(Owner::MOST)
}

impl Scene {
    /// Multiplies each material's base colour by `tint`, linear RGB from 0 to 1, as far as its
    /// [`tint_weight`](crate::model::Material::tint_weight) goes.
    pub fn set_tint(&mut self, character: CharacterId, tint: Vec3) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        let tint = pack_tint(tint)?;
        self.characters.looks.set(slot, CharacterLook { tint, ..self.characters.looks[slot] });
        Ok(())
    }

    /// The character's tint. It is stored in 10 bits a channel, so it is within 0.001 of what was set; 0 and 1 are exact.
    /// Setting what this returns changes nothing.
    pub fn tint(&self, character: CharacterId) -> Result<Vec3, SceneError> {
        let slot = self.characters.slot(character)?;
        Ok(unpack_color(self.characters.looks[slot].tint, TINT_ONE))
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
        in_model(self.model_at(slot).model(), ModelItem::Material, material.index())?;
        let in_range = tint.cmpge(Vec3::ZERO).all() && tint.cmple(Vec3::splat(4.0)).all();
        require(in_range, "a material's tint", "from 0 to 4 in each channel", tint)?;
        self.change_item(slot, material.index(), |item| item & PART_HIDDEN | pack_color(tint, MATERIAL_TINT_ONE))
    }

    /// The character's tint of one material; 1 if it has none. It is stored in 10 bits a channel, so it is within 0.002 of
    /// what was set up to 1, and within 0.008 above; 0 and 1 are exact. Setting what this returns changes nothing.
    pub fn material_tint(&self, character: CharacterId, material: MaterialId) -> Result<Vec3, SceneError> {
        let slot = self.characters.slot(character)?;
        in_model(self.model_at(slot).model(), ModelItem::Material, material.index())?;
        Ok(unpack_color(self.item(slot, material.index()), MATERIAL_TINT_ONE))
    }

    /// Hides one of the model's first 255 parts with its shadow, or shows it again. It adds no draw calls, but the coarsest
    /// LODs have their parts merged, so the character does without those at any distance.
    pub fn set_part_hidden(&mut self, character: CharacterId, part: PartId, hidden: bool) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        in_model(self.model_at(slot).model(), ModelItem::Part, part.index())?;
        self.change_item(slot, part.index(), |item| if hidden { item | PART_HIDDEN } else { item & !PART_HIDDEN })
    }

    /// Whether [`set_part_hidden`](Self::set_part_hidden) has hidden this part of the character.
    pub fn is_part_hidden(&self, character: CharacterId, part: PartId) -> Result<bool, SceneError> {
        let slot = self.characters.slot(character)?;
        in_model(self.model_at(slot).model(), ModelItem::Part, part.index())?;
        Ok(self.item(slot, part.index()) & PART_HIDDEN != 0)
    }

    /// Where the character's outfit starts, if it has one.
    fn outfit(&self, slot: usize) -> Option<usize> {
        let first = self.characters.looks[slot].outfit;
        (first != NONE).then_some(first as usize)
    }

    fn set_outfit(&mut self, slot: usize, outfit: u32) {
        self.characters.looks.set(slot, CharacterLook { outfit, ..self.characters.looks[slot] });
    }

    /// Where the items are of the character's outfit, which starts at `first`.
    fn item_range(&self, slot: usize, first: usize) -> Range<usize> {
        first + FIRST_ITEM..first + outfit_len(self.model_at(slot).model())
    }

    fn item(&self, slot: usize, index: usize) -> u32 {
        let Some(first) = self.outfit(slot) else { return DEFAULT_ITEM };
        self.characters.outfits.values[self.item_range(slot, first)].get(index).copied().unwrap_or(DEFAULT_ITEM)
    }

    /// Changes one item. The character gets an outfit if it has none, and loses it when every item is the default again.
    fn change_item(&mut self, slot: usize, index: usize, change: impl FnOnce(u32) -> u32) -> Result<(), SceneError> {
        require(index < Owner::MOST, "the index of a tinted material or a hidden part", "under 255", index)?;
        let first = match self.outfit(slot) {
            Some(first) => first,
            None => self.add_outfit(slot)?,
        };
        let items = self.item_range(slot, first);
        let values = &mut self.characters.outfits.values;
        values.set(items.start + index, change(values[items.start + index]));
        let hidden_parts = values[items.clone()].iter().filter(|&&item| item & PART_HIDDEN != 0).count();
        let is_default = values[items].iter().all(|&item| item == DEFAULT_ITEM);
        self.set_hidden_part_count(slot, first, hidden_parts as u32);
        if is_default {
            self.remove_outfit(slot);
        }
        Ok(())
    }

    /// Records how many parts the outfit at `first` hides, and updates its model's count of characters that hide any.
    fn set_hidden_part_count(&mut self, slot: usize, first: usize, count: u32) {
        let values = &mut self.characters.outfits.values;
        let count_offset = first + OUTFIT_HIDDEN_PARTS as usize;
        let change = isize::from(count > 0) - isize::from(values[count_offset] > 0);
        values.set(count_offset, count);
        if let Some(model) = &mut self.models[self.characters.model_slot(slot)] {
            model.hiding = model.hiding.saturating_add_signed(change);
        }
    }

    fn add_outfit(&mut self, slot: usize) -> Result<usize, SceneError> {
        let len = outfit_len(self.model_at(slot).model());
        let outfits = &mut self.characters.outfits;
        let first = outfits.allocate(len, DEFAULT_ITEM, Capacity::OutfitItems, self.limits.buffer_bytes)?;
        outfits.values.set((first + OUTFIT_HIDDEN_PARTS) as usize, 0);
        self.set_outfit(slot, first);
        Ok(first as usize)
    }

    pub(super) fn remove_outfit(&mut self, slot: usize) {
        let Some(first) = self.outfit(slot) else { return };
        self.set_hidden_part_count(slot, first, 0);
        let len = outfit_len(self.model_at(slot).model());
        self.characters.outfits.release(first as u32, len);
        self.set_outfit(slot, NONE);
    }
}
