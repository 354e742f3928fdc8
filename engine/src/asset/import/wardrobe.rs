//! A wardrobe file: reads the models and the pictures that it names, and makes one model of them.

use std::collections::BTreeMap;

use super::context::Context;
use super::error::{Fault, InvalidKind, Result, Within};
use super::format::Format;
use super::images;
use crate::asset::wardrobe::{Place, WardrobeDefect, WardrobeDesc, WardrobeError};
use crate::model::{JointId, Model, ModelBuilder};
use crate::text::{quoted, toml_file};

/// Each file has a part at least, and a wardrobe has no more parts than this.
const MAX_FILES: usize = crate::model::Wardrobe::MAX_PARTS;

/// Reads a file that has been recognised into a builder, under a name.
pub(super) type Reader<'a> = &'a dyn Fn(&str, Format, &mut ModelBuilder) -> Result<()>;

/// Names the line that a file's fault comes from.
fn line_of(place: &Place) -> String {
    place.location().trim_end_matches(": ").to_owned()
}

pub(super) fn read(context: &Context, name: &str, text: &str, read_model: Reader) -> Result<ModelBuilder> {
    let desc = WardrobeDesc::from_toml(text)?;
    let files = desc.place().at("files");
    files.require(!desc.files.is_empty(), || "a wardrobe needs `files`, of which the first has the skeleton".into())?;
    files.at_most("files", desc.files.len(), MAX_FILES)?;
    let mut whole: Option<Model> = None;
    for (index, entry) in desc.files.iter().enumerate() {
        let place = files.at(index);
        place.require(
            desc.files[..index].iter().all(|it| (&it.file, &it.joint) != (&entry.file, &entry.joint)),
            || format!("{} is listed twice", quoted(&entry.file)),
        )?;
        check_backslashes(text, &entry.file)?;
        let parts = load(context, &entry.file, entry.name.as_deref(), read_model).within(|| line_of(&place))?;
        whole = Some(match whole {
            Some(whole) => add_parts(&whole, &parts, &place, entry.joint.as_deref())?,
            None => {
                place.require(entry.joint.is_none(), || {
                    "the first file has the skeleton, so no joint carries it".into()
                })?;
                parts
            }
        });
    }
    let mut pictures = BTreeMap::new();
    for (place, file) in desc.picture_names() {
        if !pictures.contains_key(file) {
            check_backslashes(text, file)?;
            pictures.insert(file.to_owned(), images::read_side_file(context, file).within(|| line_of(&place))?);
        }
    }
    let desc = pictures.into_iter().fold(desc, |desc, (name, image)| desc.picture(name, image));
    let mut builder = ModelBuilder::from(&whole.expect("there is a file").with_wardrobe(&desc)?);
    builder.set_name(name);
    Ok(builder)
}

fn check_backslashes(text: &str, file: &str) -> Result<()> {
    Ok(toml_file::check_backslashes(text, "".as_ref(), file.as_ref()).map_err(WardrobeError::from)?)
}

/// `mesh_name` replaces those of its meshes.
fn load(context: &Context, file: &str, mesh_name: Option<&str>, read_model: Reader) -> Result<Model> {
    let bytes = context.side_file(file)?;
    let mut builder = ModelBuilder::new(file);
    let read = || read_model(file, super::format::recognise(&bytes)?, &mut builder);
    context.inside_file(file, read).within(|| format!("file {}", quoted(file)))?;
    mesh_name.inspect(|name| builder.rename_meshes(name));
    builder.build().map_err(|error| Fault::invalid(InvalidKind::Mismatch, error.to_string()))
}

fn add_parts(whole: &Model, parts: &Model, place: &Place, joint: Option<&str>) -> Result<Model> {
    place.require(!parts.parts().is_empty(), || {
        format!("{} has no meshes; add clips to the wardrobe as to any model", quoted(parts.name()))
    })?;
    place.at_most("parts", whole.parts().len() + parts.parts().len(), MAX_FILES)?;
    let joined = match joint {
        Some(name) => {
            let found = place.at("joint").find_all("joint", name, whole.joints().iter().map(|joint| &joint.name))?;
            whole.with_prop(parts, JointId::new(found[0]))
        }
        None => whole.with_parts_from(parts),
    };
    Ok(joined.map_err(|error| place.error(WardrobeDefect::OtherSkeleton(error)))?)
}
