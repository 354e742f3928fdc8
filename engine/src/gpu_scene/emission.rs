//! Counts, on the host, what each emitter owes on each tick.

use throng_shaders::layout::{Emission, MAX_STEPS, ParticleParams, TICKS_PER_S};

use super::PhysicsTicks;
use crate::scene::{Emitters, Source};
use crate::{Anchor, EmitterId};

/// Each particle of a backlog is stepped through its whole age at once.
const LONGEST_PREWARM_S: f32 = 30.0;
/// For the same reason, the most that a backlog's count times its seconds may be.
const PREWARM_EFFORT: f32 = 1e6;
/// So many more than the pool holds are tried in a frame, since some are already dead or on hidden characters.
const SPARE_SPAWNS: u32 = 1 << 20;

#[derive(Clone, Copy, Default)]
struct EmitterProgress {
    id: Option<EmitterId>,
    /// The part of a particle that is owed, times the ticks in a second.
    owed: f64,
    emitted: u32,
    /// Whether it was prewarmed before there was any depth for its particles to hit.
    awaits_depth: bool,
}

/// The particles that one frame spawns, apart from those of markers.
pub(crate) struct Emissions {
    /// With the fields that describe the spawn kernel's invocations.
    pub params: ParticleParams,
    /// One for each emitter's slot.
    pub by_emitter: Vec<Emission>,
}

/// How far each emitter has got, by its slot.
#[derive(Default)]
pub(crate) struct Schedule(Vec<EmitterProgress>);

impl Schedule {
    /// Whether an emitter will be prewarmed again in the first frame that has depth to collide with.
    pub fn awaits_depth(&self) -> bool {
        self.0.iter().any(|progress| progress.awaits_depth)
    }

    /// This frame's spawns, for a pool that holds at most `capacity`. It `has_depth` if the last frame drew a view.
    pub fn advance(
        &mut self,
        emitters: &mut Emitters,
        ticks: PhysicsTicks,
        capacity: u32,
        has_depth: bool,
    ) -> Emissions {
        self.0.resize(emitters.sources.len(), EmitterProgress::default());
        let describe = |(progress, source): (&mut EmitterProgress, &mut Option<Source>)| {
            let id = source.as_ref().map(|source| source.id);
            let clears = progress.id != id || (progress.awaits_depth && has_depth);
            if clears {
                let needs_depth =
                    source.as_ref().is_some_and(|source| source.emitter.prewarm && source.emitter.hits_depth);
                *progress =
                    EmitterProgress { id, awaits_depth: needs_depth && !has_depth, ..EmitterProgress::default() };
            }
            let counted = source.as_mut().filter(|source| !matches!(source.anchor, Anchor::Marker { .. }));
            let emission = counted.map(|source| progress.emit(source, ticks, clears)).unwrap_or_default();
            Emission { clears: clears.into(), ..emission }
        };
        let mut emissions: Vec<_> = self.0.iter_mut().zip(&mut emitters.sources).map(describe).collect();
        let params = assign_invocations(&mut emissions, capacity.saturating_add(SPARE_SPAWNS));
        Emissions { params, by_emitter: emissions }
    }
}

/// Gives each emission its run of the spawn kernel's invocations. If all together want more than `most`, every so many
/// particles get one, counted across the emitters.
fn assign_invocations(emissions: &mut [Emission], most: u32) -> ParticleParams {
    let wanted_by =
        |emission: &Emission| u64::from(emission.backlog.saturating_add(emission.due[MAX_STEPS as usize - 1]));
    let wanted: u64 = emissions.iter().map(wanted_by).sum();
    let (stride, mut wanted_before) = (wanted.div_ceil(most.into()).max(1), 0u64);
    for emission in emissions.iter_mut() {
        emission.first_spawn = wanted_before.div_ceil(stride) as u32;
        emission.first_number = (wanted_before.next_multiple_of(stride) - wanted_before) as u32;
        wanted_before += wanted_by(emission);
    }
    let spawn_count = wanted.div_ceil(stride);
    ParticleParams {
        emitter_count: emissions.len() as u32,
        spawn_count: spawn_count as u32,
        spawn_stride: stride as u32,
        unspawned: (wanted - spawn_count).try_into().unwrap_or(u32::MAX),
        ..ParticleParams::default()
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

impl EmitterProgress {
    fn emit(&mut self, source: &mut Source, ticks: PhysicsTicks, is_new: bool) -> Emission {
        let per_s = f64::from(TICKS_PER_S);
        let rate_per_s = source.emitter.rate_per_s;
        let first_serial = self.emitted;
        let longest_s = LONGEST_PREWARM_S.min((PREWARM_EFFORT / rate_per_s).sqrt());
        let warm_s = if is_new && source.emitter.prewarm { source.emitter.lifetime_s.most.min(longest_s) } else { 0.0 };
        let backlog = (rate_per_s * warm_s) as u32;
        let mut count = 0u32;
        let mut ticks = ticks.numbers();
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
