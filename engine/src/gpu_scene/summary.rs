//! What views need to know of a scene beyond its buffers. It is taken at the sync, so a view always agrees with those buffers,
//! whatever the application does to the scene between a frame's phases.

use glam::UVec2;

use crate::{Environment, Scene, Terrain};

#[derive(Clone, Default)]
pub(crate) struct SceneSummary {
    pub environment: Environment,
    pub terrain: Option<Terrain>,
    /// In nanoseconds, with the low word in `x`.
    pub clock: UVec2,
    pub has_actors: bool,
    /// How many characters the device may move: actors and bodies.
    pub moving_count: u32,
    /// Whether any character has tints by material, or hidden parts.
    pub has_outfits: bool,
    pub has_lit_particles: bool,
    pub light_count: usize,
    /// The shadow maps that its lights ask for, or have lately.
    pub shadow_map_count: usize,
    /// Tells one level from the next. `None` unless there is one that has scenery.
    pub scenery_serial: Option<u64>,
    /// What the actors take of the memory budget.
    pub actor_bytes: usize,
    /// Handles with this serial number or a later one were made after the sync.
    pub next_serial: u64,
}

impl SceneSummary {
    pub fn of(scene: &Scene) -> Self {
        Self {
            environment: scene.environment.clone(),
            terrain: scene.terrain.clone(),
            clock: scene.clock_words(),
            has_actors: scene.actors.count() > 0,
            moving_count: (scene.actors.count() + scene.bodies.count()) as u32,
            has_outfits: scene.characters.outfits.any_in_use(),
            has_lit_particles: scene.emitters.sources.iter().flatten().any(|source| source.emitter.lit),
            light_count: scene.lights.count(),
            shadow_map_count: scene.lights.shadow_map_count,
            scenery_serial: scene.navigation.as_ref().filter(|it| !it.scenery_models.is_empty()).map(|it| it.serial),
            actor_bytes: scene.actors.bytes(),
            next_serial: crate::scene::next_serial(),
        }
    }
}
