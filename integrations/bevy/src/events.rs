//! The scene's events, as messages.

use bevy::prelude::*;

use crate::scene::{Owners, ThrongScene};

/// Something that happened in a character's graph or on its route. It arrives once its frame has finished on the device.
#[derive(Clone, Debug, Deref, Message)]
#[non_exhaustive]
pub struct CrowdEvent {
    /// What happened, when, and to whom.
    #[deref]
    pub event: throng::Event,
    /// The character's crowd, unless it has none or has been despawned.
    pub crowd: Option<Entity>,
    /// The entity with its [`Character`](crate::Character), if it has one.
    pub entity: Option<Entity>,
}

pub(crate) fn write_events(mut scene: ResMut<ThrongScene>, owners: Res<Owners>, mut out: MessageWriter<CrowdEvent>) {
    let events = scene.take_events();
    if events.lost > 0 {
        warn_once!(
            "{} events of one frame were lost; raise ThrongSettings' max_events, or give the graph `report_states = false`",
            events.lost
        );
    }
    out.write_batch(events.list.into_iter().map(|event| CrowdEvent {
        crowd: owners.crowd_of(event.character, &scene),
        entity: owners.entity_of_character.get(&event.character).copied(),
        event,
    }));
}
