//! The buffers that one frame's kernels hand to each other.

use glam::Vec4;
use throng_shaders::Shader;
use throng_shaders::layout::{
    CASCADES, COUNTERS, DEMAND_KINDS, DispatchArgs, DrawIndexedArgs, HI_Z_LEVELS, Instance, LodChoice, LodWork,
    PoseJob, PoseRequest, PreviousInstance, ROUND_FILL, SETS, SIZE_BINS, SelectParams, SkinnedVertex, ViewTotals,
    VisibleInstance,
};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Purpose};
use crate::gpu_scene::{Crowd, Models, PoseInputs};

/// The room for one frame's poses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PoseCapacity {
    pub vertices: usize,
    /// In vec4s.
    pub palettes: usize,
}

pub(crate) struct ViewWork {
    pub totals: Buffer<ViewTotals>,
    pub visible_instances: Buffer<VisibleInstance>,
    pub choices: Buffer<LodChoice>,
    /// A bit for each slot. It is all that selection keeps from frame to frame.
    pub was_occluded: Buffer<u32>,
    pub counters: Buffer<u32>,
    pub demand: Buffer<u32>,
    pub shared_poses: Buffer<u32>,
    pub lods: Buffer<LodWork>,
    pub jobs: Buffer<PoseJob>,
    pub palettes: Buffer<Vec4>,
    pub skinned: Buffer<SkinnedVertex>,
    /// Beside each skinned vertex, if any model has a normal map.
    pub tangents: Buffer<u32>,
    /// For each pick; this and the next only with motion vectors.
    pub previous_requests: Buffer<PoseRequest>,
    /// For each slot.
    pub previous_instances: Buffer<PreviousInstance>,
    pub instances: Buffer<Instance>,
    /// For each slot that the camera draws, its [`Instance::skinned_offset`].
    pub skinned_offsets: Buffer<u32>,
    pub commands: Buffer<DrawIndexedArgs>,
    pub visible_groups: Buffer<DispatchArgs>,
    pub retry_groups: Buffer<DispatchArgs>,
    pub hi_z_groups: Buffer<DispatchArgs>,
    /// This and the next have one dispatch for each model.
    pub pose_groups: Buffer<DispatchArgs>,
    pub skin_groups: Buffer<DispatchArgs>,
    /// One for each set of each model.
    pub software_groups: Buffer<DispatchArgs>,
}

impl ViewWork {
    /// The most that a character takes here: it may be in every list, and have a pose for the camera and for shadows.
    pub const BYTES_PER_CHARACTER: usize = size_of::<VisibleInstance>()
        + size_of::<LodChoice>()
        + size_of::<u32>()
        + 2 * size_of::<PoseJob>()
        + (1 + CASCADES as usize) * size_of::<Instance>();

    /// The most that one character asks for: for the camera, for shadows, and as it was in the last frame.
    pub fn poses_each(motion: bool) -> usize {
        2 + usize::from(motion)
    }

    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let (device, poses) = (&device.spending_on(Purpose::Characters), &device.spending_on(Purpose::Poses));
        Ok(Self {
            totals: Buffer::new(device, "totals", 1)?,
            visible_instances: Buffer::new(device, "visible_instances", 0)?,
            choices: Buffer::new(device, "choices", 0)?,
            was_occluded: Buffer::new(device, "occluded last frame", 0)?,
            counters: Buffer::new(device, "level counters", 0)?,
            demand: Buffer::new(device, "demand by size", 0)?,
            shared_poses: Buffer::new(device, "shared poses", 0)?,
            lods: Buffer::new(device, "level work", 0)?,
            jobs: Buffer::new(device, "pose jobs", 0)?,
            palettes: Buffer::new(poses, "palettes", 0)?,
            skinned: Buffer::new(poses, "skinned vertices", 0)?,
            tangents: Buffer::new(poses, "skinned tangents", 0)?,
            previous_requests: Buffer::new(device, "last frame's requests", 0)?,
            previous_instances: Buffer::new(device, "previous_instances", 0)?,
            instances: Buffer::new(device, "instances", 0)?,
            skinned_offsets: Buffer::new(device, "skinned offsets", 0)?,
            commands: Buffer::new(device, "draw commands", 0)?,
            visible_groups: Buffer::new(device, "pick groups", 1)?,
            retry_groups: Buffer::new(device, "second choice groups", 1)?,
            hi_z_groups: Buffer::new(device, "pyramid groups", HI_Z_LEVELS as usize)?,
            pose_groups: Buffer::new(device, "pose groups", 0)?,
            skin_groups: Buffer::new(device, "skin groups", 0)?,
            software_groups: Buffer::new(device, "far groups", 0)?,
        })
    }

    /// Sizes the buffers so that nothing but the poses can run short.
    pub fn resize(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        poses: PoseCapacity,
        cascades: u32,
        motion: bool,
    ) -> Result<(), GpuError> {
        let (slots, params) = (crowd.characters.capacity(), self.params(crowd.models));
        let (models, lods) = (params.model_count as usize, params.lod_count as usize);
        recorder.resize(&mut self.was_occluded, slots.div_ceil(32))?;
        self.visible_instances.resize(slots)?;
        self.choices.resize(slots)?;
        self.skinned_offsets.resize(slots)?;
        self.instances.resize(slots * (1 + cascades as usize))?;
        self.jobs.resize((Self::poses_each(motion) * slots).min(poses.palettes / 3))?;
        self.previous_requests.resize(usize::from(motion) * slots)?;
        self.previous_instances.resize(usize::from(motion) * slots)?;
        self.tangents.resize(usize::from(crowd.models.skin_tangents()) * poses.vertices)?;
        self.palettes.resize(poses.palettes)?;
        self.skinned.resize(poses.vertices)?;
        self.counters.resize(lods * ((ROUND_FILL + 1) * COUNTERS) as usize)?;
        self.demand.resize(lods * (DEMAND_KINDS * SIZE_BINS) as usize)?;
        self.shared_poses.resize(2 * params.key_count as usize)?;
        self.lods.resize(lods)?;
        self.commands.resize(params.range_count as usize * SETS as usize)?;
        self.pose_groups.resize(models)?;
        self.skin_groups.resize(models)?;
        self.software_groups.resize(models * SETS as usize).map(drop)
    }

    pub(super) fn params(&self, models: &Models) -> SelectParams {
        SelectParams {
            model_count: models.infos.len(),
            lod_count: models.lods.len(),
            key_count: models.key_count,
            range_count: models.ranges.len(),
            skinned_capacity: self.skinned.len() as u32,
            palette_capacity: self.palettes.len() as u32,
            round: 0,
        }
    }

    /// A kernel that includes `visibility/select/lists.glsl`, with what that binds.
    pub fn filling<'a>(&'a self, kernel: &'static Shader, crowd: Crowd<'a>, moment: PoseInputs<'a>) -> Call<'a> {
        Call::compute(kernel)
            .read("view", crowd.view)
            .read("lods", &crowd.models.lods.buffer)
            .read("models", &crowd.models.infos.buffer)
            .read("clips", &crowd.models.clips.buffer)
            .read("headers", moment.headers)
            .read("playbacks", moment.playbacks)
            .read("work", &self.lods)
            .read("visible_instances", &self.visible_instances)
            .read("choices", &self.choices)
            .read("shared_poses", &self.shared_poses)
            .write("counters", &self.counters)
            .write("totals", &self.totals)
            .write("instances", &self.instances)
            .write("skinned_offsets", &self.skinned_offsets)
            .push(&self.params(crowd.models))
    }
}
