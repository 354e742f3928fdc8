//! What happened in characters' graphs and on their routes, as the application sees it.

use std::sync::Arc;
use std::time::Duration;

use throng_shaders::layout::{
    EVENT_LAYER_SHIFT, EVENT_MARKER, EVENT_NEWS, MAX_LAYERS, NEWS_ARRIVED, NEWS_ENTERED, NEWS_STRANDED, TICKS_PER_S,
};

use super::playback::join;
use super::readback::ArrivedEvent;
use super::{CharacterId, Scene};

/// Something that happened in a character's graph or on its route, whether or not the character was in view.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The character that it happened to. It may have been despawned since.
    pub character: CharacterId,
    /// On the scene's clock, the end of the tick in which it happened.
    pub time: Duration,
    /// What happened.
    pub kind: EventKind,
    /// The name of the marker or the state, and otherwise of the kind in lower case.
    pub name: Arc<str>,
    /// The graph's layer, from 0.
    pub layer: usize,
    /// The nearest enemy that it had in sight, such as the one that a blow was meant for.
    pub other: Option<CharacterId>,
}

/// What an [`Event`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A clip passed a marker.
    Marker,
    /// A transition to a state began.
    State,
    /// A [source](crate::navigation::Source) has spawned it, and it has found room and is now seen.
    Entered,
    /// No route leads to its destination, so it stands. It goes on if one opens.
    Stranded,
    /// It has reached its destination, or stands behind others who have. This is told once for each order.
    Arrived,
    /// It has gone out through a [destination](crate::navigation::Destination::leaving), and will be despawned in a second.
    Left,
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
        let number = record.what % (1 << EVENT_LAYER_SHIFT);
        let (kind, name) = match number {
            _ if record.what & EVENT_MARKER != 0 => (EventKind::Marker, self.readback.name(number)),
            _ if record.what & EVENT_NEWS == 0 => (EventKind::State, self.readback.name(number)),
            NEWS_ENTERED => (EventKind::Entered, "entered".into()),
            NEWS_STRANDED => (EventKind::Stranded, "stranded".into()),
            NEWS_ARRIVED => (EventKind::Arrived, "arrived".into()),
            _ => (EventKind::Left, "left".into()),
        };
        Event {
            character: CharacterId::from_bits(join(record.handle)),
            time: Duration::from_secs(*tick) / TICKS_PER_S,
            kind,
            name,
            layer: ((record.what >> EVENT_LAYER_SHIFT) % MAX_LAYERS) as usize,
            other: Some(join(record.other)).filter(|&bits| bits != 0).map(CharacterId::from_bits),
        }
    }
}
