//! Makes an image out of others, within the importer's limits.

use glam::{UVec2, Vec2};

use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::model::Image;

/// An image of `size` whose texel at each column and row is what `texel` gives.
pub(super) fn generate(context: &Context, name: &str, size: UVec2, texel: impl Fn(UVec2) -> [u8; 4]) -> Result<Image> {
    context.budget.add_image(size.x, size.y)?;
    let mut rgba = Vec::with_capacity(4 * size.x as usize * size.y as usize);
    for y in 0..size.y {
        context.checkpoint()?;
        for x in 0..size.x {
            rgba.extend(texel(UVec2::new(x, y)));
        }
    }
    Ok(Image::new(name, size.x, size.y, rgba))
}

/// The texture coordinates of a texel's centre.
pub(super) fn center_of(texel: UVec2, size: UVec2) -> Vec2 {
    (texel.as_vec2() + 0.5) / size.as_vec2()
}
