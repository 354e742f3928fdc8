//! The buffers that one view's kernels hand to each other. All the views of all scenes take turns with the same ones. Only
//! the skinned vertices outlast a view, for the next one of the same scene in the same frame.

use std::ops::Range;

use glam::Vec4;
use throng_shaders::Shader;
use throng_shaders::layout::{
    CASCADES, COUNTERS, DEFORM_DISPATCHES, DEMAND_KINDS, DispatchArgs, DrawIndexedArgs, HI_Z_LEVELS, Instance,
    KeptPoses, LodChoice, LodWork, PoseJob, PoseRequest, PreviousInstance, ROUND_FILL, SET_FIRST_SHADOW, SETS,
    SIZE_BINS, SelectParams, SkinnedVertex, ViewTotals, VisibleInstance,
};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Purpose, Version};
use crate::gpu_scene::{Crowd, ModelStore, ModelTables, PoseInputs};

/// The most room for the lists of who shows one part. Only the hardware rasteriser needs them, for the few characters that are large
/// on screen. Past it, a hidden part is dropped by its vertex shader instead.
const MAX_PART_INSTANCES: usize = 1 << 18;

/// The room for one view's poses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PoseCapacity {
    pub vertices: usize,
    /// In vec4s.
    pub palettes: usize,
}

/// What a view has to do with the skinned vertices of the frame's other views.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PoseSharing {
    /// It is the frame's only view.
    None,
    /// It keeps its poses for the views that follow.
    First,
    /// It follows a view of the same scene, and computes only the poses that are not there yet.
    Following,
}

/// The lengths that one scene's views need the buffers to have, so that nothing but the poses can run short.
#[derive(Clone, Copy, Default)]
pub(crate) struct WorkSizes {
    pub poses: PoseCapacity,
    pub slots: usize,
    /// The same if there are motion vectors, and otherwise 0.
    moving_slots: usize,
    instances: usize,
    /// Those after them, for the lists of who shows one part.
    part_instances: usize,
    jobs: usize,
    tangents: usize,
    lods: usize,
    shared_keys: usize,
    commands: usize,
}

impl WorkSizes {
    pub fn new(crowd: Crowd, poses: PoseCapacity, shadow_views: u32, motion: bool) -> Self {
        let slots = crowd.characters.capacity();
        let instances = slots * (1 + shadow_views as usize);
        Self {
            poses,
            slots,
            moving_slots: if motion { slots } else { 0 },
            instances,
            part_instances: if crowd.models.has_parted_lods() { (16 * instances).min(MAX_PART_INSTANCES) } else { 0 },
            // The smallest palette is one matrix of three rows.
            jobs: (ViewWork::poses_each(motion) * slots).min(poses.palettes / 3),
            tangents: if crowd.skins_tangents() { poses.vertices } else { 0 },
            lods: crowd.models.lods.rows.len(),
            shared_keys: crowd.models.key_count as usize,
            commands: crowd.models.ranges.rows.len() * (SET_FIRST_SHADOW + shadow_views) as usize,
        }
    }

    /// Sizes that do for both.
    pub fn max(self, other: Self) -> Self {
        Self {
            poses: PoseCapacity {
                vertices: self.poses.vertices.max(other.poses.vertices),
                palettes: self.poses.palettes.max(other.poses.palettes),
            },
            slots: self.slots.max(other.slots),
            moving_slots: self.moving_slots.max(other.moving_slots),
            instances: self.instances.max(other.instances),
            part_instances: self.part_instances.max(other.part_instances),
            jobs: self.jobs.max(other.jobs),
            tangents: self.tangents.max(other.tangents),
            lods: self.lods.max(other.lods),
            shared_keys: self.shared_keys.max(other.shared_keys),
            commands: self.commands.max(other.commands),
        }
    }
}

