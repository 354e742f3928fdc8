//! Samples clips and walks skeletons, into palettes of joint matrices.

use glam::Vec4;
use throng_shaders as shaders;
use throng_shaders::layout::{DeformParams, JOB_PREVIOUS, LodInfo, LodWork, PoseJob, ViewTotals};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Crowd, PoseInputs, PreviousFrame};
use crate::passes::visibility::select::ViewWork;

/// Poses to compute, and where they go: a view's, a query's, or those that particles are born on.
#[derive(Clone, Copy)]
pub(super) struct PoseBatch<'a> {
    /// The rows in use of `lods` and `work`.
    pub lod_count: u32,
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
            lod_count: crowd.models.lods.len(),
            lods: &crowd.models.lods.buffer,
            work: &work.lods,
            jobs: &work.jobs,
            totals: &work.totals,
            palettes: &work.palettes,
        }
    }
}

/// Poses a view's jobs, of all models at once. For motion vectors, those that are posed from the `previous` frame follow.
pub(crate) fn record(
    recorder: &mut Recorder,
    crowd: Crowd,
    work: &ViewWork,
    previous: Option<&PreviousFrame>,
) -> Result<(), GpuError> {
    if crowd.animated_models().next().is_none() {
        return Ok(());
    }
    let batch = PoseBatch::of_view(crowd, work);
    let of_previous = previous.map(|it| calls_from(crowd, batch, it.pose_inputs(), it.had_actors, JOB_PREVIOUS));
    for call in calls(crowd, batch).chain(of_previous.into_iter().flatten()) {
        call.dispatch_indirect(recorder, &work.pose_groups, 0)?;
    }
    Ok(())
}

/// The kernels that pose this frame's jobs between them. Each has an invocation for every job.
pub(super) fn calls<'a>(crowd: Crowd<'a>, batch: PoseBatch<'a>) -> impl Iterator<Item = Call<'a>> {
    calls_from(crowd, batch, crowd.pose_inputs(), crowd.models.has_actors, 0)
}

/// The kernel for actors' own poses is much the larger, so those of one clip have another.
fn calls_from<'a>(
    crowd: Crowd<'a>,
    batch: PoseBatch<'a>,
    inputs: PoseInputs<'a>,
    has_actors: bool,
    frame: u32,
) -> impl Iterator<Item = Call<'a>> {
    let of_actors = has_actors.then(|| {
        bind_blend(Call::compute(&shaders::DEFORM_POSE_ACTORS_COMP), crowd, inputs).write("totals", batch.totals)
    });
    std::iter::once(Call::compute(&shaders::DEFORM_POSE_POSE_COMP)).chain(of_actors).map(move |call| {
        crowd
            .bind_models(call, &["tracks", "keys", "steps", "binds"])
            .read("models", &crowd.models.infos.buffer)
            .read("lods", batch.lods)
            .read("work", batch.work)
            .read("jobs", batch.jobs)
            .read("own_morphs", inputs.own_morphs)
            .write("palettes", batch.palettes)
            .push(&DeformParams { lod_count: batch.lod_count, frame })
    })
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
