//! Keeps what has been read back, so that a new device goes on from there.

use std::collections::HashMap;

use glam::Vec3;

use super::characters::TransformPart;
use super::{BodyState, CharacterId, Pending, Scene};
use crate::Transform;

/// Each character with the host's transform of it when the question was asked.
type Asked = Vec<(CharacterId, Transform)>;

enum Answer {
    Transforms(Pending<Vec<Transform>>),
    Bodies(Pending<Vec<BodyState>>),
}

#[derive(Clone, Copy)]
struct Known {
    character: CharacterId,
    /// If the host's transform is no longer this, the host has placed it since.
    when_asked: Transform,
    transform: Transform,
}

#[derive(Default)]
pub(crate) struct Recovery {
    waiting: Vec<(Asked, Answer)>,
    /// By slot.
    known: Vec<Option<Known>>,
    /// The velocity and the spin of bodies.
    motions: HashMap<usize, (CharacterId, [Vec3; 2])>,
}

impl Recovery {
    /// The host has said how a body moves.
    pub(super) fn forget_motion(&mut self, slot: usize) {
        self.take_answers();
        self.motions.remove(&slot);
    }

    fn take_answers(&mut self) {
        let has_come = |(_, answer): &mut (Asked, Answer)| match answer {
            Answer::Transforms(pending) => pending.get().is_some(),
            Answer::Bodies(pending) => pending.get().is_some(),
        };
        for (asked, answer) in Vec::from_iter(self.waiting.extract_if(.., has_come)) {
            for (at, (character, when_asked)) in asked.into_iter().enumerate() {
                let slot = character.0.slot();
                let transform = match &answer {
                    Answer::Transforms(pending) => pending.get().and_then(Result::ok).map(|all| all[at]),
                    Answer::Bodies(pending) => pending.get().and_then(Result::ok).map(|all| {
                        self.motions.insert(slot, (character, [all[at].velocity, all[at].spin]));
                        Transform { position: all[at].position, rotation: all[at].rotation, ..when_asked }
                    }),
                };
                self.known.resize(self.known.len().max(slot + 1), None);
                self.known[slot] =
                    transform.map(|transform| Known { character, when_asked, transform }).or(self.known[slot]);
            }
        }
    }
}

impl Scene {
    fn await_answer(&mut self, characters: &[CharacterId], answer: Answer) {
        self.recovery.take_answers();
        let asked = characters.iter().map(|&character| (character, self.characters.transform(character.0.slot())));
        self.recovery.waiting.push((asked.collect(), answer));
    }

    pub(super) fn await_transforms(&mut self, characters: &[CharacterId], answer: &Pending<Vec<Transform>>) {
        self.await_answer(characters, Answer::Transforms(answer.clone()));
    }

    pub(super) fn await_bodies(&mut self, characters: &[CharacterId], answer: &Pending<Vec<BodyState>>) {
        self.await_answer(characters, Answer::Bodies(answer.clone()));
    }

    /// Puts the characters that were steered, or that were bodies and no longer are, at their latest known places.
    fn recover_tracked(&mut self, keeps_actors: bool) {
        for slot in 0..self.characters.handles.len() {
            if !self.tracking.has_any(slot..slot + 1) || self.bodies.contains(slot) {
                continue;
            }
            let agent = (self.actor(slot).agent as usize).checked_sub(1);
            if !(keeps_actors && agent.is_some()) && self.adopt_latest_transform(slot) {
                agent.into_iter().for_each(|agent| self.write_agent_transform(slot, agent, TransformPart::Whole));
                self.track_placement(slot, TransformPart::Whole);
            }
        }
    }

    /// Puts the characters where they were last read, but for actors if the device has kept those.
    pub(crate) fn recover(&mut self, keeps_actors: bool) {
        self.recover_tracked(keeps_actors);
        self.recovery.take_answers();
        for Known { character, when_asked, transform } in std::mem::take(&mut self.recovery.known).into_iter().flatten()
        {
            let slot = character.0.slot();
            let is_current = self.contains(character)
                && self.characters.transform(slot) == when_asked
                && self.actors.attachments.of(slot).is_none();
            // What is not finite, or no longer a body, stays as the host has it.
            if is_current && self.actor(slot).agent == 0 && transform != when_asked {
                self.set_position(character, transform.position)
                    .and(self.set_rotation(character, transform.rotation))
                    .ok();
                self.set_scale(character, transform.scale).ok();
            }
        }
        for (character, [velocity, spin]) in std::mem::take(&mut self.recovery.motions).into_values() {
            self.set_velocity(character, velocity, spin).ok();
        }
    }
}
