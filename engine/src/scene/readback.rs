//! What comes back from the device a few frames later, without a stall: events, and answers to questions.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use glam::Affine3A;
use throng_shaders::layout::{EVENT_LAYER_SHIFT, EVENT_MARKER, EventRecord, MAX_LAYERS, TICKS_PER_S};

use super::error::Refusal;
use super::playback::join;
use super::{CharacterId, Hit, Scene, SceneError};
use crate::Transform;
use crate::handle::Handle;
use crate::model::JointId;

/// Something that happened in a character's graph, whether or not the character was in view.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// It may have been despawned since.
    pub character: CharacterId,
    /// On the scene's clock, the end of the tick in which it happened.
    pub time: Duration,
    /// What happened.
    pub kind: EventKind,
    /// Of the marker or the state.
    pub name: Arc<str>,
    /// From 0.
    pub layer: usize,
}

/// What an [`Event`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A clip passed a marker.
    Marker,
    /// A transition to a state began.
    State,
}

/// What has arrived since [`Scene::take_events`] was last called.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Events {
    /// In order of time, then of character, then of happening.
    pub list: Vec<Event>,
    /// Those that there was no room for: see [`Settings::max_events`](crate::Settings::max_events).
    pub lost: u64,
}

/// An answer that arrives once the next frame to be drawn has finished, and is of that frame's time.
#[derive(Clone, Debug)]
pub struct Pending<T>(Arc<OnceLock<Result<T, SceneError>>>);

impl<T> Pending<T> {
    /// `None` until it has arrived. It is an error if the character was despawned first, or the frame failed.
    pub fn get(&self) -> Option<Result<&T, &SceneError>> {
        self.0.get().map(Result::as_ref)
    }
}

/// The other end of a [`Pending`]. Dropping it answers with an error.
pub(crate) struct Responder<T>(Pending<T>);

impl<T> Responder<T> {
    pub(super) fn new() -> (Self, Pending<T>) {
        let cell = Arc::default();
        (Self(Pending(Arc::clone(&cell))), Pending(cell))
    }

    pub fn send(&self, answer: Result<T, SceneError>) {
        self.0.0.get_or_init(|| answer);
    }
}

impl<T> Drop for Responder<T> {
    fn drop(&mut self) {
        self.send(Err(Refusal::FrameNotFinished.into()));
    }
}

/// The events that have arrived, each with the ticks that had then run, and the count of lost ones.
type Arrived = (Vec<(u64, EventRecord)>, u64);

#[derive(Clone, Default)]
pub(crate) struct EventQueue(Arc<Mutex<Arrived>>);

impl EventQueue {
    /// Whether its scene has gone, and no frame is still to deliver to it.
    pub fn is_forsaken(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn lock(&self) -> MutexGuard<'_, Arrived> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a frame's `records`, of `happened` in all, until it holds `most`.
    pub fn deliver(&self, first_tick: u64, records: impl Iterator<Item = EventRecord>, happened: usize, most: usize) {
        let (list, lost) = &mut *self.lock();
        let before = list.len();
        list.extend(
            records
                .take(happened.min(most.saturating_sub(before)))
                .map(|record| (first_tick + u64::from(record.tick) + 1, record)),
        );
        *lost += (happened - (list.len() - before)) as u64;
    }
}

#[derive(Default)]
pub(crate) struct ReadbackQueue {
    pub inbox: EventQueue,
    pub joint_requests: Vec<(CharacterId, JointId, Responder<Affine3A>)>,
    pub transform_requests: Vec<(Vec<CharacterId>, Responder<Vec<Transform>>)>,
    pub state_requests: Vec<(CharacterId, Responder<Vec<Arc<str>>>)>,
    pub pick_requests: Vec<([u32; 2], Responder<Option<Hit>>)>,
    /// Of every graph so far, since its events can outlive it.
    names: Vec<Arc<str>>,
    first_names: HashMap<Vec<Arc<str>>, u32>,
}

impl ReadbackQueue {
    /// About joints, transforms or states.
    pub fn has_requests(&self) -> bool {
        !self.joint_requests.is_empty() || !self.transform_requests.is_empty() || !self.state_requests.is_empty()
    }

    /// The numbers that events have for a name: one for each graph that has it.
    pub(super) fn name_indices(&self, name: &str) -> impl Iterator<Item = u32> {
        (0..).zip(&self.names).filter(move |(_, known)| ***known == *name).map(|(number, _)| number)
    }

    pub(super) fn intern_names(&mut self, names: &[Arc<str>]) -> u32 {
        *self.first_names.entry(names.to_vec()).or_insert_with(|| {
            self.names.extend_from_slice(names);
            (self.names.len() - names.len()) as u32
        })
    }
}

impl Scene {
    /// The events of the frames that have finished since the last call.
    pub fn take_events(&mut self) -> Events {
        let (mut records, lost) = std::mem::take(&mut *self.readback.inbox.lock());
        records.sort_by_key(|(tick, record)| (*tick, join(record.handle)));
        let event = |(tick, EventRecord { handle, what, .. }): (u64, EventRecord)| Event {
            character: CharacterId(Handle(join(handle))),
            time: Duration::from_secs(tick) / TICKS_PER_S,
            kind: if what & EVENT_MARKER != 0 { EventKind::Marker } else { EventKind::State },
            name: self.readback.names[what as usize % (1 << EVENT_LAYER_SHIFT)].clone(),
            layer: ((what >> EVENT_LAYER_SHIFT) % MAX_LAYERS) as usize,
        };
        Events { list: records.into_iter().map(event).collect(), lost }
    }

    /// Asks the device for the transform from a joint's space to the world, of any character, seen or not.
    pub fn read_joint(&mut self, character: CharacterId, joint: JointId) -> Result<Pending<Affine3A>, SceneError> {
        self.check_joint(self.characters.slot(character)?, joint)?;
        let (reply, pending) = Responder::new();
        self.readback.joint_requests.push((character, joint, reply));
        Ok(pending)
    }

    /// Asks the device for the state that each layer of the character's graph is in, or is fading to.
    pub fn read_states(&mut self, character: CharacterId) -> Result<Pending<Vec<Arc<str>>>, SceneError> {
        self.machine_of(character)?;
        let (reply, pending) = Responder::new();
        self.readback.state_requests.push((character, reply));
        Ok(pending)
    }

    /// Asks the device where in the world it draws these characters. They go on from the last answer if the device is
    /// lost, or another renderer draws the scene.
    pub fn read_transforms(&mut self, characters: &[CharacterId]) -> Result<Pending<Vec<Transform>>, SceneError> {
        characters.iter().try_for_each(|&character| self.characters.slot(character).map(drop))?;
        let (reply, pending) = Responder::new();
        self.readback.transform_requests.push((characters.to_vec(), reply));
        self.await_transforms(characters, &pending);
        Ok(pending)
    }
}
