//! Drawing. Draws are collected first, since their barriers must come before rendering begins.

use std::ops::Range;

use ash::vk::{self, AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};
use throng_shaders::layout::DrawIndexedArgs;

use super::call::Linked;
use super::{Call, Recorder, Uses};
use crate::gpu::{Access, Attachment, Buffer, DepthBias, Formats, GpuError, Image, ImageView, RawBuffer, Rect};

enum Draw<'a> {
    Vertices(u32),
    Indirect(&'a RawBuffer, u32),
    IndexedIndirect { indices: &'a RawBuffer, args: &'a RawBuffer, commands: Range<u32> },
}

/// A set of attachments, and the draws into them.
#[must_use]
pub(crate) struct Raster<'a> {
    colors: Vec<Attachment<'a>>,
    depth: Option<Attachment<'a>>,
    /// What is cleared and drawn to. By default it is all of the attachments.
    area: Rect,
    depth_bias: Option<DepthBias>,
    draws: Vec<(Call<'a>, Draw<'a>)>,
}

impl<'a> Raster<'a> {
    /// Clears the attachments to zeros, which is the far plane for depth.
    pub fn clearing(colors: &[ImageView<'a>], depth: Option<ImageView<'a>>) -> Self {
        Self::new(colors, depth, vk::AttachmentLoadOp::CLEAR)
    }

    /// Draws over what the attachments hold.
    pub fn continuing(colors: &[ImageView<'a>], depth: Option<ImageView<'a>>) -> Self {
        Self::new(colors, depth, vk::AttachmentLoadOp::LOAD)
    }

    /// Records a full-screen triangle, which must write every pixel of `targets`.
    pub fn cover(recorder: &mut Recorder, targets: &[&'a Image], call: Call<'a>) -> Result<(), GpuError> {
        let views: Vec<_> = targets.iter().map(|target| target.view()).collect();
        Self::new(&views, None, vk::AttachmentLoadOp::DONT_CARE).with(call, 3).record(recorder)
    }

    /// Like [`cover`](Self::cover), but keeps what `target` holds, for a shader that blends or discards.
    pub fn cover_over(recorder: &mut Recorder, target: &'a Image, call: Call<'a>) -> Result<(), GpuError> {
        Self::continuing(&[target.view()], None).with(call, 3).record(recorder)
    }

    fn new(colors: &[ImageView<'a>], depth: Option<ImageView<'a>>, load: vk::AttachmentLoadOp) -> Self {
        let attach = |view| Attachment { view, load };
        let size = colors.iter().chain(&depth).next().expect("there is an attachment").image.desc.size;
        Self {
            area: Rect { origin: [0; 2], size },
            colors: colors.iter().copied().map(attach).collect(),
            depth: depth.map(attach),
            depth_bias: None,
            draws: Vec::new(),
        }
    }

    /// Keeps the clear and the draws to a part of the attachments, which clip space then spans.
    pub fn within(self, area: Rect) -> Self {
        Self { area, ..self }
    }

    /// Gives all the draws a depth bias.
    pub fn biased(self, depth_bias: DepthBias) -> Self {
        Self { depth_bias: Some(depth_bias), ..self }
    }

    pub fn draw(&mut self, call: Call<'a>, vertices: u32) {
        self.draws.push((call, Draw::Vertices(vertices)));
    }

    pub fn with(mut self, call: Call<'a>, vertices: u32) -> Self {
        self.draw(call, vertices);
        self
    }

    /// Draws by the `VkDrawIndirectCommand` with this index among those that `args` starts with.
    pub fn draw_indirect(&mut self, call: Call<'a>, args: &'a RawBuffer, index: u32) {
        self.draws.push((call, Draw::Indirect(args, index)));
    }

    pub fn draw_indexed_indirect(
        &mut self,
        call: Call<'a>,
        indices: &'a Buffer<u32>,
        args: &'a Buffer<DrawIndexedArgs>,
        commands: Range<u32>,
    ) {
        self.draws.push((call, Draw::IndexedIndirect { indices, args, commands }));
    }

    fn formats(&self) -> Formats {
        let format = |to: Option<&Attachment>| to.map_or(vk::Format::UNDEFINED, |to| to.view.image.desc.format);
        Formats {
            colors: std::array::from_fn(|at| format(self.colors.get(at))),
            depth: format(self.depth.as_ref()),
            samples: self.colors.iter().chain(&self.depth).next().map_or(1, |to| to.view.image.samples),
        }
    }

    fn uses(&self, draws: &[(Linked<'a>, Draw<'a>)]) -> Uses<'a> {
        let color =
            Access::new(Stages::COLOR_ATTACHMENT_OUTPUT, Flags::COLOR_ATTACHMENT_READ | Flags::COLOR_ATTACHMENT_WRITE);
        let depth = Access::new(
            Stages::EARLY_FRAGMENT_TESTS | Stages::LATE_FRAGMENT_TESTS,
            Flags::DEPTH_STENCIL_ATTACHMENT_READ | Flags::DEPTH_STENCIL_ATTACHMENT_WRITE,
        );
        let colors = self.colors.iter().map(|to| (to, color.in_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)));
        let depth = self.depth.iter().map(|to| (to, depth.in_layout(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL)));
        let uses = colors.chain(depth).fold(Uses::default(), |uses, (to, access)| uses.image(to.view.image, access));
        draws.iter().fold(uses, |uses, (call, draw)| match *draw {
            Draw::Vertices(_) => call.add_uses(uses),
            Draw::Indirect(args, _) => call.add_uses(uses).buffer(args, Access::INDIRECT),
            Draw::IndexedIndirect { indices, args, .. } => {
                call.add_uses(uses).buffer(indices, Access::INDICES).buffer(args, Access::INDIRECT)
            }
        })
    }

    pub fn record(mut self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let formats = self.formats();
        let has_bias = self.depth_bias.is_some();
        let link = |(call, draw): (Call<'a>, _)| Ok((call.with_depth_bias(has_bias).link(recorder, formats)?, draw));
        let draws: Vec<_> = self.draws.drain(..).map(link).collect::<Result<_, GpuError>>()?;
        recorder.prepare(self.uses(&draws));
        recorder.commands.begin_rendering(&self.colors, self.depth, self.area);
        let outcome = draws.into_iter().try_for_each(|(call, draw)| {
            call.record_bindings(recorder)?;
            if let Some(bias) = self.depth_bias {
                recorder.commands.set_depth_bias(bias);
            }
            recorder.commands.begin_label(call.name());
            match draw {
                Draw::Vertices(count) => recorder.commands.draw(count),
                Draw::Indirect(args, index) => recorder.commands.draw_indirect(args, index),
                Draw::IndexedIndirect { indices, args, commands } => {
                    recorder.commands.draw_indexed_indirect(indices, args, commands)
                }
            }
            recorder.commands.end_label();
            recorder.resources.counts.draw_calls += 1;
            Ok(())
        });
        recorder.commands.end_rendering();
        outcome
    }
}
