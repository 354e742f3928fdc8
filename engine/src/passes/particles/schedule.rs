//! Counts, on the host, what each emitter owes on each fixed tick.

use throng_shaders::layout::{EmitterState, MAX_PARTICLE_TICKS, NONE, PARTICLE_TICKS_PER_S, ParticleParams};

use crate::{Emitter, EmitterId, Scene};

const NS_PER_S: u128 = 1_000_000_000;

#[derive(Clone, Copy, Default)]
struct Progress {
    id: Option<EmitterId>,
    /// Tells the slot's emitters apart, so that particles die with theirs.
    generation: u16,
    /// The part of a particle that is owed, times the ticks in a second.
    owed: f64,
    emitted: u32,
}

pub(crate) struct Schedule {
    emitters: Vec<Progress>,
    tick: u64,
}

/// The ticks that have passed, and the time since the last. A microsecond's grace keeps a clock that advances by a
/// rounded sixtieth of a second from taking none in one frame and two in the next.
fn ticks_at(clock_ns: u64) -> (u64, f32) {
    let scaled = (u128::from(clock_ns) + 1000) * u128::from(PARTICLE_TICKS_PER_S);
    ((scaled / NS_PER_S) as u64, (scaled % NS_PER_S) as f32 / 1e9 / PARTICLE_TICKS_PER_S as f32)
}

fn settings_of(emitter: &Emitter) -> EmitterState {
    let Emitter { start_color, end_color, position, acceleration, speed_m_s, variance, size_m, .. } = *emitter;
    let per_s = PARTICLE_TICKS_PER_S as f32;
    EmitterState {
        start_color,
        end_color,
        position,
        direction: emitter.direction.normalize(),
        cos_spread: emitter.spread_rad.cos(),
        acceleration,
        damping: (-emitter.drag_per_s / per_s).exp(),
        speed_m_s,
        lifetime_ticks: emitter.lifetime_s * per_s,
        backlog_interval: per_s / emitter.rate_per_s,
        variance,
        size_m,
        ..EmitterState::default()
    }
}

impl Schedule {
    /// Emitters start at `clock_ns`.
    pub fn new(clock_ns: u64) -> Self {
        Self { emitters: Vec::new(), tick: ticks_at(clock_ns).0 }
    }

    /// This frame's ticks and spawns, for a pool of `capacity`.
    pub fn advance(&mut self, scene: &Scene, capacity: u32) -> (ParticleParams, Vec<EmitterState>) {
        let (tick, ahead_s) = ticks_at(scene.clock_ns);
        let ticks = tick.saturating_sub(std::mem::replace(&mut self.tick, tick)).min(MAX_PARTICLE_TICKS.into()) as u32;
        let emitter_count = scene.emitters.len() as u32;
        let mut params = ParticleParams { ticks, capacity, emitter_count, ahead_s, ..ParticleParams::default() };
        self.emitters.resize(scene.emitters.len(), Progress::default());
        let describe = |slot: u32| {
            let (progress, emitter) = (&mut self.emitters[slot as usize], &scene.emitters[slot as usize]);
            let first_spawn = params.spawn_count;
            let Some((id, emitter)) = emitter else {
                return EmitterState { tag: NONE, first_spawn, ..Default::default() };
            };
            let new = progress.id != Some(*id);
            if new {
                *progress =
                    Progress { id: Some(*id), generation: progress.generation.wrapping_add(1), ..Progress::default() };
            }
            let tag = u32::from(progress.generation) << 16 | slot;
            let state = EmitterState { tag, first_spawn, first_serial: progress.emitted, ..settings_of(emitter) };
            let backlog = if new && emitter.prewarm {
                ((emitter.rate_per_s * emitter.lifetime_s) as u32).min(capacity)
            } else {
                0
            };
            progress.emitted += backlog;
            let due = progress.emit(emitter.rate_per_s, ticks);
            let wanted = backlog + due[due.len() - 1];
            let spawned = wanted.min(capacity - first_spawn);
            params.spawn_count += spawned;
            params.unspawned = params.unspawned.saturating_add(wanted - spawned);
            EmitterState { backlog, due, ..state }
        };
        let states = (0..emitter_count).map(describe).collect();
        (params, states)
    }
}

impl Progress {
    /// The running count after each of `ticks`, repeated to the end.
    fn emit(&mut self, rate_per_s: f32, ticks: u32) -> [u32; MAX_PARTICLE_TICKS as usize] {
        let (per_s, mut count) = (f64::from(PARTICLE_TICKS_PER_S), 0);
        let due = std::array::from_fn(|tick| {
            if (tick as u32) < ticks {
                self.owed += f64::from(rate_per_s);
                count += (self.owed / per_s) as u32;
                self.owed %= per_s;
            }
            count
        });
        self.emitted = self.emitted.wrapping_add(count);
        due
    }
}
