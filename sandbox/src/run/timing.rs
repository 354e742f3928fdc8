//! Frames that are waited for and timed.

use std::time::Instant;

use anyhow::Result;
use throng::{Camera, FrameStats, Headless, Scene};

pub struct Timed {
    /// From the start of the update until the device has finished.
    pub frame_ms: f64,
    /// To update and record.
    pub host_ms: f64,
    pub stats: FrameStats,
}

impl Timed {
    /// Draws a frame whose update `began` then.
    pub fn draw(host: &mut Headless, scene: &mut Scene, camera: &Camera, began: Instant) -> Result<Self> {
        super::check_interrupt()?;
        let update_ms = began.elapsed().as_secs_f64() * 1e3;
        host.draw(scene, camera)?;
        let stats = host.finish()?.clone();
        Ok(Self { frame_ms: began.elapsed().as_secs_f64() * 1e3, host_ms: update_ms + stats.host_ms, stats })
    }
}

/// By the nearest rank.
pub fn percentile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f64::total_cmp);
    // 60 x 0.95 is a hair over 57.
    sorted.get(((sorted.len() as f64 * share - 1e-9).ceil() as usize).saturating_sub(1)).copied().unwrap_or(0.0)
}