pub(crate) struct ViewWork {
    pub totals: Buffer<ViewTotals>,
    pub visible_instances: Buffer<VisibleInstance>,
    /// One for each visible instance.
    pub choices: Buffer<LodChoice>,
    pub counters: Buffer<u32>,
    pub demand: Buffer<u32>,
    /// A table of the shared poses for each of the two rounds of choosing. While views share poses, those are followed by where
    /// each kept pose is. That has no buffer of its own, since the occlusion test already binds as many as a kernel may.
    pub shared_poses: Buffer<u32>,
    pub kept: Buffer<KeptPoses>,
    pub lods: Buffer<LodWork>,
    pub jobs: Buffer<PoseJob>,
    pub palettes: Buffer<Vec4>,
    /// It starts with a copy of the vertices of the models that nothing animates, so that one draw serves both kinds.
    pub skinned: Buffer<SkinnedVertex>,
    /// Beside each of those, and beside the skinned ones too if any of their models has a normal map.
    pub tangents: Buffer<u32>,
    /// With motion vectors, one for each visible instance.
    pub previous_requests: Buffer<PoseRequest>,
    /// With motion vectors, one for each slot.
    pub previous_instances: Buffer<PreviousInstance>,
    pub instances: Buffer<Instance>,
    /// For each slot that the camera draws, its [`Instance::skinned_offset`].
    pub skinned_offsets: Buffer<u32>,
    /// One for each draw range of each set.
    pub commands: Buffer<DrawIndexedArgs>,
    /// The indices of those that are of one part, and have any instance.
    pub part_draws: Buffer<u32>,
    /// A workgroup for each of those, in each of the two rounds of commands.
    pub part_groups: Buffer<DispatchArgs>,
    /// An invocation for each visible instance.
    pub visible_groups: Buffer<DispatchArgs>,
    /// The same if the first choice does not fit, and otherwise none.
    pub retry_groups: Buffer<DispatchArgs>,
    /// One dispatch for each level of the Hi-Z pyramid.
    pub hi_z_groups: Buffer<DispatchArgs>,
    /// By the `DEFORM_` constants.
    pub deform_groups: Buffer<DispatchArgs>,
    /// One dispatch for each set.
    pub software_groups: Buffer<DispatchArgs>,
    /// How much of `skinned` and `palettes` the current view may use. Another scene may have made them larger.
    pose_capacity: PoseCapacity,
    /// The end of `instances` that is for the lists of who shows one part.
    part_instances: Range<usize>,
    /// How many vertices come before the skinned ones.
    placed_count: usize,
    /// Of the pool's placed vertices and tangents, when they were last copied.
    placed_versions: Option<[Version; 2]>,
    /// Of the current view.
    shadow_views: u32,
    sharing: PoseSharing,
}

impl ViewWork {
    /// The most that a character takes here under the sun's shadows: it may be in every list, and have a pose for the camera
    /// and one for shadows.
    pub const BYTES_PER_CHARACTER: usize = size_of::<VisibleInstance>()
        + size_of::<LodChoice>()
        + size_of::<u32>()
        + 2 * size_of::<PoseJob>()
        + (1 + CASCADES as usize) * size_of::<Instance>();

