//! Events

use throng::{Event, EventKind};

use crate::boundary::prelude::*;

/// What an event tells of.
#[repr(u32)]
pub enum ThrongEventKind {
    /// A clip passed a marker of the graph.
    Marker,
    /// A transition to a state began.
    State,
    /// A source has spawned it, and it is now seen.
    Entered,
    /// No route leads to its destination, so it stands.
    Stranded,
    /// It has reached its destination, or stands behind others who have.
    Arrived,
    /// It has gone out through a destination, and will be despawned in a second.
    Left,
    /// Something that only `name` tells.
    Other,
}

/// Something that happened in a character's graph or on its route, in view or not.
#[repr(C)]
pub struct ThrongEvent {
    /// It may have been despawned since.
    pub character: ThrongCharacter,
    /// The nearest enemy that it had in sight; 0 for none.
    pub other: ThrongCharacter,
    /// On the scene's clock.
    pub time_s: f64,
    /// That of the marker or the state, and otherwise of the kind in lower case.
    pub name: *const c_char,
    pub kind: ThrongEventKind,
    /// The graph's layer, from 0.
    pub layer: u32,
}

/// Takes up to `capacity` of the events of finished frames, oldest first. The rest wait, so call it until `*out_count`
/// is 0. `out_lost`, which may be null, gets the number that there has been no room for since the last call: see
/// `max_events`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_take_events(
    scene: ThrongScene,
    out_events: Out<ThrongEvent>,
    capacity: usize,
    out_count: Out<usize>,
    out_lost: Out<u64>,
) -> ThrongResult {
    call(|| {
        let (events, count) = (out_events.array(capacity, "out_events")?, out_count.one("out_count")?);
        let lost = out_lost.optional_array(1, "out_lost")?;
        scene.with_state(|state| {
            // While these suffice, the newer ones stay in the scene, which has a limit for them.
            let arrived = if state.events.len() < capacity { state.scene.take_events() } else { Default::default() };
            state.events.extend(arrived.list);
            let taken = capacity.min(state.events.len());
            events.fill(state.events.drain(..taken).map(ThrongEvent::of));
            lost.set(arrived.lost).and(count.set(taken))
        })
    })
}

impl ThrongEvent {
    fn of(event: Event) -> Self {
        let kind = match event.kind {
            EventKind::Marker => ThrongEventKind::Marker,
            EventKind::State => ThrongEventKind::State,
            EventKind::Entered => ThrongEventKind::Entered,
            EventKind::Stranded => ThrongEventKind::Stranded,
            EventKind::Arrived => ThrongEventKind::Arrived,
            EventKind::Left => ThrongEventKind::Left,
            _ => ThrongEventKind::Other,
        };
        Self {
            character: event.character.into(),
            other: event.other.into(),
            time_s: event.time.as_secs_f64(),
            name: lasting(&event.name),
            kind,
            layer: event.layer as u32,
        }
    }
}
