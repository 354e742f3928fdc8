//! Actors: the characters that do more than play one clip where the host put them. The others pay for none of it.

use std::collections::{BTreeMap, HashMap};
use std::mem::offset_of;
use std::sync::Arc;

use glam::UVec2;
use serde::{Deserialize, Serialize};
use throng_shaders::layout::{Actor, Agent, CharacterHeader, NONE, Neighbour, WalkNeighbour, Walker};

use super::Scene;
use super::arena::Arena;
use super::attachments::Attachments;
use super::error::{SceneError, same_model};
use super::graph_states::GraphStates;
use super::playback::split;
use super::timed::{RegionChanges, Timed};
use super::workspace::WorkspaceShape;
use crate::Model;
use crate::animation::graph::Graph;
use crate::animation::graph::tables::Kind;
use crate::animation::ik::Ik;

/// When the last actor goes, the arrays are freed if they have grown past this size.
const KEPT_BYTES: usize = 1 << 18;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Actors {
    pub records: Timed<Actor>,
    /// The state of the actors that steering or root motion moves.
    pub agents: Timed<Agent>,
    /// One for each agent while the scene has a level.
    pub walkers: Timed<Walker>,
    #[serde(skip)]
    pub region_changes: RegionChanges,
    pub arena: Arena,
    pub graph_states: GraphStates,
    pub attachments: Attachments,
    /// Whether a device has taken any of the batches.
    #[serde(skip)]
    pub is_on_device: bool,
    /// A bit for each size class that any agent has had. Each class has a neighbour grid of its own.
    pub size_classes: u32,
    /// Whether any character has run a graph since the last frame.
    pub has_graphs: bool,
    /// One that does for the actors of all models.
    pub workspace_shape: WorkspaceShape,
    free_records: Vec<usize>,
    pub(super) free_agents: Vec<usize>,
    /// The shared blocks by their offset in the arena. Every parameter that is set looks here, and there are few, so a
    /// search is quicker than a hash.
    #[serde(skip)]
    shared: BTreeMap<u32, SharedBlock>,
    #[serde(skip)]
    shared_offsets: HashMap<SharedKey, u32>,
}

/// Constant tables that any number of actors read from one block of the arena.
#[derive(Clone)]
pub(super) enum SharedTables {
    Graph(Graph),
    Ik(Ik),
}

/// Tables are packed once for each of the scene's models that uses them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SharedKey {
    /// The block keeps its tables alive, so no others can come to have this address.
    address: usize,
    model_slot: usize,
}

#[derive(Clone)]
struct SharedBlock {
    tables: SharedTables,
    key: SharedKey,
    users: usize,
}

impl SharedTables {
    fn address(&self) -> usize {
        match self {
            Self::Graph(graph) => Arc::as_ptr(&graph.0).addr(),
            Self::Ik(ik) => Arc::as_ptr(&ik.0).addr(),
        }
    }

    fn workspace_shape(&self) -> WorkspaceShape {
        match self {
            Self::Graph(graph) => WorkspaceShape::of_graph(graph.0.layers.len()),
            Self::Ik(ik) => WorkspaceShape::of_ik(ik.0.joints.len()),
        }
    }

    pub(super) fn model(&self) -> &Model {
        match self {
            Self::Graph(graph) => &graph.0.model,
            Self::Ik(ik) => &ik.0.model,
        }
    }
}

impl Actors {
    pub fn count(&self) -> usize {
        self.records.len() - self.free_records.len()
    }

    /// Whether the device writes the transform of any actor: of an agent, or of an attachment.
    pub(super) fn places_any(&self) -> bool {
        self.agents.len() > self.free_agents.len() || !self.attachments.is_empty()
    }

    /// The memory that they take on the device, where an agent also has a neighbour record and up to four grid squares.
    pub fn bytes(&self) -> usize {
        let grid = self.agents.len() * (size_of::<Neighbour>() + 4 * size_of::<u32>());
        let walkers_grid =
            self.walkers.len() * (size_of::<WalkNeighbour>() - size_of::<Neighbour>() + 4 * size_of::<u32>());
        self.records.bytes()
            + self.agents.bytes()
            + self.walkers.bytes()
            + walkers_grid
            + self.arena.words.bytes()
            + self.graph_states.bytes()
            + grid
            + size_of_val(&self.attachments.list[..])
    }

    /// Whether a frame has nothing to do for them.
    pub fn is_idle(&self) -> bool {
        self.count() == 0
            && self.records.batches.is_empty()
            && self.agents.batches.is_empty()
            && self.walkers.batches.is_empty()
            && self.region_changes.is_empty()
            && self.arena.words.batches.is_empty()
            && self.graph_states.layers.array.batches.is_empty()
            && self.graph_states.values.array.batches.is_empty()
    }

