//! Finds joints in the world: for attachments and lights to ride on, and for the host's questions.

use throng_shaders::layout::{Affine, Attachment, ModelParams};

use super::pose::bind_blend;
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, GpuError};
use crate::mirror::Crowd;

/// Places the attachments of each depth and parent's model in turn. `unwritten` only fills a binding.
pub(crate) fn place(
    frame: &mut Frame,
    crowd: Crowd,
    mut groups: impl Iterator<Item = (u32, usize)>,
    unwritten: &Buffer<Affine>,
) -> Result<(), GpuError> {
    groups.try_for_each(|group| dispatch(frame, crowd, group, &crowd.actors.attachments, unwritten))
}

/// Finds the joints of these questions, whose characters are of these models.
pub(crate) fn answer(
    frame: &mut Frame,
    crowd: Crowd,
    (questions, answers): (&Buffer<Attachment>, &Buffer<Affine>),
    mut models: impl Iterator<Item = usize>,
) -> Result<(), GpuError> {
    models.try_for_each(|model| dispatch(frame, crowd, (0, model), questions, answers))
}

fn dispatch(
    frame: &mut Frame,
    crowd: Crowd,
    (depth, slot): (u32, usize),
    list: &Buffer<Attachment>,
    answers: &Buffer<Affine>,
) -> Result<(), GpuError> {
    let Some(model) = crowd.models.get(slot) else { return Ok(()) };
    let pending = u32::from(!model.is_resident());
    bind_blend(Call::compute(&throng_shaders::ATTACH_ATTACH_COMP), crowd, crowd.now())
        .read("view", crowd.view)
        .read("tracks", model.buffer("tracks"))
        .read("keys", model.buffer("keys"))
        .read("parents", model.buffer("parents"))
        .read("looks", &crowd.characters.looks)
        .read("attachments", list)
        .write("answers", answers)
        .push(&ModelParams { argument: pending << 31 | depth << 16 | slot as u32, ..model.params() })
        .dispatch(frame, list.len() as u32)
}
