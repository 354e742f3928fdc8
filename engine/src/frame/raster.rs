//! Drawing. Draws are collected first, since their barriers must come before rendering begins.

use std::ops::Range;

use ash::vk::{self, AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};
use throng_shaders::layout::DrawIndexedArgs;

use super::{Call, Frame, Uses};
use crate::gpu::{Access, Attachment, Buffer, GpuError, ImageView, RawBuffer};

enum Draw<'a> {
    Vertices(u32),
    Indirect(&'a RawBuffer),
    IndexedIndirect { indices: &'a RawBuffer, args: &'a RawBuffer, commands: Range<u32> },
}

/// A set of attachments, and the draws into them.
#[must_use]
pub(crate) struct Raster<'a> {
    colors: Vec<Attachment<'a>>,
    depth: Option<Attachment<'a>>,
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

    /// For draws that write every pixel.
    pub fn covering(color: ImageView<'a>) -> Self {
        Self::new(&[color], None, vk::AttachmentLoadOp::DONT_CARE)
    }

    fn new(colors: &[ImageView<'a>], depth: Option<ImageView<'a>>, load: vk::AttachmentLoadOp) -> Self {
        let attach = |view| Attachment { view, load };
        Self { colors: colors.iter().copied().map(attach).collect(), depth: depth.map(attach), draws: Vec::new() }
    }

    pub fn draw(&mut self, call: Call<'a>, vertices: u32) {
        self.draws.push((call, Draw::Vertices(vertices)));
    }

    /// `args` starts with a `VkDrawIndirectCommand`.
    pub fn draw_indirect(&mut self, call: Call<'a>, args: &'a RawBuffer) {
        self.draws.push((call, Draw::Indirect(args)));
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

    fn uses(&self) -> Uses<'a> {
        let color =
            Access::new(Stages::COLOR_ATTACHMENT_OUTPUT, Flags::COLOR_ATTACHMENT_READ | Flags::COLOR_ATTACHMENT_WRITE);
        let depth = Access::new(
            Stages::EARLY_FRAGMENT_TESTS | Stages::LATE_FRAGMENT_TESTS,
            Flags::DEPTH_STENCIL_ATTACHMENT_READ | Flags::DEPTH_STENCIL_ATTACHMENT_WRITE,
        );
        let colors = self.colors.iter().map(|to| (to, color.in_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)));
        let depth = self.depth.iter().map(|to| (to, depth.in_layout(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL)));
        let uses = colors.chain(depth).fold(Uses::default(), |uses, (to, access)| uses.image(to.view.image, access));
        self.draws.iter().fold(uses, |uses, (call, draw)| match *draw {
            Draw::Vertices(_) => call.add_uses(uses),
            Draw::Indirect(args) => call.add_uses(uses).buffer(args, Access::INDIRECT),
            Draw::IndexedIndirect { indices, args, .. } => {
                call.add_uses(uses).buffer(indices, Access::INDICES).buffer(args, Access::INDIRECT)
            }
        })
    }

    pub fn record(self, frame: &mut Frame) -> Result<(), GpuError> {
        frame.prepare(self.uses());
        frame.commands.begin_rendering(&self.colors, self.depth);
        let outcome = self.draws.into_iter().try_for_each(|(call, draw)| {
            call.record_bindings(frame)?;
            match draw {
                Draw::Vertices(count) => frame.commands.draw(count),
                Draw::Indirect(args) => frame.commands.draw_indirect(args),
                Draw::IndexedIndirect { indices, args, commands } => {
                    frame.commands.draw_indexed_indirect(indices, args, commands)
                }
            }
            frame.resources.counts.draw_calls += 1;
            Ok(())
        });
        frame.commands.end_rendering();
        outcome
    }
}