    /// Call this once a frame has uploaded every batch: graphs that have ended since the last frame then no longer count.
    pub fn caught_up(&mut self) {
        self.has_graphs = self.shared.values().any(|block| matches!(block.tables, SharedTables::Graph(_)));
    }

    /// Clears every trigger. The host cannot know whether one was used, and a trigger that fires twice is worse than one
    /// that is lost.
    fn withdraw_triggers(&mut self) {
        for index in 0..self.records.len() {
            let actor = self.records.get(index);
            let Some(SharedBlock { tables: SharedTables::Graph(graph), .. }) = self.shared.get(&actor.graph) else {
                continue;
            };
            for (parameter, input) in graph.0.inputs.iter().enumerate() {
                if input.kind == Kind::Trigger {
                    self.graph_states.set_input(self.graph_states.value_index(actor.machine, parameter), 0.0);
                }
            }
        }
    }

    /// Ends the current batch of writes, which the device applies after `tick` ticks.
    pub fn close(&mut self, tick: u64) {
        self.records.close(tick);
        self.agents.close(tick);
        self.walkers.close(tick);
        self.arena.words.close(tick);
        self.graph_states.layers.array.close(tick);
        self.graph_states.values.array.close(tick);
    }

    /// Prepares for a device that has none of it. What only another device knew returns to what the host wrote last.
    pub fn restart(&mut self) {
        if std::mem::take(&mut self.is_on_device) {
            self.withdraw_triggers();
            self.records.restart();
            self.agents.restart();
            self.walkers.restart();
            self.arena.words.restart();
            self.graph_states.layers.array.restart();
            self.graph_states.values.array.restart();
        }
        self.attachments.list.mark_all();
    }

    /// The graph whose tables are at this offset in the arena.
    pub(super) fn graph_at(&self, offset: u32) -> Option<&Graph> {
        match &self.shared.get(&offset)?.tables {
            SharedTables::Graph(graph) => Some(graph),
            SharedTables::Ik(_) => None,
        }
    }

    /// Each graph that any character runs, with its offset in the arena.
    pub(super) fn graphs(&self) -> impl Iterator<Item = (u32, &Graph)> {
        self.shared.keys().filter_map(|&offset| Some((offset, self.graph_at(offset)?)))
    }

    /// Each block of shared tables: its offset, its tables, the slot of the model that they are packed for, and its users.
    pub(super) fn shared_blocks(&self) -> impl Iterator<Item = (u32, &SharedTables, usize, usize)> {
        self.shared.iter().map(|(&offset, block)| (offset, &block.tables, block.key.model_slot, block.users))
    }

    /// Takes note of a block that the arena holds already.
    pub(super) fn restore_shared_block(&mut self, offset: u32, tables: SharedTables, model_slot: usize, users: usize) {
        let key = SharedKey { address: tables.address(), model_slot };
        self.shared_offsets.insert(key, offset);
        self.shared.insert(offset, SharedBlock { tables, key, users });
    }

    /// The set of IK goals whose tables are at this offset in the arena.
    pub(super) fn ik_at(&self, offset: u32) -> Option<&Ik> {
        match &self.shared.get(&offset)?.tables {
            SharedTables::Ik(ik) => Some(ik),
            SharedTables::Graph(_) => None,
        }
    }

    /// Takes one user from the shared block at `offset`, if there is one, and frees it with its last.
    fn release_shared(&mut self, offset: u32) {
        let Some(block) = self.shared.get_mut(&offset) else { return };
        block.users -= 1;
        if block.users == 0 {
            self.shared_offsets.remove(&block.key);
            self.shared.remove(&offset);
            self.arena.release(offset);
        }
    }

    /// Frees the blocks and the agent that `old` has and `new` does not.
    fn release_replaced(&mut self, old: &Actor, new: &Actor) {
        let own_blocks = |actor: &Actor| [actor.fades, actor.aims, actor.supplied];
        for (old_offset, new_offset) in own_blocks(old).into_iter().zip(own_blocks(new)) {
            if old_offset != new_offset {
                self.arena.release(old_offset);
            }
        }
        // Each use of shared tables comes with a new block of the actor's own, even if the tables are the same again.
        if old.machine != new.machine {
            if let Some(graph) = self.graph_at(old.graph).cloned() {
                self.graph_states.release(old.machine, &graph);
            }
            self.release_shared(old.graph);
        }
        if old.aims != new.aims {
            self.release_shared(old.ik);
        }
        if old.agent != new.agent && old.agent != 0 {
            let agent = old.agent as usize - 1;
            self.agents.write_field(agent, offset_of!(Agent, mode), &[0u32]);
            self.free_agents.push(agent);
        }
    }
}

