//! Your views and images

use throng::embed::{DepthOrder, HostImage, View};
use throng::glam::Vec2;

use super::types::*;
use crate::boundary::prelude::*;
use crate::render::camera::ThrongCamera;

/// Which end of the range from 0 to 1 is near.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongDepthOrder {
    /// 0 is.
    Standard,
    /// 1 is.
    Reversed,
}

/// One of a frame's views.
#[repr(C)]
pub struct ThrongView {
    /// Its `near_m` and `far_m` are also the planes of your depth.
    pub camera: ThrongCamera,
    /// Each view that a frame draws or composes of a scene has its own, under which it keeps its images and its
    /// history.
    pub id: u32,
    /// How far you move your picture to the right and down, for your own temporal anti-aliasing: at most a pixel.
    pub jitter_px: [f32; 2],
}

/// A part of an image, from its top left. All zero is the whole image.
#[repr(C)]
pub struct ThrongRect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// One layer of an image of yours, at its first mipmap. It has optimal tiling, belongs to the renderer's queue family,
/// and lives until the frame has finished. Throng records the barriers on both sides of its use.
#[repr(C)]
pub struct ThrongVkImage {
    pub image: VkImage,
    /// Two-dimensional, of that layer and mipmap, with the identity swizzle; of depth, without the stencil.
    pub view: VkImageView,
    /// The view's.
    pub format: VkFormat,
    pub width: u32,
    pub height: u32,
    pub layer: u32,
    /// Only the images that are composed into may have more than one. Default 1.
    pub samples: u32,
    /// The layout that it is in. VK_IMAGE_LAYOUT_UNDEFINED gives up its contents.
    pub layout_before: VkImageLayout,
    /// The layout that it is left in. Default: the same. A call that fails leaves it there too, unless the fault is in
    /// a pointer, a `struct_size`, an enum or a handle, or the frame has not simulated the scene: then nothing is
    /// recorded.
    pub layout_after: VkImageLayout,
}

/// The matrix that puts the world where Throng does, jitter included, for a Vulkan viewport that is not flipped.
#[unsafe(no_mangle)]
pub extern "C" fn throng_view_get_matrix(
    view: In<ThrongView>,
    width: u32,
    height: u32,
    depth_order: Raw<ThrongDepthOrder>,
    out_clip_from_world: Out<ThrongMat4>,
) -> ThrongResult {
    call(|| {
        let (view, order) = (view.one("view")?.get(), depth_order.get("depth_order")?);
        view.camera.check()?;
        if width == 0 || height == 0 {
            return Err(Error::invalid("width and height must not be 0"));
        }
        out_clip_from_world.one("out_clip_from_world")?.set(view.clip_from_world([width, height], order).into())
    })
}

impl Raw<ThrongDepthOrder> {
    pub(super) fn get(self, name: &str) -> Result<DepthOrder> {
        self.choose(
            name,
            [(ThrongDepthOrder::Standard, DepthOrder::Standard), (ThrongDepthOrder::Reversed, DepthOrder::Reversed)],
        )
    }
}

impl ThrongView {
    pub(super) fn get(&self) -> View {
        let mut view = View::new(self.camera.get());
        view.id = self.id;
        view.jitter_px = Vec2::from(self.jitter_px);
        view
    }
}

impl ThrongRect {
    /// The offset and the size, unless it stands for the whole image.
    pub(super) fn given(&self) -> Option<([u32; 2], [u32; 2])> {
        Some(([self.x, self.y], [self.width, self.height])).filter(|&rect| rect != Default::default())
    }
}

impl ThrongVkImage {
    pub(super) fn get(&self) -> HostImage {
        let after = if self.layout_after == VkImageLayout::UNDEFINED { self.layout_before } else { self.layout_after };
        let size = [self.width, self.height];
        let mut image = HostImage::new(self.image, self.view, self.format, size, [self.layout_before, after]);
        image.layer = self.layer;
        image.samples = self.samples.or(1);
        image
    }
}
