//! What a scene that has a level keeps on the host. The device's tables are in the actors' arena.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::destination::Destination;
use super::group::{Group, Order};
use super::slots::Slots;
use super::source::Source;
use crate::asset::level::Level;
use crate::handle::Handle;
use crate::scene::handles::{CharacterId, ModelId};
use crate::scene::readback::Passage;
use crate::world::zone::Zone;

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct DestinationEntry {
    pub destination: Destination,
    /// Where its `Route` is in the arena.
    pub route: u32,
    /// The islands of the mesh that it lies on, in order. It is empty if it moves.
    pub islands: Vec<u32>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct GroupEntry {
    pub group: Group,
    pub order: Order,
    /// Where its `WalkGroup` is in the arena.
    pub record: u32,
    /// The ranks below this have been given out, and `free_ranks` have been given back.
    pub rank_end: u32,
    pub free_ranks: BTreeSet<u32>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct SourceEntry {
    pub source: Source,
    /// The part of the next character that has built up.
    pub(super) owed: f32,
    pub(super) spawned: u64,
    /// Those that the host has not yet taken as having entered.
    pub(super) waiting: BTreeSet<CharacterId>,
    /// The triangles of its floor, in x and z from their polygons' origins.
    pub(super) floor: Vec<FloorTriangle>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct FloorTriangle {
    pub polygon: u32,
    pub corners: [glam::Vec2; 3],
    /// Its area, with that of all before it.
    pub area_so_far_m2: f32,
}

/// All of a [`Navigation`] that a snapshot holds.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct NavigationTables {
    /// Where the `LevelTables` are in the arena.
    pub header: u32,
    /// The number of ticks that ran before the level was set.
    pub first_tick: u64,
    /// The largest radius that any walker has had.
    pub largest_radius_m: f32,
    pub has_teams: bool,
    /// Each chunk of the scenery.
    pub scenery: Vec<CharacterId>,
    pub sources: Slots<SourceEntry>,
    pub(super) destinations: Slots<DestinationEntry>,
    pub(super) groups: Slots<GroupEntry>,
    /// Each group, by where its record is.
    pub(super) groups_by_record: BTreeMap<u32, Handle>,
    pub(super) obstacles: Slots<Zone>,
    /// The obstacles near each block of the mesh that has any.
    pub(super) obstacles_by_block: BTreeMap<usize, Vec<Handle>>,
    /// The last number that was given out as a route's generation or a group's revision.
    pub(super) last_stamp: u32,
}

impl NavigationTables {
    pub fn field_count(&self) -> usize {
        self.destinations.end()
    }

    pub fn is_waiting_for(&self, character: CharacterId) -> bool {
        self.sources.iter().any(|(_, entry)| entry.waiting.contains(&character))
    }

    pub(super) fn next_stamp(&mut self) -> u32 {
        self.last_stamp = self.last_stamp.wrapping_add(1).max(1);
        self.last_stamp
    }
}

/// What the device alone knows of routes, as its buffers hold it.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct FieldState {
    #[serde(with = "serde_bytes")]
    pub congestions: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub solvers: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub fields: Vec<u8>,
}

#[derive(Clone)]
pub(crate) struct Navigation {
    pub level: Level,
    /// It differs each time that a level is set, even the same one.
    pub serial: u64,
    pub scenery_models: Vec<ModelId>,
    pub tables: NavigationTables,
    /// Those that the device has reported, and the host has yet to act on.
    pub passages: BTreeSet<Passage>,
    /// What a snapshot has brought, until a frame uploads it.
    pub restored: Option<Arc<FieldState>>,
}
