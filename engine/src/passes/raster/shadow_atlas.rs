//! The shadow atlas: one depth image that holds a rectangle for each shadow view.

use ash::vk;
use glam::UVec2;
use throng_shaders::layout::ShadowView;

use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{Device, GpuError, Image, ImageDesc, Rect, Shape};

/// Gives each shadow view a place for its size. They lie in a grid of squares that hold the largest: on one page, or on several
/// if the device allows no image as wide as that grid.
pub(crate) fn pack(views: &mut [ShadowView], max_image_side: u32) {
    let side = views.iter().map(|view| view.size_px.max_element() as u32).max().unwrap_or(1);
    let columns = (views.len() as f32).sqrt().ceil() as u32;
    let columns = columns.min(max_image_side / side).max(1);
    for (index, view) in (0u32..).zip(views) {
        view.origin_px = (UVec2::new(index % columns, index / columns % columns) * side).as_vec2();
        view.page = (index / columns.pow(2)) as f32;
        view.page_px = (columns * side) as f32;
    }
}

pub(super) fn rect_of(view: &ShadowView) -> Rect {
    Rect { origin: view.origin_px.as_uvec2().into(), size: view.size_px.as_uvec2().into() }
}

/// Of the smallest atlas that holds these views. Without any, it is one texel.
fn desc_for(views: &[ShadowView], format: vk::Format) -> ImageDesc {
    let side = views.first().map_or(1, |view| view.page_px as u32);
    let pages = 1 + views.iter().map(|view| view.page as u32).max().unwrap_or(0);
    let desc = ImageDesc::attachment([side; 2], format);
    ImageDesc { shape: Shape::Array(pages), ..desc }
}

pub(crate) struct ShadowAtlas {
    pub image: Image,
    name: &'static str,
}

impl ShadowAtlas {
    /// It is one texel until it is [fitted](Self::fit).
    pub fn new(device: &Device, name: &'static str, format: vk::Format) -> Result<Self, GpuError> {
        Ok(Self { image: Image::new(device, name, desc_for(&[], format))?, name })
    }

    /// Makes room for views that have been [packed](pack).
    pub fn fit(&mut self, device: &Device, views: &[ShadowView]) -> Result<(), GpuError> {
        let desc = desc_for(views, self.image.desc.format);
        if self.image.desc != desc {
            self.image = Image::new(device, self.name, desc)?;
        }
        Ok(())
    }

    /// Clears whole pages, which a GPU does without writing their texels.
    pub fn clear(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let pages = self.image.desc.whole().layer_count;
        (0..pages).try_for_each(|page| Raster::clearing(&[], Some(self.image.layer(page))).record(recorder))
    }

    /// Draws over what a view's rectangle holds.
    pub fn drawing(&self, view: &ShadowView) -> Raster<'_> {
        Raster::continuing(&[], Some(self.image.layer(view.page as u32))).within(rect_of(view))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(count: usize, side: u32, max_image_side: u32) -> Vec<[u32; 3]> {
        let mut views = vec![ShadowView { size_px: glam::Vec2::splat(side as f32), ..ShadowView::default() }; count];
        pack(&mut views, max_image_side);
        views.iter().map(|view| [view.origin_px.x, view.origin_px.y, view.page].map(|at| at as u32)).collect()
    }

    #[test]
    fn views_share_a_page_as_far_as_the_device_allows() {
        assert_eq!(places(4, 100, 4096), [[0, 0, 0], [100, 0, 0], [0, 100, 0], [100, 100, 0]]);
        assert_eq!(places(5, 100, 299)[3..], [[100, 100, 0], [0, 0, 1]]);
        assert_eq!(places(2, 4096, 4096), [[0, 0, 0], [0, 0, 1]]);
    }
}
