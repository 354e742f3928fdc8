//! Timestamp queries, which time the passes on the device.

use std::ops::Range;

use ash::vk;

use super::device::Retired;
use super::error::VulkanResultExt;
use super::{Commands, Device, GpuError};

/// The most timestamps in a frame, which is enough for a dozen views.
const CAPACITY: u32 = 512;

/// One frame's timestamps. On a queue that has none, it writes and reads nothing.
pub(crate) struct Timestamps {
    pool: vk::QueryPool,
    written: u32,
    bits: u32,
    device: Device,
}

impl Timestamps {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(CAPACITY);
        // SAFETY: a timestamp pool needs no feature.
        let pool = device.named(unsafe { device.raw().create_query_pool(&info, None) }.of("timestamps")?, "pass times");
        let bits = if device.is_dry() { 0 } else { device.gpu().0.adapter.timestamp_bits };
        Ok(Self { pool, written: 0, bits, device: device.clone() })
    }

    /// Starts afresh, with the first timestamp.
    pub fn restart(&mut self, commands: &Commands) {
        if self.bits == 0 {
            return;
        }
        // SAFETY: this is outside rendering, and the frame that last used the pool has finished.
        unsafe { self.device.raw().cmd_reset_query_pool(commands.raw(), self.pool, 0, CAPACITY) };
        self.written = 0;
        self.write(commands);
    }

    /// Notes when everything recorded so far is done.
    pub fn write(&mut self, commands: &Commands) {
        if self.bits != 0 && self.written < CAPACITY {
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: the query was reset, and the queue has timestamps.
            unsafe { self.device.raw().cmd_write_timestamp2(commands.raw(), stage, self.pool, self.written) };
            self.written += 1;
        }
    }

    /// The time from each timestamp to the next, on the device's clock. The frame must have finished.
    pub fn intervals_ms(&self) -> Vec<Range<f64>> {
        let mut ticks = vec![0u64; self.written as usize];
        // SAFETY: the queries are in range, and `ticks` has room for them.
        let read = |ticks: &mut [u64]| unsafe {
            self.device.raw().get_query_pool_results(self.pool, 0, ticks, vk::QueryResultFlags::TYPE_64)
        };
        if ticks.is_empty() || read(&mut ticks).is_err() {
            return Vec::new();
        }
        let mask = u64::MAX >> (64 - self.bits);
        let tick_ms = f64::from(self.device.limits().timestamp_period) / 1e6;
        // The counter may wrap, and a driver may stamp two idle passes out of order.
        let interval = |pair: &[u64]| Some(pair[1].wrapping_sub(pair[0]) & mask).filter(|&ticks| ticks <= mask / 2);
        let mut now_ms = (ticks[0] & mask) as f64 * tick_ms;
        let next = |pair: &[u64]| {
            let start_ms = now_ms;
            now_ms += interval(pair).unwrap_or(0) as f64 * tick_ms;
            start_ms..now_ms
        };
        ticks.windows(2).map(next).collect()
    }
}

impl Drop for Timestamps {
    fn drop(&mut self) {
        self.device.retire(Retired::QueryPool(self.pool));
    }
}
