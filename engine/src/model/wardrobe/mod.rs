//! A model's wardrobe: the slots that each of its characters has a choice from, and what each choice does.

mod build;

mod roll;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use build::{Build, JointBuild};

pub(crate) use roll::hash;

use super::{MaterialId, PartId};

/// What the characters of one model are dressed from. [`throng::wardrobe`](crate::wardrobe) says how to make one.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Wardrobe {
    pub(crate) slots: Vec<Slot>,
    pub(crate) builds: Vec<Build>,
}

/// Something of which each character has exactly one choice: its body, its build, a piece of its outfit, or a colour.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Slot {
    /// No other slot has it.
    pub name: String,
    /// At least one.
    pub choices: Vec<Choice>,
    /// The materials that take the chosen colour, if it is a palette.
    pub materials: Vec<MaterialId>,
}

/// One of the choices of a [`Slot`].
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// No other choice of its slot has it.
    pub name: String,
    /// The parts that are shown only with this choice, or with another that wears them.
    pub wears: Vec<PartId>,
    /// The parts that it covers, which are then not drawn.
    pub hides: Vec<PartId>,
    /// Linear RGB, if its slot is a palette.
    pub color: Option<Vec3>,
    /// Its chance is this over the sum for the choices that the rules allow.
    pub(crate) weight: u16,
    /// The choices of other slots that it is never rolled together with. They list this one too.
    pub(crate) conflicts: Vec<ChoiceIndex>,
    /// The index of the build that it gives.
    pub(crate) build: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub(crate) struct ChoiceIndex {
    pub slot: u8,
    pub choice: u8,
}

impl Wardrobe {
    /// The most slots, with the palettes and those of the body and the build.
    pub const MAX_SLOTS: usize = 64;
    /// The most choices in one slot.
    pub const MAX_CHOICES: usize = 255;
    /// The most builds, over all bodies.
    pub const MAX_BUILDS: usize = throng_shaders::layout::MAX_BUILDS as usize;
    /// The most parts that a model with a wardrobe has, and the most materials.
    pub const MAX_PARTS: usize = 255;

    /// In the order in which they are rolled: `body` and `build` if it has bodies, then its own slots, then its palettes.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The index of the choice that `seed` makes in each slot, as the device makes it.
    pub fn look(&self, seed: u32) -> Vec<usize> {
        self.roll(seed, vec![None; self.slots.len()])
    }

    /// For each of so many parts, whether no character shows it unless a choice wears it.
    pub(crate) fn optional_parts(&self, part_count: usize) -> Vec<bool> {
        let mut is_optional = vec![false; part_count];
        let choices = self.slots.iter().flat_map(|slot| &slot.choices);
        choices.flat_map(|choice| &choice.wears).for_each(|part| is_optional[part.index()] = true);
        is_optional
    }

    fn chosen<'a>(&'a self, look: &'a [usize]) -> impl Iterator<Item = &'a Choice> {
        self.slots.iter().zip(look).map(|(slot, &choice)| &slot.choices[choice])
    }

    /// For each of so many parts, whether a look shows it.
    pub(crate) fn shown_parts(&self, look: &[usize], part_count: usize) -> Vec<bool> {
        let mut is_shown: Vec<_> = self.optional_parts(part_count).iter().map(|is_optional| !is_optional).collect();
        self.chosen(look).flat_map(|choice| &choice.wears).for_each(|part| is_shown[part.index()] = true);
        self.chosen(look).flat_map(|choice| &choice.hides).for_each(|part| is_shown[part.index()] = false);
        is_shown
    }

    /// The index of a look's build, if there are builds.
    pub(crate) fn build_of(&self, look: &[usize]) -> Option<usize> {
        self.chosen(look).find_map(|choice| choice.build).map(usize::from)
    }

    /// An upper bound on the sum of `costs`, one for each part, over the parts that any look shows.
    pub(super) fn dearest_look(&self, costs: &[u32]) -> u32 {
        let always = costs.iter().zip(self.optional_parts(costs.len())).filter(|(_, is_optional)| !is_optional);
        let cost_of = |choice: &Choice| choice.wears.iter().map(|part| costs[part.index()]).sum::<u32>();
        let dearest = self.slots.iter().filter_map(|slot| slot.choices.iter().map(cost_of).max());
        always.map(|(&cost, _)| cost).chain(dearest).fold(0, u32::saturating_add).min(costs.iter().sum())
    }

    /// Follows a change of the model's parts. `new_ids` has each one's new id, if it stays.
    pub(super) fn renumber_parts(&mut self, new_ids: &[Option<PartId>]) {
        for choice in self.slots.iter_mut().flat_map(|slot| &mut slot.choices) {
            for parts in [&mut choice.wears, &mut choice.hides] {
                *parts = parts.iter().filter_map(|part| new_ids[part.index()]).collect();
            }
        }
    }
}
