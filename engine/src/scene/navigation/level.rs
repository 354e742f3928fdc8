//! Gives a scene a level, or takes it away.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::Vec3;
use throng_shaders::layout::{LevelTables, MAX_DESTINATIONS, MOVE_IN_GROUP, NavCorner, Walker};

use super::state::{Navigation, NavigationTables};
use crate::asset::level::Level;
use crate::handle::{Handle, reserve_serials};
use crate::scene::error::{Capacity, Refusal, SceneError, within_capacity};
use crate::scene::handles::{DestinationId, GroupId, ObstacleId};
use crate::scene::{CharacterId, ModelId, Scene, Spawn};
use crate::world::navmesh::Footing;

impl Scene {
    /// Shows a level's scenery, and from the next tick keeps every steered character on its floors and out of its walls. Feet,
    /// bodies and particles use its floors too.
    ///
    /// The old level's destinations, groups, obstacles and sources go with it, and the members of those groups stand still.
    pub fn set_level(&mut self, level: Option<&Level>) -> Result<(), SceneError> {
        let Some(level) = level else {
            self.remove_level();
            return Ok(());
        };
        within_capacity(Capacity::LevelCorners, level.0.mesh.corners.len(), self.limits.per_buffer::<NavCorner>())?;
        self.check_actor_room((self.actors.agents.len() - self.actors.walkers.len()) * size_of::<Walker>())?;
        let (scenery_models, scenery) = self.add_scenery(level)?;
        self.remove_level();

        let arena = &mut self.actors.arena;
        let costs = std::iter::once(1.0).chain(level.0.areas.iter().map(|area| area.cost));
        let area_costs = arena.add(&Vec::from_iter(costs));
        let routes = arena.add(&[0u32; MAX_DESTINATIONS as usize]);
        let header = arena.add(&[LevelTables { revision: 0, area_costs, obstacles: 0, routes }]);
        let agents = (0..self.actors.agents.len()).map(|index| self.actors.agents.get(index));
        let largest_radius_m = agents.map(|agent| agent.radius_m).fold(level.0.shape.radius_m, f32::max);
        self.navigation = Some(Navigation {
            level: level.clone(),
            serial: reserve_serials(1),
            scenery_models,
            tables: NavigationTables {
                header,
                first_tick: self.ticks(),
                largest_radius_m,
                scenery,
                ..Default::default()
            },
            passages: Default::default(),
            restored: None,
        });
        (0..self.actors.agents.len()).for_each(|index| self.start_walker(index, Handle::FREE));
        self.agents().into_iter().for_each(|(slot, index)| self.start_walker(index, self.characters.handles[slot]));
        Ok(())
    }

    /// What [`set_level`](Self::set_level) last set.
    pub fn level(&self) -> Option<&Level> {
        self.navigation.as_ref().map(|navigation| &navigation.level)
    }

    /// Adds all of the chunks, or none.
    fn add_scenery(&mut self, level: &Level) -> Result<(Vec<ModelId>, Vec<CharacterId>), SceneError> {
        let mut models = Vec::new();
        let mut added = HashMap::new();
        let mut add = |chunk: &crate::asset::prepare::SceneryChunk| {
            let model = match added.entry(Arc::as_ptr(&chunk.model.0)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(*models.push_mut(self.add_model(&chunk.model)?)),
            };
            self.models[model.0.slot()].iter_mut().for_each(|model| model.is_scenery = true);
            self.spawn(model, Spawn::new(chunk.transform))
        };
        let characters: Result<_, _> = level.0.scenery.iter().map(&mut add).collect();
        if characters.is_err() {
            models.iter().try_for_each(|&model| self.remove_model(model))?;
        }
        characters.map(|characters| (models, characters))
    }

    fn remove_level(&mut self) {
        let Some(navigation) = &self.navigation else { return };
        let NavigationTables { groups, destinations, obstacles, header, .. } = navigation.tables.clone();
        let scenery_models = navigation.scenery_models.clone();
        for (slot, index) in self.agents() {
            // The device may have shrunk it out of sight.
            self.characters.transforms.set(slot, self.characters.transforms[slot]);
            if self.actors.agents.get(index).mode == MOVE_IN_GROUP {
                self.stand_alone(index);
            }
        }
        // None of these can fail, since the handles are the scene's own.
        groups.iter().for_each(|(group, _)| drop(self.remove_group(GroupId(group))));
        destinations.iter().for_each(|(destination, _)| drop(self.remove_destination(DestinationId(destination))));
        obstacles.iter().for_each(|(obstacle, _)| drop(self.remove_obstacle(ObstacleId(obstacle))));
        let LevelTables { area_costs, obstacles, routes, .. } = self.actors.arena.words.read(header as usize);
        [area_costs, obstacles, routes, header].into_iter().for_each(|block| self.actors.arena.release(block));
        self.navigation = None;
        scenery_models.into_iter().for_each(|model| drop(self.remove_model(model)));
    }

    /// The slot and the index of each agent.
    pub(in crate::scene) fn agents(&self) -> Vec<(usize, usize)> {
        self.characters
            .all()
            .into_iter()
            .map(|character| character.0.slot())
            .filter_map(|slot| Some((slot, self.agent_index(slot)?)))
            .collect()
    }

    /// Whether a model, by its slot, is a chunk of the level's scenery.
    pub(crate) fn is_scenery(&self, model_slot: usize) -> bool {
        self.models[model_slot].as_ref().is_some_and(|model| model.is_scenery)
    }

    pub(super) fn navigation(&self) -> Result<&Navigation, SceneError> {
        self.navigation.as_ref().ok_or(Refusal::NoLevel.into())
    }

    pub(super) fn tables_mut(&mut self) -> Result<&mut NavigationTables, SceneError> {
        self.navigation.as_mut().map(|navigation| &mut navigation.tables).ok_or(Refusal::NoLevel.into())
    }

    /// Where one stands at `place`, or an error that says where the floor is.
    pub(super) fn footing_at(&self, place: Vec3) -> Result<Footing, SceneError> {
        let level = &self.navigation()?.level;
        level.footing(place).map_err(|cause| SceneError::Misplaced {
            place,
            cause,
            nearest: level.nearest_floor(place),
        })
    }
}
