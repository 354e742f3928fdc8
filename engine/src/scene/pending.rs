//! The two ends of a read-back request.

use std::sync::{Arc, OnceLock};

use super::error::{Refusal, SceneError};

/// The result of a read-back request. It arrives once the next frame to be drawn has finished, and is of that frame's time.
#[derive(Clone, Debug)]
pub struct Pending<T>(Arc<OnceLock<Result<T, SceneError>>>);

impl<T> Pending<T> {
    /// `None` until it has arrived. It is an error if the character was despawned first, or the frame failed.
    pub fn get(&self) -> Option<Result<&T, &SceneError>> {
        self.0.get().map(Result::as_ref)
    }
}

/// The renderer's end of a [`Pending`]. Dropping it without a result delivers an error, so that nobody waits for ever.
pub(crate) struct Responder<T>(Arc<OnceLock<Result<T, SceneError>>>);

impl<T> Responder<T> {
    pub(super) fn new() -> (Self, Pending<T>) {
        let cell = Arc::default();
        (Self(Arc::clone(&cell)), Pending(cell))
    }

    /// Delivers the result. Only the first call counts.
    pub fn send(&self, result: Result<T, SceneError>) {
        self.0.get_or_init(|| result);
    }
}

impl<T> Drop for Responder<T> {
    fn drop(&mut self) {
        self.send(Err(Refusal::FrameNotFinished.into()));
    }
}
