//! Images and their views.

use std::cell::Cell;

use ash::vk;

use super::device::{Allocation, Retired};
use super::error::VulkanResultExt;
use super::identity::Identity;
use super::{Access, Device, GpuError, MemoryKind, MemoryRequest, State};

/// An attachment of this size or more gets an allocation of its own, which lets a driver compress it and place it best.
const DEDICATED_BYTES: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageDesc {
    pub size: [u32; 2],
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub mips: u32,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Flat,
    /// Each layer can be drawn to.
    Array(u32),
    Cube,
}

impl ImageDesc {
    /// An image of one mip level, which is drawn to and then read by shaders.
    pub fn attachment(size: [u32; 2], format: vk::Format) -> Self {
        let mut desc = Self { size, format, usage: vk::ImageUsageFlags::COLOR_ATTACHMENT, mips: 1, shape: Shape::Flat };
        if desc.is_depth() {
            desc.usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
        }
        desc.usage |= vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_SRC;
        desc
    }

    /// An image that is uploaded, and then read by shaders.
    pub fn texture(size: [u32; 2], format: vk::Format, mips: u32) -> Self {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        Self { size, format, usage, mips, shape: Shape::Flat }
    }

    /// The size of a pixel. It is right only for the formats that are read back.
    pub fn pixel_bytes(&self) -> usize {
        if self.format == vk::Format::R32G32B32A32_SFLOAT { 16 } else { 4 }
    }

    fn layers(&self) -> u32 {
        match self.shape {
            Shape::Flat => 1,
            Shape::Array(layers) => layers,
            Shape::Cube => 6,
        }
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        use vk::{Format as F, ImageAspectFlags as Aspect};
        match self.format {
            F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Aspect::DEPTH,
            F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => Aspect::DEPTH | Aspect::STENCIL,
            _ => Aspect::COLOR,
        }
    }

    pub fn is_depth(&self) -> bool {
        self.aspect().contains(vk::ImageAspectFlags::DEPTH)
    }

    pub fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspect())
            .level_count(self.mips)
            .layer_count(self.layers())
    }
}

/// A part of an image, in pixels from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

/// A two-dimensional image. Its state is tracked as a whole.
pub(crate) struct Image {
    pub desc: ImageDesc,
    pub state: Cell<State>,
    /// For an application's image, the first layer that Throng uses.
    pub(super) first_layer: u32,
    /// Only an application's image has more than one.
    pub samples: u32,
    pub(super) raw: vk::Image,
    pub(super) identity: Identity,
    /// The view of the whole image, then one for each layer of an array.
    views: Vec<vk::ImageView>,
    owned: Owned,
}

/// What of an image is Throng's to destroy.
enum Owned {
    Nothing,
    Views(Device),
    All(Device, Option<Allocation>),
}

/// An image, and the part of it that is bound.
#[derive(Clone, Copy)]
pub(crate) struct ImageView<'a> {
    pub image: &'a Image,
    pub(super) raw: vk::ImageView,
}

impl Image {
    pub fn new(device: &Device, name: &str, desc: ImageDesc) -> Result<Self, GpuError> {
        let [width, height] = desc.size;
        let limit = device.limits().max_image_dimension2_d.into();
        let needed = width.max(height).into();
        if needed > limit {
            return Err(GpuError::TooLarge { what: name.to_owned(), needed, limit, unit: "pixels a side" });
        }
        if width.min(height) == 0 {
            return Err(GpuError::EmptyTarget);
        }
        let (kind, flags, layer_views) = match desc.shape {
            Shape::Flat => (vk::ImageViewType::TYPE_2D, vk::ImageCreateFlags::empty(), 0),
            Shape::Array(layers) => (vk::ImageViewType::TYPE_2D_ARRAY, vk::ImageCreateFlags::empty(), layers),
            Shape::Cube => (vk::ImageViewType::CUBE, vk::ImageCreateFlags::CUBE_COMPATIBLE, 0),
        };
        if device.is_dry() {
            let image = Self::borrowed(vk::Image::null(), vk::ImageView::null(), desc, 0, vk::ImageLayout::UNDEFINED);
            return Ok(image.with_null_views(layer_views));
        }
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(desc.mips)
            .array_layers(desc.layers())
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(desc.usage);
        // SAFETY: the size is within the device's limit, and Throng uses only formats that it has checked or that
        // every device has.
        let raw = device.named(unsafe { device.raw().create_image(&info, None) }.of(name)?, name);

        let mut image = Self {
            desc,
            state: Cell::default(),
            first_layer: 0,
            samples: 1,
            raw,
            identity: Identity::new(),
            views: Vec::new(),
            owned: Owned::All(device.clone(), None),
        };
        // SAFETY: the image is new, and the memory is made to its requirements.
        unsafe {
            let allocation = device.allocate(image.memory_request(device, name))?;
            let bound = device.raw().bind_image_memory(raw, allocation.memory.block, allocation.memory.offset);
            image.owned = Owned::All(device.clone(), Some(allocation));
            bound.of(name)?;
        }
        image.views.push(create_view(device, name, raw, desc.format, kind, desc.whole())?);
        for layer in 0..layer_views {
            let name = format!("{name} {layer}");
            let range = desc.whole().base_array_layer(layer).layer_count(1);
            image.views.push(create_view(device, &name, raw, desc.format, vk::ImageViewType::TYPE_2D, range)?);
        }
        Ok(image)
    }

