//! A model's textures as the shaders read them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec4;
use rayon::prelude::*;
use throng_shaders::layout::TextureTransform;

use crate::asset::lod::{self, Encoding, PipelineKey};
use crate::model::{Image, ImageId, Model, Texture};

pub(crate) struct Textures {
    /// The mip levels below each image, in each encoding that a pipeline key uses it in.
    pub mipmaps: BTreeMap<(ImageId, Encoding), Vec<Image>>,
    /// For each pipeline key, a transform for each of [`PipelineKey::textures`].
    pub transforms: Vec<TextureTransform>,
}

fn transforms_of(pipeline_key: &PipelineKey) -> impl Iterator<Item = TextureTransform> {
    let mut amounts =
        pipeline_key.maps.map_or([0.0; 5], |maps| [0.0, 0.0, maps.normal_scale, maps.occlusion_strength, 0.0]);
    // The base colour's amount tells `raster/hardware/material.glsl` that it reads mipmaps whose alpha is a coverage.
    let has_mipmaps = pipeline_key.texture.is_some_and(|texture| texture.sampler.mipmap.is_some());
    amounts[0] = f32::from(has_mipmaps && pipeline_key.texel_cutoff.is_some());
    pipeline_key.textures().into_iter().zip(amounts).map(|((texture, _), amount)| {
        let Some(Texture { uv_set, uv_transform, .. }) = texture else { return TextureTransform::default() };
        let [u, v] = [0, 1].map(|row| uv_transform.matrix2.row(row)).map(|row| match uv_set {
            0 => Vec4::new(row.x, row.y, 0.0, 0.0),
            _ => Vec4::new(0.0, 0.0, row.x, row.y),
        });
        TextureTransform { u, v, offset: uv_transform.translation, used: 1, amount }
    })
}

impl Textures {
    pub(super) fn new(model: &Model, pipeline_keys: &[PipelineKey]) -> Self {
        let used = pipeline_keys
            .iter()
            .flat_map(PipelineKey::textures)
            .filter_map(|(texture, encoding)| Some((texture?.image, encoding)));
        let levels =
            |key @ (image, encoding): (ImageId, _)| (key, lod::mipmaps(&model.images()[image.index()], encoding));
        Self {
            mipmaps: used.collect::<BTreeSet<_>>().into_par_iter().map(levels).collect(),
            transforms: pipeline_keys.iter().flat_map(transforms_of).collect(),
        }
    }
}
