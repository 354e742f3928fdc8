//! An application's images, and their layouts.

use std::cell::Cell;

use throng::ash::Device;
use throng::ash::vk::{
    self, AccessFlags2 as Access, ImageLayout as Layout, ImageUsageFlags as Usage, PipelineStageFlags2 as Stage,
};
use throng::embed::{HostCubeMap, HostImage};

use crate::{Host, Result};

/// An attachment that knows its layout.
pub struct Image<'a> {
    host: &'a Host,
    raw: vk::Image,
    pub(crate) view: vk::ImageView,
    pub(crate) format: vk::Format,
    pub(crate) size: [u32; 2],
    pub(crate) samples: vk::SampleCountFlags,
    range: vk::ImageSubresourceRange,
    layout: Cell<Layout>,
}

impl<'a> Image<'a> {
    /// Makes a colour attachment, or a depth attachment if the format is `D32_SFLOAT`.
    pub fn new(host: &'a Host, size: [u32; 2], format: vk::Format) -> Result<Self> {
        Self::make(host, size, format, 1, 1)
    }

    /// The same with several samples a pixel.
    pub fn multisampled(host: &'a Host, size: [u32; 2], format: vk::Format, samples: u32) -> Result<Self> {
        Self::make(host, size, format, samples, 1)
    }

    /// Makes a cube map, or six square layers.
    pub fn cube(host: &'a Host, side: u32, format: vk::Format) -> Result<Self> {
        Self::make(host, [side; 2], format, 1, 6)
    }

