//! Importing and preparing in one step, here or on a worker thread.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use super::{PrepareError, PreparedModel, Preparer};
use crate::Progress;
use crate::asset::import::{ImportError, Importer};

/// Why a file did not become a [`PreparedModel`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be imported.
    #[error(transparent)]
    Import(#[from] ImportError),
    /// The model could not be prepared.
    #[error(transparent)]
    Prepare(#[from] PrepareError),
    /// The system has no thread to spare.
    #[error("no thread could be started to load the model: {0}")]
    Thread(std::io::Error),
}

fn load(importer: Importer, preparer: Preparer, path: &Path, progress: &Progress) -> Result<PreparedModel, LoadError> {
    let model = importer.progress(progress.stage(0.0, 0.25)).load(path)?;
    Ok(preparer.progress(progress.stage(0.25, 1.0)).prepare(&model)?)
}

impl PreparedModel {
    /// Imports a file and prepares it, and returns when that is done. [`Loading`] does not block. A
    /// [prepared file](super::Preparer) is only read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        load(Importer::new(), Preparer::new(), path.as_ref(), &Progress::default())
    }
}

/// A model that a worker thread is importing and preparing. Dropping it cancels the work.
#[derive(Debug)]
pub struct Loading {
    progress: Progress,
    worker: Option<std::io::Result<JoinHandle<Result<PreparedModel, LoadError>>>>,
}

impl Loading {
    /// Starts on the file at `path`. The importer's own progress is replaced by [`progress`](Self::progress).
    pub fn start(importer: Importer, path: impl Into<PathBuf>) -> Self {
        Self::start_with(importer, Preparer::new(), path)
    }

    /// As [`start`](Self::start), with the options and the cache of `preparer`.
    pub fn start_with(importer: Importer, preparer: Preparer, path: impl Into<PathBuf>) -> Self {
        let (path, progress) = (path.into(), Progress::default());
        let reporter = progress.clone();
        let worker = std::thread::Builder::new()
            .name("throng load".to_owned())
            .spawn(move || load(importer, preparer, &path, &reporter));
        Self { progress, worker: Some(worker) }
    }

    /// The load's progress, through which it can also be cancelled.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        !matches!(&self.worker, Some(Ok(worker)) if !worker.is_finished())
    }

    /// Waits for the result.
    pub fn wait(mut self) -> Result<PreparedModel, LoadError> {
        let worker = self.worker.take().expect("only `wait` takes the worker").map_err(LoadError::Thread)?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
