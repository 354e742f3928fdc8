//! The arrays that hold every character's fields, indexed by slot.

use serde::{Deserialize, Serialize};
use throng_shaders::layout::{CharacterHeader, CharacterLook, CharacterPlayback, CharacterTransform, HIDDEN};

use super::block_pool::BlockPool;
use super::error::{HandleKind, SceneError};
use super::morphs::MorphOverrides;
use super::playback::Control;
use super::tracked::Tracked;
use super::transforms::unpack_transform;
use super::{CharacterId, Scene};
use crate::Transform;
use crate::handle::Handle;

/// The tracked arrays have one element for each slot, in the layout that the kernels read.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Characters {
    pub transforms: Tracked<CharacterTransform>,
    pub playbacks: Tracked<CharacterPlayback>,
    pub headers: Tracked<CharacterHeader>,
    pub looks: Tracked<CharacterLook>,
    /// The blocks that [`CharacterLook::morphs`] points to.
    pub morphs: MorphOverrides,
    /// The blocks that [`CharacterLook::outfit`] points to.
    pub outfits: BlockPool<u32>,
    /// Marks the slots that have been spawned into since a frame was last drawn, which have no previous frame to move from.
    #[serde(skip)]
    pub born: Tracked<()>,
    /// How many characters have a wardrobe.
    pub dressed_count: usize,
    /// The characters whose outfits hold a [repaired](crate::model::Wardrobe::repaired) look, each with a bit for each slot of its
    /// wardrobe that the application has set.
    pub repaired_looks: std::collections::BTreeMap<usize, u64>,
    /// Each slot's [seed](Scene::seed). The device has it only where it is used: in an outfit, and in a state machine.
    pub(super) seeds: Vec<u32>,
    /// The seed of the next character that is given none.
    pub(super) next_seed: u32,
    /// The part of each slot's playback that only the host needs.
    pub(super) controls: Vec<Control>,
    /// Each slot's occupant, or [`Handle::FREE`].
    pub(super) handles: Vec<Handle>,
    pub(super) free_slots: Vec<usize>,
}

impl Characters {
    /// How many slots are taken.
    pub fn count(&self) -> usize {
        self.handles.len() - self.free_slots.len()
    }

    /// The slot of a live character. Every call that takes a [`CharacterId`] checks it here.
    #[inline]
    pub fn slot(&self, CharacterId(handle): CharacterId) -> Result<usize, SceneError> {
        let alive = handle != Handle::FREE && self.handles.get(handle.slot()) == Some(&handle);
        if alive { Ok(handle.slot()) } else { Err(SceneError::StaleHandle { kind: HandleKind::Character }) }
    }

    /// The slots of `characters`, if they are all alive and in consecutive slots.
    #[inline]
    pub(super) fn consecutive_slots(&self, characters: &[CharacterId]) -> Option<std::ops::Range<usize>> {
        let first = characters.first().map_or(0, |character| character.0.slot());
        let slots = first..first + characters.len();
        // There is no early exit, so that the comparison can be vectorised.
        let mut all_match = true;
        for (&occupant, &CharacterId(given)) in self.handles.get(slots.clone())?.iter().zip(characters) {
            all_match &= (occupant == given) & (given != Handle::FREE);
        }
        all_match.then_some(slots)
    }

    /// The handle of the live character in `slot`.
    pub(super) fn id_at(&self, slot: usize) -> CharacterId {
        CharacterId(self.handles[slot])
    }

    /// The index among the scene's models of the model of the live character in `slot`.
    pub fn model_slot(&self, slot: usize) -> usize {
        (self.headers[slot].model & !HIDDEN) as usize
    }

    /// The transform that the host last wrote, which the device may have changed since.
    pub(super) fn transform(&self, slot: usize) -> Transform {
        unpack_transform(self.transforms[slot])
    }

    /// Everyone, in the order of their slots.
    pub fn all(&self) -> Vec<CharacterId> {
        self.handles.iter().copied().filter(|&handle| handle != Handle::FREE).map(CharacterId).collect()
    }

    pub(super) fn of_model(&self, model_slot: usize) -> Vec<CharacterId> {
        let slots = (0..self.handles.len()).filter(|&slot| self.model_slot(slot) == model_slot);
        slots.map(|slot| self.id_at(slot)).collect()
    }

    /// Makes the next upload a whole one.
    pub fn mark_all(&mut self) {
        self.transforms.mark_all();
        self.playbacks.mark_all();
        self.headers.mark_all();
        self.looks.mark_all();
        self.morphs.values.mark_all();
        self.outfits.values.mark_all();
    }
}

impl Scene {
    /// The character's index in the [buffers](crate::embed::CharacterBuffers) that an application's shaders reach. It keeps
    /// that while it lives. In a scene that nobody has left, slots follow the order of spawning from 0.
    pub fn slot(&self, character: CharacterId) -> Result<u32, SceneError> {
        self.characters.slot(character).map(|slot| slot as u32)
    }

    /// Whether the handle is of a live character of this scene.
    pub fn contains(&self, character: CharacterId) -> bool {
        self.characters.slot(character).is_ok()
    }
}
