//! A model's images. All are first charged against the limits by their headers, and then decoded in parallel.

mod codec;
mod file;
mod generate;
mod heights;
#[cfg(feature = "ktx2")]
mod ktx2;
mod layer;
mod opacity;
#[cfg(feature = "fbx")]
mod roughness;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

pub use file::ImageFileError;
pub(crate) use file::load;
pub(super) use heights::convert_height_maps;
pub(super) use opacity::{Channel, Merger, OpacityMap};
#[cfg(feature = "fbx")]
pub(super) use roughness::{RoughnessMaps, RoughnessPacker};

use super::context::Context;
use super::error::{Result, Within};
use crate::Progress;
use crate::model::{Bc7Levels, Image, ImageId, Material, ModelBuilder};

/// What a warning says of an image that cannot be used.
pub(super) const LEFT_OUT: &str = "the texture is left out";

/// Reads and decodes a picture that cannot be done without.
pub(super) fn read_side_file(context: &Context, reference: &str) -> Result<Image> {
    let bytes = context.side_file(reference)?;
    let decode = || {
        let (width, height) = codec::size(&bytes)?;
        context.budget.add_image(width, height)?;
        codec::decode(reference.to_owned(), &bytes)
    };
    decode().within(|| format!("file {}", crate::text::quoted(reference)))
}

/// Images that wait to be decoded. Their ids hold until [`Decoded::finish`].
#[derive(Default)]
pub(super) struct Encoded(Vec<Entry>);

struct Entry {
    element: String,
    name: String,
    bytes: Vec<u8>,
}

impl Encoded {
    /// Takes the content of an image file. `element` says, for warnings, what named it.
    pub fn add(&mut self, context: &Context, element: String, name: &str, bytes: Vec<u8>) -> Result<ImageId> {
        let (width, height) = codec::size(&bytes)?;
        context.budget.add_image(width, height)?;
        self.0.push(Entry { element, name: name.to_owned(), bytes });
        Ok(ImageId::new(self.0.len() - 1))
    }

    pub fn decode(self, context: &Context, progress: &Progress) -> Result<Decoded> {
        let (count, done) = (self.0.len(), AtomicUsize::new(0));
        let decode = |Entry { element, name, bytes }| {
            progress.report(done.load(Relaxed) as f32 / count as f32)?;
            let image = codec::decode(name, &bytes).within(|| element)?;
            done.fetch_add(1, Relaxed);
            Ok((image, codec::bc7_levels(&bytes)))
        };
        let results: Vec<_> = self.0.into_par_iter().with_max_len(1).map(decode).collect();
        results.into_iter().map(|image| context.optional(image, LEFT_OUT)).collect::<Result<_>>().map(Decoded)
    }
}

/// The images, each with the compressed levels of its file if it has any, and `None` for each that was damaged.
pub(super) struct Decoded(Vec<Option<(Image, Bc7Levels)>>);

impl Decoded {
    pub fn get(&self, id: ImageId) -> Option<&Image> {
        self.0[id.index()].as_ref().map(|(image, _)| image)
    }

    /// Adds an image that was made from others, and has been counted.
    pub fn add(&mut self, image: Image) -> ImageId {
        self.0.push(Some((image, Bc7Levels::new())));
        ImageId::new(self.0.len() - 1)
    }

    /// Adds `materials` to the model with the images that they use, and takes from them the textures that are lost.
    pub fn finish(mut self, materials: &mut [Material], builder: &mut ModelBuilder) {
        let mut ids = vec![None; self.0.len()];
        for material in materials {
            for slot in material.textures_mut() {
                *slot = slot.and_then(|mut texture| {
                    let index = texture.image.index();
                    if let Some((image, levels)) = self.0[index].take() {
                        let id = *ids[index].insert(builder.add_image(image));
                        builder.set_transcoded(id, levels);
                    }
                    texture.image = ids[index]?;
                    Some(texture)
                });
            }
            builder.add_material(material.clone());
        }
    }
}
