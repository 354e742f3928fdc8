//! The core. It records frames into the command buffers that it is given, and never submits, waits or presents.
//!
//! `frame.rs` lists every pass in order. What the passes work on has one of three lifetimes:
//!
//! | Lasts for | In | Holds |
//! |---|---|---|
//! | a scene | `scene_state.rs` | its GPU scene, cells, solvers and particles |
//! | a view | `view_state.rs` | its render targets and history |
//! | a frame | `frame_state.rs` | its settings, and what it reads back |

mod budget;
mod cascades;
mod debug;
mod device_state;
mod dry_run;
mod frame;
mod frame_state;
mod phases;
mod prepared_view;
mod query;
mod query_results;
mod readback;
mod results;
mod scene_state;
mod settings;
mod shared;
mod snapshot_results;
mod stats;
mod view_cache;
pub(crate) mod view_constants;
mod view_plan;
mod view_request;
mod view_setup;
mod view_state;

use std::collections::VecDeque;

pub use debug::{DebugOptions, DebugView};
pub(crate) use device_state::DeviceState;
pub(crate) use scene_state::SceneState;
pub use settings::{Antialiasing, Quality, Settings, ToneMapper};
pub(crate) use shared::Shared;
pub use stats::{FrameStats, PassTime};
pub(crate) use view_request::{Focus, Output, ViewRequest};
#[cfg(any(test, feature = "selftest"))]
pub(crate) use view_state::ViewState;

use crate::gpu::recorder::{Cache, FrameResources};
use crate::gpu::{Device, Misuse};
use crate::{Gpu, GpuError, Scene, SceneError};
use budget::{Budget, PoseGrowth};
use frame_state::FrameState;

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

impl From<Misuse> for RenderError {
    fn from(cause: Misuse) -> Self {
        Self::Gpu(cause.into())
    }
}

/// Draws any number of scenes on one device. [`Headless`](crate::Headless) and `Window` each run one.
pub struct Renderer {
    /// They take effect with the next frame.
    pub settings: Settings,
    /// Made by the first frame. It is dropped after a failure, since nothing is then known of it.
    state: Option<DeviceState>,
    cache: Cache,
    /// The frame that is being recorded.
    open: Option<FrameSlot>,
    /// The frames that have been recorded, and that the device may still be running.
    in_flight: VecDeque<FrameSlot>,
    /// Finished frames, whose pools and buffers the next ones take over.
    spare: Vec<FrameSlot>,
    recorded: u64,
    stats: FrameStats,
    pose_growth: PoseGrowth,
    device: Device,
}

/// A frame, with the descriptors, timestamps and staging memory that its commands use.
struct FrameSlot {
    resources: FrameResources,
    frame: FrameState,
}

impl Renderer {
    /// A renderer with the default settings.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        Ok(Self::on(Device::new(gpu)?))
    }

    fn on(device: Device) -> Self {
        Self {
            settings: Settings::default(),
            state: None,
            cache: Cache::default(),
            open: None,
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            recorded: 0,
            stats: FrameStats::default(),
            pose_growth: PoseGrowth::default(),
            device,
        }
    }

    /// An empty scene, which refuses what this renderer's budget and device have no room for.
    pub fn new_scene(&self) -> Scene {
        Scene::with_limits(Budget::new(&self.settings, &self.device, self.pose_growth).limits())
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        self.device.gpu()
    }

    /// Of the last frame that is known to have finished.
    pub fn stats(&self) -> &FrameStats {
        &self.stats
    }

    /// How many frames have been recorded to their end, whether or not they failed.
    pub fn frames_recorded(&self) -> u64 {
        self.recorded
    }

    /// Starts temporal anti-aliasing afresh, so that nothing of the last frames shows after a cut.
    pub fn forget_history(&mut self) {
        self.state.iter_mut().for_each(DeviceState::forget_history);
    }

    pub(crate) fn device(&self) -> &Device {
        &self.device
    }

    /// Whether the scene has prewarmed particles that will hit what is drawn only from the next frame on.
    pub(crate) fn awaits_depth(&self, scene: &Scene) -> bool {
        let emitters = self.state.as_ref().and_then(|state| state.find(scene)?.gpu.physics.emitters.as_ref());
        emitters.is_some_and(|emitters| emitters.schedule.awaits_depth())
    }

    /// Gives back all the memory that it can, for the device that takes this one's place. Nothing is running on this one.
    pub(crate) fn release_memory(&mut self) {
        self.state = None;
        self.in_flight.clear();
        self.spare.clear();
        self.device.collect(self.recorded);
    }

    /// The last frame could not be submitted, so nothing that it recorded has happened.
    pub(crate) fn abandon(&mut self, error: GpuError) {
        self.state = None;
        if let Some(slot) = self.in_flight.back_mut().filter(|slot| slot.frame.number + 1 == self.recorded) {
            slot.frame.fail(error);
        }
    }

    /// Those of the pipelines that its frames have used.
    #[cfg(any(test, feature = "selftest"))]
    pub(crate) fn shaders_used(&self) -> impl Iterator<Item = &'static throng_shaders::Shader> {
        self.cache.descs().flat_map(|desc| desc.shaders()).map(|(shader, _)| shader)
    }

    /// So that the next frame allocates as a first one does. No frame is in flight.
    #[cfg(test)]
    pub(crate) fn forget_all_but_pipelines(&mut self) {
        self.state = None;
        self.spare.clear();
    }

    /// The device has finished the first `count` frames, so their results are delivered and their memory is freed.
    pub(crate) fn retire_frames(&mut self, count: u64) {
        while let Some(mut slot) = self.in_flight.pop_front_if(|slot| slot.frame.number < count) {
            let FrameSlot { resources, frame } = &mut slot;
            let mut stats = frame.stats.clone().unwrap_or_default();
            frame.readback.deliver(&mut stats);
            self.stats.dropped_particles_so_far += u64::from(stats.dropped_particles);
            let is_short = stats.degraded > 0 || frame.readback.views.has_lost_poses;
            // While the buffers of poses are replaced, the old ones are held too.
            if is_short && stats.memory.on_device() + 2 * stats.memory.poses <= stats.memory_budget_bytes {
                self.pose_growth.after_shortage(frame.number, self.recorded + u64::from(self.open.is_some()));
            }
            if frame.stats.is_some() {
                stats.dropped_particles_so_far = self.stats.dropped_particles_so_far;
                stats.add_recorded(resources);
                self.stats = stats;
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
