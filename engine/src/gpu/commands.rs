//! The `vkCmd` calls. The recorder is the only caller: it keeps commands in a valid order and puts the barriers between
//! them.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString};

use ash::vk;

use super::batches::Batches;
use super::device::c_text;
use super::{
    Access, Barrier, DepthBias, Descriptor, DescriptorPools, Device, GpuError, Image, ImageView, Pipeline, RawBuffer,
    Rect, TextureTable,
};

/// A command buffer that is being recorded.
pub(crate) struct Commands {
    /// Null in a dry run.
    raw: Cell<vk::CommandBuffer>,
    /// Where further command buffers come from; `None` for an application's.
    batches: Option<Batches>,
    /// Those that are open, from the outermost.
    labels: RefCell<Vec<CString>>,
    device: Device,
}

/// An image that is drawn to, and what happens to its contents first.
#[derive(Clone, Copy)]
pub(crate) struct Attachment<'a> {
    pub view: ImageView<'a>,
    pub load: vk::AttachmentLoadOp,
}

/// Makes one `vkCmd` call on a [`Commands`].
macro_rules! record {
    ($commands:ident.$call:ident($($argument:expr),*)) => {
        if !$commands.device.is_dry() {
            // SAFETY: the command buffer is recording, by the contract of `Commands::new`, and every resource is destroyed
            // only after the frame that is being recorded has finished.
            unsafe { $commands.device.raw().$call($commands.raw(), $($argument),*) }
        }
    };
}

impl Commands {
    /// # Safety
    /// `raw` is a primary command buffer of the device's queue family. It is recording, outside rendering, and nothing
    /// else uses it while the result lives.
    pub unsafe fn new(device: &Device, raw: vk::CommandBuffer) -> Self {
        Self { raw: Cell::new(raw), batches: None, labels: RefCell::default(), device: device.clone() }
    }

    /// Begins the first of a frame's command buffers.
    pub(super) fn in_batches(device: &Device, batches: Batches) -> Result<Self, GpuError> {
        // SAFETY: it has just been begun, and is given to nothing else.
        Ok(Self { batches: Some(batches.clone()), ..unsafe { Self::new(device, batches.begin_next()?) } })
    }

    /// Commands that go nowhere, for a [dry run](Device::for_dry_run).
    pub fn dry(device: &Device) -> Self {
        assert!(device.is_dry(), "only a dry run can do without a command buffer");
        // SAFETY: nothing is recorded on such a device.
        unsafe { Self::new(device, vk::CommandBuffer::null()) }
    }

    pub(super) fn raw(&self) -> vk::CommandBuffer {
        self.raw.get()
    }

    pub fn can_split(&self) -> bool {
        self.batches.is_some()
    }

    /// Goes on in a new command buffer, which will be a submission of its own, if it can. This is outside rendering.
    pub fn split(&self) -> Result<(), GpuError> {
        let Some(batches) = &self.batches else { return Ok(()) };
        let next = batches.begin_next()?;
        let labels = self.labels.borrow();
        labels.iter().for_each(|_| self.record_label_end());
        self.raw.set(next);
        labels.iter().for_each(|name| self.record_label(name));
        Ok(())
    }

    /// Leaves an image ready for a use outside the frame, whether or not that was recorded to its end.
    pub fn hand_over(&self, image: &Image, access: Access) {
        let mut state = image.state.get();
        state.advance(access).into_iter().for_each(|barrier| self.barrier(None, &[(image, barrier)]));
        image.state.set(state);
    }

    pub fn begin_label(&self, name: &str) {
        if self.device.debug().is_some() {
            self.record_label(self.labels.borrow_mut().push_mut(c_text(name)));
        }
    }

    pub fn end_label(&self) {
        if self.labels.borrow_mut().pop().is_some() {
            self.record_label_end();
        }
    }

    fn record_label(&self, name: &CStr) {
        if let Some(debug) = self.device.debug() {
            // SAFETY: the command buffer is recording.
            unsafe {
                debug.cmd_begin_debug_utils_label(self.raw(), &vk::DebugUtilsLabelEXT::default().label_name(name))
            }
        }
    }

    fn record_label_end(&self) {
        if let Some(debug) = self.device.debug() {
            // SAFETY: the command buffer is recording, and has an open label.
            unsafe { debug.cmd_end_debug_utils_label(self.raw()) }
        }
    }

    /// One barrier for all buffers, which is all that drivers distinguish, and one for each image.
    pub fn barrier(&self, buffers: Option<Barrier>, images: &[(&Image, Barrier)]) {
        let memory = buffers.map(|Barrier { from, to }| {
            let barrier = vk::MemoryBarrier2::default().src_stage_mask(from.stages).src_access_mask(from.flags);
            barrier.dst_stage_mask(to.stages).dst_access_mask(to.flags)
        });
        let of_image = |&(image, Barrier { from, to }): &(&Image, Barrier)| {
            vk::ImageMemoryBarrier2::default()
                .src_stage_mask(from.stages)
                .src_access_mask(from.flags)
                .old_layout(from.layout)
                .dst_stage_mask(to.stages)
                .dst_access_mask(to.flags)
                .new_layout(to.layout)
                .image(image.raw)
                .subresource_range(image.desc.whole().base_array_layer(image.first_layer))
        };
        let images: Vec<_> = images.iter().map(of_image).collect();
        let info = vk::DependencyInfo::default().memory_barriers(memory.as_slice()).image_memory_barriers(&images);
        record!(self.cmd_pipeline_barrier2(&info));
    }

