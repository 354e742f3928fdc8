//! Textures, their samplers and their images. Each is read once, however often it is named.

use std::collections::HashMap;

use glam::{Affine2, Vec2};
use gltf::json::texture::{self, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use serde::{Deserialize, Serialize};

use super::buffers::{File, data_of, is_data};
use super::document::{at, extension, get, named};
use crate::asset::import::error::{Fault, Result, Within};
use crate::asset::import::images::{Encoded, LEFT_OUT};
use crate::model::{Filter, ImageId, Sampler, Texture, Wrap};

/// What the `gltf` crate puts for a texture's missing `source`.
const NO_SOURCE: usize = u32::MAX as usize;

#[derive(Deserialize)]
struct OtherSource {
    source: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UvTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

/// Where an image's bytes are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin<'a> {
    View(usize),
    Uri(&'a str),
}

pub(super) struct Textures<'a> {
    file: &'a File<'a>,
    pub images: Encoded,
    by_texture: HashMap<usize, Option<Texture>>,
    by_image: HashMap<usize, Option<ImageId>>,
    by_origin: HashMap<Origin<'a>, Option<ImageId>>,
}

impl<'a> Textures<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        let images = Encoded::default();
        Self { file, images, by_texture: HashMap::new(), by_image: HashMap::new(), by_origin: HashMap::new() }
    }

    pub fn info(&mut self, info: &Option<texture::Info>) -> Result<Option<Texture>> {
        info.as_ref().map_or(Ok(None), |info| self.placed(info.index.value(), info.tex_coord, &info.extensions))
    }

    /// A material's use of a texture. Its `uv_set` is still the file's.
    pub fn placed(&mut self, index: usize, set: u32, extensions: &Option<impl Serialize>) -> Result<Option<Texture>> {
        let json = at(&self.file.root.textures, index, "texture")?;
        if !self.by_texture.contains_key(&index) {
            let texture = self.texture(json).within(|| named("texture", index, &json.name))?;
            self.by_texture.insert(index, texture);
        }
        let UvTransform { offset, rotation, scale, tex_coord } =
            extension(extensions, "KHR_texture_transform")?.unwrap_or_default();
        // The extension turns counter-clockwise as seen with V down.
        let uv_transform =
            Affine2::from_scale_angle_translation(scale.map_or(Vec2::ONE, Vec2::from), -rotation, offset.into());
        let uv_set = tex_coord.unwrap_or(set) as usize;
        Ok(self.by_texture[&index].map(|texture| Texture { uv_set, uv_transform, ..texture }))
    }

    fn texture(&mut self, json: &gltf::json::Texture) -> Result<Option<Texture>> {
        let samplers = &self.file.root.samplers;
        let sampler = json.sampler.map(|it| get(samplers, it, "sampler")).transpose()?.map(sampler).unwrap_or_default();
        let other = |name| Ok::<_, Fault>(extension::<OtherSource>(&json.extensions, name)?.and_then(|it| it.source));
        // All formats are decoded to plain pixels, so the least lossy is tried first.
        let plain = Some(json.source.value()).filter(|&source| source != NO_SOURCE);
        let sources = [plain, other("EXT_texture_webp")?, other("KHR_texture_basisu")?];
        if sources == [None; 3] {
            self.file.context.warn(format!("a texture has no image in a format that is read; {LEFT_OUT}"));
        }
        for source in sources.into_iter().flatten() {
            if let Some(image) = self.image(source)? {
                return Ok(Some(Texture { sampler, ..Texture::new(image) }));
            }
        }
        Ok(None)
    }

    fn image(&mut self, index: usize) -> Result<Option<ImageId>> {
        let json = at(&self.file.root.images, index, "image")?;
        if let Some(&id) = self.by_image.get(&index) {
            return Ok(id);
        }
        let origin = json
            .buffer_view
            .map_or(Origin::Uri(json.uri.as_deref().unwrap_or_default()), |it| Origin::View(it.value()));
        let id = match self.by_origin.get(&origin) {
            Some(&id) => id,
            None => self.fetch(index, origin)?,
        };
        self.by_origin.insert(origin, id);
        self.by_image.insert(index, id);
        Ok(id)
    }

    fn fetch(&mut self, index: usize, origin: Origin) -> Result<Option<ImageId>> {
        let (context, json) = (self.file.context, &self.file.root.images[index]);
        let name = json.name.as_deref().or(json.uri.as_deref().filter(|uri| !is_data(uri))).unwrap_or_default();
        let element = crate::text::label("image", index, name);
        let bytes = match origin {
            Origin::View(view) => {
                let bytes = self.file.view(view).within(|| &element)?;
                context.budget.add_data(bytes.len(), 1).map(|()| bytes.to_vec())
            }
            Origin::Uri(uri) if is_data(uri) => data_of(uri),
            Origin::Uri(uri) => context.movable_file(uri),
        };
        let id = bytes.and_then(|bytes| self.images.add(context, element.clone(), name, bytes));
        context.optional(id.within(|| element), LEFT_OUT)
    }
}

/// Values that glTF does not define read as its defaults.
fn sampler(json: &texture::Sampler) -> Sampler {
    use Filter::{Linear, Nearest};
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let (minify, mipmap) = match json.min_filter {
        Some(Valid(MinFilter::Nearest)) => (Nearest, None),
        Some(Valid(MinFilter::Linear)) => (Linear, None),
        Some(Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
        Some(Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
        Some(Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    let magnify = if json.mag_filter == Some(Valid(MagFilter::Nearest)) { Nearest } else { Linear };
    Sampler { magnify, minify, mipmap, wrap: [wrap(json.wrap_s), wrap(json.wrap_t)] }
}
