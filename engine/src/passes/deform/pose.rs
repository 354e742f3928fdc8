//! Samples clips and walks skeletons, into palettes.

use glam::Vec4;
use throng_shaders::layout::{LodInfo, LodWork, PoseJob, ViewTotals};

use crate::gpu::Buffer;
use crate::gpu::recorder::Call;
use crate::gpu_scene::{Crowd, DeviceModel, PoseInputs};

/// Poses to compute, and where they go: a frame's, or a query's.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub lods: &'a Buffer<LodInfo>,
    pub work: &'a Buffer<LodWork>,
    pub jobs: &'a Buffer<PoseJob>,
    pub totals: &'a Buffer<ViewTotals>,
    pub palettes: &'a Buffer<Vec4>,
}

/// Binds what `deform/pose/blend.glsl` declares, and the transforms that IK needs.
pub(crate) fn bind_blend<'a>(call: Call<'a>, crowd: Crowd<'a>, moment: PoseInputs<'a>) -> Call<'a> {
    call.read("actor_params", moment.stage)
        .read("heights", &crowd.actors.heights)
        .read("actors", moment.actors)
        .read("arena", moment.words)
        .read("clips", &crowd.models.clips.buffer)
        .read("playbacks", moment.playbacks)
        .access("transforms", moment.transforms)
}

/// One invocation for each of the model's jobs. The kernel for actors is much the larger.
pub(crate) fn call<'a>(
    (model, has_actors): (&'a DeviceModel, bool),
    crowd: Crowd<'a>,
    moment: PoseInputs<'a>,
    batch: Batch<'a>,
) -> Call<'a> {
    let call = match has_actors {
        true => bind_blend(Call::compute(&throng_shaders::DEFORM_POSE_ACTORS_COMP), crowd, moment)
            .write("totals", batch.totals),
        false => Call::compute(&throng_shaders::DEFORM_POSE_POSE_COMP),
    };
    ["tracks", "keys", "steps", "binds"]
        .into_iter()
        .fold(call, |call, name| call.read(name, model.buffer(name)))
        .read("lods", batch.lods)
        .read("work", batch.work)
        .read("jobs", batch.jobs)
        .read("own_morphs", moment.own_morphs)
        .write("palettes", batch.palettes)
        .push(&model.params())
}
