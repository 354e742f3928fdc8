//! What the application edits. It is plain data that knows no device; a renderer copies what has changed.

mod actors;
mod arena;
mod attachments;
mod block_pool;
mod bodies;
mod camera;
mod characters;
mod cloths;
pub mod effect;
mod emitters;
mod environment;
pub(crate) mod error;
mod fades;
mod graphs;
mod handles;
mod ik;
mod light;
mod lights;
mod limits;
mod morphs;
mod outfits;
mod overlay;
mod picking;
mod playback;
mod playing;
mod posing;
mod readback;
mod recovery;
mod spawn;
mod steering;
#[cfg(test)]
mod tests;
mod timed;
mod tracked;
mod tracking;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

pub(crate) use actors::Actors;
pub(crate) use bodies::Bodies;
pub use bodies::BodyState;
pub use camera::Camera;
pub(crate) use characters::{Characters, unpack_transform};
pub(crate) use cloths::{ClothPoses, Cloths};
pub use emitters::Anchor;
pub(crate) use emitters::{Emitters, Source};
pub use environment::{Environment, Fog, Ground};
pub use error::{Capacity, HandleKind, ModelItem, NameKind, Refusal, SceneError};
pub use handles::{CharacterId, EmitterId, LightId, ModelId};
pub use light::Light;
pub(crate) use lights::Lights;
pub(crate) use limits::SceneLimits;
pub use overlay::{Overlay, OverlayVertex};
pub use picking::Hit;
pub(crate) use picking::HitFrame;
pub use playback::{Play, Playback};
pub use posing::SuppliedPose;
pub use readback::{Event, EventKind, Events, Pending};
pub(crate) use readback::{EventQueue, ReadbackQueue, Responder};
pub use spawn::Spawn;
pub use steering::Steering;
#[cfg(test)]
pub(crate) use steering::size_class;
pub(crate) use timed::{Batch, Timed, ticks_at};
pub(crate) use tracked::{Tracked, runs_of};
pub(crate) use tracking::{TRACKED_SLOTS_PER_FRAME, TrackingUpdate};

use crate::handle::{Handle, reserve_serials};
use crate::{PreparedModel, Terrain};

/// Models, characters, emitters, lights and a clock. It is plain data that needs no device, and any renderer can draw it.
///
/// A change costs the same however many characters there are, and a frame without changes costs the host nothing for
/// each character. A call that returns an error has changed nothing.
pub struct Scene {
    /// The sun, the sky, the fog and the ground.
    pub environment: Environment,
    /// The shape of the ground, for drawing, steering and planting feet.
    pub terrain: Option<Terrain>,
    /// What particles, bodies and cloth move in.
    pub physics: effect::Physics,
    /// What is drawn over the picture.
    pub overlay: Overlay,
    pub(crate) characters: Characters,
    pub(crate) actors: Actors,
    pub(crate) lights: Lights,
    pub(crate) readback: ReadbackQueue,
    pub(crate) tracking: tracking::Tracking,
    recovery: recovery::Recovery,
    /// When each fade that the host has started is over.
    fade_ends: BinaryHeap<Reverse<(u64, CharacterId)>>,
    pub(crate) models: Vec<Option<SceneModel>>,
    pub(crate) emitters: Emitters,
    pub(crate) bodies: Bodies,
    pub(crate) cloths: Cloths,
    pub(crate) clock_ns: u64,
    pub(crate) limits: SceneLimits,
    /// Marks the copy on a device that the recorded changes are relative to.
    pub(crate) mirror: Option<u64>,
}

pub(crate) struct SceneModel {
    pub id: ModelId,
    pub prepared: PreparedModel,
    pub characters: usize,
    pub actors: usize,
    /// The characters that hide any of their parts.
    pub hiding: usize,
    pub cloth: Option<effect::Cloth>,
}

/// The first free slot, which is added if need be.
fn free_slot<T>(slots: &mut Vec<Option<T>>) -> usize {
    slots.iter().position(Option::is_none).unwrap_or_else(|| {
        slots.push(None);
        slots.len() - 1
    })
}

/// A number that no other call returns, for [`Scene::mirror`].
pub(crate) fn new_mirror() -> u64 {
    reserve_serials(1)
}

