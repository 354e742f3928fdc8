//! Bringing characters into a scene, and taking them out.

use glam::Vec3;
use throng_shaders::layout::{Actor, CharacterHeader, CharacterLook, HIDDEN, NONE};

use super::characters::{check_transform, pack_transform};
use super::outfits::pack_tint;
use super::playback::start_playback;
use super::{CharacterId, Characters, ModelId, Play, Scene, SceneError};
use crate::Transform;
use crate::handle::{Handle, MAX_SLOTS, reserve_serials};

/// A character to be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Spawn {
    transform: Transform,
    tint: Vec3,
    play: Option<Play>,
    hidden: bool,
}

impl Spawn {
    /// Visible, untinted and in its rest pose.
    pub fn new(transform: Transform) -> Self {
        Self { transform, tint: Vec3::ONE, play: None, hidden: false }
    }

    /// The same, unrotated and unscaled.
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

    /// Not drawn until [`Scene::set_hidden`] says so.
    pub fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }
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
        let (prepared, spawns) = (self.model(model)?.clone(), spawns.into_iter());
        let (before, limit) = (self.character_count(), self.character_limit());
        let fits = |count: usize| match before.saturating_add(count) {
            wanted if wanted > limit => Err(SceneError::Full { wanted, limit }),
            _ => Ok(()),
        };
        fits(spawns.size_hint().0)?;
        let mut checked = Vec::with_capacity(spawns.size_hint().0);
        for spawn in spawns {
            fits(checked.len() + 1).and(check_transform(&spawn.transform))?;
            let hidden = if spawn.hidden { HIDDEN } else { 0 };
            let header = CharacterHeader { model: model.0.slot() as u32 | hidden, actor: NONE };
            let look = CharacterLook { tint: pack_tint(spawn.tint)?, outfit: NONE, morphs: NONE };
            checked.push((spawn.transform, header, look, start_playback(&prepared, spawn.play, self.clock_ns)?));
        }

        self.check_light_room(checked.len().saturating_mul(prepared.model().lights().len()))?;
        let cloth_range_m = self.scene_model(model)?.cloth.as_ref().map(|cloth| cloth.0.range_m);
        cloth_range_m.map_or(Ok(()), |_| self.check_actor_room(checked.len() * size_of::<Actor>()))?;

        self.count_characters(model.0.slot(), checked.len() as isize);
        let (serials, characters) = (reserve_serials(checked.len()).., &mut self.characters);
        let add = |(serial, (transform, header, look, (playback, control)))| {
            let slot = characters.free.pop().unwrap_or_else(|| {
                characters.handles.push(Handle::FREE);
                characters.controls.push(control);
                characters.handles.len() - 1
            });
            (characters.handles[slot], characters.controls[slot]) = (Handle::new(slot, serial), control);
            characters.transforms.set(slot, pack_transform(&transform));
            characters.headers.set(slot, header);
            characters.looks.set(slot, look);
            characters.born.set(slot, ());
            characters.playbacks.set(slot, playback);
            CharacterId(characters.handles[slot])
        };
        let spawned: Vec<_> = serials.zip(checked).map(add).collect();
        self.add_model_lights(prepared.model(), &spawned);
        cloth_range_m.into_iter().for_each(|range_m| self.add_cloths(&spawned, range_m));
        Ok(spawned)
    }

    /// Removes a character, with all that is attached to it, its lights and its emitters.
    pub fn despawn(&mut self, character: CharacterId) -> Result<(), SceneError> {
        let subtree = self.actors.attachments.subtree(self.characters.slot(character)?);
        subtree.into_iter().rev().for_each(|slot| self.remove(slot));
        Ok(())
    }

    fn remove(&mut self, slot: usize) {
        self.remove_lights_of(slot);
        self.remove_outfit(slot);
        self.remove_emitters_of(slot);
        self.bodies.remove(slot);
        self.tracking.forget(slot);
        self.unlink(slot);
        self.remove_cloth(slot);
        self.edit_actor(slot, |actor| *actor = Default::default());
        let (look, morph_count) = (self.characters.looks[slot], self.model_at(slot).model().morphs().len());
        self.count_characters(self.characters.model_slot(slot), -1);
        let characters = &mut self.characters;
        if look.morphs != NONE {
            characters.morphs.release(look.morphs, morph_count);
        }
        characters.headers.set(slot, CharacterHeader { model: NONE, actor: NONE });
        characters.handles[slot] = Handle::FREE;
        characters.free.push(slot);
        if characters.free.len() == characters.handles.len() {
            *characters = Characters::default();
        }
    }

    /// The characters that are alive, hidden ones included.
    pub fn character_count(&self) -> usize {
        self.characters.handles.len() - self.characters.free.len()
    }

    /// How many fit the memory budget and the device of the renderer that made the scene or last drew it.
    pub fn character_limit(&self) -> usize {
        self.limits.beside(self.actors.bytes()).min(MAX_SLOTS)
    }

    fn count_characters(&mut self, model_slot: usize, change: isize) {
        if let Some(model) = &mut self.models[model_slot] {
            model.characters = model.characters.saturating_add_signed(change);
        }
    }
}
