//! What a frame did.

use std::ops::Range;

use throng_shaders::layout::{COUNTERS, ParticleCounts, ROUND_FILL, SET_EARLY, ViewTotals};

use super::Sequence;
use super::replies::Replies;
use crate::gpu::recorder::{FrameResources, Recorder};
use crate::gpu::{Device, GpuError, HostBuffer};
use crate::passes::simulate::particles::LiveParticleBound;
use crate::{MemoryUse, ModelId};

/// The counts and times of one finished frame. If it had several views, what the device counted is of the first that was
/// not only for shadows.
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
    /// Characters in the camera's frustum that are not hidden or occluded.
    pub visible: u32,
    /// Those of `visible` that the software rasteriser drew.
    pub far: u32,
    /// Those of `visible` that are not `between_pixels`: for each model, how many were drawn at each of its
    /// [levels](crate::PreparedModel::levels).
    pub levels: Vec<(ModelId, Vec<u32>)>,
    /// Those of `visible` that lie wholly between pixel centres, and so cost nothing more.
    pub between_pixels: u32,
    /// Characters in the frustum that were skipped for being behind others.
    pub occluded: u32,
    /// Characters in the frustum that are coarser than `lod_error_px` asks, for lack of memory.
    pub degraded: u32,
    /// Poses computed. Characters that share one count once.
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
    /// Pixels of blended surfaces that were blended out of order, for lack of
    /// [`blend_layers`](crate::Settings::blend_layers).
    pub unsorted_layers: u32,
    /// Those that are simulated.
    pub cloths: u32,
    /// Alive.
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

type LodCounters = [u32; COUNTERS as usize];

/// Where a frame's counts come back to.
pub(crate) struct Readback {
    totals: HostBuffer,
    /// That of the view which moved the cloth.
    pub(super) cloth_tally: HostBuffer,
    particles: HostBuffer,
    /// The pool's, when its counts were copied.
    live_bound: Option<LiveParticleBound>,
    /// Selection's counters from filling, and each model's levels among them.
    counters: HostBuffer,
    models: Vec<(ModelId, Range<usize>)>,
    /// What the frame had room for.
    most_lights: u32,
    most_layers: u32,
    pub replies: Replies,
}

impl Readback {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            totals: HostBuffer::for_readback(device, "tally readback", size_of::<ViewTotals>())?,
            cloth_tally: HostBuffer::for_readback(device, "cloth count readback", size_of::<ViewTotals>())?,
            particles: HostBuffer::for_readback(device, "particle count readback", size_of::<ParticleCounts>())?,
            counters: HostBuffer::for_readback(device, "level count readback", 0)?,
            live_bound: None,
            models: Vec::new(),
            most_lights: 0,
            most_layers: 0,
            replies: Replies::default(),
        })
    }

    /// A pass that does not run leaves zeros.
    pub fn clear(&mut self) {
        self.totals.mapped_mut().fill(0);
        self.cloth_tally.mapped_mut().fill(0);
        self.particles.mapped_mut().fill(0);
        self.models.clear();
        self.live_bound = None;
    }

    pub fn read_counts(&mut self, frame: &mut Recorder, sequence: &Sequence) -> Result<(), GpuError> {
        let (Sequence { work, physical, mirror, .. }, canvas) = (sequence, &sequence.viewer.canvas);
        frame.read_back(&work.totals, &self.totals);
        physical.particles.iter().for_each(|particles| frame.read_back(&particles.counts, &self.particles));
        self.live_bound = physical.particles.as_ref().map(|particles| particles.live_bound.clone());
        let round_bytes = mirror.models.lods.rows.len() * size_of::<LodCounters>();
        if self.counters.bytes() < round_bytes as u64 {
            self.counters = HostBuffer::for_readback(frame.device, "level count readback", round_bytes)?;
        }
        if round_bytes > 0 {
            frame.read_back_bytes((&work.counters, ROUND_FILL as usize * round_bytes), &self.counters, round_bytes);
        }
        self.models.extend(mirror.models.resident().map(|(_, model)| {
            (model.id, model.first_lod as usize..model.first_lod as usize + model.prepared.0.lods.len())
        }));
        self.most_lights = canvas.lights.visible_lights.len() as u32;
        self.most_layers = canvas.effects.blending.as_ref().map_or(0, |blending| blending.layers.len() as u32);
        Ok(())
    }

    fn levels(&self) -> Vec<(ModelId, Vec<u32>)> {
        let counters = self.counters.to_vec::<LodCounters>();
        let drawn = |level: &LodCounters| level[2 * SET_EARLY as usize..].iter().sum();
        self.models.iter().map(|(id, levels)| (*id, counters[levels.clone()].iter().map(drawn).collect())).collect()
    }

    /// Adds what the device counted and timed to what the host knew, and tells the particle pool how full it was.
    pub fn complete(&self, resources: &FrameResources, recorded: &FrameStats) -> FrameStats {
        let totals: ViewTotals = bytemuck::pod_read_unaligned(self.totals.mapped());
        let particles: ParticleCounts = bytemuck::pod_read_unaligned(self.particles.mapped());
        self.live_bound.iter().for_each(|live_bound| live_bound.report(particles.live));
        FrameStats {
            passes: resources
                .pass_times_ms(recorded.frame)
                .into_iter()
                .map(|(name, ms)| PassTime { name, ms })
                .collect(),
            upload_bytes: resources.counts.upload_bytes,
            draw_calls: resources.counts.draw_calls,
            dispatches: resources.counts.dispatches,
            visible: totals.drawn + totals.between_pixels,
            far: totals.software,
            levels: self.levels(),
            between_pixels: totals.between_pixels,
            occluded: totals.occluded,
            degraded: totals.degraded,
            poses: totals.poses,
            posed_joints: totals.posed_joints,
            ik_solves: totals.ik_solves,
            skinned_vertices: totals.skinned_vertices,
            triangles: u64::from(totals.triangles.y) << 32 | u64::from(totals.triangles.x),
            lights: totals.lights.min(self.most_lights),
            dropped_lights: totals.lights.saturating_sub(self.most_lights),
            unsorted_layers: totals.layers.saturating_sub(self.most_layers),
            cloths: bytemuck::pod_read_unaligned::<ViewTotals>(self.cloth_tally.mapped()).cloths,
            particles: particles.live,
            dropped_particles: particles.dropped,
            ..*recorded
        }
    }
}
