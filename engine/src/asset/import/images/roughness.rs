//! Packs separate roughness and metalness maps into the one texture that a material has for both.

use std::collections::HashMap;

use glam::UVec2;

use super::Decoded;
use super::generate::{center_of, generate};
use super::layer::{Layer, byte};
use crate::asset::import::context::Context;
use crate::asset::import::error::Result;
use crate::model::{Image, ImageId, Material, Texture};

/// Grey maps. If there are two, they are taken to lie on the mesh as the first does.
#[derive(Clone, Copy, Default)]
pub(in crate::asset::import) struct RoughnessMaps {
    pub roughness: Option<Texture>,
    /// Whether white in `roughness` is smooth.
    pub is_glossiness: bool,
    pub metalness: Option<Texture>,
}

/// The images that have been made, so that materials with the same maps share one.
#[derive(Default)]
pub(in crate::asset::import) struct RoughnessPacker(HashMap<([Option<ImageId>; 2], bool), ImageId>);

impl RoughnessPacker {
    /// Gives `material` the maps in place of its factors. A damaged map leaves its factor as it is.
    pub fn apply(
        &mut self,
        context: &Context,
        images: &mut Decoded,
        material: &mut Material,
        maps: RoughnessMaps,
    ) -> Result<()> {
        let layers =
            [maps.roughness, maps.metalness].map(|map| Some(Layer { texture: map?, image: images.get(map?.image)? }));
        let Some(first) = layers[0].or(layers[1]).map(|layer| layer.texture) else { return Ok(()) };
        let sources = layers.map(|layer| Some(layer?.texture.image));
        let key = (sources, maps.is_glossiness);
        let image = match self.0.get(&key) {
            Some(&image) => image,
            None => {
                let packed = pack(context, layers, maps.is_glossiness)?;
                *self.0.entry(key).or_insert(images.add(packed))
            }
        };
        material.metallic_roughness_texture = Some(Texture { image, ..first });
        material.roughness = sources[0].map_or(material.roughness, |_| 1.0);
        material.metallic = sources[1].map_or(material.metallic, |_| 1.0);
        Ok(())
    }
}

fn pack(context: &Context, layers: [Option<Layer>; 2], is_glossiness: bool) -> Result<Image> {
    let size = layers.iter().flatten().fold(UVec2::ONE, |size, layer| size.max(layer.size()));
    let name = layers[0].or(layers[1]).map_or("", |layer| &layer.image.name);
    generate(context, name, size, |texel| {
        let uv = center_of(texel, size);
        // These are glTF's channels, so one image that is already packed that way may be given for both.
        let roughness = layers[0].map(|layer| byte(layer.sample(uv).y));
        let roughness = roughness.map(|value| if is_glossiness { u8::MAX - value } else { value });
        let metalness = layers[1].map(|layer| byte(layer.sample(uv).z));
        [None, roughness, metalness, None].map(|value| value.unwrap_or(u8::MAX))
    })
}
