//! Looking into a frame: debug views, skeletons, bounds, and what is under a pixel.

use ash::vk;
use throng_shaders::layout::{Affine, Attachment, ModelParams, OutputParams, PixelQuestion, Tally, View};
use throng_shaders::{self as shaders, Shader};

use super::gbuffer::GBuffer;
use super::lighting::Lighting;
use super::select::Work;
use super::{attach, post, screen};
use crate::frame::{Call, Frame, Raster};
use crate::gpu::{Buffer, Device, GpuError, Image, RasterState};
use crate::mirror::Crowd;

/// The most joints that are drawn in all.
const JOINTS: usize = 1 << 16;

/// `show` is one of the `SHOW_` constants, and `target` is of the G-buffer's size.
pub(crate) fn show(
    frame: &mut Frame,
    lighting: &Lighting,
    gbuffer: &GBuffer,
    show: u32,
    target: &Image,
) -> Result<(), GpuError> {
    let call = lighting.bind_deferred(screen(&shaders::INSPECT_SHOW_FRAG), gbuffer).switches(post::encoding(target));
    Raster::cover(frame, &[target], call.push(&OutputParams { show, ..post::params_of(target) }))
}

/// The G-buffer is full.
pub(crate) fn pick(
    frame: &mut Frame,
    view: &Buffer<View>,
    gbuffer: &GBuffer,
    questions: &Buffer<PixelQuestion>,
) -> Result<(), GpuError> {
    let call = gbuffer.bind(Call::compute(&shaders::INSPECT_PICK_COMP)).read("view", view);
    call.write("questions", questions).dispatch(frame, questions.len() as u32)
}

fn lines<'a>(vertex: &'static Shader, crowd: Crowd<'a>, target: &Image) -> Call<'a> {
    let state = RasterState { topology: vk::PrimitiveTopology::LINE_LIST, ..RasterState::default() };
    Call::draw(vertex, &shaders::INSPECT_LINE_FRAG)
        .state(state)
        .switches(post::encoding(target))
        .read("view", crowd.view)
}

/// Lines over the finished picture.
pub(crate) struct DebugLines {
    boxes: Buffer<u32>,
    asked: Buffer<u32>,
    questions: Buffer<Attachment>,
    answers: Buffer<Affine>,
}

impl DebugLines {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            boxes: Buffer::new(device, "draw of bounds", 4)?,
            asked: Buffer::new(device, "count of skeletons' joints", 1)?,
            questions: Buffer::new(device, "skeletons' questions", JOINTS)?,
            answers: Buffer::new(device, "skeletons' joints", JOINTS)?,
        })
    }

    pub fn draw_bounds(&self, frame: &mut Frame, crowd: Crowd, work: &Work, target: &Image) -> Result<(), GpuError> {
        frame.upload(&self.boxes, &[24, 0, 0, 0])?;
        frame.copy_bytes((&work.tally, std::mem::offset_of!(Tally, picks)), (&self.boxes, 4), 4);
        let call = lines(&shaders::INSPECT_BOUNDS_VERT, crowd, target)
            .read("picks", &work.picks)
            .read("transforms", &crowd.characters.transforms)
            .read("looks", &crowd.characters.looks)
            .read("playbacks", &crowd.characters.playbacks)
            .read("actors", &crowd.actors.records)
            .read("models", &crowd.models.infos.buffer)
            .read("clips", &crowd.models.clips.buffer);
        let mut raster = Raster::continuing(&[target.view()], None);
        raster.draw_indirect(call, &self.boxes);
        raster.record(frame)
    }

    pub fn draw_skeletons(&self, frame: &mut Frame, crowd: Crowd, work: &Work, target: &Image) -> Result<(), GpuError> {
        frame.fill(&[&self.asked, &self.questions], 0);
        let moving = || crowd.models.resident().filter(|(_, model)| model.moves());
        for (slot, model) in moving() {
            Call::compute(&shaders::INSPECT_SKELETONS_COMP)
                .read("picks", &work.picks)
                .read("tally", &work.tally)
                .read("looks", &crowd.characters.looks)
                .read("parents", model.buffer("parents"))
                .write("asked", &self.asked)
                .write("questions", &self.questions)
                .push(&ModelParams { argument: slot as u32, ..model.params() })
                .dispatch_indirect(frame, &work.pick_groups, 0)?;
        }
        attach::answer(frame, crowd, (&self.questions, &self.answers), moving().map(|(slot, _)| slot))?;
        let call = lines(&shaders::INSPECT_BONES_VERT, crowd, target).read("questions", &self.questions);
        let call = call.read("answers", &self.answers);
        Raster::continuing(&[target.view()], None).with(call, 2 * JOINTS as u32).record(frame)
    }
}
