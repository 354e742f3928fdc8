//! How much room the emitters need, as far as the host can tell.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use throng_shaders::layout::{HIDDEN, Listener, TICKS_PER_S};

use crate::scene::Source;
use crate::{Anchor, Scene};

/// An upper bound on the live particles: those that the last finished frame counted, plus all that the host has
/// scheduled since. The pool grows by this bound, so it has grown before any particle lacks room. Bursts at markers
/// since that frame are not included: see [`room_for_markers`].
#[derive(Clone, Default)]
pub(crate) struct LiveParticleBound {
    /// How many particles the host has scheduled for this pool in all.
    scheduled: i64,
    /// The live particles minus the scheduled ones, as of the last frame that has finished. Clones share it.
    correction: Arc<AtomicI64>,
}

impl LiveParticleBound {
    /// Adds a frame's spawns, and returns the most that can be alive after it.
    pub(super) fn add_spawns(&mut self, count: u32) -> u64 {
        self.scheduled += i64::from(count);
        (self.scheduled + self.correction.load(Ordering::Relaxed)).max(0) as u64
    }

    /// Notes that the frame in which this clone was made has finished, with `live` particles alive.
    pub fn report(&self, live: u32) {
        self.correction.store(i64::from(live) - self.scheduled, Ordering::Relaxed);
    }
}

/// Room for the particles of bursts at markers that no finished frame has counted yet. The frames in flight span less
/// than one stride of a walk, so the worst case is one burst for each character, as when a crowd marches in step.
pub(super) fn room_for_markers(scene: &Scene, listeners: &[Listener], most_bursts: usize) -> u64 {
    let room_for = |listener: &Listener| {
        let characters = scene.models[listener.model as usize].as_ref().map_or(0, |model| model.actors);
        characters.min(most_bursts) as u64 * u64::from(scene.emitters.records[listener.emitter as usize].burst)
    };
    listeners.iter().map(room_for).fold(0, u64::saturating_add).min(u32::MAX.into())
}

/// How many particles would be alive if the emitters ran on for ever. It leaves out hidden emitters, those at markers,
/// and those whose particles may die early.
pub(super) fn steady_count(scene: &Scene) -> f64 {
    let is_hidden = |source: &Source| {
        source.anchor.character().is_some_and(|carrier| scene.characters.headers[carrier.0.slot()].model >= HIDDEN)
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
