//! One of the textures that are merged into a new image.

use glam::{UVec2, Vec2, Vec4};

use crate::model::{Image, Texture, Wrap};

#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub texture: Texture,
    pub image: &'a Image,
}

impl Layer<'_> {
    pub fn size(self) -> UVec2 {
        UVec2::new(self.image.width, self.image.height)
    }

    /// The bilinear mean of the four texels around a point of the image, with channels from 0 to 255.
    pub fn sample(self, uv: Vec2) -> Vec4 {
        let is_clamped = self.texture.sampler.wrap[0] == Wrap::Clamp;
        let inside = if is_clamped { uv } else { uv - uv.floor() };
        // The neighbours do not wrap, or a map that is not meant to tile would bleed from one edge to the other.
        let last = self.size() - 1;
        let place = (inside * self.size().as_vec2() - 0.5).max(Vec2::ZERO).min(last.as_vec2());
        let (low, share) = (place.as_uvec2().min(last), place.fract());
        let high = (low + 1).min(last);
        let texels = self.image.rgba.as_chunks::<4>().0;
        let texel = |x: u32, y: u32| widened(&texels[y as usize * self.image.width as usize + x as usize]);
        let row = |y: u32| texel(low.x, y).lerp(texel(high.x, y), share.x);
        row(low.y).lerp(row(high.y), share.y)
    }
}

pub(super) fn widened(texel: &[u8; 4]) -> Vec4 {
    Vec4::from_array(texel.map(f32::from))
}

pub(super) fn byte(value: f32) -> u8 {
    (value + 0.5) as u8
}
