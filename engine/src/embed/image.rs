//! An application's images.

use ash::vk::{self, FormatFeatureFlags as Can, ImageLayout as Layout};

use crate::RenderError;
use crate::gpu::{Device, GpuError, Image, ImageDesc, Misuse, Rect, Shape};
use crate::scene::error::require;

/// One layer of an application's image, at its first mipmap. It has optimal tiling, is made to be an
/// attachment, and belongs to the renderer's queue family. Throng's barriers wait for all earlier commands, and make what it
/// wrote visible to all later ones. They change a stencil's layout with its depth's.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HostImage {
    /// The image.
    pub image: vk::Image,
    /// A two-dimensional view of that layer and mipmap, with the identity swizzle; of depth, without the stencil.
    pub view: vk::ImageView,
    /// The view's.
    pub format: vk::Format,
    /// In pixels.
    pub size: [u32; 2],
    /// Default 0.
    pub layer: u32,
    /// Only a [`Composition`](super::Composition)'s images may have more than one. Default 1.
    pub samples: u32,
    /// The layout that it is in. `UNDEFINED` gives up its contents.
    pub layout_before: Layout,
    /// The layout that it is left in, even if the call that it was given to fails. Only an image that is empty or null is not
    /// touched.
    pub layout_after: Layout,
}

/// Those that hold a signed number of pixels in red and in green.
const MOTION_FORMATS: [vk::Format; 4] = [
    vk::Format::R16G16_SFLOAT,
    vk::Format::R32G32_SFLOAT,
    vk::Format::R16G16B16A16_SFLOAT,
    vk::Format::R32G32B32A32_SFLOAT,
];

/// What an image is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// All of it is replaced.
    Picture,
    /// It is drawn over.
    Color,
    Motion,
    Depth,
    /// It is drawn into.
    ShadowMap,
    /// It is sampled.
    ReceivedShadowMap,
}

impl HostImage {
    /// Its first layer, between these two layouts.
    pub fn new(
        image: vk::Image,
        view: vk::ImageView,
        format: vk::Format,
        size: [u32; 2],
        layouts: [Layout; 2],
    ) -> Self {
        Self { image, view, format, size, layer: 0, samples: 1, layout_before: layouts[0], layout_after: layouts[1] }
    }

    /// Checks that Vulkan can be asked to change its layout. A received shadow map has so many `layers`, and needs no view.
    pub(super) fn borrow(&self, device: &Device, layers: Option<u32>) -> Result<Image, GpuError> {
        if self.size.contains(&0) {
            return Err(GpuError::EmptyTarget);
        }
        let is_null = self.image == vk::Image::null() || self.view == vk::ImageView::null() && layers.is_none();
        if is_null && !device.is_dry() {
            return Err(Misuse::NullHandle { what: "an image and its view" }.into());
        }
        if matches!(self.layout_after, Layout::UNDEFINED | Layout::PREINITIALIZED) {
            return Err(Misuse::LayoutAfter { layout: self.layout_after }.into());
        }
        let desc = ImageDesc {
            shape: layers.map_or(Shape::Flat, Shape::Array),
            ..ImageDesc::attachment(self.size, self.format)
        };
        let mut image = Image::borrowed(self.image, self.view, desc, self.layer, self.layout_before);
        image.samples = self.samples;
        Ok(image)
    }

    /// The part of it of this size, at `offset` from its top left.
    pub(super) fn rect(&self, offset: [u32; 2], size: [u32; 2]) -> Result<Rect, Misuse> {
        if (0..2).any(|axis| u64::from(offset[axis]) + u64::from(size[axis]) > self.size[axis].into()) {
            return Err(Misuse::PartOutsideTarget { offset, size, target: self.size });
        }
        Ok(Rect { origin: offset, size })
    }

