//! Flat triangles over the finished picture.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use throng_shaders::layout::OverlayCorner;

use super::error::{SceneError, require};
use crate::model::Image;

/// A corner of an [`Overlay`]'s triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OverlayVertex {
    /// From the top left of the target.
    pub position_px: Vec2,
    /// In the atlas, from 0 to 1.
    pub uv: Vec2,
    /// sRGB premultiplied by its alpha. It multiplies the atlas.
    pub color: [u8; 4],
}

/// Textured triangles that are blended in order over the finished picture: what an interface library such as egui or Dear
/// ImGui makes. They stay until they are cleared, and are uploaded with each frame.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub(crate) atlas: Option<Arc<Image>>,
    pub(crate) corners: Vec<OverlayCorner>,
    pub(crate) indices: Vec<u32>,
}

impl Overlay {
    /// Sets the one texture, in sRGB premultiplied by its alpha. Without one it is white. It is uploaded when it is
    /// another `Arc` than in the last frame.
    pub fn set_atlas(&mut self, atlas: Arc<Image>) -> Result<(), SceneError> {
        let bytes = atlas.rgba.len();
        let sides = [atlas.width, atlas.height];
        let fits = sides.iter().all(|side| (1..=4096).contains(side)) && bytes == 4 * (sides[0] * sides[1]) as usize;
        require(fits, "the atlas", "1 to 4,096 pixels a side, of 4 bytes", format_args!("{sides:?} in {bytes} bytes"))?;
        self.atlas = Some(atlas);
        Ok(())
    }

    /// The texture that [`set_atlas`](Self::set_atlas) has set, if any.
    pub fn atlas(&self) -> Option<&Arc<Image>> {
        self.atlas.as_ref()
    }

    /// Adds triangles, which show only between the top left and the bottom right corner in `clip_px`.
    pub fn add(
        &mut self,
        vertices: impl IntoIterator<Item = OverlayVertex>,
        indices: &[u32],
        clip_px: [Vec2; 2],
    ) -> Result<(), SceneError> {
        require(indices.len().is_multiple_of(3), "the number of indices", "a multiple of 3", indices.len())?;
        let first = self.corners.len();
        let clip_px = Vec4::from((clip_px[0], clip_px[1]));
        self.corners.extend(vertices.into_iter().map(|OverlayVertex { position_px, uv, color }| OverlayCorner {
            clip_px,
            position_px,
            uv,
            color: u32::from_le_bytes(color),
            ..OverlayCorner::default()
        }));
        if let Some(index) = indices.iter().find(|&&index| index as usize >= self.corners.len() - first) {
            self.corners.truncate(first);
            return require(false, "an index", "less than the number of vertices", index);
        }
        self.indices.extend(indices.iter().map(|index| first as u32 + index));
        Ok(())
    }

    /// Removes the triangles, and keeps the atlas.
    pub fn clear(&mut self) {
        self.corners.clear();
        self.indices.clear();
    }
}
