//! Importing models, and finding their clips.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use throng::Model;
use throng::import::Importer;
use throng::model::ClipId;
use throng::text::{quoted, suggestion};

use crate::files::note_input;
use crate::output::escaped;

pub fn importer(asset_root: Option<&Path>) -> Importer {
    match asset_root {
        Some(folder) => Importer::new().asset_root(folder),
        None => Importer::new(),
    }
}

/// Imports a file, notes it and its side files as inputs that no output may replace, and prints its warnings.
pub fn import(path: &Path, importer: &Importer) -> Result<Model> {
    note_input(path)?;
    let model = importer.load(path)?;
    model.side_files().iter().try_for_each(|side_file| note_input(side_file))?;
    warn(&model, model.warnings());
    Ok(model)
}

/// `model` with the clips of the files at `paths`, which `open` imports.
pub fn with_clips(model: Model, paths: &[PathBuf], mut open: impl FnMut(&Path) -> Result<Model>) -> Result<Model> {
    if paths.is_empty() {
        return Ok(model);
    }
    let sources = paths.iter().map(|path| open(path)).collect::<Result<Vec<_>>>()?;
    let borrower = model.with_clips_from(&sources)?;
    warn(&borrower, &borrower.warnings()[model.warnings().len()..]);
    Ok(borrower)
}

fn warn(model: &Model, warnings: &[String]) {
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

/// The clip that was asked for, or else the first, if there is one.
pub fn clip_or_first(model: &Model, text: Option<&str>) -> Result<Option<ClipId>> {
    text.map_or(Ok(model.clips().first().map(|_| ClipId::new(0))), |text| find_clip(model, text).map(Some))
}
