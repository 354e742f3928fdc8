//! A scene's emitters, and what they are anchored to.

use std::collections::BTreeSet;

use throng_shaders::layout::{Attachment, EVENT_MARKER, EmitterRecord, Listener, NONE};

use super::attachments::joint_query;
use super::effect::{Emitter, Shape, Sprite};
use super::error::{Capacity, HandleKind, ModelItem, Refusal, SceneError, in_model, require, within_capacity};
use super::{CharacterId, EmitterId, ModelId, Scene, Tracked, ticks_at};
use crate::handle::{Handle, reserve_serials};
use crate::model::JointId;

/// A particle has 16 bits for its emitter.
const MOST_EMITTERS: usize = 1 << 16;
/// Each takes 1.3 MiB.
const MOST_SPRITES: usize = 64;

/// What an emitter's position and direction are relative to. One on a character rests while that is hidden, and is removed
/// with it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// Nothing.
    #[default]
    World,
    /// A character's model space.
    Character(CharacterId),
    /// One of its joints.
    Joint(CharacterId, JointId),
    /// Its [`burst`](Emitter::burst) comes wherever a character's graph passes a marker, with no trip to the host, and its
    /// rate counts for nothing. It is moved there, but not turned.
    Marker {
        /// Whose characters count.
        model: ModelId,
        /// The marker's. One that no graph has never comes.
        name: String,
        /// Where on the character; `None` for its origin.
        joint: Option<JointId>,
        /// Characters farther than this from the camera do not count.
        range_m: f32,
    },
}

pub(crate) struct Source {
    pub id: EmitterId,
    pub emitter: Emitter,
    pub anchor: Anchor,
    /// The ticks that came before it.
    pub first_tick: u64,
    /// Whether any tick of it has run.
    pub has_begun: bool,
    /// Bursts that the host has asked for, each with the ticks that come before it.
    pub bursts: Vec<(u64, u32)>,
}

/// One element of each array for each slot.
#[derive(Default)]
pub(crate) struct Emitters {
    pub sources: Vec<Option<Source>>,
    pub records: Tracked<EmitterRecord>,
    pub joint_queries: Tracked<Attachment>,
    /// By layer. One that no emitter has any more keeps its layer until that is needed.
    pub sprites: Vec<Sprite>,
    free: Vec<usize>,
    /// The slots of characters, each with the slot of an emitter on it.
    carried: BTreeSet<(usize, usize)>,
}

impl Anchor {
    pub(crate) fn character(&self) -> Option<CharacterId> {
        if let Self::Character(character) | Self::Joint(character, _) = *self { Some(character) } else { None }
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

    pub(super) fn has_any_on(&self, slot: usize) -> bool {
        self.on(slot).is_some()
    }

    fn on(&self, slot: usize) -> Option<usize> {
        self.carried.range((slot, 0)..(slot + 1, 0)).next().map(|&(_, emitter)| emitter)
    }

    fn source(&self, id: EmitterId) -> Result<&Source, SceneError> {
        let found = self.sources.get(id.0.slot()).and_then(Option::as_ref).filter(|found| found.id == id);
        found.ok_or(SceneError::StaleHandle { kind: HandleKind::Emitter })
    }

    fn layer_of(&mut self, sprite: &Sprite) -> Result<u32, SceneError> {
        if sprite.name().is_some() {
            return Err(Refusal::SpriteNotLoaded.into());
        }
        let unused =
            |layer: &usize| self.iter().all(|source| source.emitter.sprite.as_ref() != Some(&self.sprites[*layer]));
        let known = self.sprites.iter().position(|known| known == sprite);
        let layer = known.or_else(|| (0..self.sprites.len()).find(unused)).unwrap_or(self.sprites.len());
        within_capacity(Capacity::Sprites, layer + 1, MOST_SPRITES)?;
        self.sprites.splice(layer..self.sprites.len().min(layer + 1), [sprite.clone()]);
        Ok(layer as u32)
    }
}

impl Scene {
    /// Adds an emitter in the world, which starts with the next tick.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId, SceneError> {
        self.add_emitter_on(emitter, Anchor::World)
    }

    /// The same on a character, a joint or a marker.
    pub fn add_emitter_on(&mut self, emitter: Emitter, anchor: Anchor) -> Result<EmitterId, SceneError> {
        let slot = self.emitters.free.last().copied().unwrap_or(self.emitters.sources.len());
        within_capacity(Capacity::Emitters, slot + 1, MOST_EMITTERS)?;
        let (question, record) = (self.joint_query_for(&anchor)?, self.pack_emitter(&emitter, &anchor)?);
        let (id, first_tick, emitters) =
            (EmitterId(Handle::new(slot, reserve_serials(1))), ticks_at(self.clock_ns).0, &mut self.emitters);
        if emitters.free.pop().is_none() {
            emitters.sources.push(None);
        }
        emitters.records.set(slot, record);
        emitters.joint_queries.set(slot, question);
        let carrier = anchor.character().map(|character| character.0.slot());
        emitters.sources[slot] = Some(Source { id, emitter, anchor, first_tick, has_begun: false, bursts: Vec::new() });
        emitters.carried.extend(carrier.map(|carrier| (carrier, slot)));
        carrier.into_iter().for_each(|carrier| self.refresh_attachment(carrier));
        Ok(id)
    }

