//! Samples clips and walks skeletons, into palettes.

use glam::Vec4;
use throng_shaders::layout::{LevelInfo, LevelWork, PoseJob, Tally};

use super::Variants;
use crate::frame::Call;
use crate::gpu::{Buffer, Device, GpuError, Pipeline};
use crate::mirror::{Crowd, DeviceModel, Models};

/// Poses to compute, and where they go: a frame's, or a query's.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub levels: &'a Buffer<LevelInfo>,
    pub work: &'a Buffer<LevelWork>,
    pub jobs: &'a Buffer<PoseJob>,
    pub tally: &'a Buffer<Tally>,
    pub palettes: &'a Buffer<Vec4>,
}

/// With and without actors.
pub(crate) struct PoseKernel(Variants<bool>);

/// Binds what `pose/blend.glsl` declares, and the transforms that IK needs.
pub(super) fn bind_blend<'a>(call: Call<'a>, crowd: Crowd<'a>) -> Call<'a> {
    let call = crowd.actors.bind(call).read("clips", &crowd.models.clips.buffer);
    call.read("playbacks", &crowd.characters.playbacks).access("transforms", &crowd.characters.transforms)
}

impl PoseKernel {
    pub fn new() -> Self {
        Self(Variants::new())
    }

    /// Makes the kernels that these models need.
    pub fn prepare(&mut self, device: &Device, models: &Models) -> Result<(), GpuError> {
        models.resident().try_for_each(|(_, model)| {
            let shader =
                if model.has_actors { &throng_shaders::POSE_ACTORS_COMP } else { &throng_shaders::POSE_POSE_COMP };
            self.0.ensure(model.has_actors, || Pipeline::compute(device, shader)).map(drop)
        })
    }

    /// One invocation for each of the model's jobs.
    pub fn call<'a>(&'a self, model: &'a DeviceModel, crowd: Crowd<'a>, batch: Batch<'a>) -> Call<'a> {
        let call = Call::new(&self.0.0[&model.has_actors]);
        let call = if model.has_actors { bind_blend(call, crowd).write("tally", batch.tally) } else { call };
        ["tracks", "keys", "steps", "binds"]
            .into_iter()
            .fold(call, |call, name| call.read(name, model.buffer(name)))
            .read("levels", batch.levels)
            .read("work", batch.work)
            .read("jobs", batch.jobs)
            .read("own_morphs", &crowd.characters.own_morphs)
            .write("palettes", batch.palettes)
            .push(&model.params())
    }
}
