//! Keeps the results of the application's read-backs, so that a new device goes on from there.

use std::collections::HashMap;

use glam::Vec3;

use super::bodies::BodyState;
use super::pending::Pending;
use super::transforms::TransformPart;
use super::{CharacterId, Scene};
use crate::Transform;

/// A character of a request, with the host's transform of it when the request was made. If the host's transform differs
/// later, the host has placed the character since, and the result is out of date.
#[derive(Clone, Copy)]
struct Subject {
    character: CharacterId,
    host_transform: Transform,
}

/// A read-back request whose result has not been kept yet.
struct Request {
    subjects: Vec<Subject>,
    result: PendingResult,
}

enum PendingResult {
    Transforms(Pending<Vec<Transform>>),
    Bodies(Pending<Vec<BodyState>>),
}

impl PendingResult {
    fn has_arrived(&self) -> bool {
        match self {
            Self::Transforms(pending) => pending.get().is_some(),
            Self::Bodies(pending) => pending.get().is_some(),
        }
    }
}

#[derive(Clone, Copy)]
struct LastTransform {
    subject: Subject,
    transform: Transform,
}

struct LastMotion {
    character: CharacterId,
    velocity: Vec3,
    spin: Vec3,
}

#[derive(Default)]
pub(crate) struct Recovery {
    requests: Vec<Request>,
    /// The latest transform that was read back of each character, by its slot.
    transforms: Vec<Option<LastTransform>>,
    /// The latest motion that was read back of each body, by its character's slot.
    motions: HashMap<usize, LastMotion>,
}

impl Recovery {
    /// Drops what was read back of a body's motion, because the host has set a newer one.
    pub(super) fn forget_motion(&mut self, slot: usize) {
        self.take_answers();
        self.motions.remove(&slot);
    }

    /// Keeps the results that have arrived, from the oldest request on, and drops the requests that failed.
    fn take_answers(&mut self) {
        let arrived: Vec<_> = self.requests.extract_if(.., |request| request.result.has_arrived()).collect();
        for Request { subjects, result } in arrived {
            match result {
                PendingResult::Transforms(pending) => {
                    let Some(Ok(transforms)) = pending.get() else { continue };
                    for (subject, &transform) in subjects.into_iter().zip(transforms) {
                        self.keep_transform(subject, transform);
                    }
                }
                PendingResult::Bodies(pending) => {
                    let Some(Ok(states)) = pending.get() else { continue };
                    for (subject, &state) in subjects.into_iter().zip(states) {
                        self.keep_body(subject, state);
                    }
                }
            }
        }
    }

    fn keep_transform(&mut self, subject: Subject, transform: Transform) {
        let slot = subject.character.0.slot();
        if self.transforms.len() <= slot {
            self.transforms.resize(slot + 1, None);
        }
        self.transforms[slot] = Some(LastTransform { subject, transform });
    }

    fn keep_body(&mut self, subject: Subject, BodyState { position, rotation, velocity, spin }: BodyState) {
        self.keep_transform(subject, Transform { position, rotation, ..subject.host_transform });
        self.motions.insert(subject.character.0.slot(), LastMotion { character: subject.character, velocity, spin });
    }
}

impl Scene {
    pub(super) fn keep_transforms_for_recovery(
        &mut self,
        characters: &[CharacterId],
        result: &Pending<Vec<Transform>>,
    ) {
        self.keep_for_recovery(characters, PendingResult::Transforms(result.clone()));
    }

    pub(super) fn keep_bodies_for_recovery(&mut self, characters: &[CharacterId], result: &Pending<Vec<BodyState>>) {
        self.keep_for_recovery(characters, PendingResult::Bodies(result.clone()));
    }

    fn keep_for_recovery(&mut self, characters: &[CharacterId], result: PendingResult) {
        self.recovery.take_answers();
        let subject = |&character: &CharacterId| Subject {
            character,
            host_transform: self.characters.transform(character.0.slot()),
        };
        let subjects = characters.iter().map(subject).collect();
        self.recovery.requests.push(Request { subjects, result });
    }

    /// Puts the characters that were steered, or that were bodies and no longer are, at their latest known places.
    fn recover_tracked(&mut self) {
        for slot in 0..self.characters.handles.len() {
            if !self.tracking.has_any(slot..slot + 1) || self.bodies.contains(slot) {
                continue;
            }
            let agent = (self.actor(slot).agent as usize).checked_sub(1);
            if self.adopt_latest_transform(slot) {
                agent.into_iter().for_each(|agent| self.write_agent_transform(slot, agent, TransformPart::Whole));
                self.track_placement(slot, TransformPart::Whole);
            }
        }
    }

    /// Puts the characters where they were last read, for a GPU scene that knows nothing of them.
    pub(crate) fn recover(&mut self) {
        self.recover_tracked();
        self.recovery.take_answers();
        for last in std::mem::take(&mut self.recovery.transforms).into_iter().flatten() {
            self.recover_transform(last);
        }
        for LastMotion { character, velocity, spin } in std::mem::take(&mut self.recovery.motions).into_values() {
            // This is refused, and rightly changes nothing, if the character has no body any more.
            self.set_velocity(character, velocity, spin).ok();
        }
    }

    fn recover_transform(&mut self, LastTransform { subject, transform }: LastTransform) {
        let Subject { character, host_transform } = subject;
        let Ok(slot) = self.characters.slot(character) else { return };
        let is_up_to_date = self.characters.transform(slot) == host_transform;
        // An attachment follows its parent, and tracking has placed an agent.
        let is_placed_otherwise = self.actors.attachments.of(slot).is_some() || self.agent_index(slot).is_some();
        if is_up_to_date && !is_placed_otherwise && transform != host_transform {
            // A part that came back out of range is refused, and stays as the host has it.
            self.set_position(character, transform.position).ok();
            self.set_rotation(character, transform.rotation).ok();
            self.set_scale(character, transform.scale).ok();
        }
    }
}
