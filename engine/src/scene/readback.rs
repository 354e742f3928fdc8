//! Read-back requests, and the queue that events arrive in. Results come a few frames later, without a stall.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Affine3A;
use throng_shaders::layout::{EVENT_NEWS, EventRecord, NEWS_ENTERED, NEWS_LEFT, Volume};

use super::found::Found;
use super::pending::{Pending, Responder};
use super::picking::Hit;
use super::playback::join;
use super::{CharacterId, Scene, SceneError};
use crate::Transform;
use crate::model::JointId;

/// A walker has entered or left. They sort by time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Passage {
    /// The number of the tick in which it happened.
    pub tick: u64,
    pub character: CharacterId,
    pub has_left: bool,
}

pub(super) struct ArrivedEvent {
    /// The number of the scene's ticks that had run, with the one in which it happened.
    pub tick: u64,
    pub record: EventRecord,
}

/// What finished frames have delivered since the application last took its events.
#[derive(Default)]
pub(super) struct Arrived {
    pub events: Vec<ArrivedEvent>,
    pub lost: u64,
    /// These are never lost, and are the scene's to take.
    passages: Vec<Passage>,
}

/// A scene shares this with the frames in flight, which deliver their events to it when they finish.
#[derive(Clone, Default)]
pub(crate) struct EventQueue(Arc<Mutex<Arrived>>);

impl EventQueue {
    fn lock(&self) -> MutexGuard<'_, Arrived> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Queues a frame's `records` until the queue holds `most`. The frame's first tick came after `first_tick` others. Of the
    /// `happened` events that it counted, those that are not queued count as lost.
    pub fn deliver(&self, first_tick: u64, records: impl Iterator<Item = EventRecord>, happened: usize, most: usize) {
        let mut arrived = self.lock();
        let before = arrived.events.len();
        for record in records.take(happened.min(most.saturating_sub(before))) {
            arrived.events.push(ArrivedEvent { tick: first_tick + u64::from(record.tick) + 1, record });
        }
        let queued = arrived.events.len() - before;
        arrived.lost += (happened - queued) as u64;
    }

    /// As [`deliver`](Self::deliver), for the walkers' news, of which the device loses none.
    pub fn deliver_news(&self, first_tick: u64, records: &[EventRecord], most: usize) {
        let passage = |record: &EventRecord| {
            let (tick, character) = (first_tick + u64::from(record.tick), CharacterId::from_bits(join(record.handle)));
            let news = record.what & !EVENT_NEWS;
            [NEWS_ENTERED, NEWS_LEFT].contains(&news).then_some(Passage {
                tick,
                character,
                has_left: news == NEWS_LEFT,
            })
        };
        self.lock().passages.extend(records.iter().filter_map(passage));
        self.deliver(first_tick, records.iter().copied(), records.len(), most);
    }

    pub(super) fn take(&self) -> Arrived {
        let mut arrived = self.lock();
        Arrived {
            events: std::mem::take(&mut arrived.events),
            lost: std::mem::take(&mut arrived.lost),
            passages: Vec::new(),
        }
    }

    pub(super) fn take_passages(&self) -> Vec<Passage> {
        std::mem::take(&mut self.lock().passages)
    }
}

/// For who is in each of some regions.
pub(crate) struct RegionRequest {
    pub volumes: Vec<Volume>,
    pub most: usize,
    pub responder: Responder<Found>,
}

/// For what each of some rays meets.
pub(crate) struct RayRequest {
    pub volumes: Vec<Volume>,
    /// For each, whether the level has cut it short.
    pub ends_on_level: Vec<bool>,
    pub responder: Responder<Vec<Option<Hit>>>,
}

/// The requests that wait for the next frame, and the events that wait for the application.
#[derive(Default)]
pub(crate) struct ReadbackQueue {
    pub inbox: EventQueue,
    pub joint_requests: Vec<(CharacterId, JointId, Responder<Affine3A>)>,
    pub transform_requests: Vec<(Vec<CharacterId>, Responder<Vec<Transform>>)>,
    pub state_requests: Vec<(CharacterId, Responder<Vec<Arc<str>>>)>,
    pub pick_requests: Vec<([u32; 2], Responder<Option<Hit>>)>,
    pub region_requests: Vec<RegionRequest>,
    pub ray_requests: Vec<RayRequest>,
    /// The names of the states and markers of every graph so far, which an event gives by index. None is ever removed, since
    /// an event can outlive its graph.
    pub(super) names: Vec<Arc<str>>,
    /// Where each graph's list starts in `names`.
    pub(super) first_names: HashMap<Vec<Arc<str>>, u32>,
}

impl ReadbackQueue {
    /// One that knows the same names, and has no requests or events.
    pub(super) fn detached_copy(&self) -> Self {
        Self { names: self.names.clone(), first_names: self.first_names.clone(), ..Self::default() }
    }

    /// Whether any request about characters is waiting.
    pub fn has_requests(&self) -> bool {
        !self.joint_requests.is_empty()
            || !self.transform_requests.is_empty()
            || !self.state_requests.is_empty()
            || !self.region_requests.is_empty()
            || !self.ray_requests.is_empty()
    }

    /// Adds a graph's names unless the same list is known, and returns the index of the first.
    pub(super) fn intern_names(&mut self, names: &[Arc<str>]) -> u32 {
        *self.first_names.entry(names.to_vec()).or_insert_with(|| {
            self.names.extend_from_slice(names);
            (self.names.len() - names.len()) as u32
        })
    }

    pub(super) fn name(&self, index: u32) -> Arc<str> {
        Arc::clone(&self.names[index as usize])
    }

    /// Every index that events may give for this name. Each graph that has the name has an index of its own for it.
    pub(super) fn name_indices(&self, name: &str) -> impl Iterator<Item = u32> {
        (0..self.names.len() as u32).filter(move |&index| *self.names[index as usize] == *name)
    }
}

impl Scene {
    /// Requests a read-back of the transform from a joint's space to the world, of any character, seen or not.
    pub fn read_joint(&mut self, character: CharacterId, joint: JointId) -> Result<Pending<Affine3A>, SceneError> {
        self.check_joint(self.characters.slot(character)?, joint)?;
        let (responder, pending) = Responder::new();
        self.readback.joint_requests.push((character, joint, responder));
        Ok(pending)
    }

    /// Requests a read-back of the state that each layer of the character's graph is in, or is fading to.
    pub fn read_states(&mut self, character: CharacterId) -> Result<Pending<Vec<Arc<str>>>, SceneError> {
        self.machine_of(character)?;
        let (responder, pending) = Responder::new();
        self.readback.state_requests.push((character, responder));
        Ok(pending)
    }

    /// Requests a read-back of where in the world the device draws these characters. They go on from the last result if the
    /// device is lost, or another renderer draws the scene.
    pub fn read_transforms(&mut self, characters: &[CharacterId]) -> Result<Pending<Vec<Transform>>, SceneError> {
        for &character in characters {
            self.characters.slot(character)?;
        }
        let (responder, pending) = Responder::new();
        self.readback.transform_requests.push((characters.to_vec(), responder));
        self.keep_transforms_for_recovery(characters, &pending);
        Ok(pending)
    }
}
