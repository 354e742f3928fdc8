//! Samples clips and walks skeletons, into palettes.

use glam::Vec4;
use throng_shaders::layout::{LevelInfo, LevelWork, PoseJob, Tally};

use crate::frame::Call;
use crate::gpu::Buffer;
use crate::mirror::{Crowd, DeviceModel, Moment};

/// Poses to compute, and where they go: a frame's, or a query's.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub levels: &'a Buffer<LevelInfo>,
    pub work: &'a Buffer<LevelWork>,
    pub jobs: &'a Buffer<PoseJob>,
    pub tally: &'a Buffer<Tally>,
    pub palettes: &'a Buffer<Vec4>,
}

/// Binds what `pose/blend.glsl` declares, and the transforms that IK needs.
pub(super) fn bind_blend<'a>(call: Call<'a>, crowd: Crowd<'a>, moment: Moment<'a>) -> Call<'a> {
    call.read("stage", moment.stage)
        .read("heights", &crowd.actors.heights)
        .read("actors", moment.actors)
        .read("words", moment.words)
        .read("clips", &crowd.models.clips.buffer)
        .read("playbacks", moment.playbacks)
        .access("transforms", moment.transforms)
}

/// One invocation for each of the model's jobs. The kernel for actors is much the larger.
pub(crate) fn call<'a>(
    (model, has_actors): (&'a DeviceModel, bool),
    crowd: Crowd<'a>,
    moment: Moment<'a>,
    batch: Batch<'a>,
) -> Call<'a> {
    let call = match has_actors {
        true => bind_blend(Call::compute(&throng_shaders::POSE_ACTORS_COMP), crowd, moment).write("tally", batch.tally),
        false => Call::compute(&throng_shaders::POSE_POSE_COMP),
    };
    ["tracks", "keys", "steps", "binds"]
        .into_iter()
        .fold(call, |call, name| call.read(name, model.buffer(name)))
        .read("levels", batch.levels)
        .read("work", batch.work)
        .read("jobs", batch.jobs)
        .read("own_morphs", moment.own_morphs)
        .write("palettes", batch.palettes)
        .push(&model.params())
}
