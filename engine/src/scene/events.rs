//! What happened in characters' graphs, as the application sees it.

use std::sync::Arc;
use std::time::Duration;

use throng_shaders::layout::{EVENT_LAYER_SHIFT, EVENT_MARKER, MAX_LAYERS, TICKS_PER_S};

use super::playback::join;
use super::readback::ArrivedEvent;
use super::{CharacterId, Scene};

/// Something that happened in a character's graph, whether or not the character was in view.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The character whose graph it was. It may have been despawned since.
    pub character: CharacterId,
    /// On the scene's clock, the end of the tick in which it happened.
    pub time: Duration,
    /// What happened.
    pub kind: EventKind,
    /// The name of the marker or the state.
    pub name: Arc<str>,
    /// The graph's layer, from 0.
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
    /// The number of events that there was no room for: see [`Settings::max_events`](crate::Settings::max_events).
    pub lost: u64,
}

impl Scene {
    /// The events of the frames that have finished since the last call.
    pub fn take_events(&mut self) -> Events {
        let mut arrived = self.readback.inbox.take();
        // The sort is stable, so one character's events in one tick keep their order.
        arrived.events.sort_by_key(|event| (event.tick, join(event.record.handle)));
        Events { list: arrived.events.iter().map(|event| self.unpack_event(event)).collect(), lost: arrived.lost }
    }

    fn unpack_event(&self, ArrivedEvent { tick, record }: &ArrivedEvent) -> Event {
        Event {
            character: CharacterId::from_bits(join(record.handle)),
            time: Duration::from_secs(*tick) / TICKS_PER_S,
            kind: if record.what & EVENT_MARKER != 0 { EventKind::Marker } else { EventKind::State },
            name: self.readback.name(record.what % (1 << EVENT_LAYER_SHIFT)),
            layer: ((record.what >> EVENT_LAYER_SHIFT) % MAX_LAYERS) as usize,
        }
    }
}
