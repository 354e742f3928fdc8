//! Poses and skins characters that the host has listed, whether or not they are in view. It lays out their work as
//! selection does a view's, and runs the same kernels.

use glam::Vec4;
use throng_shaders::layout::{
    DEFORM_BLEND, DEFORM_POSE, DEFORM_SKIN, GROUP_SIZE, LodInfo, LodWork, PoseJob, SKINNING_METHODS, SkinnedVertex,
    ViewTotals,
};

use super::pose::{self, PoseBatch};
use super::skin;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::Crowd;

/// What to pose.
#[derive(Default)]
pub(crate) struct PoseList {
    lods: Vec<LodInfo>,
    work: Vec<LodWork>,
    jobs: Vec<PoseJob>,
    palette_rows: u32,
    vertices: u32,
}

impl PoseList {
    /// Adds poses of an LOD [of the pool](crate::gpu_scene::GpuModel::in_pool), and returns where their vertices will start.
    pub fn add(&mut self, lod: LodInfo, jobs: impl IntoIterator<Item = PoseJob>) -> u32 {
        let first_job = self.jobs.len() as u32;
        self.jobs.extend((0..).zip(jobs).map(|(pose, job)| PoseJob { pose, ..job }));
        let job_count = self.jobs.len() as u32 - first_job;
        let vertices = job_count.saturating_mul(lod.vertex_count);
        let first_skinned = self.set_aside(vertices);
        let mut work = LodWork {
            first_due_job: first_job,
            due_job_count: job_count,
            first_palette: self.palette_rows,
            first_skinned,
            ..self.work.last().copied().unwrap_or_default()
        };
        let blend_items = job_count.saturating_mul(lod.blend_items);
        let sizes = [(DEFORM_POSE, job_count), (DEFORM_BLEND, blend_items), (DEFORM_SKIN + lod.skinning, vertices)];
        for (size, invocations) in sizes {
            work.deform_groups_end[size as usize] += invocations.div_ceil(GROUP_SIZE);
        }
        self.palette_rows = self.palette_rows.saturating_add(job_count.saturating_mul(lod.palette_size));
        self.lods.push(lod);
        self.work.push(work);
        first_skinned
    }

    /// Makes room for vertices that the caller will write, and returns where they start.
    pub fn set_aside(&mut self, vertices: u32) -> u32 {
        let first = self.vertices;
        self.vertices = first.saturating_add(vertices);
        first
    }
}

/// The buffers for the poses of a [`PoseList`].
pub(crate) struct ListedPoses {
    pub palettes: Buffer<Vec4>,
    pub vertices: Buffer<SkinnedVertex>,
    tangents: Buffer<u32>,
    lods: Buffer<LodInfo>,
    work: Buffer<LodWork>,
    jobs: Buffer<PoseJob>,
    totals: Buffer<ViewTotals>,
    /// Only for binding, since none of these poses is shared.
    shared_poses: Buffer<u32>,
}

impl ListedPoses {
    /// The buffers' names in a debugger start with `name`.
    pub fn new(device: &Device, name: &str) -> Result<Self, GpuError> {
        Ok(Self {
            palettes: Buffer::new(device, format!("{name} palettes"), 0)?,
            vertices: Buffer::new(device, format!("{name} vertices"), 0)?,
            tangents: Buffer::new(device, format!("{name} tangents"), 0)?,
            lods: Buffer::new(device, format!("{name} LODs"), 0)?,
            work: Buffer::new(device, format!("{name} LODs' work"), 0)?,
            jobs: Buffer::new(device, format!("{name} poses' jobs"), 0)?,
            totals: Buffer::new(device, format!("{name} poses' totals"), 1)?,
            shared_poses: Buffer::new(device, format!("{name} shared poses"), 0)?,
        })
    }

    pub fn record(&mut self, recorder: &mut Recorder, crowd: Crowd, list: &PoseList) -> Result<(), GpuError> {
        self.palettes.reserve(list.palette_rows as usize)?;
        self.vertices.reserve(list.vertices as usize)?;
        self.tangents.reserve(list.vertices as usize)?;
        let Some(last) = list.work.last() else { return Ok(()) };
        recorder.replace(&mut self.lods, &list.lods)?;
        recorder.replace(&mut self.work, &list.work)?;
        recorder.replace(&mut self.jobs, &list.jobs)?;
        let Self { palettes, vertices, tangents, lods, work, jobs, totals, shared_poses } = &*self;
        let batch = PoseBatch { lod_count: list.lods.len() as u32, lods, work, jobs, totals, palettes, shared_poses };
        let invocations = |size: u32| last.deform_groups_end[size as usize] * GROUP_SIZE;
        for step in pose::steps(crowd, batch) {
            step.call.dispatch(recorder, invocations(step.size))?;
        }
        for method in (0..SKINNING_METHODS).filter(|method| invocations(DEFORM_SKIN + method) > 0) {
            skin::call(crowd, method, batch, vertices, tangents)
                .dispatch(recorder, invocations(DEFORM_SKIN + method))?;
        }
        Ok(())
    }
}
