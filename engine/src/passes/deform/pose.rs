//! Samples clips and walks skeletons, into palettes of joint matrices.
//!
//! An actor's pose takes three kernels before the walk: its blend list, the blend of each joint, and IK. Each is small enough for
//! many waves to fit a GPU at once, and they hand their results on in the pose's own palette.

use glam::Vec4;
use throng_shaders as shaders;
use throng_shaders::layout::{
    DEFORM_BLEND, DEFORM_POSE, DeformParams, JOB_PREVIOUS, LodInfo, LodWork, PoseJob, ViewTotals,
};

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
    /// Says which parts the characters in a shared pose show.
    pub shared_poses: &'a Buffer<u32>,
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
            shared_poses: &work.shared_poses,
        }
    }
}

/// Poses a view's due jobs, of all models at once. For motion vectors, those that are posed from the `previous` frame follow.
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
    let mut all = steps(crowd, batch);
    if let Some(previous) = previous {
        all.extend(steps_from(crowd, batch, previous.pose_inputs(), previous.had_actors, JOB_PREVIOUS));
    }
    all.into_iter().try_for_each(|step| step.call.dispatch_indirect(recorder, &work.deform_groups, step.size as usize))
}

/// One of the dispatches that pose jobs.
pub(super) struct Step<'a> {
    pub call: Call<'a>,
    /// One of the `DEFORM_` constants.
    pub size: u32,
}

/// The dispatches that pose this frame's jobs, in order.
pub(super) fn steps<'a>(crowd: Crowd<'a>, batch: PoseBatch<'a>) -> Vec<Step<'a>> {
    steps_from(crowd, batch, crowd.pose_inputs(), crowd.models.has_actors, 0)
}

fn steps_from<'a>(
    crowd: Crowd<'a>,
    batch: PoseBatch<'a>,
    inputs: PoseInputs<'a>,
    has_actors: bool,
    frame: u32,
) -> Vec<Step<'a>> {
    let over_jobs = |kernel| {
        Call::compute(kernel)
            .read("lods", batch.lods)
            .read("work", batch.work)
            .read("jobs", batch.jobs)
            .push(&DeformParams { lod_count: batch.lod_count, frame })
    };
    let over_actors = |kernel| bind_actors(over_jobs(kernel), crowd, inputs).write("workspace", batch.palettes);
    let mut steps = Vec::new();
    if has_actors {
        let list = bind_blend_list(over_actors(&shaders::DEFORM_POSE_BLEND_LIST_COMP), crowd, inputs);
        steps.push(Step { call: list.read("models", &crowd.models.infos.buffer), size: DEFORM_POSE });
        let blend = bind_keys(over_actors(&shaders::DEFORM_POSE_BLEND_COMP), crowd);
        steps.push(Step { call: crowd.bind_models(blend, &["steps"]), size: DEFORM_BLEND });
    }
    if has_actors && crowd.models.has_ik() {
        let ik = crowd.bind_models(over_actors(&shaders::DEFORM_POSE_IK_COMP), &["steps"]);
        let call = bind_ground(ik, crowd).read("transforms", inputs.transforms).write("totals", batch.totals);
        steps.push(Step { call, size: DEFORM_POSE });
    }
    let walk = crowd.bind_models(bind_keys(over_jobs(&shaders::DEFORM_POSE_WALK_COMP), crowd), &["steps", "binds"]);
    let call = crowd
        .bind_outfits(walk)
        .read("shared_poses", batch.shared_poses)
        .read("own_morphs", inputs.own_morphs)
        .write("palettes", batch.palettes);
    steps.push(Step { call, size: DEFORM_POSE });
    steps
}

/// Binds what `common/actors.glsl` declares.
pub(crate) fn bind_actors<'a>(call: Call<'a>, crowd: Crowd<'a>, inputs: PoseInputs<'a>) -> Call<'a> {
    call.read("actor_params", inputs.actor_params)
        .read("heights", &crowd.actors.heights)
        .read("actors", inputs.actors)
        .read("arena", inputs.arena)
}

/// Binds the level that `deform/pose/ik.glsl` plants feet on.
pub(crate) fn bind_ground<'a>(call: Call<'a>, crowd: Crowd<'a>) -> Call<'a> {
    crowd.actors.level.bind(call).specialize(crowd.actors.level.specialization())
}

/// Binds what `deform/pose/blend_list.glsl` declares beyond that.
pub(crate) fn bind_blend_list<'a>(call: Call<'a>, crowd: Crowd<'a>, inputs: PoseInputs<'a>) -> Call<'a> {
    call.read("layer_states", inputs.layer_states)
        .read("graph_values", inputs.graph_values)
        .read("clips", &crowd.models.clips.buffer)
        .read("playbacks", inputs.playbacks)
}

/// Binds what `deform/pose/keys.glsl` and `deform/pose/build.glsl` declare.
pub(crate) fn bind_keys<'a>(call: Call<'a>, crowd: Crowd<'a>) -> Call<'a> {
    crowd.bind_models(call, &["tracks", "keys", "builds"]).read("models", &crowd.models.infos.buffer)
}
