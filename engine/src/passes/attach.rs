//! Finds joints in the world: for attachments to ride on, and for the host's questions.

use throng_shaders::layout::{Affine, Attachment, ModelParams};

use super::pose::bind_blend;
use crate::frame::{Call, Frame};
use crate::gpu::{Buffer, Device, GpuError, Pipeline};
use crate::mirror::Crowd;

pub(crate) struct Attach {
    kernel: Pipeline,
    /// Bound where nothing is answered.
    no_answers: Buffer<Affine>,
}

impl Attach {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let kernel = Pipeline::compute(device, &throng_shaders::ATTACH_ATTACH_COMP)?;
        Ok(Self { kernel, no_answers: Buffer::new(device, "no answers", 0)? })
    }

    /// Places the attachments of each depth and parent's model in turn.
    pub fn place(
        &self,
        frame: &mut Frame,
        crowd: Crowd,
        mut groups: impl Iterator<Item = (u32, usize)>,
    ) -> Result<(), GpuError> {
        groups.try_for_each(|group| self.dispatch(frame, crowd, group, &crowd.actors.attachments, &self.no_answers))
    }

    /// Finds the joints of these questions, whose characters are of these models.
    pub fn answer(
        &self,
        frame: &mut Frame,
        crowd: Crowd,
        questions: &[Attachment],
        mut models: impl Iterator<Item = usize>,
    ) -> Result<Buffer<Affine>, GpuError> {
        let (asked, answers) = (
            Buffer::new(frame.device, "questions", questions.len())?,
            Buffer::new(frame.device, "answers", questions.len())?,
        );
        frame.upload(&asked, questions)?;
        models.try_for_each(|model| self.dispatch(frame, crowd, (0, model), &asked, &answers))?;
        Ok(answers)
    }

    fn dispatch(
        &self,
        frame: &mut Frame,
        crowd: Crowd,
        (depth, slot): (u32, usize),
        list: &Buffer<Attachment>,
        answers: &Buffer<Affine>,
    ) -> Result<(), GpuError> {
        let Some(model) = crowd.models.get(slot) else { return Ok(()) };
        let pending = u32::from(!model.is_resident());
        bind_blend(Call::new(&self.kernel), crowd)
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
}
