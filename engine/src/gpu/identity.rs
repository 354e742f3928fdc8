//! Tells objects apart for as long as the process runs.

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that identifies an object and is never reused. A Vulkan handle may be given to another object once its own
/// is destroyed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Identity(u64);

impl Identity {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
