//! An output that another program writes.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::identity::resolved;
use super::{registry, replace, unused_stem, with_suffix};
use crate::output::shown;

/// A new file beside an output, named `NAME-unfinished`, which takes the output's place once it is whole.
///
/// Dropping it removes it.
pub struct Draft {
    path: PathBuf,
    output: PathBuf,
    is_kept: bool,
}

impl Draft {
    pub fn new(output: &Path, ending: &str) -> Result<Self> {
        // A link stays a link.
        let output = resolved(output);
        let stem = with_suffix(&output.with_extension(""), "-unfinished");
        let path = unused_stem(&stem, &[ending]).with_added_extension(ending);
        let file = File::create_new(&path).map_err(|error| anyhow!("{}: {error}", shown(&path)))?;
        let draft = Self { path, output, is_kept: false };
        if let Ok(old) = draft.output.metadata() {
            file.set_permissions(old.permissions()).map_err(|error| anyhow!("{}: {error}", shown(&draft.path)))?;
        }
        Ok(draft)
    }

    /// It is absolute.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Renames it to the output, and returns that path. If that fails, the work is still kept.
    pub fn finish(mut self) -> Result<PathBuf> {
        self.is_kept = true;
        let rename = || -> Result<()> {
            registry::check_output(&self.output)?;
            replace::check(&self.output)?;
            File::options().write(true).open(&self.path)?.sync_all()?;
            Ok(std::fs::rename(&self.path, &self.output)?)
        };
        rename().map_err(|error| anyhow!("{} keeps its name: {error}", shown(&self.path)))?;
        Ok(self.output.clone())
    }

    /// Leaves it under its own name, which it returns.
    pub fn keep(mut self) -> PathBuf {
        self.is_kept = true;
        self.path.clone()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_kept {
            // Whatever led here is the error to report.
            std::fs::remove_file(&self.path).ok();
        }
    }
}
