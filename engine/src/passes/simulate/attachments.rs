//! Finds joints in the world: for attachments, lights, emitters and cloth to ride on, and for the host's requests. Each walks from
//! one joint up to the root, so it needs no palette and works for a character that no view draws.

use glam::UVec4;
use throng_shaders as shaders;
use throng_shaders::layout::{Affine, AttachParams, Attachment, NONE};

use crate::Scene;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Crowd, LightBuffers};
use crate::passes::deform::pose::{bind_actors, bind_blend_list, bind_ground, bind_keys};

/// The most that the workspace takes. A list that needs more is taken in several runs.
const WORKSPACE_BYTES: u64 = 64 << 20;
/// What `simulate/attachments/place.comp` needs beyond an actor's workspace, for the joint that it is blending.
const SPARE_ROWS: u32 = 3;

/// Whether the scene has anything for [`place`] to do.
pub(crate) fn any(scene: &Scene) -> bool {
    !scene.actors.attachments.depths.is_empty() || scene.lights.any_attached()
}

/// Puts attached characters on their parents' joints, parents first, and then finds the joints that lights ride on.
pub(crate) fn place(
    recorder: &mut Recorder,
    crowd: Crowd,
    lights: &LightBuffers,
    scene: &Scene,
) -> Result<(), GpuError> {
    for &depth in scene.actors.attachments.depths.keys() {
        // Placing writes no results, so the lights' only fill the binding.
        dispatch(recorder, crowd, depth, &crowd.actors.attachments, &lights.joints)?;
    }
    if scene.lights.any_attached() {
        query_joints(recorder, crowd, &lights.joint_queries, &lights.joints)?;
    }
    Ok(())
}

/// Writes the transform of each queried joint to `results`.
pub(crate) fn query_joints(
    recorder: &mut Recorder,
    crowd: Crowd,
    queries: &Buffer<Attachment>,
    results: &Buffer<Affine>,
) -> Result<(), GpuError> {
    dispatch(recorder, crowd, NONE, queries, results)
}

/// Finds the joints of those of the `list` whose depth is `depth`.
fn dispatch(
    recorder: &mut Recorder,
    crowd: Crowd,
    depth: u32,
    list: &Buffer<Attachment>,
    results: &Buffer<Affine>,
) -> Result<(), GpuError> {
    let shape = crowd.actors.workspace_shape;
    let workspace_rows = shape.rows() + SPARE_ROWS;
    let most_rows = WORKSPACE_BYTES.min(recorder.device.max_pool_bytes()) as usize / size_of::<UVec4>();
    let run = list.len().min(most_rows / workspace_rows as usize);
    let mut workspace = crowd.actors.joint_workspace.borrow_mut();
    if workspace.len() < run * workspace_rows as usize {
        workspace.reserve(run * workspace_rows as usize)?;
    }

    let inputs = crowd.pose_inputs();
    let kernel = |shader| {
        let call = bind_actors(Call::compute(shader), crowd, inputs);
        call.access("transforms", inputs.transforms).write("workspace", &workspace)
    };
    let over_list = |shader| {
        crowd
            .bind_outfits(bind_keys(kernel(shader), crowd))
            .read("headers", inputs.headers)
            .read("attachments", list)
            .write("joint_results", results)
    };
    let begin = bind_blend_list(over_list(&shaders::SIMULATE_ATTACHMENTS_BEGIN_COMP), crowd, inputs);
    let steps = [
        Some(begin.read("view", crowd.view)),
        (shape.ik_joints > 0).then(|| bind_ground(kernel(&shaders::SIMULATE_ATTACHMENTS_IK_COMP), crowd)),
        Some(crowd.bind_models(over_list(&shaders::SIMULATE_ATTACHMENTS_PLACE_COMP), &["parents"])),
    ];
    for first in (0..list.len()).step_by(run) {
        let count = run.min(list.len() - first) as u32;
        let params = AttachParams { first: first as u32, count, depth, workspace_rows };
        steps.iter().flatten().try_for_each(|step| step.clone().push(&params).dispatch(recorder, count))?;
    }
    Ok(())
}
