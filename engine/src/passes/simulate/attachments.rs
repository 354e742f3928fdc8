//! Finds joints in the world: for attachments and lights to ride on, and for the host's questions.

use throng_shaders::layout::{Affine, Attachment, ModelParams};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::Crowd;
use crate::passes::deform::pose::bind_blend;

/// Places the attachments of each depth and parent's model in turn. `unwritten` only fills a binding.
pub(crate) fn place(
    recorder: &mut Recorder,
    crowd: Crowd,
    mut groups: impl Iterator<Item = (u32, usize)>,
    unwritten: &Buffer<Affine>,
) -> Result<(), GpuError> {
    groups.try_for_each(|group| dispatch(recorder, crowd, group, &crowd.actors.attachments, unwritten))
}

/// Finds the joints of these questions, whose characters are of these models.
pub(crate) fn answer(
    recorder: &mut Recorder,
    crowd: Crowd,
    (joint_queries, joint_results): (&Buffer<Attachment>, &Buffer<Affine>),
    mut models: impl Iterator<Item = usize>,
) -> Result<(), GpuError> {
    models.try_for_each(|model| dispatch(recorder, crowd, (0, model), joint_queries, joint_results))
}

fn dispatch(
    recorder: &mut Recorder,
    crowd: Crowd,
    (depth, slot): (u32, usize),
    list: &Buffer<Attachment>,
    joint_results: &Buffer<Affine>,
) -> Result<(), GpuError> {
    let Some(model) = crowd.models.get(slot) else { return Ok(()) };
    let pending = u32::from(!model.is_resident());
    bind_blend(Call::compute(&throng_shaders::SIMULATE_ATTACHMENTS_COMP), crowd, crowd.now())
        .read("view", crowd.view)
        .read("tracks", model.buffer("tracks"))
        .read("keys", model.buffer("keys"))
        .read("parents", model.buffer("parents"))
        .read("headers", &crowd.characters.headers)
        .read("attachments", list)
        .write("joint_results", joint_results)
        .push(&ModelParams { argument: pending << 31 | depth << 16 | slot as u32, ..model.params() })
        .dispatch(recorder, list.len() as u32)
}
