//! A character's seed, and the look that its model's wardrobe makes of it. The device rolls the look for drawing. The host repeats
//! that roll when it is asked, so reading a choice never waits.

use glam::Vec3;
use throng_shaders::layout::OUTFIT_SIZE_ONE;

use super::error::{NameKind, Refusal, SceneError};
use super::outfit_layout::stride_bits;
use super::{CharacterId, Scene};
use crate::model::{Build, Choice, MaterialId, PartId, Wardrobe};

fn find<'a>(kind: NameKind, name: &str, names: impl Iterator<Item = &'a String> + Clone) -> Result<usize, SceneError> {
    let unknown = || SceneError::UnknownName { kind, name: name.to_owned(), known: names.clone().cloned().collect() };
    names.clone().position(|known| known == name).ok_or_else(unknown)
}

impl Scene {
    /// The number that decides the character's look, and which alternatives of its graph's states it plays. Unless one is given,
    /// characters are numbered in the order of spawning.
    pub fn seed(&self, character: CharacterId) -> Result<u32, SceneError> {
        Ok(self.characters.seeds[self.characters.slot(character)?])
    }

    /// Rolls the character again. What [`set_choice`](Self::set_choice) has chosen stays.
    pub fn set_seed(&mut self, character: CharacterId, seed: u32) -> Result<(), SceneError> {
        let slot = self.characters.slot(character)?;
        self.characters.seeds[slot] = seed;
        if self.wardrobe_at(slot).is_ok() {
            self.write_choices(slot, self.set_choices(slot));
        }
        if let Ok((graph, machine)) = self.machine_of(character) {
            let layers = machine..machine + graph.0.layers.len();
            self.actors.graph_states.set_seed(layers, seed);
        }
        Ok(())
    }

    /// Gives the character one of the choices of a slot of its [wardrobe](crate::wardrobe), or with `None` leaves that slot to
    /// its seed again. Rolled choices that the rules forbid with this one, directly or through another slot, are rolled anew, and
    /// the others stay. Set choices all stay, even those that rule each other out.
    pub fn set_choice(&mut self, character: CharacterId, slot: &str, choice: Option<&str>) -> Result<(), SceneError> {
        let (at, index) = self.find_slot(character, slot)?;
        let slot = &self.wardrobe_at(at)?.slots()[index];
        let choice =
            choice.map(|name| find(NameKind::Choice, name, slot.choices.iter().map(|it| &it.name))).transpose()?;
        let numbers: Vec<_> = slot.materials.iter().map(|material| material.index() + 1).collect();
        let layout = self.outfit_layout(at).clone();
        self.edit_colors(at, |colors| numbers.iter().for_each(|&number| colors[number] = layout.colors[number]))?;
        let mut set = self.set_choices(at);
        set[index] = choice;
        self.write_choices(at, set);
        Ok(())
    }

    /// Puts the character's seed in its outfit, with the choices that the application has `set`. The device's roll cannot take a
    /// choice back, so where the rules need that, the outfit gets the whole look.
    fn write_choices(&mut self, at: usize, mut set: Vec<Option<usize>>) {
        self.characters.repaired_looks.remove(&at);
        let seed = self.characters.seeds[at];
        let wardrobe = self.model_at(at).model().wardrobe().filter(|_| set.iter().any(Option::is_some));
        if let Some(look) = wardrobe.and_then(|wardrobe| wardrobe.repaired(seed, &set)) {
            let set_slots = (0..).zip(&set).map(|(index, choice)| u64::from(choice.is_some()) << index).sum();
            self.characters.repaired_looks.insert(at, set_slots);
            set = look.into_iter().map(Some).collect();
        }
        let layout = self.outfit_layout(at).clone();
        self.edit_outfit(at, |outfit| {
            outfit[layout.seed_word()] = seed;
            layout.fields.iter().zip(set).for_each(|(field, choice)| field.write(outfit, choice));
        });
    }

