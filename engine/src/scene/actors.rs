//! Actors: the characters that do more than play one clip where the host put them. The others pay for none of it.

use std::collections::HashMap;
use std::mem::offset_of;

use throng_shaders::layout::{Actor, Agent, CharacterHeader, NONE, Neighbour};

use super::arena::Arena;
use super::attachments::Attachments;
use super::{Scene, SceneError, Timed};
use crate::Model;
use crate::animation::graph::Graph;
use crate::animation::graph::tables::Kind;
use crate::animation::ik::Ik;

/// With no actor left, arrays that have grown past this are given back.
const KEPT_BYTES: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Actors {
    pub records: Timed<Actor>,
    pub agents: Timed<Agent>,
    pub arena: Arena,
    pub attachments: Attachments,
    /// Whether a device has taken any of the batches.
    pub mirrored: bool,
    /// A bit for each class of radius that any agent has had.
    pub size_classes: u32,
    /// Whether any graph has run since the last frame.
    pub has_graphs: bool,
    free_records: Vec<usize>,
    pub(super) free_agents: Vec<usize>,
    /// By where their blocks start.
    shared: HashMap<u32, Shared>,
    shared_at: HashMap<SharedKey, u32>,
}

/// What many actors read from one block.
#[derive(Clone)]
pub(super) enum Tables {
    Graph(Graph),
    Ik(Ik),
}

/// The address of the tables, which are kept alive, and a model's slot.
type SharedKey = (usize, usize);

struct Shared {
    tables: Tables,
    key: SharedKey,
    users: usize,
}

impl Tables {
    fn address_and_model(&self) -> (usize, &Model) {
        match self {
            Self::Graph(Graph(graph)) => (std::sync::Arc::as_ptr(graph).addr(), &graph.model),
            Self::Ik(Ik(ik)) => (std::sync::Arc::as_ptr(ik).addr(), &ik.model),
        }
    }
}

impl Actors {
    pub fn count(&self) -> usize {
        self.records.len() - self.free_records.len()
    }

    /// Whether the device places any character.
    pub(super) fn places_any(&self) -> bool {
        self.agents.len() > self.free_agents.len() || !self.attachments.is_empty()
    }

    /// On the device, where an agent also has a neighbour and up to four squares of the grid.
    pub fn bytes(&self) -> usize {
        let grid = self.agents.len() * (size_of::<Neighbour>() + 4 * size_of::<u32>());
        self.records.bytes()
            + self.agents.bytes()
            + self.arena.words.bytes()
            + grid
            + size_of_val(&self.attachments.list[..])
    }

    /// Whether a frame has nothing to do for them.
    pub fn is_idle(&self) -> bool {
        self.count() == 0
            && self.records.batches.is_empty()
            && self.agents.batches.is_empty()
            && self.arena.words.batches.is_empty()
    }

    /// A frame has taken every batch.
    pub fn caught_up(&mut self) {
        self.has_graphs = self.shared.values().any(|shared| matches!(shared.tables, Tables::Graph(_)));
    }

    /// The host cannot know whether a trigger was used, and one that fires twice is worse than one that is lost.
    fn withdraw_triggers(&mut self) {
        for actor in (0..self.records.len()).map(|index| self.records.get(index)) {
            let Some(Shared { tables: Tables::Graph(Graph(graph)), .. }) = self.shared.get(&actor.graph) else {
                continue;
            };
            for (index, _) in graph.inputs.iter().enumerate().filter(|(_, input)| input.kind == Kind::Trigger) {
                self.arena.words.write(actor.machine as usize + graph.value_offset(index), &[0.0f32]);
            }
        }
    }

    pub fn close(&mut self, tick: u64) {
        self.records.close(tick);
        self.agents.close(tick);
        self.arena.words.close(tick);
    }

    /// Prepares for a device that has none of it. What only another device knew returns to what the host wrote last.
    pub fn restart(&mut self) {
        if std::mem::take(&mut self.mirrored) {
            self.withdraw_triggers();
            self.records.restart();
            self.agents.restart();
            self.arena.words.restart();
        }
        self.attachments.list.mark_all();
    }

    pub(super) fn tables(&self, at: u32) -> Option<&Tables> {
        self.shared.get(&at).map(|shared| &shared.tables)
    }

    fn unshare(&mut self, at: u32) {
        let Some(shared) = self.shared.get_mut(&at) else { return };
        shared.users -= 1;
        if shared.users == 0 {
            self.shared_at.remove(&shared.key);
            self.shared.remove(&at);
            self.arena.release(at);
        }
    }

