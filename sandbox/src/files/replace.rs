//! Replaces a file in one step.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::identity::{folder_of, resolved};
use crate::output::shown;

/// A pipe or a device is written to as it is, since renaming would put a file in its place.
pub(super) fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Whether a file can be put there, as far as that can be told without doing it.
pub(super) fn check(file: &Path) -> Result<()> {
    ensure!(folder_of(file).is_dir(), "{}: there is no folder {}", shown(file), shown(folder_of(file)));
    ensure!(!file.is_dir(), "{} is a folder; name a file", shown(file));
    ensure!(!file.metadata().is_ok_and(|old| old.permissions().readonly()), "{} is read-only", shown(file));
    Ok(())
}

/// Whatever happens, the file then holds all of its old contents or all of the new ones.
pub(super) fn with_contents(file: &Path, contents: &[u8]) -> Result<()> {
    with(file, |to| Ok(to.write_all(contents)?))
}

/// The same with all that `write` writes, if that succeeds.
pub(super) fn with(file: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    check(file)?;
    let written = if is_stream(file) {
        File::create(file).map_err(Into::into).and_then(|mut to| write(&mut to))
    } else {
        by_rename(file, write)
    };
    written.map_err(|error| if error.is::<io::Error>() { anyhow!("{}: {error}", shown(file)) } else { error })
}

/// A link stays a link, and a file keeps its permissions.
fn by_rename(file: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let file = resolved(file);
    let mut draft = tempfile::Builder::new().make_in(folder_of(&file), |path| File::create_new(path))?;
    if let Ok(old) = file.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(file).map_err(io::Error::from)?;
    Ok(())
}
