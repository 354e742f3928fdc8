//! Depth 1: a finished picture

use throng::embed::Recording;

use super::frame::record_view;
use super::types::*;
use super::view::{ThrongRect, ThrongView, ThrongVkImage};
use crate::boundary::prelude::*;

/// A picture in an image of yours.
#[repr(C)]
pub struct ThrongVkDrawDesc {
    pub struct_size: usize,
    pub commands: VkCommandBuffer,
    /// Its jitter is ignored.
    pub view: ThrongView,
    /// A colour attachment of one sample. It gets linear light in a float format, and else sRGB.
    pub target: ThrongVkImage,
    /// For a split screen. The rest of the target stays as it is.
    pub rect: ThrongRect,
}

/// Draws a scene with its background and the settings' effects.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_draw(
    renderer: ThrongRenderer,
    scene: ThrongScene,
    desc: In<ThrongVkDrawDesc>,
) -> ThrongResult {
    call(|| {
        let desc = desc.desc("desc")?;
        renderer.with_state(|state| record_view(state, scene, desc.commands, |frame| desc.record(frame)))
    })
}

impl ThrongVkDrawDesc {
    pub(super) fn record(&self, frame: &mut Recording) -> Result {
        let (view, target) = (self.view.get(), self.target.get());
        // SAFETY: the header asks for the same promises about the image.
        Ok(unsafe {
            match self.rect.given() {
                Some((offset, size)) => frame.draw_part(&view, &target, offset, size),
                None => frame.draw(&view, &target),
            }
        }?)
    }
}