    fn check_samples(&self, device: &Device, image: &'static str, role: Role) -> Result<(), Misuse> {
        let limits = device.limits();
        let supported = match role {
            Role::Color | Role::Motion => limits.framebuffer_color_sample_counts,
            Role::Depth => limits.framebuffer_depth_sample_counts & limits.sampled_image_depth_sample_counts,
            _ => vk::SampleCountFlags::TYPE_1,
        };
        if self.samples.is_power_of_two() && supported.contains(vk::SampleCountFlags::from_raw(self.samples)) {
            return Ok(());
        }
        let rule =
            if supported == vk::SampleCountFlags::TYPE_1 { "one sample" } else { "a number that the device supports" };
        Err(Misuse::Samples { image, samples: self.samples, rule })
    }

    pub(super) fn check(&self, device: &Device, role: Role) -> Result<(), GpuError> {
        let (image, needs, rule) = match role {
            Role::Picture | Role::Color => {
                ("a colour image", Can::COLOR_ATTACHMENT_BLEND, "one that can be blended into")
            }
            Role::Motion => ("the motion", Can::COLOR_ATTACHMENT, "of two or four signed floats"),
            Role::Depth => {
                ("the depth", Can::DEPTH_STENCIL_ATTACHMENT | Can::SAMPLED_IMAGE, "of depth that can be sampled")
            }
            Role::ShadowMap => ("a shadow map", Can::DEPTH_STENCIL_ATTACHMENT, "of depth"),
            Role::ReceivedShadowMap => ("a shadow map", Can::SAMPLED_IMAGE, "of depth that can be sampled"),
        };
        let is_of_its_kind = match (role, ImageDesc::attachment(self.size, self.format).is_depth()) {
            (Role::Picture | Role::Color, is_depth) => !is_depth,
            (Role::Motion, _) => MOTION_FORMATS.contains(&self.format),
            (Role::Depth | Role::ShadowMap | Role::ReceivedShadowMap, is_depth) => is_depth,
        };
        let limit = device.limits().max_image_dimension2_d.into();
        if !is_of_its_kind || !device.supports(self.format, needs) {
            Err(Misuse::Format { image, format: self.format, rule }.into())
        } else if role != Role::Picture && self.layout_before == Layout::UNDEFINED {
            Err(Misuse::UndefinedLayoutBefore.into())
        } else if let Some(needed) = self.size.into_iter().map(u64::from).find(|&side| side > limit) {
            Err(GpuError::TooLarge { what: "the application's image".to_owned(), needed, limit, unit: "pixels a side" })
        } else {
            Ok(self.check_samples(device, image, role)?)
        }
    }
}

/// An application's cube map of light, which is sampled with linear filtering.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HostCubeMap {
    /// The image, whose first six layers are the faces.
    pub image: vk::Image,
    /// A cube view of those.
    pub view: vk::ImageView,
    /// The view's, of floats or normalised numbers.
    pub format: vk::Format,
    /// Of the view, from the image's first.
    pub mip_levels: u32,
    /// The layout that it is in, and is left in.
    pub layout: Layout,
}

impl HostCubeMap {
    /// From its fields.
    pub fn new(image: vk::Image, view: vk::ImageView, format: vk::Format, mip_levels: u32, layout: Layout) -> Self {
        Self { image, view, format, mip_levels, layout }
    }

    pub(super) fn borrow(&self, device: &Device) -> Result<Image, RenderError> {
        require((1..=17).contains(&self.mip_levels), "a cube map's mip_levels", "from 1 to 17", self.mip_levels)?;
        // Nothing reads its size.
        let desc = ImageDesc { shape: Shape::Cube, ..ImageDesc::texture([1; 2], self.format, self.mip_levels) };
        if (self.image == vk::Image::null() || self.view == vk::ImageView::null()) && !device.is_dry() {
            Err(Misuse::NullHandle { what: "a cube map and its view" }.into())
        } else if matches!(self.layout, Layout::UNDEFINED | Layout::PREINITIALIZED) {
            Err(Misuse::UndefinedLayoutBefore.into())
        } else if desc.is_depth() || self.format == vk::Format::UNDEFINED {
            Err(Misuse::Format { image: "a cube map", format: self.format, rule: "of colour" }.into())
        } else {
            Ok(Image::borrowed(self.image, self.view, desc, 0, self.layout))
        }
    }
}
