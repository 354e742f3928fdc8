//! Writing files without destroying any.
//!
//! A command claims each of its outputs before its work starts, and whatever reads a file notes it as an input. A clash is
//! an error whichever of the two comes first. Outputs are then written whole under another name, and renamed.

mod draft;
mod identity;
mod registry;
mod replace;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use draft::Draft;
pub use identity::folder_of;
pub use registry::{
    all_inputs_are_noted, claim, claim_for_draft, claim_recording, claim_scene, frame_name, note_input, note_scene,
};

/// Writes an output, unless that might replace an input.
pub fn write(file: &Path, contents: &[u8]) -> Result<()> {
    registry::check_output(file)?;
    replace::with_contents(file, contents)
}

/// As [`write`], for an output that is made a piece at a time.
pub fn write_with(file: &Path, write: impl FnOnce(&mut std::fs::File) -> Result<()>) -> Result<()> {
    registry::check_output(file)?;
    replace::with(file, write)
}

/// Writes a scene, which unlike other outputs may replace the file that it was read from.
pub fn write_scene(file: &Path, text: &str) -> Result<()> {
    registry::check_scene_output(file)?;
    replace::with_contents(file, text.as_bytes())
}

/// `stem`, `stem-2`, `stem-3` and so on: the first under which there is no file with any of these endings.
pub fn unused_stem(stem: &Path, endings: &[&str]) -> PathBuf {
    // A link that leads nowhere is taken too.
    let is_taken = |stem: &Path| endings.iter().any(|it| stem.with_added_extension(it).symlink_metadata().is_ok());
    let mut candidate = stem.to_owned();
    let mut number = 1;
    while is_taken(&candidate) {
        number += 1;
        candidate = with_suffix(stem, &format!("-{number}"));
    }
    candidate
}

/// The first of `stem.ending`, `stem-2.ending` and so on that is not there.
pub fn unused_name(stem: &str, ending: &str) -> PathBuf {
    unused_stem(Path::new(stem), &[ending]).with_added_extension(ending)
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// What is in a folder, and in the folders directly below it.
pub fn two_levels_of(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let list = |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    list(folder).flat_map(move |below| list(&below).chain([below]))
}
