//! What a frame did.

use crate::gpu::recorder::FrameResources;
use crate::{MemoryUse, ModelId};

/// The counts and times of one finished frame. If it had several views, the counts of characters, triangles and lights are of the
/// first that was not only for shadows, and those of posing and skinning are summed over all. Cloths, particles and pending models are summed over
/// its scenes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The frame's number, from 0.
    pub frame: u64,
    /// CPU time to record it.
    pub host_ms: f64,
    /// Time on the device, in the order of the frame. Empty if the device has no timestamps.
    pub passes: Vec<PassTime>,
    /// Copied from the host.
    pub upload_bytes: u64,
    /// A multi-draw counts once.
    pub draw_calls: u32,
    /// Empty indirect ones count too.
    pub dispatches: u32,
    /// Pipeline barrier commands, but for those that hand images over to a window or an application.
    pub barriers: u32,
    /// How many submissions Throng's own hosts spread it over, so that none is long enough for the system to reset the device.
    /// Presenting adds one.
    pub submissions: u32,
    /// Pipelines that it had to wait for, since no [warm-up](crate::Headless::warm_up) had made them.
    pub pipelines_made: u32,
    /// Characters in the camera's frustum that are not hidden or occluded.
    pub visible: u32,
    /// Those of `visible` that the software rasteriser drew.
    pub far: u32,
    /// Those of `visible` that are not `between_pixels`: for each model, how many were drawn at each of its
    /// [levels](crate::PreparedModel::levels). One that hides parts counts at the coarsest that is no coarser than its own.
    pub levels: Vec<(ModelId, Vec<u32>)>,
    /// Those of `visible` that lie wholly between pixel centres, and so cost nothing more.
    pub between_pixels: u32,
    /// Chunks of a level's scenery that were drawn. They are not among `visible`.
    pub scenery_chunks: u32,
    /// Characters in the frustum that were skipped for being behind others.
    pub occluded: u32,
    /// Characters in the frustum that are coarser than `lod_error_px` asks, for lack of memory.
    pub degraded: u32,
    /// Poses computed. One that characters or views share counts once.
    pub poses: u32,
    /// Joints sampled for those poses.
    pub posed_joints: u32,
    /// IK goals solved for them. A character whose goals would move it by less than the error needs none.
    pub ik_solves: u32,
    /// Vertices skinned for them.
    pub skinned_vertices: u32,
    /// Sent to either rasteriser, for the camera and the shadows.
    pub triangles: u64,
    /// Lights that reach something in view, and shine.
    pub lights: u32,
    /// Those that would, but were thinned out to keep within [`max_lights`](crate::Settings::max_lights).
    pub dropped_lights: u32,
    /// Spot and point lights that have shadows, within [`max_shadow_maps`](crate::Settings::max_shadow_maps).
    pub shadowed_lights: u32,
    /// Those in view that ask for shadows and have none, for lack of maps. They shine through walls.
    pub unshadowed_lights: u32,
    /// The lights' maps into which the level's scenery was copied from the cache, and not drawn.
    pub cached_shadow_maps: u32,
    /// Pixels of blended surfaces that were blended out of order, for lack of
    /// [`blend_layers`](crate::Settings::blend_layers).
    pub unsorted_layers: u32,
    /// Cloths that are simulated.
    pub cloths: u32,
    /// Particles that are alive.
    pub particles: u32,
    /// New ones that were thinned out in this frame to keep within [`max_particles`](crate::Settings::max_particles).
    pub dropped_particles: u32,
    /// The same over all the frames that this renderer has finished.
    pub dropped_particles_so_far: u64,
    /// Models that are not drawn yet because their upload is spread over frames.
    pub pending_models: u32,
    /// All that the renderer has taken from the driver.
    pub device_memory_bytes: u64,
    /// The part of that which is in use.
    pub memory: MemoryUse,
    /// What [`MemoryUse::on_device`] is kept within. Unless [the settings](crate::Settings::device_memory_mib) choose it, it is
    /// nine tenths of what the driver's budget leaves after the rest of the process, or four fifths of the device's memory
    /// where the driver gives no budget.
    pub memory_budget_bytes: u64,
    /// What is in the host's memory because the device's own was full. The device reaches that several times more slowly.
    pub spilled_bytes: u64,
}

/// One pass's time on the device.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// The same as its label in a debugger.
    pub name: &'static str,
    /// From timestamps.
    pub ms: f64,
}

impl FrameStats {
    /// Adds what the recorder counted, and the times of the passes. The frame has finished.
    pub(super) fn add_recorded(&mut self, resources: &FrameResources) {
        self.passes = resources.pass_times_ms(self.frame).into_iter().map(|(name, ms)| PassTime { name, ms }).collect();
        self.upload_bytes = resources.counts.upload_bytes;
        self.draw_calls = resources.counts.draw_calls;
        self.submissions = 1 + resources.counts.splits;
        self.pipelines_made = resources.counts.pipelines_made;
        self.dispatches = resources.counts.dispatches;
        self.barriers = resources.counts.barriers;
    }
}
