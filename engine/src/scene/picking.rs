//! Picking: a read-back of what is under a pixel.

use glam::Vec3;

use super::{CharacterId, Pending, Responder, Scene};
use crate::handle::Handle;

/// The nearest opaque surface under a pixel, or the first thing in a ray's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    position: Vec3,
    slot: Option<usize>,
    /// Handles from this serial number on came after the frame.
    later: u64,
}

impl Hit {
    /// Of a frame that was synced when `later` was the next serial number.
    pub(crate) fn new(position: Vec3, slot: Option<usize>, later: u64) -> Self {
        Self { position, slot, later }
    }

    /// In the world.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The character that was hit, given the scene that was picked in. `None` for the ground and the level, or if the character has been
    /// despawned since.
    pub fn character(&self, scene: &Scene) -> Option<CharacterId> {
        character_in(scene, self.slot?, self.later)
    }
}

/// Who is in a slot, unless that is scenery or has the serial number `later` or a higher one.
pub(super) fn character_in(scene: &Scene, slot: usize, later: u64) -> Option<CharacterId> {
    let &handle = scene.characters.handles.get(slot)?;
    let is_there = handle != Handle::FREE && handle.serial() < later;
    (is_there && !scene.is_scenery(scene.characters.model_slot(slot))).then_some(CharacterId(handle))
}

impl Scene {
    /// Requests a read-back of what the next frame shows at a pixel of its target, counted from the top left. The result is
    /// `None` for the background and outside the picture. It sees through holes and blended surfaces, and is exact at any
    /// distance.
    pub fn pick(&mut self, pixel: [u32; 2]) -> Pending<Option<Hit>> {
        let (responder, pending) = Responder::new();
        self.readback.pick_requests.push((pixel, responder));
        pending
    }
}
