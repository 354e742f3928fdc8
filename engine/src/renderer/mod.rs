//! The core. It records frames into a command buffer that it is given, and never submits, waits or presents.

mod budget;
mod canvas;
mod debug;
mod drawing;
mod physical;
mod plan;
mod query;
mod replies;
mod sequence;
mod settings;
mod stats;
mod take;
pub(crate) mod view;
mod viewing;

use std::collections::VecDeque;
use std::time::Instant;

pub use debug::{DebugOptions, DebugView};
pub use settings::{Antialiasing, Quality, Settings, ToneMapper};
pub use stats::{FrameStats, PassTime};

use crate::gpu::recorder::{Cache, FrameResources, Recorder};
use crate::gpu::{Access, Commands, Device, Image};
use crate::{Camera, CharacterId, Gpu, GpuError, Scene, SceneError};
use budget::Budget;
pub(crate) use plan::Plan;
use query::PoseQuery;
pub(crate) use sequence::Sequence;
use stats::Readback;
pub(crate) use take::Take;
pub(crate) use viewing::Output;

/// Why a frame was not drawn. The scene is whole, and can be drawn again.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The camera, the environment, a setting or a handle is not valid.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The device failed, or lacks room.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// Draws scenes on one device. [`Headless`](crate::Headless) and `Window` each run one.
pub struct Renderer {
    /// They take effect with the next frame.
    pub settings: Settings,
    /// Dropped after a failure, since nothing is then known of its state.
    sequence: Option<Sequence>,
    cache: Cache,
    in_flight: VecDeque<Slot>,
    spare: Vec<Slot>,
    recorded: u64,
    stats: FrameStats,
    device: Device,
}

/// What a frame holds until it has finished.
struct Slot {
    resources: FrameResources,
    readback: Readback,
    frame: u64,
    /// `None` for a frame that draws nothing.
    recorded: Option<FrameStats>,
}