    /// The most poses that one character asks for: for the camera, for shadows, and as it was in the previous frame.
    pub fn poses_each(motion: bool) -> usize {
        2 + usize::from(motion)
    }

    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let for_poses = &device.spending_on(Purpose::Poses);
        let device = &device.spending_on(Purpose::Characters);
        Ok(Self {
            totals: Buffer::new(device, "view totals", 1)?,
            visible_instances: Buffer::new(device, "visible instances", 0)?,
            choices: Buffer::new(device, "LOD choices", 0)?,
            counters: Buffer::new(device, "LOD counters", 0)?,
            demand: Buffer::new(device, "pose demand by size", 0)?,
            shared_poses: Buffer::new(device, "shared poses", 0)?,
            kept: Buffer::new(device, "kept poses", 1)?,
            lods: Buffer::new(device, "LOD work", 0)?,
            jobs: Buffer::new(device, "pose jobs", 0)?,
            palettes: Buffer::new(for_poses, "palettes", 0)?,
            skinned: Buffer::new(for_poses, "skinned vertices", 0)?,
            tangents: Buffer::new(for_poses, "skinned tangents", 0)?,
            previous_requests: Buffer::new(device, "requests for previous poses", 0)?,
            previous_instances: Buffer::new(device, "previous instances", 0)?,
            instances: Buffer::new(device, "instances", 0)?,
            skinned_offsets: Buffer::new(device, "skinned offsets", 0)?,
            commands: Buffer::new(device, "draw commands", 0)?,
            part_draws: Buffer::new(device, "draws of single parts", 0)?,
            part_groups: Buffer::new(device, "groups for draws of single parts", 2)?,
            visible_groups: Buffer::new(device, "visible instances' groups", 1)?,
            retry_groups: Buffer::new(device, "second choice groups", 1)?,
            hi_z_groups: Buffer::new(device, "Hi-Z groups", HI_Z_LEVELS as usize)?,
            deform_groups: Buffer::new(device, "pose and skin groups", DEFORM_DISPATCHES as usize)?,
            software_groups: Buffer::new(device, "software rasteriser groups", SETS as usize)?,
            pose_capacity: PoseCapacity::default(),
            part_instances: 0..0,
            placed_count: 0,
            placed_versions: None,
            shadow_views: 0,
            sharing: PoseSharing::None,
        })
    }

    /// Makes room for a view with so many shadow views, which needs `own` sizes, and clears its counters. The buffers stay large
    /// enough for the `others` too.
    pub fn begin_view(
        &mut self,
        recorder: &mut Recorder,
        store: &ModelStore,
        own: WorkSizes,
        others: WorkSizes,
        shadow_views: u32,
        sharing: PoseSharing,
    ) -> Result<(), GpuError> {
        let sizes = own.max(others);
        self.sharing = sharing;
        self.pose_capacity = own.poses;
        self.shadow_views = shadow_views;
        self.visible_instances.resize(sizes.slots)?;
        self.choices.resize(sizes.slots)?;
        self.skinned_offsets.resize(sizes.slots)?;
        self.part_instances = sizes.instances..sizes.instances + sizes.part_instances;
        self.instances.resize(self.part_instances.end)?;
        self.jobs.resize(sizes.jobs)?;
        self.previous_requests.resize(sizes.moving_slots)?;
        self.previous_instances.resize(sizes.moving_slots)?;
        self.palettes.resize(sizes.poses.palettes)?;
        let vertices_have_moved = self.fit_vertices(recorder, store, sizes)?;
        self.counters.resize(sizes.lods * ((ROUND_FILL + 1) * COUNTERS) as usize)?;
        self.demand.resize(sizes.lods * (DEMAND_KINDS * SIZE_BINS) as usize)?;
        let kept_entries = if sharing == PoseSharing::None { 0 } else { sizes.shared_keys + 2 * sizes.slots };
        let table_is_new = self.shared_poses.resize(2 * sizes.shared_keys + kept_entries)?.is_some();
        self.lods.resize(sizes.lods)?;
        self.commands.resize(sizes.commands)?;
        self.part_draws.resize(sizes.commands)?;
        recorder.fill(&[&self.visible_groups, &self.part_groups, &self.counters, &self.demand], 0);
        if sharing == PoseSharing::Following && !vertices_have_moved && !table_is_new {
            recorder.fill_start(&self.shared_poses, 2 * own.shared_keys, 0);
        } else {
            recorder.fill(&[&self.shared_poses, &self.kept], 0);
        }
        Ok(())
    }

    /// Sizes `skinned` and `tangents`, and copies the placed vertices to their starts unless they are there already. Returns whether
    /// the last view's skinned vertices are gone.
    fn fit_vertices(
        &mut self,
        recorder: &mut Recorder,
        store: &ModelStore,
        sizes: WorkSizes,
    ) -> Result<bool, GpuError> {
        self.placed_count = store.placed_count();
        let old_vertices = self.skinned.resize(self.placed_count + sizes.poses.vertices)?;
        let old_tangents = self.tangents.resize(self.placed_count + sizes.tangents)?;
        let sources = ["placed_vertices", "placed_tangents"].map(|name| store.pool.buffer(name));
        let versions = Some(sources.map(|source| source.version()));
        let is_stale = old_vertices.is_some() || old_tangents.is_some() || self.placed_versions != versions;
        if is_stale && self.placed_count > 0 {
            recorder.copy(sources[0], &self.skinned);
            recorder.copy(sources[1], &self.tangents);
        }
        self.placed_versions = versions;
        Ok(is_stale)
    }

    pub(super) fn params(&self, models: &ModelTables) -> SelectParams {
        SelectParams {
            model_count: models.infos.len(),
            lod_count: models.lods.len(),
            key_count: models.key_count,
            range_count: models.ranges.len(),
            set_count: SET_FIRST_SHADOW + self.shadow_views,
            first_skinned: self.placed_count as u32,
            skinned_capacity: self.pose_capacity.vertices as u32,
            palette_capacity: self.pose_capacity.palettes as u32,
            keeps_poses: (self.sharing != PoseSharing::None).into(),
            first_part_instance: self.part_instances.start as u32,
            part_instance_capacity: self.part_instances.len() as u32,
            round: 0,
        }
    }

    /// A kernel that includes `visibility/select/jobs.glsl`, with what that binds.
    pub fn filling<'a>(&'a self, kernel: &'static Shader, crowd: Crowd<'a>, inputs: PoseInputs<'a>) -> Call<'a> {
        Call::compute(kernel)
            .read("view", crowd.view)
            .read("lods", &crowd.models.lods.buffer)
            .read("models", &crowd.models.infos.buffer)
            .read("clips", &crowd.models.clips.buffer)
            .read("headers", inputs.headers)
            .read("playbacks", inputs.playbacks)
            .read("work", &self.lods)
            .access("visible_instances", &self.visible_instances)
            .read("choices", &self.choices)
            .read("looks", inputs.looks)
            .read("shared_phases", &crowd.models.shared_phases.buffer)
            .write("shared_poses", &self.shared_poses)
            .write("jobs", &self.jobs)
            .write("counters", &self.counters)
            .write("totals", &self.totals)
            .write("instances", &self.instances)
            .write("skinned_offsets", &self.skinned_offsets)
            .push(&self.params(crowd.models))
    }
}
