//! Handles that never come to mean something else.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::UVec2;
use throng_shaders::layout::SLOT_BITS;

use super::playback::{join, split};

pub(super) const MAX_SLOTS: usize = 1 << SLOT_BITS;

/// A slot, and a serial number that is unique in the process, so that a handle of another scene is stale too. There
/// are 2^40 of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle(u64);

/// The first of `count` new serial numbers. None is 0.
pub(super) fn reserve_serials(count: usize) -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(count as u64, Ordering::Relaxed)
}

impl Handle {
    /// Equal to no handle that was given out.
    pub const FREE: Self = Self(0);

    pub fn new(slot: usize, serial: u64) -> Self {
        Self(serial << SLOT_BITS | slot as u64)
    }

    pub fn words(self) -> UVec2 {
        split(self.0)
    }

    pub fn from_words(words: UVec2) -> Self {
        Self(join(words))
    }

    pub fn serial(self) -> u64 {
        self.0 >> SLOT_BITS
    }

    pub fn slot(self) -> usize {
        self.0 as usize % MAX_SLOTS
    }
}

/// A character of a [`Scene`](crate::Scene). After its despawn the handle is an error, never another character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharacterId(pub(crate) Handle);

/// A model of a [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(pub(crate) Handle);

/// An emitter of a [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EmitterId(pub(crate) Handle);

/// A light of a [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LightId(pub(crate) Handle);