    fn with_null_views(mut self, layers: u32) -> Self {
        self.views.resize(1 + layers as usize, vk::ImageView::null());
        self
    }

    fn memory_request<'a>(&self, device: &Device, name: &'a str) -> MemoryRequest<'a> {
        let mut dedicated = vk::MemoryDedicatedRequirements::default();
        let mut answer = vk::MemoryRequirements2::default().push_next(&mut dedicated);
        let question = vk::ImageMemoryRequirementsInfo2::default().image(self.raw);
        // SAFETY: the image is this device's.
        unsafe { device.raw().get_image_memory_requirements2(&question, &mut answer) };
        let requirements = answer.memory_requirements;
        let attachment = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
        let is_large_attachment = self.desc.usage.intersects(attachment) && requirements.size >= DEDICATED_BYTES;
        // Where a driver requires a dedicated allocation, it also says that it prefers one.
        let dedicated_image = (is_large_attachment || dedicated.prefers_dedicated_allocation != 0).then_some(self.raw);
        MemoryRequest { name, requirements, kind: MemoryKind::Device, is_linear: false, dedicated_image }
    }

    /// Someone else's image from `first_layer` on, which is in `layout`. Its first use waits for all earlier work.
    pub fn borrowed(
        raw: vk::Image,
        view: vk::ImageView,
        desc: ImageDesc,
        first_layer: u32,
        layout: vk::ImageLayout,
    ) -> Self {
        let state = Cell::new(State::after(Access::ANY.in_layout(layout)));
        let identity = Identity::new();
        Self { desc, state, first_layer, samples: 1, raw, identity, views: vec![view], owned: Owned::Nothing }
    }

    /// Gives a borrowed image an array view of its layers, in place of its owner's view.
    pub fn make_array_view(&mut self, device: &Device, name: &str) -> Result<(), GpuError> {
        if !device.is_dry() {
            let mut range = self.desc.whole().base_array_layer(self.first_layer);
            // Only one aspect can be sampled.
            range.aspect_mask &= !vk::ImageAspectFlags::STENCIL;
            let kind = vk::ImageViewType::TYPE_2D_ARRAY;
            self.views = vec![create_view(device, name, self.raw, self.desc.format, kind, range)?];
            self.owned = Owned::Views(device.clone());
        }
        Ok(())
    }

    pub fn view(&self) -> ImageView<'_> {
        ImageView { image: self, raw: self.views[0] }
    }

    pub fn layer(&self, layer: u32) -> ImageView<'_> {
        ImageView { image: self, raw: self.views[1 + layer as usize] }
    }
}

pub(super) fn create_view(
    device: &Device,
    name: &str,
    image: vk::Image,
    format: vk::Format,
    kind: vk::ImageViewType,
    range: vk::ImageSubresourceRange,
) -> Result<vk::ImageView, GpuError> {
    let info = vk::ImageViewCreateInfo::default().image(image).view_type(kind).format(format).subresource_range(range);
    // SAFETY: the image has memory, and the range and format are its own.
    Ok(device.named(unsafe { device.raw().create_image_view(&info, None) }.of(name)?, name))
}

impl Drop for Image {
    fn drop(&mut self) {
        let mut owned = std::mem::replace(&mut self.owned, Owned::Nothing);
        if let Owned::Views(device) | Owned::All(device, _) = &owned {
            self.views.iter().for_each(|&view| device.retire(Retired::View(view)));
        }
        if let Owned::All(device, memory) = &mut owned {
            device.retire(Retired::Image(self.raw));
            memory.take().into_iter().for_each(|memory| device.retire(Retired::Memory(memory)));
        }
    }
}
