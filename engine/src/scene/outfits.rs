//! Outfits: the blocks of words that say which parts a character hides, and where its colours are.
//!
//! A character has an outfit if its model has a wardrobe, or while it hides a part or tints a material. The host's copy holds
//! what the application has set. The device adds what it rolls to its own, so an outfit is always uploaded whole.

use std::sync::Arc;

use throng_shaders::layout::{CharacterLook, NONE, OUTFIT_COLORS, OUTFIT_HIDDEN_PARTS, OUTFIT_HIDES, OUTFIT_STATE};

use super::error::{Capacity, ModelItem, SceneError, in_model, require};
use super::outfit_layout::OutfitLayout;
use super::{CharacterId, Scene, SceneModel};
use crate::model::{PartId, Wardrobe};

const COLORS: usize = OUTFIT_COLORS as usize;
const STATE: usize = OUTFIT_STATE as usize;

impl Scene {
    /// Hides one of the model's first 255 parts with its shadow, or stops hiding it. A hidden part is neither skinned nor drawn.
    /// The character is then drawn with the [per-part LODs](crate::PreparedModel::part_levels), which adds no draw calls.
    ///
    /// With a wardrobe, a part shows only if the character's look has it too.
    pub fn set_part_hidden(&mut self, character: CharacterId, part: PartId, hidden: bool) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        in_model(self.model_at(slot).model(), ModelItem::Part, part.index())?;
        Self::number_of(part.index())?;
        self.check_outfit_room(slot, 0)?;
        let (word, bit) = OutfitLayout::hidden_bit(part);
        self.edit_outfit(slot, |outfit| outfit[word] = if hidden { outfit[word] | bit } else { outfit[word] & !bit });
        Ok(())
    }

    /// Whether [`set_part_hidden`](Self::set_part_hidden) has hidden this part of the character.
    pub fn is_part_hidden(&self, character: CharacterId, part: PartId) -> Result<bool, SceneError> {
        let slot = self.characters.slot(character)?;
        in_model(self.model_at(slot).model(), ModelItem::Part, part.index())?;
        Ok(self.hides(slot, part))
    }

    pub(super) fn hides(&self, slot: usize, part: PartId) -> bool {
        let (word, bit) = OutfitLayout::hidden_bit(part);
        part.index() < Wardrobe::MAX_PARTS && self.outfit_at(slot).is_some_and(|outfit| outfit[word] & bit != 0)
    }

    /// The number that an outfit has for the part or the material at `index`.
    pub(super) fn number_of(index: usize) -> Result<usize, SceneError> {
        require(index < Wardrobe::MAX_PARTS, "the index of a tinted material or a hidden part", "under 255", index)?;
        Ok(index + 1)
    }

    pub(super) fn outfit_layout(&self, slot: usize) -> &Arc<OutfitLayout> {
        &self.scene_model_at(slot).outfit_layout
    }

    pub(super) fn outfit_at(&self, slot: usize) -> Option<&[u32]> {
        let first = self.characters.looks[slot].outfit;
        (first != NONE).then(|| &self.characters.outfits.values[first as usize..][..self.outfit_layout(slot).len])
    }

    /// Where the character's colour table is, unless it has only its model's.
    fn own_colors(&self, slot: usize) -> Option<u32> {
        self.outfit_at(slot)
            .map(|outfit| outfit[COLORS])
            .filter(|&first| first != self.scene_model_at(slot).shared_colors)
    }

    pub(super) fn colors_at(&self, slot: usize) -> &[u32] {
        let shared = &self.outfit_layout(slot).colors;
        self.own_colors(slot).map_or(shared, |first| &self.characters.outfits.values[first as usize..][..shared.len()])
    }

    /// Checks that the character can have an outfit, and a block of `other_words` too.
    fn check_outfit_room(&self, slot: usize, other_words: usize) -> Result<(), SceneError> {
        let outfit_words = if self.outfit_at(slot).is_none() { self.outfit_layout(slot).len } else { 0 };
        let blocks = [(outfit_words, 1), (other_words, 1)];
        self.characters.outfits.check_room(blocks, Capacity::OutfitItems, self.limits.buffer_bytes)
    }

    /// Changes a character's colour table. It has one of its own only while that differs from its model's.
    pub(super) fn edit_colors(&mut self, slot: usize, change: impl FnOnce(&mut [u32])) -> Result<(), SceneError> {
        let mut colors = self.colors_at(slot).to_vec();
        change(&mut colors);
        let shared = self.scene_model_at(slot).shared_colors;
        colors[0] = if shared == NONE { NONE } else { self.characters.outfits.values[shared as usize] };
        let is_shared = colors[1..] == self.outfit_layout(slot).colors[1..];
        let first = match (self.own_colors(slot), is_shared) {
            (None, true) => return Ok(()),
            (None, false) => {
                self.check_outfit_room(slot, colors.len())?;
                self.characters.outfits.add(&colors)
            }
            (Some(own), true) => {
                self.characters.outfits.release(own, colors.len());
                shared
            }
            (Some(own), false) => {
                self.characters.outfits.write(own, &colors);
                return Ok(());
            }
        };
        self.edit_outfit(slot, |outfit| outfit[COLORS] = first);
        Ok(())
    }

    /// Changes a character's outfit. It gets one if it has none, for which there must be room, and loses one that says nothing.
    pub(super) fn edit_outfit(&mut self, slot: usize, change: impl FnOnce(&mut [u32])) {
        let layout = self.outfit_layout(slot).clone();
        let mut outfit = self.outfit_at(slot).map_or_else(|| blank(&layout, NONE), <[u32]>::to_vec);
        change(&mut outfit);
        let hides = !layout.tables.is_empty() || outfit[OUTFIT_HIDDEN_PARTS as usize..].iter().any(|&word| word != 0);
        outfit[STATE] = if hides { OUTFIT_HIDES } else { 0 };
        self.replace_outfit(slot, (hides || outfit[COLORS] != NONE).then_some(&outfit));
    }

    fn replace_outfit(&mut self, slot: usize, outfit: Option<&[u32]>) {
        let hides = |outfit: Option<&[u32]>| isize::from(outfit.is_some_and(|outfit| outfit[STATE] != 0));
        let more_hiding = hides(outfit) - hides(self.outfit_at(slot));
        let model = self.scene_model_at_mut(slot);
        model.hiding = model.hiding.saturating_add_signed(more_hiding);
        let len = model.outfit_layout.len;
        let look = self.characters.looks[slot];
        let outfits = &mut self.characters.outfits;
        let first = match (look.outfit, outfit) {
            (NONE, None) => return,
            (NONE, Some(outfit)) => outfits.add(outfit),
            (first, Some(outfit)) => {
                outfits.write(first, outfit);
                first
            }
            (first, None) => {
                outfits.release(first, len);
                NONE
            }
        };
        // Marking the look has the device dress the character again.
        self.characters.looks.set(slot, CharacterLook { outfit: first, ..look });
    }

    /// Checks that there is room to dress so many new characters of a model.
    pub(super) fn check_dressing_room(&self, model: &SceneModel, count: usize) -> Result<(), SceneError> {
        let layout = &model.outfit_layout;
        if layout.tables.is_empty() {
            return Ok(());
        }
        let blocks =
            [(layout.len, count), (layout.colors.len() + layout.tables.len(), usize::from(model.characters == 0))];
        self.characters.outfits.check_room(blocks, Capacity::OutfitItems, self.limits.buffer_bytes)
    }

    /// Gives new characters of one model their outfits, if it has a wardrobe. Its tables come with its first character.
    pub(super) fn dress(&mut self, characters: &[CharacterId]) {
        let Some(first_slot) = characters.first().map(|character| character.0.slot()) else { return };
        let layout = self.outfit_layout(first_slot).clone();
        if layout.tables.is_empty() {
            return;
        }
        if self.scene_model_at(first_slot).shared_colors == NONE {
            let first = self.characters.outfits.add(&[&layout.colors[..], &layout.tables].concat());
            self.characters.outfits.write(first, &[first + layout.colors.len() as u32]);
            self.scene_model_at_mut(first_slot).shared_colors = first;
        }
        let mut outfit = blank(&layout, self.scene_model_at(first_slot).shared_colors);
        outfit[STATE] = OUTFIT_HIDES;
        for slot in characters.iter().map(|character| character.0.slot()) {
            outfit[layout.seed_word()] = self.characters.seeds[slot];
            self.replace_outfit(slot, Some(&outfit));
        }
        self.characters.dressed_count += characters.len();
    }

    /// For a character that is being removed. Its wardrobe's tables go with the last.
    pub(super) fn remove_outfit(&mut self, slot: usize) {
        if self.outfit_at(slot).is_none() {
            return;
        }
        let layout = self.outfit_layout(slot).clone();
        if let Some(own) = self.own_colors(slot) {
            self.characters.outfits.release(own, layout.colors.len());
        }
        self.replace_outfit(slot, None);
        if layout.tables.is_empty() {
            return;
        }
        self.characters.dressed_count -= 1;
        self.characters.repaired_looks.remove(&slot);
        if self.scene_model_at(slot).characters == 1 {
            let first = std::mem::replace(&mut self.scene_model_at_mut(slot).shared_colors, NONE);
            self.characters.outfits.release(first, layout.colors.len() + layout.tables.len());
        }
    }
}

/// An outfit that hides and chooses nothing.
fn blank(layout: &OutfitLayout, colors: u32) -> Vec<u32> {
    let mut outfit = vec![0; layout.len];
    outfit[COLORS] = colors;
    outfit
}
