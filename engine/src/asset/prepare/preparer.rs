//! [`Preparer`]: the options of preparing, its cache, and prepared files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::cache::{Cache, Key};
use super::derived::Derived;
use super::{PrepareError, PreparedModel, TexelFormat};
use crate::Progress;
use crate::asset::container;
use crate::model::Model;
use crate::text::escaped;

/// Prepares models, with options, and writes them to files that load without that work.
///
/// ```no_run
/// use throng::{PreparedModel, Preparer, import};
///
/// // When the game is built:
/// Preparer::new().save(&import::load("knight.glb")?, "knight.throng")?;
/// // When it runs:
/// let knight = PreparedModel::load("knight.throng")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Preparer {
    pub(super) compresses_textures: bool,
    cache: Option<Cache>,
    pub(crate) progress: Progress,
}

/// Why a prepared file was not written. An earlier file of its name is then as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The model could not be prepared.
    #[error(transparent)]
    Prepare(#[from] PrepareError),
    /// The file system refused.
    #[error("{}: {error}", escaped(&.path.to_string_lossy()))]
    #[non_exhaustive]
    Unwritable {
        /// The file that was to be written.
        path: PathBuf,
        /// The reason.
        error: io::Error,
    },
}

impl Default for Preparer {
    fn default() -> Self {
        Self { compresses_textures: true, cache: None, progress: Progress::default() }
    }
}

impl Preparer {
    /// It compresses textures, and has no cache.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether textures become BC7, and normal maps BC5, at a quarter of the memory.
    #[must_use]
    pub fn compress_textures(self, compresses_textures: bool) -> Self {
        Self { compresses_textures, ..self }
    }

    /// Keeps what it makes in `folder`, and uses that when it is given the same model again. Past `max_bytes`, what was used
    /// longest ago is removed. Several processes may share the folder.
    #[must_use]
    pub fn cache(self, folder: impl Into<PathBuf>, max_bytes: u64) -> Self {
        Self { cache: Some(Cache { folder: folder.into(), max_bytes }), ..self }
    }

    /// Reports to `progress`, and stops when it is cancelled.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Prepares `model`, on all cores. One that was imported from a prepared file and has not been changed since is only
    /// unpacked, unless its textures are compressed and should not be.
    pub fn prepare(&self, model: &Model) -> Result<PreparedModel, PrepareError> {
        let prepared = PreparedModel::pack(model, self.derive(model)?, None);
        self.progress.report(1.0)?;
        Ok(prepared)
    }

    /// Prepares `model`, and returns the contents of a prepared file. Whatever imports a model file reads that too.
    pub fn to_bytes(&self, model: &Model) -> Result<Vec<u8>, PrepareError> {
        let bytes = container::write([&model.to_stored(), &self.derive(model)?.to_bytes()]);
        self.progress.report(1.0)?;
        Ok(bytes)
    }

    /// Prepares `model` and writes it to `path`, whole or not at all. By convention the name ends in `.throng`.
    pub fn save(&self, model: &Model, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let (path, bytes) = (path.as_ref(), self.to_bytes(model)?);
        let write = || {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let mut draft = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
            draft.write_all(&bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(path)?;
            Ok(())
        };
        write().map_err(|error| SaveError::Unwritable { path: path.to_owned(), error })
    }

    fn derive(&self, model: &Model) -> Result<Derived, PrepareError> {
        self.progress.report(0.0)?;
        if let Some(stored) = model.stored_lods() {
            let derived = Derived::from_bytes(stored, model)?;
            if self.compresses_textures || derived.mip_chains.values().all(|chain| chain.format == TexelFormat::Rgba8) {
                return Ok(derived);
            }
        }
        let make = || Derived::new(model, self.compresses_textures, &self.progress.stage(0.0, 0.98));
        let read = |bytes: &[u8]| Derived::from_bytes(bytes, model).ok();
        self.cached(|| Key::new(model, self.compresses_textures), read, Derived::to_bytes, make)
    }

    /// What the cache has under `key`, or else what `make` gives, which the cache then keeps.
    pub(crate) fn cached<T, E>(
        &self,
        key: impl FnOnce() -> Key,
        read: impl FnOnce(&[u8]) -> Option<T>,
        write: impl FnOnce(&T) -> Vec<u8>,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(cache) = &self.cache else { return make() };
        let key = key();
        let made = cache.get(key, read).map_or_else(|| make().inspect(|made| cache.put(key, &write(made))), Ok);
        cache.trim();
        made
    }
}

impl PreparedModel {
    /// Prepares `model` with the defaults of a [`Preparer`]. A character of 10,000 vertices takes one or two seconds of CPU time.
    pub fn new(model: &Model) -> Result<Self, PrepareError> {
        Preparer::new().prepare(model)
    }

    /// As [`new`](Self::new), but reports to `progress`, and stops if that is cancelled.
    pub fn with_progress(model: &Model, progress: &Progress) -> Result<Self, PrepareError> {
        Preparer::new().progress(progress.clone()).prepare(model)
    }
}
