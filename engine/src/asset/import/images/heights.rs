//! Turns the height maps of OBJ and FBX materials into normal maps.

use std::collections::HashMap;

use glam::{UVec2, Vec2};

use super::Decoded;
use super::generate::generate;
use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::model::{Image, Material};

/// Heights have no unit. White is taken to be this fraction of the image's width above black, before the material's scale.
const BUMP_HEIGHT: f32 = 0.01;

/// Bump maps are meant for heights, but today's exporters put normal maps there. Only heights are grey.
pub(in crate::asset::import) fn convert_height_maps(
    context: &Context,
    materials: &mut [Material],
    images: &mut Decoded,
) -> Result<()> {
    let is_grey = |&[r, g, b, _]: &[u8; 4]| r.abs_diff(g).max(g.abs_diff(b)) < 16;
    let mut converted = HashMap::new();
    for texture in materials.iter_mut().filter_map(|material| material.normal_texture.as_mut()) {
        let original = texture.image;
        if let Some(&image) = converted.get(&original) {
            texture.image = image;
        } else if let Some(heights) = images.get(original).filter(|it| it.rgba.as_chunks().0.iter().all(is_grey)) {
            texture.image = images.add(normals_from_heights(context, heights)?);
        }
        converted.insert(original, texture.image);
    }
    Ok(())
}

fn normals_from_heights(context: &Context, heights: &Image) -> Result<Image> {
    let (width, height) = (heights.width as usize, heights.height as usize);
    let at = |x: usize, y: usize| f32::from(heights.rgba[4 * (y % height * width + x % width)]) / 255.0;
    generate(context, &heights.name, UVec2::new(heights.width, heights.height), |texel| {
        let (x, y) = (texel.x as usize, texel.y as usize);
        let rise = Vec2::new(at(x + 1, y) - at(x + width - 1, y), at(x, y + height - 1) - at(x, y + 1)) / 2.0;
        let normal = (-rise * BUMP_HEIGHT * width as f32).extend(1.0).normalize();
        (normal * 127.5 + 128.0).extend(255.0).to_array().map(|value| value as u8)
    })
}