    fn make(host: &'a Host, size: [u32; 2], format: vk::Format, samples: u32, layers: u32) -> Result<Self> {
        let samples = vk::SampleCountFlags::from_raw(samples);
        let (flags, kind) = match layers {
            6 => (vk::ImageCreateFlags::CUBE_COMPATIBLE, vk::ImageViewType::CUBE),
            _ => (vk::ImageCreateFlags::empty(), vk::ImageViewType::TYPE_2D),
        };
        let (aspect, usage) = match format {
            vk::Format::D32_SFLOAT => (vk::ImageAspectFlags::DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT),
            _ => (vk::ImageAspectFlags::COLOR, Usage::COLOR_ATTACHMENT),
        };
        let device = &host.lent.device;
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(layers);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size[0], height: size[1], depth: 1 })
            .mip_levels(1)
            .flags(flags)
            .array_layers(layers)
            .samples(samples)
            .usage(usage | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let view = vk::ImageViewCreateInfo::default().view_type(kind).format(format).subresource_range(range);
        // SAFETY: the memory meets the image's requirements.
        unsafe {
            let raw = host.own(device.create_image(&info, None)?, Device::destroy_image);
            let memory =
                host.allocate(device.get_image_memory_requirements(raw), vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            device.bind_image_memory(raw, memory, 0)?;
            let view = host.own(device.create_image_view(&view.image(raw), None)?, Device::destroy_image_view);
            Ok(Self { host, raw, view, format, size, samples, range, layout: Cell::new(Layout::UNDEFINED) })
        }
    }

    /// Describes the image for Throng, which leaves it in the layout `after`.
    pub fn lend(&self, after: Layout) -> HostImage {
        let mut lent = HostImage::new(self.raw, self.view, self.format, self.size, [self.layout.replace(after), after]);
        lent.samples = self.samples.as_raw();
        lent
    }

    /// Describes one of its layers for Throng, which leaves it in its layout.
    pub fn lend_layer(&self, layer: u32) -> Result<HostImage> {
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(self.format)
            .subresource_range(self.range.base_array_layer(layer).layer_count(1));
        // SAFETY: the format is the image's own.
        let view = unsafe { self.host.lent.device.create_image_view(&info, None) }?;
        let mut lent = self.lend(self.layout.get());
        lent.view = self.host.own(view, Device::destroy_image_view);
        lent.layer = layer;
        Ok(lent)
    }

    /// Describes a cube map for Throng.
    pub fn lend_cube(&self) -> HostCubeMap {
        HostCubeMap::new(self.raw, self.view, self.format, 1, self.layout.get())
    }

    /// Clears each layer to its colour, or to the red of that if it holds depth.
    pub fn fill(&self, layers: &[[f32; 4]]) -> Result {
        assert_eq!(layers.len(), self.range.layer_count as usize);
        let (device, layout) = (&self.host.lent.device, Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: the image has these layers, and is in that layout.
        self.host.submit(|commands| unsafe {
            self.change_to(commands, layout);
            for (layer, &float32) in (0..).zip(layers) {
                let range = [self.range.base_array_layer(layer).layer_count(1)];
                if self.range.aspect_mask == vk::ImageAspectFlags::DEPTH {
                    let value = vk::ClearDepthStencilValue { depth: float32[0], stencil: 0 };
                    device.cmd_clear_depth_stencil_image(commands, self.raw, layout, &value, &range);
                } else {
                    device.cmd_clear_color_image(commands, self.raw, layout, &vk::ClearColorValue { float32 }, &range);
                }
            }
            self.change_to(commands, Layout::GENERAL);
            Ok(())
        })
    }

    /// The mean of each pixel's samples, of a multisampled colour image.
    pub fn resolved(&self) -> Result<Self> {
        let resolved = Self::new(self.host, self.size, self.format)?;
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(self.range.aspect_mask).layer_count(1);
        let extent = vk::Extent3D { width: self.size[0], height: self.size[1], depth: 1 };
        let all = [vk::ImageResolve::default().src_subresource(layer).dst_subresource(layer).extent(extent)];
        let (from, to) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: the images are alike but for their samples, and are in those layouts.
        self.host.submit(|commands| unsafe {
            self.change_to(commands, from);
            resolved.change_to(commands, to);
            self.host.lent.device.cmd_resolve_image(commands, self.raw, from, resolved.raw, to, &all);
            Ok(())
        })?;
        Ok(resolved)
    }

    /// # Safety
    /// `commands` is recording, outside rendering.
    pub(crate) unsafe fn change_to(&self, commands: vk::CommandBuffer, layout: Layout) {
        let barrier = vk::ImageMemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stage::ALL_COMMANDS)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)
            .old_layout(self.layout.replace(layout))
            .new_layout(layout)
            .image(self.raw)
            .subresource_range(self.range);
        // SAFETY: it is the caller's promise.
        unsafe {
            self.host
                .lent
                .device
                .cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&[barrier]))
        }
    }

    /// Waits for the device, and returns the pixels by rows.
    ///
    /// # Safety
    /// `T` is as large as a pixel.
    pub unsafe fn read<T: bytemuck::Pod>(&self) -> Result<Vec<T>> {
        let host = self.host;
        let device = &self.host.lent.device;
        let [width, height] = self.size;
        let count = (width * height) as usize;
        let info = vk::BufferCreateInfo::default()
            .size((count * size_of::<T>()) as u64)
            .usage(vk::BufferUsageFlags::TRANSFER_DST);
        let all = vk::BufferImageCopy::default()
            .image_subresource(vk::ImageSubresourceLayers::default().aspect_mask(self.range.aspect_mask).layer_count(1))
            .image_extent(vk::Extent3D { width, height, depth: 1 });
        let to_host = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::COPY)
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_stage_mask(Stage::HOST)
            .dst_access_mask(Access::HOST_READ)];
        // SAFETY: the buffer holds the whole image, and is read once the device has finished.
        unsafe {
            let buffer = host.own(device.create_buffer(&info, None)?, Device::destroy_buffer);
            let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = host.allocate(device.get_buffer_memory_requirements(buffer), flags)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            host.submit(|commands| {
                self.change_to(commands, Layout::TRANSFER_SRC_OPTIMAL);
                device.cmd_copy_image_to_buffer(commands, self.raw, Layout::TRANSFER_SRC_OPTIMAL, buffer, &[all]);
                device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&to_host));
                Ok(())
            })?;
            host.wait()?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            Ok(std::slice::from_raw_parts(mapped.cast(), count).to_vec())
        }
    }

    /// Waits for the device, and writes a PNG file.
    pub fn save(&self, path: &str) -> Result {
        assert_eq!(self.format, vk::Format::R8G8B8A8_SRGB);
        // SAFETY: that format has four bytes a pixel.
        let pixels = unsafe { self.read::<[u8; 4]>() }?;
        Ok(image::save_buffer(path, pixels.as_flattened(), self.size[0], self.size[1], image::ColorType::Rgba8)?)
    }
}
