//! The pictures on particles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use throng_shaders::layout::SPRITE_PX;

use super::EffectError;
use crate::asset::lod::{Encoding, mipmaps};
use crate::model::Image;
use crate::text::escaped;

/// The longest side of a picture that is taken.
const LARGEST_PX: u32 = 8192;

/// A picture or a flip-book, in sRGB with alpha, which multiplies a particle's colour. It is kept at 512 x 512. Clones
/// share their data, and only clones are equal.
///
/// One in an [`Emitter`](super::Emitter) that you deserialise yourself only [names](Self::name) its file, and must be
/// replaced before use. Only such a one can be serialised.
#[derive(Clone)]
pub struct Sprite(Arc<Source>);

enum Source {
    /// From the largest.
    Levels(Vec<Image>),
    Named(PathBuf),
}

impl Sprite {
    /// From pixels, at most 8,192 a side.
    pub fn new(image: &Image) -> Result<Self, EffectError> {
        let Image { width, height, rgba, .. } = image;
        let fits = [width, height].iter().all(|side| (1..=LARGEST_PX).contains(side));
        let pixels = image::RgbaImage::from_raw(*width, *height, rgba.clone()).filter(|_| fits);
        let pixels = pixels.ok_or_else(|| {
            EffectError::new(format!(
                "a sprite needs 4 bytes a pixel and sides from 1 to 8,192, but has {} for {width} x {height}",
                rgba.len()
            ))
        })?;
        let scaled = image::imageops::resize(&pixels, SPRITE_PX, SPRITE_PX, image::imageops::FilterType::Triangle);
        let top = Image::new(image.name.clone(), SPRITE_PX, SPRITE_PX, scaled.into_raw());
        let below = mipmaps(&top, Encoding::Covering);
        Ok(Self(Arc::new(Source::Levels([top].into_iter().chain(below).collect()))))
    }

    /// From a picture file of any format that a model's texture may have.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, EffectError> {
        let name = escaped(&path.as_ref().to_string_lossy());
        let image = crate::asset::import::load_image(path.as_ref(), LARGEST_PX)
            .map_err(|cause| EffectError::new(format!("{name}: {cause}")))?;
        Self::new(&image)
    }

    pub(crate) fn levels(&self) -> &[Image] {
        if let Source::Levels(levels) = &*self.0 { levels } else { &[] }
    }

    /// One that only names a file.
    pub fn named(file: impl Into<PathBuf>) -> Self {
        Self(Arc::new(Source::Named(file.into())))
    }

    /// The file that it only names; `None` if it has its pixels.
    pub fn name(&self) -> Option<&Path> {
        if let Source::Named(path) = &*self.0 { Some(path) } else { None }
    }
}

pub(super) fn named<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Sprite>, D::Error> {
    Ok(Some(Sprite::named(String::deserialize(from)?.replace('\\', "/"))))
}

pub(super) fn name<S: Serializer>(sprite: &Option<Sprite>, to: S) -> Result<S::Ok, S::Error> {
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
