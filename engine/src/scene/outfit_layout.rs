//! Where things are in the outfits of one model, and the tables of its wardrobe. `layout/outfit.rs` in the shaders' crate has the
//! format.

use glam::Vec3;
use throng_shaders::layout::{
    COLOR_FROM_PALETTE, FIELD_BITS, NONE, OUTFIT_HIDDEN_PARTS, OUTFIT_SIZE_ONE, OUTFIT_STRIDE_SHIFT,
    OUTFIT_WIDTH_SHIFT, SLOT_WORDS, WARDROBE_OPTIONAL_PARTS,
};

use super::tints::{MATERIAL_TINT_ONE, pack_color};
use crate::model::{Choice, ChoiceIndex, Model, PartId, Wardrobe};

/// The bits of an outfit that hold its choice from one slot.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub word: usize,
    shift: u32,
    width: u32,
}

impl Field {
    fn packed(self) -> u32 {
        (self.word as u32 * u32::BITS + self.shift) << 3 | (self.width - 1)
    }

    fn mask(self) -> u32 {
        ((1 << self.width) - 1) << self.shift
    }

    /// The choice that the host has made, if any.
    pub fn read(self, outfit: &[u32]) -> Option<usize> {
        (((outfit[self.word] & self.mask()) >> self.shift) as usize).checked_sub(1)
    }

    pub fn write(self, outfit: &mut [u32], choice: Option<usize>) {
        let number = choice.map_or(0, |choice| choice as u32 + 1);
        outfit[self.word] = outfit[self.word] & !self.mask() | number << self.shift;
    }
}

pub(crate) struct OutfitLayout {
    /// The length of a set of parts.
    part_words: usize,
    /// The length of an outfit.
    pub(super) len: usize,
    /// One for each slot of the wardrobe.
    pub(super) fields: Vec<Field>,
    /// The colour table of a character that has tinted nothing, but for its word 0.
    pub(super) colors: Vec<u32>,
    /// Empty without a wardrobe.
    pub(super) tables: Vec<u32>,
}

impl OutfitLayout {
    pub(super) fn new(model: &Model) -> Self {
        let part_words = model.part_numbers().div_ceil(32);
        let mut colors =
            vec![pack_color(Vec3::ONE, MATERIAL_TINT_ONE); 1 + model.materials().len().min(Wardrobe::MAX_PARTS)];
        colors[0] = NONE;
        let len = OUTFIT_HIDDEN_PARTS as usize + part_words;
        let mut layout = Self { part_words, len, fields: Vec::new(), colors, tables: Vec::new() };
        if let Some(wardrobe) = model.wardrobe() {
            layout.add_fields(wardrobe);
            layout.add_tables(wardrobe, model.parts().len());
        }
        layout
    }

    pub(super) fn seed_word(&self) -> usize {
        OUTFIT_HIDDEN_PARTS as usize + self.part_words
    }

    /// The word of an outfit that says whether a part is hidden, and its bit.
    pub(super) fn hidden_bit(part: PartId) -> (usize, u32) {
        let number = part.index() + 1;
        (OUTFIT_HIDDEN_PARTS as usize + number / 32, 1 << (number % 32))
    }

    fn add_fields(&mut self, wardrobe: &Wardrobe) {
        // The seed fills a word.
        self.len += 1;
        let mut used_bits = u32::BITS;
        for slot in wardrobe.slots() {
            let width = slot.choices.len().ilog2() + 1;
            if used_bits + width > u32::BITS {
                self.len += 1;
                used_bits = 0;
            }
            self.fields.push(Field { word: self.len - 1, shift: used_bits, width });
            used_bits += width;
        }
    }

    fn add_set(&mut self, parts: impl IntoIterator<Item = PartId>) {
        let first = self.tables.len();
        self.tables.resize(first + self.part_words, 0);
        for (word, bit) in parts.into_iter().map(Self::hidden_bit) {
            self.tables[first + word - OUTFIT_HIDDEN_PARTS as usize] |= bit;
        }
    }

    fn add_tables(&mut self, wardrobe: &Wardrobe, part_count: usize) {
        let slots = wardrobe.slots();
        self.tables = vec![slots.len() as u32, self.part_words as u32];
        let is_optional = wardrobe.optional_parts(part_count);
        self.add_set((0..part_count).filter(|&part| is_optional[part]).map(PartId::new));
        self.tables.resize(self.tables.len() + slots.len() * SLOT_WORDS as usize, 0);
        // The palettes come early, since a colour table has few bits for where they are.
        for (slot, field) in slots.iter().zip(&self.fields).filter(|(slot, _)| !slot.materials.is_empty()) {
            let from_palette = COLOR_FROM_PALETTE | (self.tables.len() as u32) << FIELD_BITS | field.packed();
            slot.materials.iter().for_each(|material| self.colors[1 + material.index()] = from_palette);
            let colors = slot.choices.iter().map(|choice| choice.color.unwrap_or(Vec3::ONE));
            self.tables.extend(colors.map(|color| pack_color(color, MATERIAL_TINT_ONE)));
        }
        for (index, slot) in slots.iter().enumerate() {
            let conflicts: Vec<_> = slot.choices.iter().map(|choice| self.add_conflicts(choice)).collect();
            let row = [self.fields[index].packed(), slot.choices.len() as u32, self.tables.len() as u32];
            let at = WARDROBE_OPTIONAL_PARTS as usize + self.part_words + index * row.len();
            self.tables[at..at + row.len()].copy_from_slice(&row);
            for (choice, [first_conflict, end]) in slot.choices.iter().zip(conflicts) {
                self.tables.extend([choice.weight.into(), state_of(wardrobe, choice), first_conflict, end]);
                self.add_set(choice.wears.iter().copied());
                self.add_set(choice.hides.iter().copied());
            }
        }
    }

    /// Returns where they start and end.
    fn add_conflicts(&mut self, choice: &Choice) -> [u32; 2] {
        let first = self.tables.len() as u32;
        let pack = |other: &ChoiceIndex| {
            self.fields[usize::from(other.slot)].packed() | (u32::from(other.choice) + 1) << FIELD_BITS
        };
        self.tables.extend(choice.conflicts.iter().map(pack));
        [first, self.tables.len() as u32]
    }
}

/// The length of a build's legs, as an outfit holds it.
pub(super) fn stride_bits(stride: f32) -> u32 {
    ((stride * OUTFIT_SIZE_ONE).round() as u32).clamp(1, 0xfff)
}

/// The bits that a choice sets in an outfit's state.
fn state_of(wardrobe: &Wardrobe, choice: &Choice) -> u32 {
    let state = |index: u8| {
        let build = &wardrobe.builds[usize::from(index)];
        let width_bits = ((build.width * OUTFIT_SIZE_ONE).round() as u32).clamp(1, 0x7ff);
        u32::from(index) | stride_bits(build.stride) << OUTFIT_STRIDE_SHIFT | width_bits << OUTFIT_WIDTH_SHIFT
    };
    choice.build.map_or(0, state)
}