    /// An emitter's settings.
    pub fn emitter(&self, id: EmitterId) -> Result<&Emitter, SceneError> {
        Ok(&self.emitters.source(id)?.emitter)
    }

    /// Changes an emitter from the next frame on. Its live particles take on the new forces and looks.
    pub fn set_emitter(&mut self, id: EmitterId, emitter: Emitter) -> Result<(), SceneError> {
        let record = self.pack_emitter(&emitter, &self.emitters.source(id)?.anchor.clone())?;
        self.emitters.records.set(id.0.slot(), record);
        self.emitters.sources[id.0.slot()].iter_mut().zip([emitter]).for_each(|(source, new)| source.emitter = new);
        Ok(())
    }

    /// Has an emitter that is not on a marker make so many particles in the next tick.
    pub fn burst(&mut self, id: EmitterId, count: u32) -> Result<(), SceneError> {
        if matches!(self.emitters.source(id)?.anchor, Anchor::Marker { .. }) {
            return Err(Refusal::BurstOnMarker.into());
        }
        let tick = ticks_at(self.clock_ns).0;
        self.emitters.sources[id.0.slot()].iter_mut().for_each(|source| source.bursts.push((tick, count)));
        Ok(())
    }

    /// Removes an emitter with its particles. To let those live on, set its rate to 0 instead.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<(), SceneError> {
        self.emitters.source(id)?;
        self.remove_emitter_at(id.0.slot());
        Ok(())
    }

    fn remove_emitter_at(&mut self, slot: usize) {
        let carrier = self.emitters.sources[slot].take().and_then(|source| source.anchor.character());
        self.emitters.joint_queries.set(slot, Attachment::default());
        self.emitters.free.push(slot);
        if let Some(carrier) = carrier.map(|character| character.0.slot()) {
            self.emitters.carried.remove(&(carrier, slot));
            self.refresh_attachment(carrier);
        }
    }

    pub(super) fn remove_emitters_of(&mut self, character_slot: usize) {
        while let Some(slot) = self.emitters.on(character_slot) {
            self.remove_emitter_at(slot);
        }
    }

    pub(super) fn remove_listeners_of(&mut self, gone: ModelId) {
        let listens = |source: &&Source| matches!(source.anchor, Anchor::Marker { model, .. } if model == gone);
        let slots: Vec<_> = self.emitters.iter().filter(listens).map(|source| source.id.0.slot()).collect();
        slots.into_iter().for_each(|slot| self.remove_emitter_at(slot));
    }

    /// One for each graph's name that an emitter waits for.
    pub(crate) fn listeners(&self) -> Vec<Listener> {
        let mut listeners = Vec::new();
        for Source { id, anchor, .. } in self.emitters.iter() {
            let Anchor::Marker { model, name, joint, range_m } = anchor else { continue };
            listeners.extend(self.readback.name_indices(name).map(|number| Listener {
                what: number | EVENT_MARKER,
                model: model.0.slot() as u32,
                emitter: id.0.slot() as u32,
                joint: joint.map_or(NONE, |joint| joint.index() as u32),
                range_m: *range_m,
            }));
        }
        listeners
    }

    fn joint_query_for(&self, anchor: &Anchor) -> Result<Attachment, SceneError> {
        if let Anchor::Marker { model, joint, range_m, .. } = anchor {
            let model = self.model(*model)?.model();
            joint.map_or(Ok(()), |joint| in_model(model, ModelItem::Joint, joint.index()))?;
            require(*range_m > 0.0, "the marker's range_m", "positive", range_m)?;
        }
        let Some(character) = anchor.character() else { return Ok(Attachment::default()) };
        let slot = self.characters.slot(character)?;
        let joint = match *anchor {
            Anchor::Joint(_, joint) => self.check_joint(slot, joint).map(|()| joint.index() as u32)?,
            _ => NONE,
        };
        Ok(joint_query(slot, joint))
    }

    fn pack_emitter(&mut self, emitter: &Emitter, anchor: &Anchor) -> Result<EmitterRecord, SceneError> {
        let (record, carrier) = (emitter.pack()?, anchor.character().map(|character| character.0.slot()));
        if emitter.shape == Shape::Surface {
            let has_surface = |slot| !self.model_at(slot).0.emitting.triangles.is_empty();
            if !(matches!(anchor, Anchor::Character(_)) && carrier.is_some_and(has_surface)) {
                return Err(Refusal::NoSurface.into());
            }
        }
        let sprite = emitter.sprite.as_ref().map_or(Ok(NONE), |sprite| self.emitters.layer_of(sprite))?;
        Ok(EmitterRecord { character: carrier.map_or(NONE, |slot| slot as u32), sprite, ..record })
    }
}
