//! Watching and cancelling long work from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// How far a load has come, and a way to cancel it. Clones share their state.
#[derive(Clone, Debug)]
pub struct Progress {
    shared: Arc<Shared>,
    /// The share of the whole that this handle reports on.
    from: f32,
    to: f32,
}

#[derive(Debug, Default)]
struct Shared {
    /// The bits of a float in 0..=1, which order as the float does.
    fraction: AtomicU32,
    cancelled: AtomicBool,
}

/// The work was stopped by [`Progress::cancel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Default for Progress {
    fn default() -> Self {
        Self { shared: Arc::default(), from: 0.0, to: 1.0 }
    }
}

impl Progress {
    /// The share of the work that is done, from 0 to 1. It never falls.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.shared.fraction.load(Relaxed))
    }

    /// Asks the work to stop at its next checkpoint.
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// A handle whose 0 to 1 is this one's `from` to `to`.
    pub(crate) fn stage(&self, from: f32, to: f32) -> Self {
        Self { shared: self.shared.clone(), from: self.overall(from), to: self.overall(to) }
    }

    /// A checkpoint: `fraction` of this stage is done.
    pub(crate) fn report(&self, fraction: f32) -> Result<(), Cancelled> {
        self.shared.fraction.fetch_max(self.overall(fraction).to_bits(), Relaxed);
        if self.shared.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    fn overall(&self, fraction: f32) -> f32 {
        let fraction = if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
        self.from + (self.to - self.from) * fraction
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stages_nest_and_never_run_backwards() {
        let whole = Progress::default();
        let stage = whole.stage(0.5, 1.0).stage(0.0, 0.5);
        stage.report(0.5).unwrap();
        assert_eq!(whole.fraction(), 0.625);
        stage.report(f32::NAN).unwrap();
        assert_eq!(whole.fraction(), 0.625);
        whole.cancel();
        assert_eq!(stage.report(1.0), Err(Cancelled));
    }
}