impl Scene {
    /// The actor record of the character in `slot` as the host has written it; all zeros if the character is no actor.
    pub(super) fn actor(&self, slot: usize) -> Actor {
        match self.characters.headers[slot].actor {
            NONE => Actor::default(),
            index => self.actors.records.get(index as usize),
        }
    }

    /// The index of the character's agent, if steering or root motion moves it.
    pub(super) fn agent_index(&self, slot: usize) -> Option<usize> {
        (self.actor(slot).agent as usize).checked_sub(1)
    }

    /// What one more agent takes of the budget.
    pub(super) fn agent_bytes(&self) -> usize {
        2 * size_of::<Agent>() + if self.navigation.is_some() { 2 * size_of::<Walker>() } else { 0 }
    }

    /// Checks that one more actor and `extra_bytes` fit both the memory budget and the device's buffers.
    pub(super) fn check_actor_room(&self, extra_bytes: usize) -> Result<(), SceneError> {
        let Self { actors, limits, .. } = self;
        let added = size_of::<Actor>() + extra_bytes;
        let budget = limits.crowd_bytes.saturating_sub(self.characters.count() * limits.character_bytes);
        let arrays = [
            actors.arena.words.bytes(),
            actors.graph_states.bytes(),
            actors.agents.bytes(),
            actors.walkers.bytes(),
            actors.records.bytes(),
        ];
        let largest_array = arrays.into_iter().fold(0, usize::max);
        let fits = actors.bytes() + added <= budget && (largest_array + added) as u64 <= limits.buffer_bytes;
        if fits { Ok(()) } else { Err(SceneError::NoRoomToAnimate { actors: actors.count() + 1 }) }
    }

    /// Makes the character in `slot` a user of `tables`, and returns their offset in the arena. It also checks that there is
    /// room for `own_bytes` more. For the first user, `pack` makes the block, given the offset that it will have.
    pub(super) fn share_tables(
        &mut self,
        slot: usize,
        tables: SharedTables,
        own_bytes: usize,
        pack: impl Fn(&mut Self, u32) -> Vec<u32>,
    ) -> Result<u32, SceneError> {
        same_model(tables.model(), self.model_at(slot).model())?;
        let key = SharedKey { address: tables.address(), model_slot: self.characters.model_slot(slot) };
        let offset = if let Some(&offset) = self.actors.shared_offsets.get(&key) {
            self.check_actor_room(own_bytes)?;
            offset
        } else {
            // The offset depends on the length, so a first packing only measures.
            let len = pack(self, 0).len();
            self.check_actor_room(own_bytes + len * size_of::<u32>())?;
            let block = pack(self, self.actors.arena.next_offset(len));
            let offset = self.actors.arena.add(&block);
            self.actors.shared_offsets.insert(key, offset);
            offset
        };
        self.grow_workspace(slot, tables.workspace_shape());
        self.actors.shared.entry(offset).or_insert(SharedBlock { tables, key, users: 0 }).users += 1;
        Ok(offset)
    }

    /// Changes a character's actor record, and frees the blocks that the change replaces. The character gets a record when
    /// it first needs one, and loses it when it no longer does.
    pub(super) fn edit_actor(&mut self, slot: usize, change: impl FnOnce(&mut Actor)) {
        let old = self.actor(slot);
        let mut new = Actor { handle: UVec2::ZERO, ..old };
        change(&mut new);
        if old.agent != new.agent && old.agent != 0 {
            self.leave_group(old.agent as usize - 1);
        }
        self.actors.release_replaced(&old, &new);

        let header = self.characters.headers[slot];
        let was_actor = header.actor != NONE;
        let is_actor =
            new != Actor::default() || self.actors.attachments.of(slot).is_some() || self.cloths.contains(slot);
        let index = match (was_actor, is_actor) {
            (false, false) => return,
            (false, true) => self.actors.free_records.pop().unwrap_or(self.actors.records.len()),
            (true, _) => header.actor as usize,
        };
        if is_actor {
            new.handle = split(self.characters.id_at(slot).to_bits());
        } else {
            self.actors.free_records.push(index);
        }
        self.actors.records.write(index, &[new]);

        if is_actor != was_actor {
            let actor = if is_actor { index as u32 } else { NONE };
            self.characters.headers.set(slot, CharacterHeader { actor, ..header });
            if let Some(model) = &mut self.models[self.characters.model_slot(slot)] {
                model.actors = if is_actor { model.actors + 1 } else { model.actors - 1 };
            }
        }
        if self.actors.count() == 0 && self.actors.bytes() > KEPT_BYTES && self.navigation.is_none() {
            self.actors = Actors::default();
        }
    }

    /// Gives the character an actor record or takes it away, after it has become or ceased to be an attachment or a cloth.
    pub(super) fn refresh_actor(&mut self, slot: usize) {
        self.edit_actor(slot, |_| ());
    }
}
