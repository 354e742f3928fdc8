//! What the application edits. It is plain data that knows no device; a renderer copies what has changed.

mod actors;
mod arena;
mod attachments;
mod block_pool;
mod bodies;
mod camera;
mod characters;
mod cloths;
mod counts;
pub mod effect;
mod emitters;
mod environment;
pub(crate) mod error;
mod events;
mod fades;
mod found;
mod graph_states;
mod graphs;
mod handles;
mod ik;
mod light;
mod lights;
mod limits;
mod looks;
mod mark;
mod mark_tables;
mod marks;
mod model_features;
mod model_room;
mod models;
mod morphs;
pub mod navigation;
mod outfit_layout;
mod outfits;
mod overlay;
mod pending;
mod picking;
mod playback;
mod playing;
mod posing;
mod readback;
mod recovery;
mod regions;
mod snapshot;
mod spawn;
mod stand_in;
mod steering;
#[cfg(test)]
mod tests;
mod timed;
mod tints;
mod tracked;
mod tracking;
mod transforms;
mod workspace;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use actors::Actors;
pub(crate) use bodies::Bodies;
pub use bodies::BodyState;
pub use camera::Camera;
pub(crate) use characters::Characters;
pub(crate) use cloths::{ClothPoses, Cloths};
pub use emitters::Anchor;
pub(crate) use emitters::{Emitters, Source};
pub use environment::{Environment, Fog, Ground};
pub use error::{Capacity, HandleKind, ModelItem, NameKind, Refusal, SceneError};
pub use events::{Event, EventKind, Events};
pub use found::Found;
pub use handles::{CharacterId, EmitterId, LightId, MarkId, ModelId};
pub use light::Light;
pub(crate) use lights::Lights;
pub(crate) use limits::SceneLimits;
pub use mark::{Mark, MarkKind};
pub(crate) use mark_tables::MarkSources;
pub(crate) use model_features::ModelFeatures;
pub(crate) use models::SceneModel;
pub use overlay::{Overlay, OverlayVertex};
pub use pending::Pending;
pub(crate) use pending::Responder;
pub use picking::Hit;
pub use playback::{Play, Playback};
pub use posing::SuppliedPose;
pub(crate) use readback::{EventQueue, RayRequest, ReadbackQueue, RegionRequest};
pub use regions::{Ray, Region};
pub(crate) use snapshot::{DeviceArrays, SavedScene};
pub use snapshot::{Snapshot, SnapshotError};
pub use spawn::Spawn;
pub use stand_in::SceneStandIn;
pub use steering::Steering;
#[cfg(any(test, feature = "selftest"))]
pub(crate) use steering::size_class;
pub(crate) use timed::{Batch, RegionChanges, ticks_at};
pub(crate) use tracked::{Tracked, runs_of};
pub(crate) use tracking::{TRACKED_SLOTS_PER_FRAME, TrackingUpdate};
pub(crate) use transforms::unpack_transform;
pub(crate) use workspace::WorkspaceShape;

use crate::Terrain;
use crate::handle::reserve_serials;

/// Of a longer jump of the clock, sources spawn only for the last so many ticks.
const MOST_TRAFFIC_TICKS: u64 = 600;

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
    /// `None` without a level.
    pub(crate) navigation: Option<navigation::Navigation>,
    pub(crate) lights: Lights,
    pub(crate) marks: marks::Marks,
    pub(crate) readback: ReadbackQueue,
    /// Those that wait for the next frame.
    pub(crate) snapshot_requests: Vec<Responder<Snapshot>>,
    pub(crate) tracking: tracking::Tracking,
    recovery: recovery::Recovery,
    /// The time on the clock at which each cross-fade ends, soonest first.
    fade_ends: BinaryHeap<Reverse<(u64, CharacterId)>>,
    /// Indexed by a [`ModelId`]'s slot.
    pub(crate) models: Vec<Option<SceneModel>>,
    /// What the distinct ones among them take of the buffers that all models share.
    model_room: model_room::ModelRoom,
    pub(crate) model_features: ModelFeatures,
    /// It follows `physics` in each frame that has anything to simulate.
    pub(crate) packed_physics: Box<effect::PackedPhysics>,
    pub(crate) emitters: Emitters,
    pub(crate) bodies: Bodies,
    pub(crate) cloths: Cloths,
    pub(crate) clock_ns: u64,
    pub(crate) limits: SceneLimits,
    /// To the GPU scene that the recorded changes are relative to; `None` until the scene is first drawn.
    pub(crate) gpu_link: Option<Arc<GpuLink>>,
}

