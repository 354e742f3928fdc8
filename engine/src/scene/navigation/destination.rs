//! Where walkers can be sent.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::scene::CharacterId;
use crate::world::zone::Zone;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) enum Target {
    Zones(Vec<Zone>),
    Point(Vec3),
    Character(CharacterId),
    Team(u32),
}

/// A place that groups can be [ordered](crate::Scene::order) to. The device keeps one flow field for it, however many go there.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[must_use]
pub struct Destination {
    pub(super) target: Target,
    pub(super) within_m: f32,
    pub(super) leaves: bool,
}

impl Destination {
    fn new(target: Target, within_m: f32) -> Self {
        Self { target, within_m, leaves: false }
    }

    /// Whichever of these zones is the quickest to reach. Those who stay there fill it from the back.
    pub fn zones(zones: impl IntoIterator<Item = Zone>) -> Self {
        Self::new(Target::Zones(zones.into_iter().collect()), 0.0)
    }

    /// A point on a floor. Those who cannot get to it gather round. They stop 0.2 m from it by default.
    pub fn point(point: Vec3) -> Self {
        Self::new(Target::Point(point), 0.2)
    }

    /// A character, wherever it goes and whatever moves it. They stop 1.5 m from it by default. Once it is despawned, they are
    /// stranded.
    pub fn character(character: CharacterId) -> Self {
        Self::new(Target::Character(character), 1.5)
    }

    /// The nearest member of a [team](super::Group::team). A walker who sees an enemy goes for that one. They stop 1 m from it
    /// by default.
    pub fn team(team: u32) -> Self {
        Self::new(Target::Team(team), 1.0)
    }

    /// How near to a point, a character or an enemy counts as having arrived. Zones have no use for it.
    pub fn within(self, within_m: f32) -> Self {
        Self { within_m, ..self }
    }

    /// Whoever arrives vanishes, and is despawned a second later. An event of the kind [`Left`](crate::EventKind::Left) tells.
    pub fn leaving(self) -> Self {
        Self { leaves: true, ..self }
    }
}
