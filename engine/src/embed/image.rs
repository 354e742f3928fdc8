//! An application's images.

use ash::vk::{self, FormatFeatureFlags as Can, ImageLayout as Layout};

use crate::gpu::{Access, Device, GpuError, Image, ImageDesc, Misuse};

/// One layer of an application's image, at its first mipmap. It has one sample and optimal tiling, is made to be an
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
    ShadowMap,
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
        Self { image, view, format, size, layer: 0, layout_before: layouts[0], layout_after: layouts[1] }
    }

    /// Checks that Vulkan can be asked to change its layout.
    pub(super) fn borrow(&self) -> Result<Image, GpuError> {
        if self.size.contains(&0) {
            Err(GpuError::EmptyTarget)
        } else if self.image == vk::Image::null() || self.view == vk::ImageView::null() {
            Err(Misuse::NullHandle { what: "an image and its view" }.into())
        } else if matches!(self.layout_after, Layout::UNDEFINED | Layout::PREINITIALIZED) {
            Err(Misuse::LayoutAfter { layout: self.layout_after }.into())
        } else {
            Ok(Image::borrowed(
                self.image,
                self.view,
                ImageDesc::attachment(self.size, self.format),
                self.layer,
                self.layout_before,
            ))
        }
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
        };
        let is_of_its_kind = match (role, ImageDesc::attachment(self.size, self.format).is_depth()) {
            (Role::Picture | Role::Color, is_depth) => !is_depth,
            (Role::Motion, _) => MOTION_FORMATS.contains(&self.format),
            (Role::Depth | Role::ShadowMap, is_depth) => is_depth,
        };
        let limit = device.limits().max_image_dimension2_d.into();
        if !is_of_its_kind || !device.supports(self.format, needs) {
            Err(Misuse::Format { image, format: self.format, rule }.into())
        } else if role != Role::Picture && self.layout_before == Layout::UNDEFINED {
            Err(Misuse::UndefinedLayoutBefore.into())
        } else if let Some(needed) = self.size.into_iter().map(u64::from).find(|&side| side > limit) {
            Err(GpuError::TooLarge { what: "the application's image".to_owned(), needed, limit, unit: "pixels a side" })
        } else {
            Ok(())
        }
    }

    pub(super) fn access_after(&self) -> Access {
        Access::ANY.in_layout(self.layout_after)
    }
}
