//! Finds joints in the world: for attachments, lights, emitters and cloth to ride on, and for the host's requests. Each walks from
//! one joint up to the root, so it needs no palette and works for a character that no view draws.

use throng_shaders as shaders;
use throng_shaders::layout::{Affine, Attachment};

use crate::Scene;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::{Crowd, LightBuffers};
use crate::passes::deform::pose::bind_blend;

/// In place of an attachment's depth in its hierarchy, for a dispatch that answers joint queries.
const QUERY_DEPTH: u32 = 0;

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
    dispatch(recorder, crowd, QUERY_DEPTH, queries, results)
}

fn dispatch(
    recorder: &mut Recorder,
    crowd: Crowd,
    depth: u32,
    list: &Buffer<Attachment>,
    results: &Buffer<Affine>,
) -> Result<(), GpuError> {
    let call = crowd.bind_models(Call::compute(&shaders::SIMULATE_ATTACHMENTS_COMP), &["tracks", "keys", "parents"]);
    bind_blend(call, crowd, crowd.pose_inputs())
        .read("view", crowd.view)
        .read("models", &crowd.models.infos.buffer)
        .read("headers", &crowd.characters.headers)
        .read("attachments", list)
        .write("joint_results", results)
        .push(&depth)
        .dispatch(recorder, list.len() as u32)
}
