//! Finds the files of a clip pack.

use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::error::{Fault, ImportError, InvalidKind, Result};

/// The endings of the files in a pack that may hold clips.
const ENDINGS: [&str; 5] = ["fbx", "glb", "gltf", "vrma", "bvh"];

/// The files that [`Importer::load_clips`](super::Importer::load_clips) reads, in the order of their names.
///
/// A file stands for itself. A folder stands for the FBX, glTF, VRMA and BVH files directly in it, but for hidden ones. A name with
/// `*`, `?` or `[a-z]` in it stands for those of its folder that match, in any letter case.
pub fn clip_files(path: impl AsRef<Path>) -> std::result::Result<Vec<PathBuf>, ImportError> {
    let path = path.as_ref();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let found = if path.is_dir() {
        matching(path, "*")
    } else if !path.exists() && name.contains(['*', '?', '[']) {
        matching(path.parent().unwrap_or(path), &name)
    } else {
        return Ok(vec![path.to_owned()]);
    };
    let files = found.map_err(|fault| fault.in_file(&path.to_string_lossy()))?;
    if files.is_empty() { Err(no_clips(path, 0)) } else { Ok(files) }
}

fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let pattern = Pattern::new(pattern).map_err(|error| {
        Fault::invalid(InvalidKind::FileName, format!("is neither a file nor a pattern: {}", error.msg))
    })?;
    let options = MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    let names =
        Path::new(".").join(folder).read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    let may_hold_clips = |file: &PathBuf| {
        file.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
            && !file.is_dir()
    };
    let names = names.into_iter().filter(|name| pattern.matches_with(&name.to_string_lossy(), options));
    let mut files: Vec<_> = names.map(|name| folder.join(name)).filter(may_hold_clips).collect();
    files.sort();
    Ok(files)
}

pub(super) fn no_clips(pack: &Path, file_count: usize) -> ImportError {
    let cause = match file_count {
        0 => "has no FBX, glTF, VRMA or BVH file; folders below it are not searched".to_owned(),
        _ => format!("has no clip that moves in its files ({file_count} in all); export them with their animation"),
    };
    Fault::invalid(InvalidKind::Empty, cause).in_file(&pack.to_string_lossy())
}
