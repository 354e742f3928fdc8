//! A scene's emitters, and what they are anchored to.

use std::collections::BTreeSet;

use throng_shaders::layout::{Attachment, EVENT_MARKER, EmitterRecord, Listener, NONE};

use super::attachments::joint_query;
use super::effect::{Emitter, Shape, Sprite};
use super::error::{Capacity, HandleKind, ModelItem, Refusal, SceneError, in_model, require, within_capacity};
use super::tracked::Tracked;
use super::{CharacterId, EmitterId, ModelId, Scene};
use crate::handle::{Handle, reserve_serials};
use crate::model::JointId;

/// A particle has 16 bits for its emitter.
const MAX_EMITTERS: usize = 1 << 16;
/// Each sprite takes 1.3 MiB on the device.
const MAX_SPRITES: usize = 64;

/// What an emitter's position and direction are relative to. One on a character rests while that is hidden, and is removed
/// with it.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[non_exhaustive]
pub enum Anchor {
    /// The world.
    #[default]
    World,
    /// A character's model space.
    Character(CharacterId),
    /// The space of one of a character's joints.
    Joint(CharacterId, JointId),
    /// The emitter's [`burst`](Emitter::burst) comes wherever a character's graph passes a marker, with no trip to the
    /// host, and its rate is ignored. The emitter is moved there, but not turned.
    Marker {
        /// The model whose characters count.
        model: ModelId,
        /// The marker's name. If no graph has such a marker, the emitter never bursts.
        name: String,
        /// Where on the character; `None` for its origin.
        joint: Option<JointId>,
        /// Characters farther than this from the camera do not count.
        range_m: f32,
    },
}

/// An emitter in a scene, with the host's state of its emission.
#[derive(Clone, serde::Deserialize, serde::Serialize)]
pub(crate) struct Source {
    pub id: EmitterId,
    /// A snapshot holds this apart, as text.
    #[serde(skip)]
    pub emitter: Emitter,
    pub anchor: Anchor,
    /// The number of ticks that came before it was added.
    pub first_tick: u64,
    /// Whether a frame has simulated any tick of it.
    pub has_begun: bool,
    /// The bursts that the host has requested: the number of ticks that come before each, and its number of particles.
    pub bursts: Vec<(u64, u32)>,
}

/// `sources`, `records` and `joint_queries` have one element for each emitter's slot.
#[derive(Clone, Default, serde::Deserialize, serde::Serialize)]
pub(crate) struct Emitters {
    pub sources: Vec<Option<Source>>,
    pub records: Tracked<EmitterRecord>,
    /// Makes the attach kernel compute the emitter's anchor. It is a free record if the emitter is on no character.
    pub joint_queries: Tracked<Attachment>,
    /// The layers of the sprite array. A sprite that no emitter uses any more keeps its layer until another needs it.
    #[serde(skip)]
    pub sprites: Vec<Sprite>,
    free: Vec<usize>,
    /// A character's slot and an emitter's slot, for each emitter that is anchored to a character.
    by_character: BTreeSet<(usize, usize)>,
}

impl Anchor {
    /// The one character that it follows, if any.
    pub(crate) fn character(&self) -> Option<CharacterId> {
        match *self {
            Self::Character(character) | Self::Joint(character, _) => Some(character),
            Self::World | Self::Marker { .. } => None,
        }
    }

    fn character_slot(&self) -> Option<usize> {
        self.character().map(|character| character.0.slot())
    }
}

impl Emitters {
    pub fn count(&self) -> usize {
        self.sources.len() - self.free.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().flatten()
    }

    /// Makes the next upload a whole one.
    pub fn mark_all(&mut self) {
        self.records.mark_all();
        self.joint_queries.mark_all();
    }

    /// Whether any emitter is anchored to the character in `slot`.
    pub(super) fn has_any_on(&self, slot: usize) -> bool {
        self.first_on(slot).is_some()
    }

