//! How much room the emitters need, as far as the host can tell.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use throng_shaders::layout::{HIDDEN, Listener, TICKS_PER_S};

use crate::scene::Source;
use crate::{Anchor, Scene};

/// An upper bound on the live particles: what the last finished frame counted, and all that can have been born since.
/// The pool grows by it, so it has grown before a particle lacks room.
#[derive(Clone, Default)]
pub(crate) struct Census {
    /// The most that can have been born in this pool.
    births: u64,
    /// Those of them that a finished frame has shown to be gone. Clones share it.
    gone: Arc<AtomicU64>,
}

impl Census {
    /// Adds a frame's births, and returns the most that can be alive after it.
    pub(super) fn add_births(&mut self, count: u64) -> u64 {
        self.births += count;
        self.births - self.gone.load(Ordering::Relaxed)
    }

    /// The frame in which this clone was made has finished, with so many alive.
    pub fn report(&self, live: u32) {
        self.gone.fetch_max(self.births.saturating_sub(live.into()), Ordering::Relaxed);
    }
}

/// The most particles that markers can burst into, in a frame of `ticks` that brings back at most `max_events`.
pub(super) fn most_from_markers(scene: &Scene, listeners: &[Listener], ticks: u32, max_events: usize) -> u64 {
    let most_of = |listener: &Listener| {
        let characters = scene.models[listener.model as usize].as_ref().map_or(0, |model| model.actors);
        // Few graphs pass one marker on more than two layers in the same tick.
        let events = (2 * characters * ticks as usize).min(max_events);
        events as u64 * u64::from(scene.emitters.records[listener.emitter as usize].burst)
    };
    listeners.iter().map(most_of).fold(0, u64::saturating_add).min(u32::MAX.into())
}

/// How many would be alive if the emitters ran on for ever. It leaves out those whose particles may die early, and markers.
pub(super) fn steady_count(scene: &Scene) -> f64 {
    let is_hidden = |source: &Source| {
        source.anchor.character().is_some_and(|carrier| scene.characters.looks[carrier.0.slot()].model >= HIDDEN)
    };
    let counts = |source: &&Source| {
        !(source.emitter.dies_on_hit || matches!(source.anchor, Anchor::Marker { .. }) || is_hidden(source))
    };
    let alive = |Source { emitter, .. }: &Source| {
        let period_s = emitter.burst_every_s.max(1.0 / TICKS_PER_S as f32);
        let bursts_per_s = if emitter.burst_every_s > 0.0 { emitter.burst as f32 / period_s } else { 0.0 };
        f64::from(emitter.rate_per_s + bursts_per_s)
            * f64::from(emitter.lifetime_s.least.midpoint(emitter.lifetime_s.most))
    };
    scene.emitters.iter().filter(counts).map(alive).sum()
}
