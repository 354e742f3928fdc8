//! Work on another thread.

use std::thread::JoinHandle;

use anyhow::Result;

/// Dropping it lets the work run on unheard.
pub struct Task<T>(std::io::Result<JoinHandle<Result<T>>>);

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(std::thread::Builder::new().name("sandbox task".to_owned()).spawn(work))
    }

    pub fn is_finished(&self) -> bool {
        !self.0.as_ref().is_ok_and(|worker| !worker.is_finished())
    }

    pub fn wait(self) -> Result<T> {
        self.0?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
