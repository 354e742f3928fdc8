//! Makes pipelines on other threads, ahead of the frames that need them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

use super::Shaders;
use crate::gpu::{Device, GpuError, Pipeline, PipelineDesc};

/// Pipelines that are being made on other threads. The work goes on if this is dropped, and stops if its renderer is.
#[derive(Clone, Debug)]
pub struct WarmUp(Arc<Status>);

#[derive(Debug)]
struct Status {
    total: usize,
    done: AtomicUsize,
    outcome: OnceLock<Result<(), GpuError>>,
}

impl WarmUp {
    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.is_finished() { 1.0 } else { self.0.done.load(Ordering::Relaxed) as f32 / self.0.total.max(1) as f32 }
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        self.0.outcome.get().is_some()
    }

    /// Waits until every pipeline has been made. After an error, frames make the rest as they need them.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.0.outcome.wait().clone()
    }
}

/// A renderer's warm-ups. Dropping it stops them, and waits for the pipelines that they are in the middle of.
#[derive(Default)]
pub(super) struct Workshop {
    shelf: Arc<Shelf>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Shelf {
    /// The pipelines that no frame has taken yet, each with the shaders that it was made from.
    made: Mutex<HashMap<PipelineDesc, (Shaders, Pipeline)>>,
    is_closed: AtomicBool,
}

impl Shelf {
    fn lock(&self) -> MutexGuard<'_, HashMap<PipelineDesc, (Shaders, Pipeline)>> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has(&self, desc: &PipelineDesc, shaders: &Shaders) -> bool {
        self.lock().get(desc).is_some_and(|(made_from, _)| made_from == shaders)
    }
}

/// One warm-up's work, which its threads share.
struct Job {
    descs: Vec<PipelineDesc>,
    next: AtomicUsize,
    shaders: Shaders,
    shelf: Arc<Shelf>,
    status: Arc<Status>,
    device: Device,
}

impl Job {
    fn run(&self) {
        // The other half of the cores are left to the application.
        let workers = thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
        let outcome = thread::scope(|scope| {
            let workers: Vec<_> = (0..workers.min(self.descs.len())).map(|_| scope.spawn(|| self.work())).collect();
            // A worker that has panicked has said so, and leaves its pipeline to the frame that needs it.
            workers.into_iter().filter_map(|worker| worker.join().ok()).collect()
        });
        self.device.gpu().save_pipeline_cache();
        self.status.outcome.get_or_init(|| outcome);
    }

    fn work(&self) -> Result<(), GpuError> {
        while let Some(desc) = self.descs.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            if !self.shelf.is_closed.load(Ordering::Relaxed) && !self.shelf.has(desc, &self.shaders) {
                let pipeline = Pipeline::new(&self.device, desc, &|shader| self.shaders.words(shader))?;
                self.shelf.lock().insert(desc.clone(), (self.shaders.clone(), pipeline));
            }
            self.status.done.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }
}

impl Workshop {
    /// Makes `descs` in their order.
    pub fn start(&mut self, device: &Device, shaders: &Shaders, descs: Vec<PipelineDesc>) -> WarmUp {
        let status = Arc::new(Status { total: descs.len(), done: 0.into(), outcome: OnceLock::new() });
        let job = Job {
            descs,
            next: 0.into(),
            shaders: shaders.clone(),
            shelf: self.shelf.clone(),
            status: status.clone(),
            device: device.clone(),
        };
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(thread::spawn(move || job.run()));
        WarmUp(status)
    }

    pub fn take(&self, desc: &PipelineDesc, shaders: &Shaders) -> Option<Pipeline> {
        self.shelf.has(desc, shaders).then(|| self.shelf.lock().remove(desc))?.map(|(_, pipeline)| pipeline)
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        self.shelf.is_closed.store(true, Ordering::Relaxed);
        for thread in self.threads.drain(..) {
            // It has reported its own panic.
            let _ = thread.join();
        }
    }
}