impl Renderer {
    /// A renderer with the default settings.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let device = Device::new(gpu)?;
        let (settings, cache, in_flight, spare, stats) = Default::default();
        Ok(Self {
            settings,
            sequence: Some(Sequence::new(&device)?),
            cache,
            in_flight,
            spare,
            recorded: 0,
            stats,
            device,
        })
    }

    /// An empty scene, which refuses what this renderer's budget and device have no room for.
    pub fn new_scene(&self) -> Scene {
        Scene::with_limits(self.budget().limits())
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        self.device.gpu()
    }

    /// Of the last frame that is known to have finished.
    pub fn stats(&self) -> &FrameStats {
        &self.stats
    }

    /// How many frames have been recorded, whole or not.
    pub fn frames_recorded(&self) -> u64 {
        self.recorded
    }

    /// Starts temporal anti-aliasing afresh, so that nothing of the last frames shows after a cut.
    pub fn forget_history(&mut self) {
        self.sequence.iter_mut().for_each(Sequence::forget_history);
    }

    pub(crate) fn device(&self) -> &Device {
        &self.device
    }

    fn budget(&self) -> Budget {
        let bytes = (self.settings.memory_budget_mib as usize).saturating_mul(1 << 20);
        Budget { bytes, buffer_bytes: self.device.max_buffer_bytes() as usize }
    }

    /// Whether the scene can be drawn from this camera.
    pub(crate) fn check(&self, scene: &mut Scene, camera: Option<&Camera>) -> Result<(), SceneError> {
        self.settings.check().and(scene.environment.check()).and(camera.map_or(Ok(()), Camera::check))?;
        if scene.has_physics() {
            scene.physics.check()?;
        }
        scene.limits = self.budget().limits();
        let (wanted, limit) = (scene.character_count(), scene.character_limit());
        if wanted > limit { Err(SceneError::Full { wanted, limit }) } else { Ok(()) }
    }

    /// Records a frame that draws `target` and leaves it ready for `then`, whether or not the drawing fails. The camera has
    /// been checked.
    pub(crate) fn draw(
        &mut self,
        commands: &Commands,
        scene: &mut Scene,
        camera: &Camera,
        target: &Image,
        then: Access,
    ) -> Result<(), RenderError> {
        let drawn = self.take(commands, scene, false, |take| {
            take.view(Plan::new(take.scene, camera, take.settings, target.desc.size), &Output::Picture(target, None))
        });
        commands.hand_over(target, then);
        Ok(drawn??)
    }

    /// Records a frame of a scene around its views. It fails if any of those did.
    pub(crate) fn take<T>(
        &mut self,
        commands: &Commands,
        scene: &mut Scene,
        has_more_views: bool,
        views: impl FnOnce(&mut Take) -> T,
    ) -> Result<T, RenderError> {
        let (_span, started) = (tracing::trace_span!("draw", frame = self.recorded).entered(), Instant::now());
        self.check(scene, None)?;
        let (settings, budget) = (&self.settings.clone(), self.budget());
        let (outcome, pending_models) = self.frame(commands, |frame, sequence, readback| {
            frame.group("advance", |frame| {
                sequence.begin(frame, scene, settings, &mut readback.replies, has_more_views)
            })?;
            let mut take = Take { frame: frame.reborrow(), sequence, scene, settings, readback, budget, failure: None };
            let outcome = views(&mut take);
            take.check()?;
            sequence
                .end(frame, scene, &mut readback.replies)
                .map(|()| (outcome, sequence.mirror.models.pending() as u32))
        })?;
        let (host_ms, device_memory_bytes) = (started.elapsed().as_secs_f64() * 1e3, self.device.memory_bytes());
        if let Some(slot) = self.in_flight.back_mut() {
            let memory = self.device.memory_use();
            slot.recorded = Some(FrameStats {
                frame: slot.frame,
                host_ms,
                pending_models,
                device_memory_bytes,
                memory,
                ..FrameStats::default()
            });
        }
        Ok(outcome)
    }

    /// The last frame could not be submitted, so nothing that it recorded has happened.
    pub(crate) fn abandon(&mut self) {
        self.sequence = None;
        if let Some(slot) = self.in_flight.back_mut().filter(|slot| slot.frame + 1 == self.recorded) {
            slot.readback.replies.abandon();
            slot.recorded = None;
        }
    }

    /// So that the next frame allocates as a first one does. No frame is in flight.
    #[cfg(test)]
    pub(crate) fn forget_all_but_pipelines(&mut self) {
        (self.sequence, self.spare) = (None, Vec::new());
    }

    /// Records a frame that only poses and skins one character.
    pub(crate) fn query_pose(
        &mut self,
        commands: &Commands,
        scene: &mut Scene,
        character: CharacterId,
    ) -> Result<PoseQuery, RenderError> {
        self.check(scene, None)?;
        let slot = scene.characters.slot(character)?;
        let job = scene.pose_job(slot);
        let settings = Settings { upload_limit_mib: None, ..self.settings.clone() };
        Ok(self.frame(commands, |frame, sequence, readback| {
            sequence.advance(frame, scene, &settings, &mut readback.replies, false)?;
            frame.pass("pose query", |frame| PoseQuery::record(frame, sequence, scene.characters.model_slot(slot), job))
        })?)
    }

    /// Records a frame that only copies an image, and returns its size too: `image`, or else the G-buffer's surface words.
    pub(crate) fn read_image(
        &mut self,
        commands: &Commands,
        image: Option<&Image>,
    ) -> Result<([u32; 2], Vec<crate::gpu::HostBuffer>), GpuError> {
        self.frame(commands, |frame, sequence, _| {
            let image = image.unwrap_or(&sequence.viewer.canvas.gbuffer.surface);
            Ok((image.desc.size, frame.read_back_image(image)?))
        })
    }

    /// Records a frame of any content.
    pub(crate) fn frame<T>(
        &mut self,
        commands: &Commands,
        record: impl FnOnce(&mut Recorder, &mut Sequence, &mut Readback) -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        let number = self.device.begin_frame();
        self.recorded = number + 1;
        let (mut readback, resources) = match self.spare.pop() {
            Some(slot) => (slot.readback, slot.resources),
            None => (Readback::new(&self.device)?, FrameResources::new(&self.device)?),
        };
        readback.clear();
        let slot = self.in_flight.push_back_mut(Slot { resources, readback, frame: number, recorded: None });
        let mut sequence = self.sequence.take().map_or_else(|| Sequence::new(&self.device), Ok)?;
        self.cache.use_shaders(&self.settings.shaders);
        let mut frame = Recorder::begin(&self.device, commands, &mut slot.resources, &mut self.cache)?;
        let outcome =
            record(&mut frame, &mut sequence, &mut slot.readback).inspect_err(|_| slot.readback.replies.abandon())?;
        self.sequence = Some(sequence);
        Ok(outcome)
    }

    /// The device has finished the first `count` frames.
    pub(crate) fn retire_frames(&mut self, count: u64) {
        while let Some(mut slot) = self.in_flight.pop_front_if(|slot| slot.frame < count) {
            slot.readback.replies.deliver();
            if let Some(recorded) = &slot.recorded {
                let dropped_before = self.stats.dropped_particles_so_far;
                self.stats = slot.readback.complete(&slot.resources, recorded);
                self.stats.dropped_particles_so_far = dropped_before + u64::from(self.stats.dropped_particles);
            }
            self.spare.push(slot);
        }
        self.device.collect(count);
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("gpu", self.gpu()).field("settings", &self.settings).finish_non_exhaustive()
    }
}