    pub fn fill(&self, buffer: &RawBuffer, bytes: u64, word: u32) {
        record!(self.cmd_fill_buffer(buffer.raw, 0, bytes, word));
    }

    pub fn copy(&self, from: &RawBuffer, to: &RawBuffer, regions: &[vk::BufferCopy]) {
        record!(self.cmd_copy_buffer(from.raw, to.raw, regions));
    }

    pub fn copy_to_image(&self, from: &RawBuffer, to: &Image, region: vk::BufferImageCopy) {
        record!(self.cmd_copy_buffer_to_image(from.raw, to.raw, vk::ImageLayout::TRANSFER_DST_OPTIMAL, &[region]));
    }

    pub fn copy_from_image(&self, from: &Image, to: &RawBuffer, region: vk::BufferImageCopy) {
        record!(self.cmd_copy_image_to_buffer(from.raw, vk::ImageLayout::TRANSFER_SRC_OPTIMAL, to.raw, &[region]));
    }

    pub fn bind(
        &self,
        pools: &mut DescriptorPools,
        pipeline: &Pipeline,
        descriptors: &[Descriptor],
        table: Option<&TextureTable>,
        push: &[u8],
    ) -> Result<(), GpuError> {
        if self.device.is_dry() {
            return Ok(());
        }
        let set = pools.set_of(pipeline, descriptors)?;
        record!(self.cmd_bind_pipeline(pipeline.bind_point(), pipeline.raw));
        record!(self.cmd_bind_descriptor_sets(pipeline.bind_point(), pipeline.layout, 0, &[set], &[]));
        if let Some(table) = table {
            record!(self.cmd_bind_descriptor_sets(pipeline.bind_point(), pipeline.layout, 1, &[table.set], &[]));
        }
        if !push.is_empty() {
            record!(self.cmd_push_constants(pipeline.layout, pipeline.stages, 0, push));
        }
        Ok(())
    }

    pub fn dispatch(&self, x: u32, y: u32) {
        record!(self.cmd_dispatch(x, y, 1));
    }

    pub fn dispatch_indirect(&self, args: &RawBuffer, offset: u64) {
        record!(self.cmd_dispatch_indirect(args.raw, offset));
    }

    /// Draws to `area` of the attachments, which is also the viewport.
    pub fn begin_rendering(&self, colors: &[Attachment], depth: Option<Attachment>, area: Rect) {
        let describe = |attachment: &Attachment, layout| {
            let info = vk::RenderingAttachmentInfo::default().image_view(attachment.view.raw).image_layout(layout);
            info.load_op(attachment.load).store_op(vk::AttachmentStoreOp::STORE)
        };
        let Rect { origin: [x, y], size: [width, height] } = area;
        let area =
            vk::Rect2D { offset: vk::Offset2D { x: x as i32, y: y as i32 }, extent: vk::Extent2D { width, height } };
        let colors: Vec<_> =
            colors.iter().map(|color| describe(color, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)).collect();
        let depth = depth.map(|depth| describe(&depth, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL));
        let mut info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        let viewport =
            vk::Viewport::default().x(x as f32).y(y as f32).width(width as f32).height(height as f32).max_depth(1.0);
        record!(self.cmd_begin_rendering(&info));
        record!(self.cmd_set_viewport(0, &[viewport]));
        record!(self.cmd_set_scissor(0, &[area]));
    }

    pub fn set_depth_bias(&self, bias: DepthBias) {
        record!(self.cmd_set_depth_bias(bias.constant, 0.0, bias.slope));
    }

    pub fn end_rendering(&self) {
        record!(self.cmd_end_rendering());
    }

    pub fn draw(&self, vertices: u32) {
        record!(self.cmd_draw(vertices, 1, 0, 0));
    }

    pub fn draw_indirect(&self, args: &RawBuffer, index: u32) {
        let offset = u64::from(index) * size_of::<vk::DrawIndirectCommand>() as u64;
        record!(self.cmd_draw_indirect(args.raw, offset, 1, 0));
    }

    pub fn draw_indexed_indirect(&self, indices: &RawBuffer, args: &RawBuffer, commands: std::ops::Range<u32>) {
        let stride = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
        let most = self.device.limits().max_draw_indirect_count;
        record!(self.cmd_bind_index_buffer(indices.raw, 0, vk::IndexType::UINT32));
        for first in commands.clone().step_by(most as usize) {
            let offset = u64::from(first) * u64::from(stride);
            record!(self.cmd_draw_indexed_indirect(args.raw, offset, most.min(commands.end - first), stride));
        }
    }
}
