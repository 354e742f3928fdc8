//! Draws characters' bounds and skeletons, and a level's navigation mesh, over the finished picture.

use std::mem::offset_of;

use ash::vk;
use throng_shaders::layout::{Affine, Attachment, ViewTotals};
use throng_shaders::{self as shaders, Shader};

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image, RasterState, Sampling};
use crate::gpu_scene::Crowd;
use crate::passes::output;
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::simulate::attachments;
use crate::passes::visibility::cells::Cells;
use crate::passes::visibility::select::ViewWork;

/// The most joints that are drawn in all.
const MOST_JOINTS: usize = 1 << 16;
/// Two for each of a box's twelve edges.
const BOX_VERTICES: u32 = 24;

pub(crate) struct DebugLines {
    /// A `VkDrawIndirectCommand`, with an instance for each box.
    box_draw: Buffer<u32>,
    joint_count: Buffer<u32>,
    joint_queries: Buffer<Attachment>,
    joint_results: Buffer<Affine>,
}

fn lines<'a>(vertex: &'static Shader, crowd: Crowd<'a>, target: &Image) -> Call<'a> {
    as_lines(Call::draw(vertex, &shaders::POST_DEBUG_LINES_LINE_FRAG), crowd, target)
}

fn as_lines<'a>(call: Call<'a>, crowd: Crowd<'a>, target: &Image) -> Call<'a> {
    call.state(RasterState { topology: vk::PrimitiveTopology::LINE_LIST, ..RasterState::default() })
        .specialize(output::encoding(target))
        .read("view", crowd.view)
}

pub(crate) fn draw_navigation_mesh(
    recorder: &mut Recorder,
    crowd: Crowd,
    gbuffer: &GBuffer,
    target: &Image,
) -> Result<(), GpuError> {
    let call = Call::draw(&shaders::POST_DEBUG_LINES_NAVMESH_VERT, &shaders::POST_DEBUG_LINES_ON_SURFACE_FRAG);
    let call = as_lines(crowd.actors.bind_level(call), crowd, target)
        .sample("depth", &gbuffer.depth, Sampling::EXACT)
        .push(&target.desc.size.map(|side| side as f32));
    Raster::continuing(&[target.view()], None).with(call, 2 * crowd.actors.level.corner_count() as u32).record(recorder)
}

impl DebugLines {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            box_draw: Buffer::new(device, "draw of bounds", 4)?,
            joint_count: Buffer::new(device, "count of skeletons' joints", 1)?,
            joint_queries: Buffer::new(device, "skeletons' joint queries", MOST_JOINTS)?,
            joint_results: Buffer::new(device, "skeletons' joints", MOST_JOINTS)?,
        })
    }

    pub fn draw_bounds(
        &self,
        recorder: &mut Recorder,
        crowd: Crowd,
        cells: &Cells,
        work: &ViewWork,
        target: &Image,
    ) -> Result<(), GpuError> {
        recorder.upload(&self.box_draw, &[BOX_VERTICES, 0, 0, 0])?;
        let count_at = offset_of!(ViewTotals, visible_instances);
        let instance_count_at = offset_of!(vk::DrawIndirectCommand, instance_count);
        recorder.copy_bytes(&work.totals, count_at..count_at + size_of::<u32>(), &self.box_draw, instance_count_at);
        let call = lines(&shaders::POST_DEBUG_LINES_BOUNDS_VERT, crowd, target)
            .read("visible_instances", &work.visible_instances)
            .read("places", &cells.places)
            .read("character_bounds", &cells.character_bounds);
        let mut raster = Raster::continuing(&[target.view()], None);
        raster.draw_indirect(call, &self.box_draw, 0);
        raster.record(recorder)
    }

    pub fn draw_skeletons(
        &self,
        recorder: &mut Recorder,
        crowd: Crowd,
        work: &ViewWork,
        target: &Image,
    ) -> Result<(), GpuError> {
        recorder.fill(&[&self.joint_count, &self.joint_queries], 0);
        crowd
            .bind_models(Call::compute(&shaders::POST_DEBUG_LINES_SKELETONS_COMP), &["parents"])
            .read("models", &crowd.models.infos.buffer)
            .read("visible_instances", &work.visible_instances)
            .read("totals", &work.totals)
            .read("headers", &crowd.characters.headers)
            .write("joint_count", &self.joint_count)
            .write("joint_queries", &self.joint_queries)
            .dispatch_indirect(recorder, &work.visible_groups, 0)?;
        attachments::query_joints(recorder, crowd, &self.joint_queries, &self.joint_results)?;
        let call = lines(&shaders::POST_DEBUG_LINES_BONES_VERT, crowd, target)
            .read("joint_queries", &self.joint_queries)
            .read("joint_results", &self.joint_results);
        Raster::continuing(&[target.view()], None).with(call, 2 * MOST_JOINTS as u32).record(recorder)
    }
}
