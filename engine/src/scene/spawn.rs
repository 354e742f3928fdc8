//! Bringing characters into a scene, and taking them out.

use glam::Vec3;
use throng_shaders::layout::{Actor, CharacterHeader, CharacterLook, CharacterPlayback, HIDDEN, NONE};

use super::playback::{Control, start_playback};
use super::tints::pack_tint;
use super::transforms::{check_transform, pack_transform};
use super::{CharacterId, Characters, ModelId, Play, Scene, SceneError};
use crate::handle::{Handle, MAX_SLOTS, reserve_serials};
use crate::{PreparedModel, Transform};

/// How a new character starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Spawn {
    transform: Transform,
    tint: Vec3,
    play: Option<Play>,
    hidden: bool,
    seed: Option<u32>,
}

impl Spawn {
    /// Visible, untinted and in its rest pose.
    pub fn new(transform: Transform) -> Self {
        Self { transform, tint: Vec3::ONE, play: None, hidden: false, seed: None }
    }

    /// As [`new`](Self::new), unrotated and unscaled.
    pub fn at(position: Vec3) -> Self {
        Self::new(Transform::at(position))
    }

    /// Playing a clip.
    pub fn playing(self, play: Play) -> Self {
        Self { play: Some(play), ..self }
    }

    /// As [`Scene::set_tint`].
    pub fn tinted(self, tint: Vec3) -> Self {
        Self { tint, ..self }
    }

    /// As [`Scene::set_seed`].
    pub fn seeded(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Not drawn until [`Scene::set_hidden`] says so.
    pub fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    #[inline]
    fn check(self, model: ModelId, prepared: &PreparedModel, now_ns: u64) -> Result<CheckedSpawn, SceneError> {
        check_transform(&self.transform)?;
        let hidden = if self.hidden { HIDDEN } else { 0 };
        let header = CharacterHeader { model: model.0.slot() as u32 | hidden, actor: NONE };
        let look = CharacterLook { tint: pack_tint(self.tint)?, outfit: NONE, morphs: NONE };
        let (playback, control) = start_playback(prepared, self.play, now_ns)?;
        Ok(CheckedSpawn { transform: self.transform, header, look, playback, control, seed: self.seed })
    }
}

/// The fields of a character whose [`Spawn`] has passed every check.
struct CheckedSpawn {
    transform: Transform,
    header: CharacterHeader,
    look: CharacterLook,
    playback: CharacterPlayback,
    control: Control,
    seed: Option<u32>,
}

impl Scene {
    /// Adds one character, with its model's lights.
    pub fn spawn(&mut self, model: ModelId, spawn: Spawn) -> Result<CharacterId, SceneError> {
        Ok(self.spawn_many(model, [spawn])?[0])
    }

    /// Adds all of these characters, or none.
    pub fn spawn_many(
        &mut self,
        model: ModelId,
        spawns: impl IntoIterator<Item = Spawn>,
    ) -> Result<Vec<CharacterId>, SceneError> {
        let prepared = self.model(model)?.clone();
        let spawns = spawns.into_iter();
        let before = self.characters.count();
        let limit = self.character_limit();
        let check_room = |count: usize| match before.saturating_add(count) {
            wanted if wanted > limit => Err(SceneError::Full { wanted, limit }),
            _ => Ok(()),
        };
        // An iterator that is known to be too long is refused before any of it is read.
        check_room(spawns.size_hint().0)?;
        let mut checked = Vec::with_capacity(spawns.size_hint().0);
        for spawn in spawns {
            check_room(checked.len() + 1)?;
            checked.push(spawn.check(model, &prepared, self.clock_ns)?);
        }
        self.check_light_room(checked.len().saturating_mul(prepared.model().lights().len()))?;
        self.check_dressing_room(self.scene_model(model)?, checked.len())?;
        let cloth_range_m = self.scene_model(model)?.cloth.as_ref().map(|cloth| cloth.0.range_m);
        if cloth_range_m.is_some() {
            self.check_actor_room(checked.len() * size_of::<Actor>())?;
        }

        self.adjust_character_count(model.0.slot(), checked.len() as isize);
        let serials = reserve_serials(checked.len())..;
        let spawned: Vec<_> = checked.iter().zip(serials).map(|(new, serial)| self.insert(new, serial)).collect();
        self.dress(&spawned);
        self.add_model_lights(prepared.model(), &spawned);
        if let Some(range_m) = cloth_range_m {
            self.add_cloths(&spawned, range_m);
        }
        Ok(spawned)
    }

    /// Puts a character in a free slot, or in a new one.
    #[inline]
    fn insert(&mut self, new: &CheckedSpawn, serial: u64) -> CharacterId {
        let characters = &mut self.characters;
        let slot = characters.free_slots.pop().unwrap_or_else(|| {
            characters.handles.push(Handle::FREE);
            characters.controls.push(new.control);
            characters.seeds.push(0);
            characters.handles.len() - 1
        });
        characters.handles[slot] = Handle::new(slot, serial);
        characters.controls[slot] = new.control;
        characters.seeds[slot] = new.seed.unwrap_or(characters.next_seed);
        characters.next_seed = characters.next_seed.wrapping_add(1);
        characters.transforms.set(slot, pack_transform(&new.transform));
        characters.headers.set(slot, new.header);
        characters.looks.set(slot, new.look);
        characters.born.set(slot, ());
        characters.playbacks.set(slot, new.playback);
        characters.id_at(slot)
    }

    /// Removes a character, with all that is attached to it, its lights and its emitters.
    pub fn despawn(&mut self, character: CharacterId) -> Result<(), SceneError> {
        let subtree = self.actors.attachments.subtree(self.characters.slot(character)?);
        // Children go before their parents.
        for slot in subtree.into_iter().rev() {
            self.remove(slot);
        }
        Ok(())
    }

    /// Removes one character, to which nothing is attached any more.
    fn remove(&mut self, slot: usize) {
        self.lose_destinations_at(self.characters.id_at(slot));
        self.remove_lights_of(slot);
        self.remove_outfit(slot);
        self.remove_emitters_of(slot);
        self.bodies.remove(slot);
        self.tracking.forget(slot);
        self.unlink(slot);
        self.remove_cloth(slot);
        self.edit_actor(slot, |actor| *actor = Actor::default());
        let morphs = self.characters.looks[slot].morphs;
        if morphs != NONE {
            let morph_count = self.model_at(slot).model().morphs().len();
            self.characters.morphs.release(morphs, morph_count);
        }
        self.adjust_character_count(self.characters.model_slot(slot), -1);

        let characters = &mut self.characters;
        characters.headers.set(slot, CharacterHeader { model: NONE, actor: NONE });
        characters.handles[slot] = Handle::FREE;
        characters.free_slots.push(slot);
        // The arrays' memory is returned with the last character.
        if characters.free_slots.len() == characters.handles.len() {
            *characters = Characters::default();
        }
    }

    /// The number of live characters, hidden ones included. A level's scenery does not count.
    pub fn character_count(&self) -> usize {
        self.characters
            .count()
            .saturating_sub(self.navigation.as_ref().map_or(0, |navigation| navigation.tables.scenery.len()))
    }

    /// How many characters fit the memory budget and the device of the renderer that made the scene or last drew it. For a
    /// scene that has met no renderer, see [`new`](Self::new).
    pub fn character_limit(&self) -> usize {
        self.limits.beside(self.actors.bytes()).min(MAX_SLOTS)
    }

    fn adjust_character_count(&mut self, model_slot: usize, change: isize) {
        if let Some(model) = &mut self.models[model_slot] {
            model.characters = model.characters.saturating_add_signed(change);
        }
    }
}
