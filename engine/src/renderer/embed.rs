//! The entry points for an application that owns the command buffers.
#![allow(unsafe_code, reason = "the application vouches for its own Vulkan handles")]

use ash::vk;

use super::{RenderError, Renderer};
use crate::gpu::{Access, Commands, Image};
use crate::{Camera, Scene};

/// An application's image that a frame is drawn to. Its contents are replaced.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target {
    /// A colour attachment of one mipmap, one layer and one sample.
    pub image: vk::Image,
    /// A view of all of it.
    pub view: vk::ImageView,
    /// The view's. A float format gets linear colour, and any other gets sRGB.
    pub format: vk::Format,
    /// In pixels.
    pub size: [u32; 2],
    /// The layout that it is left in, visible to all later commands.
    pub final_layout: vk::ImageLayout,
}

impl Target {
    /// A target that is left as a colour attachment.
    pub fn new(image: vk::Image, view: vk::ImageView, format: vk::Format, size: [u32; 2]) -> Self {
        Self { image, view, format, size, final_layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL }
    }
}

impl Renderer {
    /// Records one whole frame, uploads included, as frame number [`frames_recorded`](Self::frames_recorded). It never
    /// submits or waits.
    ///
    /// # Safety
    /// - `commands` is a primary command buffer of the renderer's [`Gpu`](crate::Gpu) and queue family. It is recording,
    ///   and outside rendering.
    /// - It is submitted exactly once, after the renderer's earlier frames, even if this returns an error.
    /// - `target` is what its fields say, and lives until the frame has finished.
    /// - The renderer is not dropped until every frame that it recorded has finished.
    pub unsafe fn record(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &mut Scene,
        camera: &Camera,
        target: &Target,
    ) -> Result<(), RenderError> {
        // SAFETY: it is the caller's first promise.
        let commands = unsafe { Commands::new(&self.device, commands) };
        let image = Image::borrowed(target.image, target.view, target.size, target.format);
        self.draw(&commands, scene, camera, &image, Access::ANY.in_layout(target.final_layout))
    }

    /// Frees what only the first `count` frames used, and makes the last of them the one that
    /// [`stats`](Self::stats) describes.
    ///
    /// # Safety
    /// The device has finished the first `count` frames that this renderer recorded.
    pub unsafe fn frames_finished(&mut self, count: u64) {
        self.retire_frames(count);
    }
}