    /// The slot of the first emitter that is anchored to the character in `slot`.
    fn first_on(&self, slot: usize) -> Option<usize> {
        self.by_character.range((slot, 0)..(slot + 1, 0)).next().map(|&(_, emitter)| emitter)
    }

    fn source(&self, id: EmitterId) -> Result<&Source, SceneError> {
        let found = self.sources.get(id.0.slot()).and_then(Option::as_ref).filter(|found| found.id == id);
        found.ok_or(SceneError::StaleHandle { kind: HandleKind::Emitter })
    }

    fn source_mut(&mut self, id: EmitterId) -> Result<&mut Source, SceneError> {
        let found = self.sources.get_mut(id.0.slot()).and_then(Option::as_mut).filter(|found| found.id == id);
        found.ok_or(SceneError::StaleHandle { kind: HandleKind::Emitter })
    }

    /// The sprite's layer in the sprite array: the one that it has, or else an unused one, or else a new one.
    fn assign_layer(&mut self, sprite: &Sprite) -> Result<usize, SceneError> {
        if sprite.name().is_some() {
            return Err(Refusal::SpriteNotLoaded.into());
        }
        if let Some(layer) = self.sprites.iter().position(|known| known == sprite) {
            return Ok(layer);
        }
        let is_unused = |known: &Sprite| self.iter().all(|source| source.emitter.sprite.as_ref() != Some(known));
        if let Some(layer) = self.sprites.iter().position(is_unused) {
            self.sprites[layer] = sprite.clone();
            return Ok(layer);
        }
        within_capacity(Capacity::Sprites, self.sprites.len() + 1, MAX_SPRITES)?;
        self.sprites.push(sprite.clone());
        Ok(self.sprites.len() - 1)
    }
}

