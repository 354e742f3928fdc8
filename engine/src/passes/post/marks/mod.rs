//! Marks on characters. A kernel finds those of the characters in view. Outlines are then traced in the G-buffer, and rings and
//! bars are indirect draws. All are drawn after TAA and tone mapping, at the picture's own size.

mod outlines;
mod quads;

use glam::{UVec2, Vec2};
use throng_shaders as shaders;
use throng_shaders::layout::{DrawArgs, MarkParams, MarkedInstance};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, TransientImages};
use crate::gpu_scene::{Crowd, MarkBuffers};
use crate::passes::keep_if;
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::visibility::select::ViewWork;

/// What one view keeps for marks.
pub(crate) struct MarkLists {
    /// The characters in view that have a ring or a bar.
    marked: Buffer<MarkedInstance>,
    marked_count: Buffer<u32>,
    /// That of the rings, and that of the bars.
    draws: Buffer<DrawArgs>,
    /// A word for each character's slot, which `post/marks/rules.glsl` describes.
    outlines: Buffer<u32>,
    /// Not 0 for each tile of the screen in which an outlined character shows.
    tiles: Buffer<u32>,
    /// `None` without outlines or without TAA.
    history: Option<outlines::History>,
}

impl MarkLists {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            marked: Buffer::new(device, "marked instances", 0)?,
            marked_count: Buffer::new(device, "count of marked instances", 1)?,
            draws: Buffer::new(device, "draws of rings and bars", 2)?,
            outlines: Buffer::new(device, "characters' outlines", 0)?,
            tiles: Buffer::new(device, "outlined tiles", 0)?,
            history: None,
        })
    }

    /// Makes room for every one of `slots` characters to be marked, in a G-buffer of this `size`.
    pub fn fit(
        &mut self,
        device: &Device,
        marks: &MarkBuffers,
        slots: usize,
        size: [u32; 2],
        has_taa: bool,
    ) -> Result<(), GpuError> {
        let has_outlines = marks.has_outlines();
        self.marked.resize(if marks.has_rings() || marks.has_bars() { slots } else { 0 })?;
        self.outlines.resize(if has_outlines { slots } else { 0 })?;
        self.tiles.resize(if has_outlines { outlines::tile_count(size) } else { 0 })?;
        self.history.take_if(|history| history.size() != size);
        keep_if(has_outlines && has_taa, &mut self.history, || outlines::History::new(device, size))
    }

    pub fn forget_history(&mut self) {
        self.history = None;
    }

    /// Ends a frame that has drawn the view.
    pub fn end_frame(&mut self) {
        self.history.iter_mut().for_each(outlines::History::end_frame);
    }
}

/// The marks of one view in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Marks<'a> {
    pub buffers: &'a MarkBuffers,
    pub lists: &'a MarkLists,
    pub crowd: Crowd<'a>,
    pub gbuffer: &'a GBuffer,
    pub images: &'a TransientImages,
    /// The size of the finished picture.
    pub picture_size: [u32; 2],
    /// How far the G-buffer is moved against that picture.
    pub jitter_px: Vec2,
}

impl<'a> Marks<'a> {
    fn params(&self, argument: u32) -> MarkParams {
        let render_scale = self.gbuffer.size()[1] as f32 / self.picture_size[1] as f32;
        // Jitter moves an outline's edge by up to a pixel, and its history must reach that far.
        let reach_px = (self.buffers.widest_outline_px * render_scale).ceil() as i32;
        MarkParams {
            picture_size_px: UVec2::from(self.picture_size).as_vec2(),
            jitter_px: self.jitter_px,
            reach_px: reach_px + i32::from(self.lists.history.is_some()),
            argument,
            ..self.buffers.params
        }
    }

    /// Binds what `post/marks/picture.glsl` declares.
    fn bind_picture(&self, call: Call<'a>, argument: u32) -> Call<'a> {
        call.read("view", self.crowd.view).read("styles", &self.buffers.styles).push(&self.params(argument))
    }

    /// The same for `post/marks/place.glsl`, which includes that file.
    fn bind_placement(&self, call: Call<'a>, argument: u32) -> Call<'a> {
        self.bind_picture(self.crowd.bind_outfits(call), argument)
            .read("transforms", &self.crowd.characters.transforms)
            .read("headers", &self.crowd.characters.headers)
            .read("mark_models", &self.buffers.models)
            .read("rules", &self.buffers.rules)
            .read("graph_values", &self.crowd.actors.graph_values)
    }

    /// The same for `post/marks/rules.glsl`, which includes that one.
    fn bind_rules(&self, call: Call<'a>, argument: u32) -> Call<'a> {
        self.bind_placement(call, argument)
            .read("actors", &self.crowd.actors.records)
            .read("layer_states", &self.crowd.actors.layer_states)
            .read("graphs", &self.buffers.graphs)
            .write("outlines", &self.lists.outlines)
    }

    /// Finds the marks of the characters in view. It comes before they are drawn.
    pub fn list(&self, recorder: &mut Recorder, work: &ViewWork) -> Result<(), GpuError> {
        let Self { buffers, lists, crowd, .. } = *self;
        let MarkParams { first_bar, first_outline, .. } = buffers.params;
        let draw = |first, end| DrawArgs { first_instance: first, instance_count: end - first, ..DrawArgs::default() };
        recorder.upload(&lists.draws, &[draw(0, first_bar), draw(first_bar, first_outline)])?;
        recorder.fill(&[&lists.marked_count, &lists.tiles], 0);
        self.bind_rules(Call::compute(&shaders::POST_MARKS_LIST_COMP), 0)
            .read("visible_instances", &work.visible_instances)
            .read("totals", &work.totals)
            .write("marked", &lists.marked)
            .write("marked_count", &lists.marked_count)
            .write("draws", &lists.draws)
            .dispatch_indirect(recorder, &work.visible_groups, 0)?;
        for depth in (1..=buffers.attachment_depth).filter(|_| buffers.has_outlines()) {
            self.bind_rules(Call::compute(&shaders::POST_MARKS_INHERIT_COMP), depth << 24 | buffers.attachment_count)
                .read("attachments", &crowd.actors.attachments)
                .dispatch(recorder, buffers.attachment_count)?;
        }
        Ok(())
    }
}
