//! Finds joints in the world: for attachments, lights, emitters and cloth to ride on, and for the host's requests. Each walks from
//! one joint up to the root, so it needs no palette and works for a character that no view draws.

use throng_shaders as shaders;
use throng_shaders::layout::{Affine, Attachment, ModelParams};

use crate::Scene;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Crowd, LightBuffers};
use crate::passes::deform::pose::bind_blend;

/// In place of an attachment's depth in its hierarchy, for a dispatch that answers joint queries.
const QUERY_DEPTH: u32 = 0;

/// Whether the scene has anything for [`place`] to do.
pub(crate) fn any(scene: &Scene) -> bool {
    !(scene.actors.attachments.groups.is_empty() && scene.lights.riders.is_empty())
}

/// Puts attached characters on their parents' joints, parents first, and then finds the joints that lights ride on.
pub(crate) fn place(
    recorder: &mut Recorder,
    crowd: Crowd,
    lights: &LightBuffers,
    scene: &Scene,
) -> Result<(), GpuError> {
    for &(depth, model_slot) in scene.actors.attachments.groups.keys() {
        // Placing writes no results, so the lights' only fill the binding.
        dispatch(recorder, crowd, depth, model_slot, &crowd.actors.attachments, &lights.joints)?;
    }
    query_joints(recorder, crowd, &lights.joint_queries, &lights.joints, scene.lights.riders.keys().copied())
}

/// Writes the transform of each queried joint to `results`. The queries' characters are of the models in `model_slots`.
pub(crate) fn query_joints(
    recorder: &mut Recorder,
    crowd: Crowd,
    queries: &Buffer<Attachment>,
    results: &Buffer<Affine>,
    model_slots: impl IntoIterator<Item = usize>,
) -> Result<(), GpuError> {
    for model_slot in model_slots {
        dispatch(recorder, crowd, QUERY_DEPTH, model_slot, queries, results)?;
    }
    Ok(())
}

fn dispatch(
    recorder: &mut Recorder,
    crowd: Crowd,
    depth: u32,
    model_slot: usize,
    list: &Buffer<Attachment>,
    results: &Buffer<Affine>,
) -> Result<(), GpuError> {
    let Some(model) = crowd.model(model_slot) else { return Ok(()) };
    let is_pending = u32::from(!model.entry.is_resident);
    bind_blend(Call::compute(&shaders::SIMULATE_ATTACHMENTS_COMP), crowd, crowd.pose_inputs())
        .read("view", crowd.view)
        .read("tracks", model.buffer("tracks"))
        .read("keys", model.buffer("keys"))
        .read("parents", model.buffer("parents"))
        .read("headers", &crowd.characters.headers)
        .read("attachments", list)
        .write("joint_results", results)
        .push(&ModelParams { argument: is_pending << 31 | depth << 16 | model_slot as u32, ..model.params() })
        .dispatch(recorder, list.len() as u32)
}
