//! Going on after the driver has reset the device.

use std::time::{Duration, Instant};

use anyhow::{Error, Result, bail};
use throng::{GpuError, RenderError};

/// A scene that loses the device this often within [`PERIOD`] is taken to be the cause. Windows itself halts at the sixth reset in
/// a minute.
const MOST_LOSSES: usize = 3;
const PERIOD: Duration = Duration::from_secs(60);
/// A driver takes a moment to come back.
const ATTEMPTS: u32 = 10;
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Recovery {
    losses: Vec<Instant>,
}

fn is_lost_device(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(RenderError::Gpu(GpuError::DeviceLost)))
        || matches!(error.downcast_ref(), Some(GpuError::DeviceLost))
}

impl Recovery {
    /// Opens a new device if `error` is the loss of one, and returns what to tell the user. Any other error is passed on.
    pub fn after(&mut self, error: Error, mut reopen: impl FnMut() -> Result<(), GpuError>) -> Result<String> {
        if !is_lost_device(&error) {
            return Err(error);
        }
        self.losses.retain(|at| at.elapsed() < PERIOD);
        self.losses.push(Instant::now());
        if self.losses.len() >= MOST_LOSSES {
            bail!(
                "{error} {MOST_LOSSES} times within a minute; try a smaller scene, and `selftest` for a report to send in"
            );
        }
        let mut outcome = reopen();
        for _ in 1..ATTEMPTS {
            if outcome.is_err() {
                std::thread::sleep(PAUSE);
                outcome = reopen();
            }
        }
        match outcome {
            Ok(()) => Ok(format!("warning: {error}; the scene goes on with a new one")),
            Err(cause) => bail!("{error}, and no new one opens: {cause}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lost_device_is_reopened_and_not_for_ever() {
        let (mut recovery, mut reopened) = (Recovery::default(), 0);
        let mut after = |error: GpuError| {
            let reopen = || {
                reopened += 1;
                Ok(())
            };
            recovery.after(RenderError::from(error).into(), reopen).is_ok()
        };
        assert!(!after(GpuError::EmptyTarget));
        assert_eq!([(); 3].map(|()| after(GpuError::DeviceLost)), [true, true, false]);
        assert_eq!(reopened, 2);
    }
}
