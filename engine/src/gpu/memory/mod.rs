//! Throng's own source of device memory, and how much there is.

mod budget;
mod pool;

pub(super) use budget::available_bytes;
pub(super) use pool::Pool;
