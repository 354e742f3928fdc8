//! Crowds on levels. `check-navigation` holds their flow against published figures; these hold the interface and its promises.

#[cfg(test)]
mod errands;
#[cfg(test)]
mod jams;
#[cfg(test)]
mod physics;
pub(super) mod queries;
pub(super) mod routes;
#[cfg(test)]
mod scenery;
pub(super) mod senses;
#[cfg(test)]
mod snapshots;

use std::time::Duration;

use glam::{Vec3, vec3};

use super::Rig;
use crate::fixtures;
use crate::navigation::{Destination, DestinationId, Group, GroupId, LevelBuilder, Order, Walking, Zone};
use crate::{CharacterId, Event, EventKind, ModelId, Spawn};

/// A cube of 2 m on the floor at y = 0.
fn spot(x: f32, z: f32) -> Zone {
    Zone::around(vec3(x, 1.0, z), Vec3::splat(2.0))
}

/// So many places, 0.7 m apart in rows along z, around a point.
fn block_of(count: usize, middle: Vec3) -> Vec<Vec3> {
    let across = count.isqrt();
    let place = |at: usize| {
        vec3((at / across) as f32, 0.0, (at % across) as f32) - 0.5 * vec3(1.0, 0.0, 1.0) * (across - 1) as f32
    };
    (0..count).map(|at| middle + 0.7 * place(at)).collect()
}

fn of_kind(events: &[Event], kind: EventKind) -> Vec<CharacterId> {
    events.iter().filter(|event| event.kind == kind).map(|event| event.character).collect()
}

impl Rig {
    /// Sets a level, and adds the built-in character.
    fn enter(&mut self, level: LevelBuilder) -> ModelId {
        self.scene.set_level(Some(&level.build().unwrap())).unwrap();
        self.scene.add_model(fixtures::character()).unwrap()
    }

    fn muster(&mut self, model: ModelId, group: Group, places: &[Vec3]) -> (GroupId, Vec<CharacterId>) {
        let group = self.scene.add_group(group).unwrap();
        let members = self.scene.spawn_many(model, places.iter().map(|&place| Spawn::at(place))).unwrap();
        members.iter().for_each(|&member| self.scene.join(member, group, Walking::at(1.4)).unwrap());
        (group, members)
    }

    fn send(&mut self, group: GroupId, destination: Destination) -> DestinationId {
        let destination = self.scene.add_destination(destination).unwrap();
        self.scene.order(group, Order::GoTo(destination)).unwrap();
        destination
    }

    /// Simulates for so long, in frames of a fifth of a second, and returns the events.
    fn run_for(&mut self, seconds: f32) -> Vec<Event> {
        for _ in 0..(5.0 * seconds).round() as u32 {
            self.scene.advance(Duration::from_millis(200));
            self.host.simulate(&mut self.scene).unwrap();
        }
        self.host.finish().unwrap();
        self.scene.take_events().list
    }

    fn places(&mut self, characters: &[CharacterId]) -> Vec<Vec3> {
        let answer = self.scene.read_transforms(characters).unwrap();
        self.host.simulate(&mut self.scene).unwrap();
        self.host.finish().unwrap();
        answer.get().unwrap().unwrap().iter().map(|transform| transform.position).collect()
    }
}
