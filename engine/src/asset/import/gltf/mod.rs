//! glTF 2.0. The `gltf` crate supplies the schema; every index and every byte range is checked here.

mod accessor;
mod buffers;
mod clips;
mod container;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod hierarchy;
mod lights;
mod lods;
mod materials;
mod meshopt;
mod primitive;
mod scene;
mod specular;
mod textures;
mod trim;
mod typed;
mod unread;
mod vrm;

use super::context::Context;
use super::error::Result;
use super::text;
use crate::model::ModelBuilder;

pub(super) fn read_binary(context: &Context, bytes: &[u8], builder: &mut ModelBuilder) -> Result<()> {
    let (json, binary) = container::split(bytes)?;
    read(context, &text::decode(json), binary, builder)
}

/// Reads the default scene. `binary` is a GLB file's own buffer.
pub(super) fn read(context: &Context, json: &str, binary: Option<&[u8]>, builder: &mut ModelBuilder) -> Result<()> {
    let progress = &context.progress;
    let root = document::parse(context, json)?;
    progress.report(0.1)?;
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    uris.flatten().filter(|uri| !buffers::is_data(uri)).for_each(|uri| context.name_file(uri));
    let file = buffers::File::new(context, &root, binary);
    let hierarchy = hierarchy::read(&file, builder)?;
    let vrm = vrm::Vrm::of(&root);
    let materials = materials::read(&file, &vrm, &progress.stage(0.1, 0.5), builder)?;
    let morphs = scene::read(&file, &hierarchy, &materials, &progress.stage(0.5, 0.8), builder)?;
    unread::morph_attributes(&file, json);
    lights::read(&file, &hierarchy, builder)?;
    clips::read(&file, &hierarchy, &morphs, &progress.stage(0.8, 1.0), builder)?;
    builder.find_authored_lods(&hierarchy.lod_marks);
    vrm.apply(context, &hierarchy, builder)
}
