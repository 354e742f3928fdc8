//! Work on another thread.

use std::thread::JoinHandle;

use anyhow::Result;

/// Dropping a task does not stop its work; the result is thrown away.
pub struct Task<T>(std::io::Result<JoinHandle<Result<T>>>);

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(std::thread::Builder::new().name("sandbox task".to_owned()).spawn(work))
    }

    pub fn is_finished(&self) -> bool {
        match &self.0 {
            Ok(worker) => worker.is_finished(),
            // The thread could not be started, which `wait` reports.
            Err(_) => true,
        }
    }

    pub fn wait(self) -> Result<T> {
        self.0?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