impl Scene {
    /// Adds an emitter in the world, which starts with the next tick.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId, SceneError> {
        self.add_emitter_on(emitter, Anchor::World)
    }

    /// Adds an emitter on a character, a joint or a marker, which starts with the next tick.
    pub fn add_emitter_on(&mut self, emitter: Emitter, anchor: Anchor) -> Result<EmitterId, SceneError> {
        within_capacity(Capacity::Emitters, self.emitters.count() + 1, MAX_EMITTERS)?;
        let query = self.check_anchor(&anchor)?;
        let record = self.pack_emitter(&emitter, &anchor)?;
        let first_tick = self.ticks();
        let character_slot = anchor.character_slot();

        let emitters = &mut self.emitters;
        let slot = emitters.free.pop().unwrap_or_else(|| {
            emitters.sources.push(None);
            emitters.sources.len() - 1
        });
        let id = EmitterId(Handle::new(slot, reserve_serials(1)));
        emitters.records.set(slot, record);
        emitters.joint_queries.set(slot, query);
        emitters.sources[slot] = Some(Source { id, emitter, anchor, first_tick, has_begun: false, bursts: Vec::new() });
        if let Some(character_slot) = character_slot {
            emitters.by_character.insert((character_slot, slot));
            self.refresh_attachment(character_slot);
        }
        Ok(id)
    }

    /// An emitter's settings.
    pub fn emitter(&self, id: EmitterId) -> Result<&Emitter, SceneError> {
        Ok(&self.emitters.source(id)?.emitter)
    }

    /// What an emitter was added on.
    pub fn emitter_anchor(&self, id: EmitterId) -> Result<&Anchor, SceneError> {
        Ok(&self.emitters.source(id)?.anchor)
    }

    /// Changes an emitter from the next frame on. Its live particles take on the new forces and looks.
    pub fn set_emitter(&mut self, id: EmitterId, emitter: Emitter) -> Result<(), SceneError> {
        let anchor = self.emitter_anchor(id)?.clone();
        let record = self.pack_emitter(&emitter, &anchor)?;
        self.emitters.source_mut(id)?.emitter = emitter;
        self.emitters.records.set(id.0.slot(), record);
        Ok(())
    }

    /// Has an emitter that is not on a marker make so many particles in the next tick.
    pub fn burst(&mut self, id: EmitterId, count: u32) -> Result<(), SceneError> {
        let tick = self.ticks();
        let source = self.emitters.source_mut(id)?;
        if matches!(source.anchor, Anchor::Marker { .. }) {
            return Err(Refusal::BurstOnMarker.into());
        }
        source.bursts.push((tick, count));
        Ok(())
    }

    /// Removes an emitter with its particles. To let those live on, set its rate to 0 instead.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<(), SceneError> {
        self.emitters.source(id)?;
        self.remove_emitter_at(id.0.slot());
        Ok(())
    }

    fn remove_emitter_at(&mut self, slot: usize) {
        let Some(source) = self.emitters.sources[slot].take() else { return };
        self.emitters.joint_queries.set(slot, Attachment::default());
        self.emitters.free.push(slot);
        if let Some(character_slot) = source.anchor.character_slot() {
            self.emitters.by_character.remove(&(character_slot, slot));
            self.refresh_attachment(character_slot);
        }
    }

    pub(super) fn remove_emitters_of(&mut self, character_slot: usize) {
        while let Some(slot) = self.emitters.first_on(character_slot) {
            self.remove_emitter_at(slot);
        }
    }

    /// Removes the emitters that wait for markers of this model's characters.
    pub(super) fn remove_marker_emitters_of(&mut self, removed: ModelId) {
        for slot in 0..self.emitters.sources.len() {
            let Some(source) = &self.emitters.sources[slot] else { continue };
            if matches!(source.anchor, Anchor::Marker { model, .. } if model == removed) {
                self.remove_emitter_at(slot);
            }
        }
    }

    /// What the particle kernels match events against: a listener for each emitter on a marker, and each graph that has a
    /// marker of that name.
    pub(crate) fn listeners(&self) -> Vec<Listener> {
        let mut listeners = Vec::new();
        for Source { id, anchor, .. } in self.emitters.iter() {
            let Anchor::Marker { model, name, joint, range_m } = anchor else { continue };
            listeners.extend(self.readback.name_indices(name).map(|name_index| Listener {
                what: name_index | EVENT_MARKER,
                model: model.0.slot() as u32,
                emitter: id.0.slot() as u32,
                joint: joint.map_or(NONE, |joint| joint.index() as u32),
                range_m: *range_m,
            }));
        }
        listeners
    }

    /// Checks an anchor, and returns the record that makes the attach kernel compute it.
    fn check_anchor(&self, anchor: &Anchor) -> Result<Attachment, SceneError> {
        match *anchor {
            Anchor::World => Ok(Attachment::default()),
            Anchor::Character(character) => Ok(joint_query(self.characters.slot(character)?, NONE)),
            Anchor::Joint(character, joint) => {
                let slot = self.characters.slot(character)?;
                self.check_joint(slot, joint)?;
                Ok(joint_query(slot, joint.index() as u32))
            }
            Anchor::Marker { model, joint, range_m, .. } => {
                let model = self.model(model)?.model();
                if let Some(joint) = joint {
                    in_model(model, ModelItem::Joint, joint.index())?;
                }
                require(range_m > 0.0, "the marker's range_m", "positive", range_m)?;
                Ok(Attachment::default())
            }
        }
    }

    /// Checks and packs an emitter whose anchor has been checked, and gives its sprite a layer.
    fn pack_emitter(&mut self, emitter: &Emitter, anchor: &Anchor) -> Result<EmitterRecord, SceneError> {
        let record = emitter.pack()?;
        if emitter.shape == Shape::Surface {
            let Anchor::Character(character) = anchor else { return Err(Refusal::NoSurface.into()) };
            if self.model_at(character.0.slot()).0.emitting.triangles.is_empty() {
                return Err(Refusal::NoSurface.into());
            }
        }
        let sprite = match &emitter.sprite {
            Some(sprite) => self.emitters.assign_layer(sprite)? as u32,
            None => NONE,
        };
        Ok(EmitterRecord { character: anchor.character_slot().map_or(NONE, |slot| slot as u32), sprite, ..record })
    }
}
