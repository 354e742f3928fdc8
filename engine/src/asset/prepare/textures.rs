//! A model's materials and textures as the shaders read them.

use std::collections::BTreeMap;

use glam::Vec4;
use throng_shaders::layout::{MAP_BASE_COLOR, MAP_NORMAL, MAP_OCCLUSION, MaterialInfo, TextureMap};

use super::mip_chain::MipChain;
use crate::asset::lod::{Encoding, PipelineKey};
use crate::model::{ImageId, Sampler, Texture};

/// What takes one slot of the texture table.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SampledImage {
    pub image: ImageId,
    pub encoding: Encoding,
    pub sampler: Sampler,
}

/// Each image, in each encoding that a pipeline key uses it in.
pub(crate) type MipChains = BTreeMap<(ImageId, Encoding), MipChain>;

#[derive(Default)]
pub(crate) struct Textures {
    pub mip_chains: MipChains,
    /// What the materials' slots stand for, from slot 1.
    pub slots: Vec<SampledImage>,
    /// One for each pipeline key.
    pub materials: Vec<MaterialInfo>,
}

impl Textures {
    pub(super) fn new(pipeline_keys: &[PipelineKey], mip_chains: MipChains) -> Self {
        let mut textures = Self { mip_chains, ..Self::default() };
        textures.materials = pipeline_keys.iter().map(|key| textures.material_of(key)).collect();
        textures
    }

    fn material_of(&mut self, key: &PipelineKey) -> MaterialInfo {
        let mut maps = key
            .textures()
            .map(|(texture, encoding)| texture.map_or_else(TextureMap::default, |it| self.map_of(it, encoding)));
        // The base colour's amount tells `raster/hardware/material.glsl` that it reads mipmaps whose alpha is a coverage.
        let has_mipmaps = key.texture.is_some_and(|texture| texture.sampler.mipmap.is_some());
        maps[MAP_BASE_COLOR as usize].amount = f32::from(has_mipmaps && key.texel_cutoff.is_some());
        if let Some(others) = key.maps {
            maps[MAP_NORMAL as usize].amount = others.normal_scale;
            maps[MAP_OCCLUSION as usize].amount = others.occlusion_strength;
        }
        // Only the fully opaque core of a blended surface goes into the G-buffer.
        let alpha_cutoff = if key.blended { PipelineKey::OPAQUE } else { key.alpha_cutoff.unwrap_or(0.0) };
        MaterialInfo { maps, alpha_cutoff, ..MaterialInfo::default() }
    }

    fn map_of(&mut self, texture: Texture, encoding: Encoding) -> TextureMap {
        let Texture { image, sampler, uv_set, uv_transform, .. } = texture;
        let sampled = SampledImage { image, encoding, sampler };
        let index = self.slots.iter().position(|&known| known == sampled).unwrap_or_else(|| {
            self.slots.push(sampled);
            self.slots.len() - 1
        });
        let [u, v] = [0, 1].map(|row| uv_transform.matrix2.row(row)).map(|row| match uv_set {
            0 => Vec4::new(row.x, row.y, 0.0, 0.0),
            _ => Vec4::new(0.0, 0.0, row.x, row.y),
        });
        TextureMap { u, v, offset: uv_transform.translation, slot: index as u32 + 1, amount: 0.0 }
    }
}
