//! From egui's output to the engine's overlay.

use std::sync::Arc;

use anyhow::Result;
use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive, Vertex};
use egui::{Pos2, TextureId, TexturesDelta};
use throng::glam::{Vec2, vec2};
use throng::model::Image;
use throng::{Overlay, OverlayVertex};

/// Nothing shows pictures, so the fonts' atlas is the only texture.
#[derive(Default)]
pub struct OverlayPainter {
    atlas: Option<Arc<Image>>,
}

impl OverlayPainter {
    fn change_atlas(&mut self, ImageDelta { image: ImageData::Color(patch), pos, .. }: &ImageDelta) {
        let [width, height] = patch.size;
        let rgba = Vec::from_iter(patch.pixels.iter().flat_map(|pixel| pixel.to_array()));
        let Some(([x, y], atlas)) = pos.zip(self.atlas.as_mut().map(Arc::make_mut)) else {
            self.atlas = Some(Arc::new(Image::new("fonts", width as u32, height as u32, rgba)));
            return;
        };
        let rows = atlas.rgba.chunks_exact_mut(4 * atlas.width as usize).skip(y);
        rows.zip(rgba.chunks(4 * width.max(1))).for_each(|(row, new)| row[4 * x..][..new.len()].copy_from_slice(new));
    }

    pub fn paint(
        &mut self,
        overlay: &mut Overlay,
        textures: TexturesDelta,
        shapes: Vec<ClippedPrimitive>,
        scale: f32,
    ) -> Result<()> {
        for (_, delta) in textures.set.iter().filter(|(id, _)| *id == TextureId::default()) {
            self.change_atlas(delta);
        }
        overlay.clear();
        if let Some(atlas) = &self.atlas {
            overlay.set_atlas(atlas.clone())?;
        }
        let in_pixels = |point: Pos2| vec2(point.x, point.y) * scale;
        let convert = |vertex: &Vertex| OverlayVertex {
            position_px: in_pixels(vertex.pos),
            uv: Vec2::new(vertex.uv.x, vertex.uv.y),
            color: vertex.color.to_array(),
        };
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            if let Primitive::Mesh(mesh) = primitive {
                overlay.add(
                    mesh.vertices.iter().map(convert),
                    &mesh.indices,
                    [clip_rect.min, clip_rect.max].map(in_pixels),
                )?;
            }
        }
        Ok(())
    }
}