/// Ties a scene to its GPU scene, which holds a weak reference to it. That tells the two of each other, and tells the renderer
/// when the scene has been dropped or has moved on to another.
pub(crate) struct GpuLink;

/// The serial number that the next handle will have.
pub(crate) fn next_serial() -> u64 {
    reserve_serials(0)
}

impl Scene {
    /// An empty scene, which needs no device.
    ///
    /// It refuses what might not fit a small device, of 1 GiB and Vulkan's least binding range:
    /// over 1.6 million characters, or a buffer of over 128 MiB. A renderer that draws it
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
            navigation: None,
            lights: Lights::default(),
            marks: Default::default(),
            readback: ReadbackQueue::default(),
            fade_ends: BinaryHeap::new(),
            models: Vec::new(),
            model_room: Default::default(),
            model_features: ModelFeatures::default(),
            emitters: Emitters::default(),
            physics: effect::Physics::default(),
            packed_physics: Box::default(),
            overlay: Overlay::default(),
            snapshot_requests: Vec::new(),
            tracking: Default::default(),
            recovery: Default::default(),
            bodies: Bodies::default(),
            cloths: Cloths::default(),
            clock_ns: 0,
            limits,
            gpu_link: None,
        }
    }

    /// A copy that no renderer has drawn, and whose drawing has no effect on this one.
    pub(crate) fn detached_copy(&self) -> Self {
        Self {
            environment: self.environment.clone(),
            terrain: self.terrain.clone(),
            physics: self.physics.clone(),
            packed_physics: self.packed_physics.clone(),
            overlay: self.overlay.clone(),
            characters: self.characters.clone(),
            actors: self.actors.clone(),
            navigation: self.navigation.clone(),
            lights: self.lights.clone(),
            marks: self.marks.clone(),
            readback: self.readback.detached_copy(),
            snapshot_requests: Vec::new(),
            tracking: Default::default(),
            recovery: Default::default(),
            fade_ends: self.fade_ends.clone(),
            models: self.models.clone(),
            model_room: self.model_room.clone(),
            model_features: self.model_features,
            emitters: self.emitters.clone(),
            bodies: self.bodies.detached_copy(),
            cloths: self.cloths.clone(),
            clock_ns: self.clock_ns,
            limits: self.limits,
            gpu_link: None,
        }
    }

    /// Moves the clock on. Animations follow it. Graphs, steering and physics do so in ticks of 1/60 s, and what
    /// was set before this call counts for the ticks that it brings.
    pub fn advance(&mut self, by: Duration) {
        // The clock stops short of `u64::MAX`, which a playback uses to mean that it never ends.
        let end_ns = self.clock_ns.saturating_add(by.as_nanos().try_into().unwrap_or(u64::MAX)).min(u64::MAX - 1);
        if self.has_traffic() {
            // Sources and exits work tick by tick, so that they do the same at any frame rate.
            let end = ticks_at(end_ns).0;
            for tick in self.ticks().max(end.saturating_sub(MOST_TRAFFIC_TICKS))..end {
                self.move_clock_to(timed::end_of_ticks_ns(tick).clamp(self.clock_ns, end_ns));
                self.run_traffic();
            }
        }
        self.move_clock_to(end_ns);
        self.end_fades();
    }

    fn move_clock_to(&mut self, clock_ns: u64) {
        let ticks = self.ticks();
        self.clock_ns = clock_ns;
        if self.ticks() != ticks {
            self.actors.close(ticks);
            self.bodies.records.close(ticks);
        }
    }

    /// The number of ticks that are due by now. What the host sets now counts from the tick after those.
    fn ticks(&self) -> u64 {
        ticks_at(self.clock_ns).0
    }

    /// Whether it has emitters, bodies or cloths.
    pub(crate) fn has_physics(&self) -> bool {
        self.emitters.count() + self.bodies.count() + self.cloths.count() > 0
    }

    /// The sum of all [`advance`](Self::advance)s.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.clock_ns)
    }

    /// The clock in nanoseconds as the kernels read it, with the low word in `x`.
    pub(crate) fn clock_words(&self) -> glam::UVec2 {
        playback::split(self.clock_ns)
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
