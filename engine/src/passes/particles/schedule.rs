//! Counts, on the host, what each emitter owes on each tick.

use throng_shaders::layout::{Emission, MAX_STEPS, ParticleParams, TICKS_PER_S};

use crate::passes::physics::Steps;
use crate::scene::{Emitters, Source};
use crate::{Anchor, EmitterId};

/// Each particle of a backlog is stepped through its whole age at once.
const LONGEST_PREWARM_S: f32 = 30.0;
/// For the same reason, the most that a backlog's count times its seconds may be.
const PREWARM_EFFORT: f32 = 1e6;
/// So many more than the pool holds are tried in a frame, since some are already dead or on hidden characters.
const SPARE_SPAWNS: u32 = 1 << 20;

#[derive(Clone, Copy, Default)]
struct Progress {
    id: Option<EmitterId>,
    /// The part of a particle that is owed, times the ticks in a second.
    owed: f64,
    emitted: u32,
}

#[derive(Default)]
pub(crate) struct Schedule(Vec<Progress>);

impl Schedule {
    /// This frame's spawns, for a pool of `capacity`.
    pub fn advance(&mut self, emitters: &mut Emitters, steps: Steps, capacity: u32) -> (ParticleParams, Vec<Emission>) {
        let mut params =
            ParticleParams { capacity, emitter_count: emitters.sources.len() as u32, ..ParticleParams::default() };
        self.0.resize(emitters.sources.len(), Progress::default());
        let describe = |(progress, source): (&mut Progress, &mut Option<Source>)| {
            let (id, first_spawn) = (source.as_ref().map(|source| source.id), params.spawn_count);
            let clears = progress.id != id;
            if clears {
                *progress = Progress { id, ..Progress::default() };
            }
            let counted = source.as_mut().filter(|source| !matches!(source.anchor, Anchor::Marker { .. }));
            let emission = counted.map(|source| progress.emit(source, steps, clears, capacity)).unwrap_or_default();
            let wanted = emission.backlog.saturating_add(emission.due[MAX_STEPS as usize - 1]);
            let spawned = wanted.min(capacity.saturating_add(SPARE_SPAWNS) - first_spawn);
            params.spawn_count += spawned;
            params.unspawned = params.unspawned.saturating_add(wanted - spawned);
            Emission { clears: clears.into(), first_spawn, ..emission }
        };
        let emissions = self.0.iter_mut().zip(&mut emitters.sources).map(describe).collect();
        (params, emissions)
    }
}

/// The bursts that fall in the tick after `tick`. The first is not lost if its own tick was skipped.
fn own_burst(source: &Source, tick: u64, is_first: bool) -> u32 {
    let (age, period) =
        ((tick - source.first_tick) as f64, f64::from(source.emitter.burst_every_s) * f64::from(TICKS_PER_S));
    // The margin keeps a period that is a whole number of ticks from rounding either way.
    let begun = |age: f64| (age / period.max(1.0) + 1e-4).floor();
    if is_first || (period > 0.0 && begun(age) > begun(age - 1.0)) { source.emitter.burst } else { 0 }
}

impl Progress {
    fn emit(&mut self, source: &mut Source, steps: Steps, is_new: bool, capacity: u32) -> Emission {
        let (per_s, rate_per_s, first_serial) = (f64::from(TICKS_PER_S), source.emitter.rate_per_s, self.emitted);
        let longest_s = LONGEST_PREWARM_S.min((PREWARM_EFFORT / rate_per_s).sqrt());
        let warm_s = if is_new && source.emitter.prewarm { source.emitter.lifetime_s.most.min(longest_s) } else { 0.0 };
        let (backlog, mut count, mut ticks) = (((rate_per_s * warm_s) as u32).min(capacity), 0u32, steps.ticks());
        let due = std::array::from_fn(|_| {
            let Some(tick) = ticks.next().filter(|&tick| tick >= source.first_tick) else { return count };
            self.owed += f64::from(rate_per_s);
            let is_first = !std::mem::replace(&mut source.has_begun, true);
            let own = own_burst(source, tick, is_first);
            let asked = source.bursts.extract_if(.., |(after, _)| *after <= tick).map(|(_, count)| count);
            count = asked.chain([own, (self.owed / per_s) as u32]).fold(count, u32::saturating_add);
            self.owed %= per_s;
            count
        });
        self.emitted = self.emitted.wrapping_add(backlog).wrapping_add(count);
        Emission {
            first_serial,
            backlog,
            backlog_interval: TICKS_PER_S as f32 / rate_per_s,
            due,
            ..Emission::default()
        }
    }
}
