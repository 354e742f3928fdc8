//! Samples clips and walks skeletons, into palettes.

use glam::Vec4;
use throng_shaders::layout::{LevelInfo, LevelWork, PoseJob};

use crate::frame::Call;
use crate::gpu::{Buffer, Device, GpuError, Pipeline};
use crate::mirror::DeviceModel;

/// Poses to compute, and where they go: a frame's, or a query's.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub levels: &'a Buffer<LevelInfo>,
    pub work: &'a Buffer<LevelWork>,
    pub jobs: &'a Buffer<PoseJob>,
    pub own_morphs: &'a Buffer<f32>,
    pub palettes: &'a Buffer<Vec4>,
}

pub(crate) struct PoseKernel(Pipeline);

impl PoseKernel {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Pipeline::compute(device, &throng_shaders::POSE_POSE_COMP).map(Self)
    }

    /// One invocation for each of the model's jobs.
    pub fn call<'a>(&'a self, model: &'a DeviceModel, batch: Batch<'a>) -> Call<'a> {
        ["tracks", "keys", "steps", "binds"]
            .into_iter()
            .fold(Call::new(&self.0), |call, name| call.read(name, model.buffer(name)))
            .read("levels", batch.levels)
            .read("work", batch.work)
            .read("jobs", batch.jobs)
            .read("own_morphs", batch.own_morphs)
            .write("palettes", batch.palettes)
            .push(&model.params())
    }
}
