//! Importing models, and finding their clips.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use throng::Model;
use throng::import::{Importer, clip_files};
use throng::model::ClipId;
use throng::text::{quoted, suggestion, toml_file};

use super::built_in;
use crate::desc::built_in_name;
use crate::files::note_input;
use crate::output::escaped;

pub fn importer(asset_root: Option<&Path>) -> Importer {
    match asset_root {
        Some(folder) => Importer::new().asset_root(folder),
        None => Importer::new(),
    }
}

/// Whether a TOML file is a wardrobe, and so a model. Only those have `files`.
pub fn is_wardrobe(path: &Path) -> bool {
    let text = path.is_file().then(|| toml_file::read(path, "").ok()).flatten().unwrap_or_default();
    text.parse::<toml_edit::DocumentMut>().is_ok_and(|document| document.contains_key("files"))
}

/// The model in a file, or the built-in one that `path` names.
pub fn load(path: &Path, importer: &Importer) -> Result<Model> {
    built_in_name(path).map_or_else(|| Ok(importer.load(path)?), built_in::model)
}

/// Loads a model, notes its file and its side files as inputs that no output may replace, and prints its warnings.
pub fn import(path: &Path, importer: &Importer) -> Result<Model> {
    if let Some(name) = built_in_name(path) {
        return built_in::model(name);
    }
    note_input(path)?;
    let model = importer.load(path)?;
    take_note_of(&model)?;
    Ok(model)
}

fn take_note_of(imported: &Model) -> Result<()> {
    imported.side_files().iter().try_for_each(|side_file| note_input(side_file))?;
    warn(imported, imported.warnings());
    Ok(())
}

/// As [`import`], for a file of clips or a pack of them.
pub fn import_clips(path: &Path, importer: &Importer) -> Result<Vec<Model>> {
    if let Some(name) = built_in_name(path) {
        return Ok(vec![built_in::model(name)?]);
    }
    clip_files(path)?.iter().try_for_each(|file| note_input(file))?;
    let models = importer.load_clips(path)?;
    models.iter().try_for_each(take_note_of)?;
    Ok(models)
}

/// `model` with the clips of the files and packs at `paths`, which `open` imports.
pub fn with_clips(model: Model, paths: &[PathBuf], mut open: impl FnMut(&Path) -> Result<Vec<Model>>) -> Result<Model> {
    if paths.is_empty() {
        return Ok(model);
    }
    // The model's own file often lies in its pack, and it has those clips already. An only one is taken again, for the file's name
    // and to be played with the others.
    let has_one_motion = model.clips().iter().filter(|clip| clip.moves()).count() == 1;
    let mut sources = Vec::new();
    for path in paths {
        let is_own =
            |source: &Model| !path.is_file() && same_file::is_same_file(source.name(), model.name()).unwrap_or(false);
        sources.extend(open(path)?.into_iter().filter(|source| has_one_motion || !is_own(source)));
    }
    if sources.is_empty() {
        return Ok(model);
    }
    let borrower = model.with_clips_from(&sources)?;
    warn(&borrower, &borrower.warnings()[model.warnings().len()..]);
    Ok(borrower)
}

pub(super) fn warn(model: &Model, warnings: &[String]) {
    for warning in warnings {
        eprintln!("warning: {}: {}", escaped(model.name()), escaped(warning));
    }
}

/// The clip with this index or, failing that, this name.
pub fn find_clip(model: &Model, text: &str) -> Result<ClipId> {
    match (text.parse::<usize>(), model.clip(text)) {
        (Ok(index), _) if index < model.clips().len() => Ok(ClipId::new(index)),
        (Ok(index), Err(_)) => bail!("{} has no clip {index}; it has {}", escaped(model.name()), model.clips().len()),
        (_, Ok(clip)) => Ok(clip),
        (_, Err(error)) => match suggestion(text, model.clips().iter().map(|clip| clip.name.as_str())) {
            like if like.ends_with('?') => {
                bail!("{} has no clip named {}; {like}", escaped(model.name()), quoted(text))
            }
            _ => Err(error.into()),
        },
    }
}

/// The clip that was asked for, or else the first, if there is one. Many FBX files begin with an empty take, which is passed over.
pub fn clip_or_first(model: &Model, text: Option<&str>) -> Result<Option<ClipId>> {
    let first = model.clips().iter().position(|clip| !clip.tracks.is_empty()).or(model.clips().first().map(|_| 0));
    text.map_or(Ok(first.map(ClipId::new)), |text| find_clip(model, text).map(Some))
}
