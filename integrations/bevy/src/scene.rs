//! The resources through which an application reaches Throng itself.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use throng::{CharacterId, FrameStats, ModelId, Settings};

/// The scene that holds every crowd, for orders, graph parameters, looks, queries, particles and all else.
///
/// The plugin advances its clock, takes its events, and sets its sun and exposure. Lights and emission that you add to it are
/// in Throng's units: as at an exposure of 1, through a camera with Bevy's default `Exposure`.
#[derive(Debug, Default, Deref, DerefMut, Resource)]
pub struct ThrongScene(pub throng::Scene);

/// The renderer's budgets and quality, of which `lod_error_px` matters most. Those of anti-aliasing, bloom, tone mapping,
/// scaling and the size of shadow maps do nothing, since Bevy's apply.
#[derive(Debug, Default, Deref, DerefMut, Resource)]
pub struct ThrongSettings(pub Settings);

/// The counts and times of the last frame that has finished on the device.
#[derive(Debug, Default, Deref, Resource)]
pub struct ThrongStats(pub(crate) FrameStats);

/// Which entities a scene's characters belong to. Each crowd has a `ModelId` of its own, so nothing here grows with a crowd.
#[derive(Default, Resource)]
pub(crate) struct Owners {
    model_of_crowd: EntityHashMap<ModelId>,
    crowd_of_model: HashMap<ModelId, Entity>,
    /// Of those that have a [`Character`](crate::Character).
    pub entity_of_character: HashMap<CharacterId, Entity>,
}

impl Owners {
    pub fn add_crowd(&mut self, crowd: Entity, model: ModelId) {
        self.model_of_crowd.insert(crowd, model);
        self.crowd_of_model.insert(model, crowd);
    }

    /// Takes a crowd's model and characters out of the scene, if it has any there.
    pub fn remove_crowd(&mut self, crowd: Entity, scene: &mut throng::Scene) {
        if let Some(model) = self.model_of_crowd.remove(&crowd) {
            self.crowd_of_model.remove(&model);
            // The application may have removed it already.
            scene.remove_model(model).ok();
        }
    }

    pub fn crowd_of(&self, character: CharacterId, scene: &throng::Scene) -> Option<Entity> {
        self.crowd_of_model.get(&scene.model_of(character).ok()?).copied()
    }
}

pub(crate) fn advance_clock(mut scene: ResMut<ThrongScene>, time: Res<Time<Virtual>>) {
    scene.advance(time.delta());
}
