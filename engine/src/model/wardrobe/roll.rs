//! Rolls a look from a seed. This is the CPU reference of `gpu_scene/dress.comp`, and what the host reads choices with.

use super::{Choice, ChoiceIndex, Slot, Wardrobe};

/// The PCG hash, as `common/random.glsl` has it.
pub(crate) fn hash(number: u32) -> u32 {
    let state = number.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = (state >> ((state >> 28) + 4) ^ state).wrapping_mul(277_803_737);
    word >> 22 ^ word
}

/// Draws by weight among the choices that are allowed. `None` if none of them has any weight.
fn draw(slot: &Slot, random: u32, is_allowed: impl Fn(&Choice) -> bool) -> Option<usize> {
    let (mut total, mut drawn) = (0, None);
    for (index, choice) in slot.choices.iter().enumerate().filter(|(_, it)| it.weight > 0 && is_allowed(it)) {
        total += u32::from(choice.weight);
        if hash(random.wrapping_add(index as u32 + 1)) % total < choice.weight.into() {
            drawn = Some(index);
        }
    }
    drawn
}

impl Wardrobe {
    /// Fills in the choices that have not been `made`, slot by slot.
    pub(crate) fn roll(&self, seed: u32, mut made: Vec<Option<usize>>) -> Vec<usize> {
        for (index, slot) in self.slots.iter().enumerate() {
            if made[index].is_some() {
                continue;
            }
            let is_made = |other: &ChoiceIndex| made[usize::from(other.slot)] == Some(other.choice.into());
            let is_allowed = |choice: &Choice| !choice.conflicts.iter().any(is_made);
            let random = hash(hash(seed).wrapping_add(index as u32));
            // The first draw ignores the rules, so that changing one choice leaves alone all that still suit it.
            let first = draw(slot, random, |_| true).expect("some choice of each slot has a weight");
            let second = if is_allowed(&slot.choices[first]) { None } else { draw(slot, hash(random), is_allowed) };
            made[index] = second.or(Some(first));
        }
        made.into_iter().flatten().collect()
    }
}