    /// Gives back what `old` had and `new` does not.
    fn release(&mut self, old: &Actor, new: &Actor) {
        let dropped = |field: fn(&Actor) -> u32| if field(old) == field(new) { 0 } else { field(old) };
        for at in [dropped(|of| of.machine), dropped(|of| of.fades), dropped(|of| of.aims), dropped(|of| of.supplied)] {
            self.arena.release(at);
        }
        // Each use of shared tables comes with a block of the actor's own.
        self.unshare(if old.machine == new.machine { 0 } else { old.graph });
        self.unshare(if old.aims == new.aims { 0 } else { old.ik });
        if let Some(agent) = (dropped(|of| of.agent) as usize).checked_sub(1) {
            self.agents.write_field(agent, offset_of!(Agent, mode), &[0u32]);
            self.free_agents.push(agent);
        }
    }
}

impl Scene {
    /// What the host has written of a character's actor; all zeros if it is none.
    pub(super) fn actor(&self, slot: usize) -> Actor {
        match self.characters.headers[slot].actor {
            NONE => Actor::default(),
            index => self.actors.records.get(index as usize),
        }
    }

    /// Whether an actor and so many more bytes fit.
    pub(super) fn make_room(&self, bytes: usize) -> Result<(), SceneError> {
        let (limits, needed) = (self.limits, self.actors.bytes() + size_of::<Actor>() + bytes);
        let left = limits.crowd_bytes.saturating_sub(self.character_count() * limits.character_bytes);
        let largest = self.actors.arena.words.bytes().max(self.actors.agents.bytes()).max(self.actors.records.bytes());
        let fits = needed <= left && (largest + bytes + size_of::<Actor>()) as u64 <= limits.buffer_bytes;
        if fits { Ok(()) } else { Err(SceneError::NoRoomToAnimate { actors: self.actors.count() + 1 }) }
    }

    /// Where the tables are in the words, with one more user and room for `own_bytes`. `pack` makes their block for a
    /// given start.
    pub(super) fn share(
        &mut self,
        slot: usize,
        tables: Tables,
        own_bytes: usize,
        pack: impl Fn(&mut Self, u32) -> Vec<u32>,
    ) -> Result<u32, SceneError> {
        let ((address, made_for), model) = (tables.address_and_model(), self.model_at(slot).model());
        if !made_for.is(model) {
            return Err(SceneError::OtherModel {
                made_for: made_for.name().to_owned(),
                model: model.name().to_owned(),
            });
        }
        let key = (address, self.characters.model_slot(slot));
        let known = self.actors.shared_at.get(&key).copied();
        let len = if known.is_some() { 0 } else { pack(self, 0).len() };
        self.make_room(own_bytes + len * size_of::<u32>())?;
        let at = known.unwrap_or_else(|| {
            let words = pack(self, self.actors.arena.next(len));
            let at = self.actors.arena.add(&words);
            self.actors.shared_at.insert(key, at);
            at
        });
        self.actors.shared.entry(at).or_insert(Shared { tables, key, users: 0 }).users += 1;
        Ok(at)
    }

    /// Changes a character's actor. It becomes one when it first needs to, and stops when it no longer does.
    pub(super) fn recast(&mut self, slot: usize, change: impl FnOnce(&mut Actor)) {
        let (old, header, model) = (self.actor(slot), self.characters.headers[slot], self.characters.model_slot(slot));
        let mut new = Actor { handle: glam::UVec2::ZERO, ..old };
        change(&mut new);
        self.actors.release(&old, &new);
        let is_actor =
            new != Actor::default() || self.actors.attachments.of(slot).is_some() || self.cloths.contains(slot);
        let index = match (header.actor, is_actor) {
            (NONE, false) => return,
            (NONE, true) => self.actors.free_records.pop().unwrap_or(self.actors.records.len()),
            (index, _) => index as usize,
        };
        if is_actor {
            new.handle = self.characters.handles[slot].words();
        } else {
            self.actors.free_records.push(index);
        }
        self.actors.records.write(index, &[new]);
        if is_actor != (header.actor != NONE) {
            self.characters
                .headers
                .set(slot, CharacterHeader { actor: if is_actor { index as u32 } else { NONE }, ..header });
            self.models[model]
                .iter_mut()
                .for_each(|model| model.actors = if is_actor { model.actors + 1 } else { model.actors - 1 });
        }
        if self.actors.count() == 0 && self.actors.bytes() > KEPT_BYTES {
            self.actors = Actors::default();
        }
    }
}
