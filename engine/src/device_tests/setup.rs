//! Which device the tests of this thread run on, and what they have found on it.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{GpuOptions, Picture, Shaders};

#[derive(Clone)]
pub(super) struct Setup {
    pub options: GpuOptions,
    pub shaders: Shaders,
    findings: Arc<Mutex<Findings>>,
}

/// What goes into a report of `selftest`.
#[derive(Default)]
pub(super) struct Findings {
    pub notes: Vec<String>,
    pub picture: Option<Picture>,
    pub shaders: BTreeSet<&'static str>,
}

thread_local! {
    static SETUP: OnceCell<Setup> = const { OnceCell::new() };
}

impl Setup {
    pub fn new(options: GpuOptions, shaders: Shaders) -> Self {
        Self { options, shaders, findings: Arc::default() }
    }

    /// That of `cargo test`: a validated device. `THRONG_PRETEND` takes the words of a [`Pretence`](crate::Pretence), and
    /// `THRONG_GPU_ASSISTED` turns on GPU-assisted validation.
    fn from_environment() -> Self {
        let options = GpuOptions {
            validate: true,
            gpu_assisted: std::env::var_os("THRONG_GPU_ASSISTED").is_some(),
            pretend: std::env::var("THRONG_PRETEND").unwrap_or_default().parse().expect("THRONG_PRETEND"),
            ..GpuOptions::default()
        };
        Self::new(options, Shaders::default())
    }

    pub fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives a new thread its setup.
pub(super) fn install(setup: Setup) {
    SETUP.with(|cell| _ = cell.set(setup));
}

pub(super) fn current() -> Setup {
    SETUP.with(|cell| cell.get_or_init(Setup::from_environment).clone())
}

/// Keeps a measurement for the test's output, or for the report.
pub(super) fn note(text: String) {
    #[cfg(test)]
    println!("{text}");
    current().findings().notes.push(text);
}