impl Scene {
    /// An empty scene, which needs no device.
    ///
    /// It refuses what might not fit a renderer with the default [memory budget](crate::Settings::memory_budget_mib) on the
    /// smallest device that Vulkan allows: over 1.6 million characters, or a buffer of over 128 MiB. A renderer that draws it
    /// gives it its own limits, and [`Renderer::new_scene`](crate::Renderer::new_scene) starts a scene with those.
    pub fn new() -> Self {
        Self::with_limits(SceneLimits::PORTABLE)
    }

    pub(crate) fn with_limits(limits: SceneLimits) -> Self {
        Self {
            environment: Environment::default(),
            terrain: None,
            characters: Characters::default(),
            actors: Actors::default(),
            lights: Lights::default(),
            readback: ReadbackQueue::default(),
            fade_ends: BinaryHeap::new(),
            models: Vec::new(),
            emitters: Emitters::default(),
            physics: effect::Physics::default(),
            overlay: Overlay::default(),
            tracking: Default::default(),
            recovery: Default::default(),
            bodies: Bodies::default(),
            cloths: Cloths::default(),
            clock_ns: 0,
            limits,
            mirror: None,
        }
    }

    /// Moves the clock on. Animations follow it. Graphs, steering and physics do so in ticks of 1/60 s, and what
    /// was set before this call counts for the ticks that it brings.
    pub fn advance(&mut self, by: Duration) {
        let (ticks, _) = ticks_at(self.clock_ns);
        // The largest value stands for never.
        self.clock_ns = self.clock_ns.saturating_add(by.as_nanos().try_into().unwrap_or(u64::MAX)).min(u64::MAX - 1);
        if ticks_at(self.clock_ns).0 != ticks {
            self.actors.close(ticks);
            self.bodies.records.close(ticks);
        }
        self.end_fades();
    }

    /// Whether it has emitters, bodies or cloths.
    pub(crate) fn has_physics(&self) -> bool {
        self.emitters.count() + self.bodies.count() + self.cloths.count() > 0
    }

    /// The sum of all [`advance`](Self::advance)s.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.clock_ns)
    }

    /// The clock as the kernels read it.
    pub(crate) fn clock_words(&self) -> glam::UVec2 {
        playback::split(self.clock_ns)
    }

    /// Adds a model to spawn characters of. It is uploaded with the next frames.
    pub fn add_model(&mut self, prepared: &PreparedModel) -> Result<ModelId, SceneError> {
        let limit = self.limits.buffer_bytes;
        if let Some((buffer, bytes)) = prepared.0.buffers().into_iter().find(|(_, bytes)| bytes.len() as u64 > limit) {
            let model = prepared.model().name().to_owned();
            return Err(SceneError::ModelTooLarge { model, buffer, bytes: bytes.len() as u64, limit });
        }
        let slot = free_slot(&mut self.models);
        let id = ModelId(Handle::new(slot, reserve_serials(1)));
        self.models[slot] =
            Some(SceneModel { id, prepared: prepared.clone(), characters: 0, actors: 0, hiding: 0, cloth: None });
        Ok(id)
    }

    /// Removes a model and despawns its characters. Its device memory is returned when the frames in flight are done.
    pub fn remove_model(&mut self, model: ModelId) -> Result<(), SceneError> {
        if self.scene_model(model)?.characters > 0 {
            for character in self.characters.of_model(model.0.slot()) {
                // An attached one may have gone with its parent.
                self.despawn(character).ok();
            }
        }
        self.remove_listeners_of(model);
        self.models[model.0.slot()] = None;
        Ok(())
    }

    /// The model behind a handle.
    pub fn model(&self, model: ModelId) -> Result<&PreparedModel, SceneError> {
        Ok(&self.scene_model(model)?.prepared)
    }

    fn scene_model(&self, model: ModelId) -> Result<&SceneModel, SceneError> {
        let found = self.models.get(model.0.slot()).and_then(Option::as_ref).filter(|found| found.id == model);
        found.ok_or(SceneError::StaleHandle { kind: HandleKind::Model })
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene")
            .field("characters", &self.character_count())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