    /// What the character has from a slot of its wardrobe, whether it was rolled or set.
    pub fn choice(&self, character: CharacterId, slot: &str) -> Result<&Choice, SceneError> {
        let (at, index) = self.find_slot(character, slot)?;
        let wardrobe = self.wardrobe_at(at)?;
        Ok(&wardrobe.slots()[index].choices[self.look_at(at, wardrobe)[index]])
    }

    /// Whether that comes from [`set_choice`](Self::set_choice), and not from the seed.
    pub fn is_choice_set(&self, character: CharacterId, slot: &str) -> Result<bool, SceneError> {
        let (at, index) = self.find_slot(character, slot)?;
        Ok(self.set_choices(at)[index].is_some())
    }

    /// The index of the character's choice in each of its wardrobe's [slots](Wardrobe::slots).
    pub fn look(&self, character: CharacterId) -> Result<Vec<usize>, SceneError> {
        let at = self.characters.slot(character)?;
        Ok(self.look_at(at, self.wardrobe_at(at)?))
    }

    /// The parts that are drawn: those of its look, or without a wardrobe all, less those that have been hidden.
    pub fn shown_parts(&self, character: CharacterId) -> Result<Vec<PartId>, SceneError> {
        let at = self.characters.slot(character)?;
        let model = self.model_at(at).model();
        let in_look =
            model.wardrobe().map(|wardrobe| wardrobe.shown_parts(&self.look_at(at, wardrobe), model.parts().len()));
        let is_shown =
            |part: &PartId| in_look.as_ref().is_none_or(|shown| shown[part.index()]) && !self.hides(at, *part);
        Ok((0..model.parts().len()).map(PartId::new).filter(is_shown).collect())
    }

    /// The length of the character's legs in its build, as a multiple of its model's. Its clips cover this many times the ground.
    /// A graph allows for that by itself.
    pub fn leg_length(&self, character: CharacterId) -> Result<f32, SceneError> {
        let build = self.build_at(self.characters.slot(character)?);
        Ok(build.map_or(1.0, |(_, build)| stride_bits(build.stride) as f32 / OUTFIT_SIZE_ONE))
    }

    /// The character's build with its index, if its wardrobe has any.
    pub(super) fn build_at(&self, at: usize) -> Option<(usize, &Build)> {
        let wardrobe = self.wardrobe_at(at).ok()?;
        wardrobe.build_of(&self.look_at(at, wardrobe)).map(|index| (index, &wardrobe.builds[index]))
    }

    pub(super) fn palette_color(&self, at: usize, material: MaterialId) -> Option<Vec3> {
        let wardrobe = self.wardrobe_at(at).ok()?;
        let index = wardrobe.slots().iter().rposition(|slot| slot.materials.contains(&material))?;
        wardrobe.slots()[index].choices[self.look_at(at, wardrobe)[index]].color
    }

    /// Here `at` is a character's slot in the scene, to tell it from a wardrobe's.
    fn wardrobe_at(&self, at: usize) -> Result<&Wardrobe, SceneError> {
        Ok(self.model_at(at).model().wardrobe().ok_or(Refusal::NoWardrobe)?)
    }

    /// Where the character is in the scene, and where the slot is in its wardrobe.
    fn find_slot(&self, character: CharacterId, name: &str) -> Result<(usize, usize), SceneError> {
        let at = self.characters.slot(character)?;
        Ok((at, find(NameKind::Slot, name, self.wardrobe_at(at)?.slots().iter().map(|slot| &slot.name))?))
    }

    fn set_choices(&self, at: usize) -> Vec<Option<usize>> {
        let set_slots = self.characters.repaired_looks.get(&at).copied().unwrap_or(u64::MAX);
        (0..)
            .zip(self.written_choices(at))
            .map(|(index, choice)| choice.filter(|_| set_slots >> index & 1 != 0))
            .collect()
    }

    fn written_choices(&self, at: usize) -> Vec<Option<usize>> {
        self.outfit_layout(at).fields.iter().map(|field| field.read(self.outfit_at(at)?)).collect()
    }

    fn look_at(&self, at: usize, wardrobe: &Wardrobe) -> Vec<usize> {
        wardrobe.roll(self.characters.seeds[at], self.written_choices(at))
    }
}
