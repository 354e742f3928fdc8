//! The images of an application's scene.

use glam::Vec2;

use super::image::HostImage;
use super::view::DepthOrder;
use crate::RenderError;
use crate::gpu::{Misuse, Rect};
use crate::scene::error::require;

/// A part of an image, in pixels from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// Its top left corner.
    pub offset: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

/// An application's scene, for [`Recording::compose`](super::Recording::compose). The images are of one size.
///
/// The colour and the depth may be multisampled alike. Each sample is then tested by itself, so the application's edges stay smooth
/// in front of the crowd. The crowd's own edges have one sample a pixel.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Composition {
    /// Linear light, times the environment's exposure, in a float or an sRGB format.
    pub color: HostImage,
    /// Between the camera's planes, beyond which nothing is drawn. It is made to be sampled, too.
    pub depth: HostImage,
    /// How that counts.
    pub depth_order: DepthOrder,
    /// Of two or four signed floats. It gets, in red and green, the pixels to the right and down to where each surface was in
    /// the last frame, without either frame's jitter. Default `None`.
    pub motion: Option<HostImage>,
    /// It multiplies those pixels, to give the application's sign and units. For "now less before, in texture coordinates" it is
    /// -1 over the size. Default 1.
    pub motion_scale: Vec2,
    /// The part of the images that the view has, on a split screen. Default `None`, which is all of them.
    pub viewport: Option<Viewport>,
}

impl Composition {
    /// Without motion vectors.
    pub fn new(color: HostImage, depth: HostImage, depth_order: DepthOrder) -> Self {
        Self { color, depth, depth_order, motion: None, motion_scale: Vec2::ONE, viewport: None }
    }

    /// Checks that its parts agree, and returns its viewport.
    pub(super) fn checked_viewport(&self) -> Result<Rect, RenderError> {
        let Self { color, depth, motion, motion_scale, .. } = self;
        if let Some(other) = motion.iter().chain([depth]).find(|image| image.size != color.size) {
            return Err(Misuse::CompositionSizes { color: color.size, other: other.size }.into());
        }
        if depth.samples != color.samples {
            return Err(
                Misuse::Samples { image: "the depth", samples: depth.samples, rule: "as many as the colour" }.into()
            );
        }
        require(motion_scale.is_finite(), "motion_scale", "finite", motion_scale)?;
        let Viewport { offset, size } = self.viewport.unwrap_or(Viewport { offset: [0; 2], size: color.size });
        Ok(color.rect(offset, size)?)
    }
}
