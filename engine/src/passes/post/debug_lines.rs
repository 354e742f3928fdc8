//! Looking into a frame: debug views, skeletons, bounds, and what is under a pixel.

use ash::vk;
use throng_shaders::layout::{Affine, Attachment, ModelParams, OutputParams, PickRequest, View, ViewTotals};
use throng_shaders::{self as shaders, Shader};

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image, RasterState};
use crate::gpu_scene::Crowd;
use crate::passes::post;
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::screen;
use crate::passes::shade::lighting::Lighting;
use crate::passes::simulate::attachments;
use crate::passes::visibility::select::ViewWork;

/// The most joints that are drawn in all.
const JOINTS: usize = 1 << 16;

/// `show` is one of the `SHOW_` constants, and `target` is of the G-buffer's size.
pub(crate) fn show(
    recorder: &mut Recorder,
    lighting: &Lighting,
    gbuffer: &GBuffer,
    show: u32,
    target: &Image,
) -> Result<(), GpuError> {
    let call =
        lighting.bind_deferred(screen(&shaders::SHADE_DEBUG_VIEW_FRAG), gbuffer).specialize(post::encoding(target));
    Raster::cover(recorder, &[target], call.push(&OutputParams { show, ..post::params_of(target) }))
}

/// The G-buffer is full.
pub(crate) fn pick(
    recorder: &mut Recorder,
    view: &Buffer<View>,
    gbuffer: &GBuffer,
    joint_queries: &Buffer<PickRequest>,
) -> Result<(), GpuError> {
    let call = gbuffer.bind(Call::compute(&shaders::POST_PICKING_COMP)).read("view", view);
    call.write("joint_queries", joint_queries).dispatch(recorder, joint_queries.len() as u32)
}

fn lines<'a>(vertex: &'static Shader, crowd: Crowd<'a>, target: &Image) -> Call<'a> {
    let state = RasterState { topology: vk::PrimitiveTopology::LINE_LIST, ..RasterState::default() };
    Call::draw(vertex, &shaders::POST_DEBUG_LINES_LINE_FRAG)
        .state(state)
        .specialize(post::encoding(target))
        .read("view", crowd.view)
}

/// Lines over the finished picture.
pub(crate) struct DebugLines {
    boxes: Buffer<u32>,
    asked: Buffer<u32>,
    joint_queries: Buffer<Attachment>,
    joint_results: Buffer<Affine>,
}

impl DebugLines {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            boxes: Buffer::new(device, "draw of bounds", 4)?,
            asked: Buffer::new(device, "count of skeletons' joints", 1)?,
            joint_queries: Buffer::new(device, "skeletons' questions", JOINTS)?,
            joint_results: Buffer::new(device, "skeletons' joints", JOINTS)?,
        })
    }

    pub fn draw_bounds(
        &self,
        recorder: &mut Recorder,
        crowd: Crowd,
        work: &ViewWork,
        target: &Image,
    ) -> Result<(), GpuError> {
        recorder.upload(&self.boxes, &[24, 0, 0, 0])?;
        recorder.copy_bytes((&work.totals, std::mem::offset_of!(ViewTotals, visible_instances)), (&self.boxes, 4), 4);
        let call = lines(&shaders::POST_DEBUG_LINES_BOUNDS_VERT, crowd, target)
            .read("visible_instances", &work.visible_instances)
            .read("transforms", &crowd.characters.transforms)
            .read("headers", &crowd.characters.headers)
            .read("playbacks", &crowd.characters.playbacks)
            .read("actors", &crowd.actors.records)
            .read("models", &crowd.models.infos.buffer)
            .read("clips", &crowd.models.clips.buffer);
        let mut raster = Raster::continuing(&[target.view()], None);
        raster.draw_indirect(call, &self.boxes);
        raster.record(recorder)
    }

    pub fn draw_skeletons(
        &self,
        recorder: &mut Recorder,
        crowd: Crowd,
        work: &ViewWork,
        target: &Image,
    ) -> Result<(), GpuError> {
        recorder.fill(&[&self.asked, &self.joint_queries], 0);
        let moving = || crowd.models.resident().filter(|(_, model)| model.moves());
        for (slot, model) in moving() {
            Call::compute(&shaders::POST_DEBUG_LINES_SKELETONS_COMP)
                .read("visible_instances", &work.visible_instances)
                .read("totals", &work.totals)
                .read("headers", &crowd.characters.headers)
                .read("parents", model.buffer("parents"))
                .write("asked", &self.asked)
                .write("joint_queries", &self.joint_queries)
                .push(&ModelParams { argument: slot as u32, ..model.params() })
                .dispatch_indirect(recorder, &work.visible_groups, 0)?;
        }
        attachments::answer(
            recorder,
            crowd,
            (&self.joint_queries, &self.joint_results),
            moving().map(|(slot, _)| slot),
        )?;
        let call =
            lines(&shaders::POST_DEBUG_LINES_BONES_VERT, crowd, target).read("joint_queries", &self.joint_queries);
        let call = call.read("joint_results", &self.joint_results);
        Raster::continuing(&[target.view()], None).with(call, 2 * JOINTS as u32).record(recorder)
    }
}
