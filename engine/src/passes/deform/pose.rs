//! Samples clips and walks skeletons, into palettes of joint matrices.

use glam::Vec4;
use throng_shaders as shaders;
use throng_shaders::layout::{JOB_PREVIOUS, LodInfo, LodWork, ModelParams, PoseJob, ViewTotals};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Crowd, GpuModel, PoseInputs, PreviousFrame};
use crate::passes::visibility::select::ViewWork;

/// Poses to compute, and where they go: a view's, a query's, or those that particles are born on.
#[derive(Clone, Copy)]
pub(crate) struct PoseBatch<'a> {
    pub lods: &'a Buffer<LodInfo>,
    pub work: &'a Buffer<LodWork>,
    pub jobs: &'a Buffer<PoseJob>,
    pub totals: &'a Buffer<ViewTotals>,
    pub palettes: &'a Buffer<Vec4>,
}

impl<'a> PoseBatch<'a> {
    /// The jobs that selection has listed for a view.
    pub(super) fn of_view(crowd: Crowd<'a>, work: &'a ViewWork) -> Self {
        Self {
            lods: &crowd.models.lods.buffer,
            work: &work.lods,
            jobs: &work.jobs,
            totals: &work.totals,
            palettes: &work.palettes,
        }
    }
}

/// Poses a view's jobs. For motion vectors, a second dispatch takes those that are posed from the `previous` frame.
pub(crate) fn record(
    recorder: &mut Recorder,
    crowd: Crowd,
    work: &ViewWork,
    previous: Option<&PreviousFrame>,
) -> Result<(), GpuError> {
    let batch = PoseBatch::of_view(crowd, work);
    for model in crowd.animated_models() {
        call(crowd, model, batch).dispatch_indirect(recorder, &work.pose_groups, model.slot)?;
        if let Some(previous) = previous {
            call_from(crowd, model, batch, previous.pose_inputs(), previous.had_actors(model.slot))
                .push(&ModelParams { argument: JOB_PREVIOUS, ..model.params() })
                .dispatch_indirect(recorder, &work.pose_groups, model.slot)?;
        }
    }
    Ok(())
}

/// The kernel that poses a model's jobs in this frame, with one invocation for each.
pub(crate) fn call<'a>(crowd: Crowd<'a>, model: GpuModel<'a>, batch: PoseBatch<'a>) -> Call<'a> {
    call_from(crowd, model, batch, crowd.pose_inputs(), model.entry.has_actors)
}

/// The kernel for actors is much the larger, so a model without any runs another.
fn call_from<'a>(
    crowd: Crowd<'a>,
    model: GpuModel<'a>,
    batch: PoseBatch<'a>,
    inputs: PoseInputs<'a>,
    has_actors: bool,
) -> Call<'a> {
    let mut call = if has_actors {
        bind_blend(Call::compute(&shaders::DEFORM_POSE_ACTORS_COMP), crowd, inputs).write("totals", batch.totals)
    } else {
        Call::compute(&shaders::DEFORM_POSE_POSE_COMP)
    };
    for name in ["tracks", "keys", "steps", "binds"] {
        call = call.read(name, model.buffer(name));
    }
    call.read("lods", batch.lods)
        .read("work", batch.work)
        .read("jobs", batch.jobs)
        .read("own_morphs", inputs.own_morphs)
        .write("palettes", batch.palettes)
        .push(&model.params())
}

/// Binds what `deform/pose/blend.glsl` declares, and the transforms that IK needs.
pub(crate) fn bind_blend<'a>(call: Call<'a>, crowd: Crowd<'a>, inputs: PoseInputs<'a>) -> Call<'a> {
    call.read("actor_params", inputs.actor_params)
        .read("heights", &crowd.actors.heights)
        .read("actors", inputs.actors)
        .read("arena", inputs.arena)
        .read("layer_states", inputs.layer_states)
        .read("graph_values", inputs.graph_values)
        .read("clips", &crowd.models.clips.buffer)
        .read("playbacks", inputs.playbacks)
        .access("transforms", inputs.transforms)
}
