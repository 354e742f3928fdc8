//! The GPU scene: one scene's buffers on one device. [`GpuScene::sync`] brings them up to date, and is the only step of a frame
//! that changes the [`Scene`](crate::Scene).

mod actors;
mod characters;
mod cloths;
mod draw_batches;
mod emission;
mod emitters;
mod key_blocks;
mod level;
mod lights;
mod marks;
mod model_pool;
mod model_store;
mod model_tables;
mod overlay;
mod physics;
mod previous_frame;
mod requests;
mod scatter;
mod stored_model;
mod summary;
mod sync;
mod ticks;

use std::sync::{Arc, Weak};

pub(crate) use actors::{ActorBuffers, ActorTicks};
pub(crate) use characters::{CharacterBuffers, CharacterChanges};
pub(crate) use cloths::ClothBuffers;
pub(crate) use draw_batches::{SurfaceClass, Texturing};
pub(crate) use emission::Emissions;
#[cfg(any(test, feature = "selftest"))]
pub(crate) use emission::Schedule;
pub(crate) use emitters::EmitterBuffers;
pub(crate) use lights::{LightBuffers, sky_desc};
pub(crate) use marks::MarkBuffers;
pub(crate) use model_store::ModelStore;
pub(crate) use model_tables::{GpuModel, ModelTables};
pub(crate) use overlay::OverlayBuffers;
pub(crate) use physics::PhysicsBuffers;
pub(crate) use previous_frame::{PoseInputs, PreviousFrame};
pub(crate) use requests::{JointRequest, PixelRequest, ReadbackRequests, RowRequest, SnapshotRequest, StateRequest};
pub(crate) use scatter::{Scatter, TickWrites};
pub(crate) use summary::SceneSummary;
pub(crate) use sync::{SyncOptions, Synced, apply_limits};
use throng_shaders::layout::View;
pub(crate) use ticks::PhysicsTicks;

use crate::Scene;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Purpose, RawBuffer};
use crate::scene::GpuLink;

pub(crate) struct GpuScene {
    /// What views need to know of the scene, as it was at the last sync.
    pub summary: SceneSummary,
    pub characters: CharacterBuffers,
    pub models: ModelTables,
    pub actors: ActorBuffers,
    pub lights: LightBuffers,
    pub physics: PhysicsBuffers,
    /// `None` while the scene's overlay is empty.
    pub overlay: Option<OverlayBuffers>,
    /// `None` while the scene has no marks.
    pub marks: Option<MarkBuffers>,
    /// `None` unless a view has motion vectors.
    pub previous: Option<PreviousFrame>,
    /// Picks that wait for a view with pixels.
    pub pixel_requests: Vec<PixelRequest>,
    scatter: Scatter,
    /// The scene holds the other end, from the first sync until it is dropped or another GPU scene takes it over.
    link: Weak<GpuLink>,
}

impl GpuScene {
    /// An empty one, of which the first sync uploads everything.
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let for_characters = device.spending_on(Purpose::Characters);
        Ok(Self {
            summary: SceneSummary::default(),
            characters: CharacterBuffers::new(&for_characters)?,
            models: ModelTables::new(&device.spending_on(Purpose::Models))?,
            actors: ActorBuffers::new(device)?,
            lights: LightBuffers::new(device)?,
            physics: PhysicsBuffers::new(&device.spending_on(Purpose::Physics))?,
            overlay: None,
            marks: None,
            previous: None,
            pixel_requests: Vec::new(),
            scatter: Scatter::new(&for_characters)?,
            link: Weak::new(),
        })
    }

    /// Whether the changes that `scene` has recorded are relative to this copy.
    pub fn is_of(&self, scene: &Scene) -> bool {
        scene.gpu_link.as_ref().is_some_and(|link| Arc::as_ptr(link) == self.link.as_ptr())
    }

    /// Whether its scene has been dropped, or has moved on to another renderer.
    pub fn is_orphaned(&self) -> bool {
        self.link.strong_count() == 0
    }

    /// Its characters, as seen from `view`.
    pub fn crowd<'a>(&'a self, model_store: &'a ModelStore, view: &'a Buffer<View>) -> Crowd<'a> {
        Crowd { view, characters: &self.characters, models: &self.models, model_store, actors: &self.actors }
    }

    /// The previous frame's transforms. Without motion vectors, this frame's stand in for them.
    pub fn previous_transforms(&self) -> &RawBuffer {
        self.previous.as_ref().map_or(&self.characters.transforms, |previous| previous.pose_inputs().transforms)
    }

    /// Copies the characters as they are now, for the next frame's motion vectors to start from.
    pub fn keep_as_previous(&mut self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let previous = self.previous.take().map_or_else(|| PreviousFrame::new(recorder.device), Ok)?;
        self.previous.insert(previous).keep(recorder, &self.characters, &self.actors, &self.models, self.summary.clock)
    }
}

/// What every pass over the characters reads.
#[derive(Clone, Copy)]
pub(crate) struct Crowd<'a> {
    pub view: &'a Buffer<View>,
    pub characters: &'a CharacterBuffers,
    pub models: &'a ModelTables,
    pub actors: &'a ActorBuffers,
    pub model_store: &'a ModelStore,
}

impl<'a> Crowd<'a> {
    /// The model in one of the scene's slots, whether or not it has been uploaded.
    pub fn model(self, slot: usize) -> Option<GpuModel<'a>> {
        self.models.get(slot, self.model_store)
    }

    /// Binds some of the buffers that hold all models, by their names in shaders.
    pub fn bind_models(self, call: Call<'a>, names: &[&'static str]) -> Call<'a> {
        names.iter().fold(call, |call, name| call.read(name, self.model_store.pool.buffer(name)))
    }

    /// Binds what `common/outfit.glsl` declares.
    pub fn bind_outfits(self, call: Call<'a>) -> Call<'a> {
        call.read("looks", &self.characters.looks).read("outfits", &self.characters.outfits)
    }

    /// The models that have been uploaded, and so can be drawn.
    pub fn resident_models(self) -> impl Iterator<Item = GpuModel<'a>> {
        let all = (0..self.models.infos.rows.len()).filter_map(move |slot| self.model(slot));
        all.filter(|model| model.entry.is_resident)
    }

    /// Those of them that are posed and skinned.
    pub fn animated_models(self) -> impl Iterator<Item = GpuModel<'a>> {
        self.resident_models().filter(|model| model.is_animated())
    }

    /// Whether any model has tangents to skin.
    pub fn skins_tangents(self) -> bool {
        self.animated_models().any(|model| model.packed().surface.has_tangents)
    }

    /// The buffers that this frame's poses are computed from.
    pub fn pose_inputs(self) -> PoseInputs<'a> {
        PoseInputs::current(self.characters, self.actors)
    }
}
