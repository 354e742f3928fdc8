//! A model's textures as the shaders read them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec4;
use rayon::prelude::*;
use throng_shaders::layout::MapPlace;

use crate::asset::lod::{self, Encoding, Style};
use crate::model::{Image, ImageId, Model, Texture};

pub(crate) struct Textures {
    /// The levels below each image, in each encoding that a style uses it in.
    pub mipmaps: BTreeMap<(ImageId, Encoding), Vec<Image>>,
    /// For each style, one for each of [`Style::textures`].
    pub places: Vec<MapPlace>,
}

fn places_of(style: &Style) -> impl Iterator<Item = MapPlace> {
    let mut amounts = style.maps.map_or([0.0; 5], |maps| [0.0, 0.0, maps.normal_scale, maps.occlusion_strength, 0.0]);
    // The base colour's amount tells `surface/material.glsl` that it reads mipmaps whose alpha is a coverage.
    let has_mipmaps = style.texture.is_some_and(|texture| texture.sampler.mipmap.is_some());
    amounts[0] = f32::from(has_mipmaps && style.texel_cutoff.is_some());
    style.textures().into_iter().zip(amounts).map(|((texture, _), amount)| {
        let Some(Texture { uv_set, uv_transform, .. }) = texture else { return MapPlace::default() };
        let [u, v] = [0, 1].map(|row| uv_transform.matrix2.row(row)).map(|row| match uv_set {
            0 => Vec4::new(row.x, row.y, 0.0, 0.0),
            _ => Vec4::new(0.0, 0.0, row.x, row.y),
        });
        MapPlace { u, v, offset: uv_transform.translation, used: 1, amount }
    })
}

impl Textures {
    pub(super) fn new(model: &Model, styles: &[Style]) -> Self {
        let used =
            styles.iter().flat_map(Style::textures).filter_map(|(texture, encoding)| Some((texture?.image, encoding)));
        let levels =
            |key @ (image, encoding): (ImageId, _)| (key, lod::mipmaps(&model.images()[image.index()], encoding));
        Self {
            mipmaps: used.collect::<BTreeSet<_>>().into_par_iter().map(levels).collect(),
            places: styles.iter().flat_map(places_of).collect(),
        }
    }
}
