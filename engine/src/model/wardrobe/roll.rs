//! Rolls a look from a seed. This is the CPU reference of `gpu_scene/dress.comp`, and what the host reads choices with.

use super::{Choice, ChoiceIndex, Slot, Wardrobe};

/// The PCG hash, as `common/random.glsl` has it.
pub(crate) fn hash(number: u32) -> u32 {
    let state = number.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = (state >> ((state >> 28) + 4) ^ state).wrapping_mul(277_803_737);
    word >> 22 ^ word
}

/// Draws by weight among the choices that are allowed. `None` if none of them has any weight.
fn draw(slot: &Slot, random: u32, is_allowed: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut total, mut drawn) = (0, None);
    for (index, choice) in slot.choices.iter().enumerate().filter(|&(index, it)| it.weight > 0 && is_allowed(index)) {
        total += u32::from(choice.weight);
        if hash(random.wrapping_add(index as u32 + 1)) % total < choice.weight.into() {
            drawn = Some(index);
        }
    }
    drawn
}

/// The search for a look that suits some set choices gives up after trying so many others.
const MAX_TRIES: usize = 4096;

fn random_of(seed: u32, slot: usize) -> u32 {
    hash(hash(seed).wrapping_add(slot as u32))
}

/// The first slot whose choice among those `made` rules this one out.
fn blocker(choice: &Choice, made: &[Option<usize>]) -> Option<u8> {
    let is_made = |other: &&ChoiceIndex| made[usize::from(other.slot)] == Some(other.choice.into());
    choice.conflicts.iter().find(is_made).map(|other| other.slot)
}

/// The choice that a slot rolls among those that are allowed. The first draw ignores the rules, so that changing one choice leaves
/// alone all that still suit it.
fn roll_slot(slot: &Slot, random: u32, is_allowed: impl Fn(usize) -> bool) -> Option<usize> {
    draw(slot, random, |_| true).filter(|&first| is_allowed(first)).or_else(|| draw(slot, hash(random), is_allowed))
}

impl Wardrobe {
    /// Fills in the choices that have not been `made`, slot by slot. A slot that the rules leave no choice ignores them.
    pub(crate) fn roll(&self, seed: u32, mut made: Vec<Option<usize>>) -> Vec<usize> {
        for (index, slot) in self.slots.iter().enumerate() {
            if made[index].is_none() {
                let random = random_of(seed, index);
                let allowed = roll_slot(slot, random, |choice| blocker(&slot.choices[choice], &made).is_none());
                made[index] = allowed.or_else(|| draw(slot, random, |_| true));
            }
        }
        made.into_iter().flatten().collect()
    }

    /// A set choice can leave a later slot with none that suits what was rolled before it: a skirt needs a blouse, which the body
    /// rules out. This is the look with those earlier slots rolled again. `None` if [`roll`](Self::roll) keeps the rules by itself,
    /// or if nothing can.
    pub(crate) fn repaired(&self, seed: u32, set: &[Option<usize>]) -> Option<Vec<usize>> {
        let mut search = Search { slots: &self.slots, seed, made: set.to_vec(), tries: 0 };
        let has_backtracked = search.fill_from(0).is_ok() && search.tries > 0;
        has_backtracked.then(|| search.made.into_iter().flatten().collect())
    }
}

/// Rolls with conflict-directed backjumping (Prosser, "Hybrid algorithms for the constraint satisfaction problem", 1993).
struct Search<'a> {
    slots: &'a [Slot],
    seed: u32,
    made: Vec<Option<usize>>,
    /// How many choices have been taken back.
    tries: usize,
}

impl Search<'_> {
    /// Makes the choices from slot `index` on, or returns a bit for each slot that is to blame.
    fn fill_from(&mut self, index: usize) -> Result<(), u64> {
        let Some(index) = (index..self.slots.len()).find(|&index| self.made[index].is_none()) else { return Ok(()) };
        let slot = &self.slots[index];
        let blockers: Vec<_> = slot.choices.iter().map(|choice| blocker(choice, &self.made)).collect();
        let mut blamed = blockers.iter().flatten().fold(0, |blamed, slot| blamed | 1 << slot);
        let mut is_left: Vec<_> = blockers.iter().map(Option::is_none).collect();
        while let Some(choice) = roll_slot(slot, random_of(self.seed, index), |choice| is_left[choice]) {
            self.made[index] = Some(choice);
            let Err(to_blame) = self.fill_from(index + 1) else { return Ok(()) };
            self.made[index] = None;
            self.tries += 1;
            if to_blame & 1 << index == 0 || self.tries >= MAX_TRIES {
                return Err(to_blame);
            }
            blamed |= to_blame;
            is_left[choice] = false;
        }
        Err(blamed)
    }
}
