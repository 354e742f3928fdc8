//! A crowd's components.

use bevy::prelude::*;
use throng::{CharacterId, ModelId, Spawn, Steering};

use crate::assets::{CrowdGraph, CrowdModel};
use crate::convert::ToThrong;

/// Any number of characters of one model, as one entity. They appear once its assets and the
/// [`ActiveLevel`](crate::ActiveLevel) have loaded, and go with the entity or this component.
///
/// The entity's transform places them when they are spawned, and does not move them afterwards. Its `Visibility` hides them
/// all. They are spawned afresh when this is inserted again, or when its model or the level changes.
#[derive(Clone, Component, Debug)]
#[component(immutable)]
#[require(Transform, Visibility)]
#[must_use]
pub struct Crowd {
    pub(crate) model: Handle<CrowdModel>,
    pub(crate) animation: Animation,
    pub(crate) members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub(crate) enum Animation {
    RestPose,
    Clip(String),
    Graph(Handle<CrowdGraph>),
}

impl Crowd {
    /// In the model's rest pose. If the model is a wardrobe, each member has a look of its own.
    pub fn new(model: Handle<CrowdModel>, members: impl IntoIterator<Item = Member>) -> Self {
        Self { model, animation: Animation::RestPose, members: members.into_iter().collect() }
    }

    /// Each member loops the model's clip of this name, at a phase of its own.
    pub fn playing(self, clip: impl Into<String>) -> Self {
        Self { animation: Animation::Clip(clip.into()), ..self }
    }

    /// Each member runs this graph, at a phase of its own. They start it again, where they stand, when it is reloaded.
    pub fn with_graph(self, graph: Handle<CrowdGraph>) -> Self {
        Self { animation: Animation::Graph(graph), ..self }
    }
}

/// How one character of a [`Crowd`] starts. A character faces its +Z, which is Bevy's `Transform::back`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Member {
    transform: Transform,
    tint: LinearRgba,
    seed: Option<u32>,
    pub(crate) steering: Option<Steering>,
}

impl Member {
    /// With this transform, relative to the crowd's entity.
    pub fn new(transform: Transform) -> Self {
        Self { transform, tint: LinearRgba::WHITE, seed: None, steering: None }
    }

    /// Unrotated and unscaled at this place, relative to the crowd's entity.
    pub fn at(place: Vec3) -> Self {
        Self::new(Transform::from_translation(place))
    }

    /// Multiplies the colours of the materials that take a tint.
    pub fn tinted(self, tint: impl Into<Color>) -> Self {
        Self { tint: tint.into().to_linear(), ..self }
    }

    /// Chooses its look from a wardrobe, and its alternatives in a graph.
    pub fn seeded(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The device steers it, round the others.
    pub fn steered(self, steering: Steering) -> Self {
        Self { steering: Some(steering), ..self }
    }

    /// Steered at this velocity in the world, in metres a second.
    pub fn walking(self, velocity_m_s: Vec3) -> Self {
        self.steered(Steering::velocity(velocity_m_s.to_throng()))
    }

    /// Steered straight towards this place in the world.
    pub fn walking_to(self, goal: Vec3, speed_m_s: f32) -> Self {
        self.steered(Steering::goal(goal.to_throng(), speed_m_s))
    }

    pub(crate) fn to_spawn(self, world_from_crowd: Transform) -> Spawn {
        let spawn =
            Spawn::new((world_from_crowd * self.transform).to_throng()).tinted(Color::from(self.tint).to_throng());
        self.seed.map_or(spawn, |seed| spawn.seeded(seed))
    }
}

/// The handles of a [`Crowd`]'s characters in the [`ThrongScene`](crate::ThrongScene). The plugin inserts it each time that it
/// has spawned them, so give them their orders in an observer of `On<Insert, CrowdMembers>`.
#[derive(Component, Debug)]
#[component(immutable)]
pub struct CrowdMembers {
    pub(crate) model: ModelId,
    pub(crate) characters: Vec<CharacterId>,
}

impl CrowdMembers {
    /// In the order of the members. One that has left or has been despawned keeps its place, as a stale handle.
    pub fn characters(&self) -> &[CharacterId] {
        &self.characters
    }

    /// This crowd's own handle to its model. Whoever you or a source spawn with it is picked, reported and despawned with
    /// the crowd.
    pub fn model(&self) -> ModelId {
        self.model
    }
}
