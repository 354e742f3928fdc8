//! Particles' textures.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng_shaders::layout::SPRITE_PX;

use super::error::{EffectDefect, EffectError};
use crate::asset::import::load_image_within;
use crate::asset::lod::{Encoding, mipmaps};
use crate::model::Image;

/// The longest side of a picture that is accepted.
const LARGEST_PX: u32 = 8192;

/// A picture or a flip-book, in sRGB with alpha, which multiplies a particle's colour. It is kept at 512 x 512. Clones
/// share their data, and only clones are equal.
///
/// One in an [`Emitter`](super::Emitter) that you deserialise yourself only [names](Self::name) its file, and must be
/// replaced before use. Only such a one can be serialised.
#[derive(Clone)]
pub struct Sprite(Arc<Source>);

enum Source {
    /// From the largest to the smallest.
    MipLevels(Vec<Image>),
    Named(PathBuf),
}

impl Sprite {
    /// Makes a sprite from pixels, at most 8,192 a side.
    pub fn new(image: &Image) -> Result<Self, EffectError> {
        let Image { width, height, .. } = *image;
        let fits = [width, height].iter().all(|side| (1..=LARGEST_PX).contains(side));
        let pixels = image::RgbaImage::from_raw(width, height, image.rgba.clone()).filter(|_| fits);
        let pixels = pixels.ok_or(EffectDefect::SpriteSize { width, height, bytes: image.rgba.len() })?;
        let scaled = image::imageops::resize(&pixels, SPRITE_PX, SPRITE_PX, image::imageops::FilterType::Triangle);
        let base = Image::new(image.name.clone(), SPRITE_PX, SPRITE_PX, scaled.into_raw());
        let smaller = mipmaps(&base, Encoding::Covering);
        Ok(Self(Arc::new(Source::MipLevels([base].into_iter().chain(smaller).collect()))))
    }

    /// Loads a sprite from a picture file of any format that a model's texture may have.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, EffectError> {
        let path = path.as_ref();
        let image = load_image_within(path, LARGEST_PX)
            .map_err(|cause| EffectDefect::SpriteFile { file: path.to_string_lossy().into_owned(), cause })?;
        Self::new(&image)
    }

    /// Its mip levels, from the largest; none if it only names a file.
    pub(crate) fn levels(&self) -> &[Image] {
        if let Source::MipLevels(levels) = &*self.0 { levels } else { &[] }
    }

    /// A sprite that only names a file, for an emitter that is to be serialised.
    pub fn named(file: impl Into<PathBuf>) -> Self {
        Self(Arc::new(Source::Named(file.into())))
    }

    /// The file that it only names; `None` if it has its pixels.
    pub fn name(&self) -> Option<&Path> {
        if let Source::Named(path) = &*self.0 { Some(path) } else { None }
    }
}

/// Reads a sprite as its file's name, with either kind of slash.
pub(super) fn deserialize_name<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Sprite>, D::Error> {
    Ok(Some(Sprite::named(String::deserialize(from)?.replace('\\', "/"))))
}

pub(super) fn serialize_name<S: Serializer>(sprite: &Option<Sprite>, to: S) -> Result<S::Ok, S::Error> {
    let name = sprite.as_ref().and_then(Sprite::name);
    name.ok_or_else(|| serde::ser::Error::custom("a sprite that has its pixels has no name to write"))?.serialize(to)
}

impl PartialEq for Sprite {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.name().is_some_and(|name| other.name() == Some(name))
    }
}

impl std::fmt::Debug for Sprite {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Sprite").field(&self.levels().first().map(|image| &image.name)).finish()
    }
}
