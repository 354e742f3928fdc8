//! Merges an opacity map, which may be an image of its own, into the alpha of the base colour's texture.

use glam::{Affine2, UVec2, Vec4};

use super::Decoded;
use super::generate::{center_of, generate};
use super::layer::{Layer, byte, widened};
use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::model::{AlphaMode, ImageId, Material, Texture};

/// The side up to which a merged image grows to hold a map that is tiled.
const LARGEST_TILED_SIDE: u32 = 4096;

/// Rec. 709's weights of red, green and blue.
const LUMINANCE: Vec4 = Vec4::new(0.2126, 0.7152, 0.0722, 0.0);

#[derive(Clone, Copy, PartialEq)]
pub(in crate::asset::import) enum Channel {
    Red,
    Green,
    Blue,
    /// Alpha.
    Matte,
    Luminance,
}

/// MTL's `map_d`, or the texture of an FBX material's transparency.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::asset::import) struct OpacityMap {
    pub texture: Texture,
    /// `None` is the image's alpha if it has any, and otherwise its brightness.
    pub channel: Option<Channel>,
    /// Opacity is this plus `gain` times the image's value.
    pub base: f32,
    pub gain: f32,
}

/// The textures that have been made, so that materials with the same two maps share one.
#[derive(Default)]
pub(in crate::asset::import) struct Merger(std::collections::HashMap<(Option<ImageId>, ImageId), Vec<Merged>>);

#[derive(Clone, Copy)]
struct Merged {
    color: Option<Texture>,
    opacity: OpacityMap,
    texture: Texture,
    /// Whether every texel of the opacity map is clear or opaque.
    is_cut_out: bool,
}

impl Merger {
    /// Gives `material` a base colour texture with `opacity` in its alpha. A damaged map changes nothing.
    pub fn apply(
        &mut self,
        context: &Context,
        images: &mut Decoded,
        material: &mut Material,
        opacity: OpacityMap,
    ) -> Result<()> {
        let color = material.base_color_texture.filter(|color| images.get(color.image).is_some());
        let known = self.0.entry((color.map(|color| color.image), opacity.texture.image)).or_default();
        let merged = match known.iter().find(|known| (known.color, known.opacity) == (color, opacity)) {
            Some(&merged) => merged,
            None => {
                let Some(merged) = merge(context, images, color, opacity)? else { return Ok(()) };
                *known.push_mut(merged)
            }
        };
        material.base_color_texture = Some(merged.texture);
        let is_mask = merged.is_cut_out && material.alpha_mode == AlphaMode::Opaque;
        material.alpha_mode = if is_mask { AlphaMode::Mask(0.5) } else { AlphaMode::Blend };
        Ok(())
    }
}

fn merge(
    context: &Context,
    images: &mut Decoded,
    color: Option<Texture>,
    opacity: OpacityMap,
) -> Result<Option<Merged>> {
    let Some(mask) = images.get(opacity.texture.image) else { return Ok(None) };
    let mask = Layer { texture: opacity.texture, image: mask };
    let paint = color.and_then(|texture| Some(Layer { texture, image: images.get(texture.image)? }));

    // Exporters name the colour's file again to mean its alpha, with or without its options, even if it has none.
    let is_plain =
        opacity.channel.is_none_or(|channel| channel == Channel::Matte) && (opacity.base, opacity.gain) == (0.0, 1.0);
    if let Some(paint) = paint.filter(|paint| is_plain && paint.image.rgba == mask.image.rgba) {
        return Ok(Some(Merged { color, opacity, texture: paint.texture, is_cut_out: false }));
    }

    let texels = mask.image.rgba.as_chunks::<4>().0;
    let has_alpha = texels.iter().any(|texel| texel[3] < u8::MAX);
    let weights = match opacity.channel {
        Some(Channel::Red) => Vec4::X,
        Some(Channel::Green) => Vec4::Y,
        Some(Channel::Blue) => Vec4::Z,
        Some(Channel::Matte) | None if has_alpha => Vec4::W,
        _ => LUMINANCE,
    };
    let alpha_of = |texel: Vec4| byte(255.0 * opacity.base + opacity.gain * texel.dot(weights));
    let is_cut_out = texels.iter().all(|texel| matches!(alpha_of(widened(texel)), 0 | u8::MAX));

    let Layout { texture, size, uv_from_merged } = Layout::of(mask, paint);
    let image = generate(context, &paint.unwrap_or(mask).image.name, size, |texel| {
        let sample = |layer: Layer| layer.sample(uv_from_merged(layer).transform_point2(center_of(texel, size)));
        let [red, green, blue, _] = paint.map_or(Vec4::splat(255.0), sample).to_array().map(byte);
        [red, green, blue, alpha_of(sample(mask))]
    })?;
    Ok(Some(Merged { color, opacity, texture: Texture { image: images.add(image), ..texture }, is_cut_out }))
}

/// How a merged image lies on the mesh.
struct Layout {
    /// The merged texture, apart from its image.
    texture: Texture,
    size: UVec2,
    /// From the merged image's coordinates to a layer's.
    uv_from_merged: fn(Layer) -> Affine2,
}

impl Layout {
    fn of(mask: Layer, paint: Option<Layer>) -> Self {
        let paint = paint.unwrap_or(mask);
        let size = mask.size().max(paint.size());
        if paint.texture == (Texture { image: paint.texture.image, ..mask.texture }) {
            return Self { texture: paint.texture, size, uv_from_merged: |_| Affine2::IDENTITY };
        }
        // Maps with different options are merged as they lie on the unit square of the mesh's own coordinates.
        let tiled =
            |layer: Layer| (layer.texture.uv_transform.matrix2 * layer.size().as_vec2()).abs().round().as_uvec2();
        Self {
            texture: Texture { uv_transform: Affine2::IDENTITY, ..paint.texture },
            size: tiled(mask).max(tiled(paint)).min(UVec2::splat(LARGEST_TILED_SIDE)).max(size),
            uv_from_merged: |layer| layer.texture.uv_transform,
        }
    }
}
