//! The particle kernels on the CPU, a tick at a time.

use std::f32::consts::PI;

use throng_shaders::layout::{EmitterState, PARTICLE_TICKS_PER_S, Particle, ParticleParams};

const TICK_S: f32 = 1.0 / PARTICLE_TICKS_PER_S as f32;

fn hash(x: u32) -> u32 {
    let x = x.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let x = (x >> ((x >> 28) + 4) ^ x).wrapping_mul(277_803_737);
    x >> 22 ^ x
}

fn spawn(emitter: &EmitterState, number: u32) -> Particle {
    let mut state = hash(emitter.tag).wrapping_add(emitter.first_serial).wrapping_add(number);
    let mut random = || {
        state = hash(state);
        (state >> 8) as f32 / 16_777_216.0
    };
    let (cosine, angle) = (1.0 + (emitter.cos_spread - 1.0) * random(), PI * (2.0 * random() - 1.0));
    let (u, v) = emitter.direction.any_orthonormal_pair();
    let direction =
        emitter.direction * cosine + (u * angle.cos() + v * angle.sin()) * (1.0 - cosine * cosine).max(0.0).sqrt();
    let velocity = direction * emitter.speed_m_s * (1.0 - emitter.variance * random());
    let lifetime = (emitter.lifetime_ticks * (1.0 - emitter.variance * random())) as u32 + 1;
    Particle {
        position: emitter.position + velocity * random() * TICK_S,
        ticks: lifetime << 16,
        velocity,
        emitter: emitter.tag,
    }
}

/// Returns whether it is still alive.
fn step(particle: &mut Particle, emitter: &EmitterState) -> bool {
    particle.ticks += 1;
    particle.velocity = (particle.velocity + emitter.acceleration * TICK_S) * emitter.damping;
    particle.position += particle.velocity * TICK_S;
    emitter.tag == particle.emitter && particle.ticks & 0xffff < particle.ticks >> 16
}

/// One frame, in a pool that never fills.
pub(crate) fn advance(particles: &mut Vec<Particle>, params: &ParticleParams, emitters: &[EmitterState]) {
    for emitter in emitters {
        particles.extend((0..emitter.backlog).filter_map(|number| {
            let (mut particle, age) =
                (spawn(emitter, number), (emitter.backlog - 1 - number) as f32 * emitter.backlog_interval);
            (0..age as u32).all(|_| step(&mut particle, emitter)).then_some(particle)
        }));
    }
    for tick in 0..params.ticks as usize {
        particles.retain_mut(|particle| step(particle, &emitters[particle.emitter as usize & 0xffff]));
        for emitter in emitters {
            let before = tick.checked_sub(1).map_or(0, |before| emitter.due[before]);
            particles.extend((before..emitter.due[tick]).map(|number| spawn(emitter, emitter.backlog + number)));
        }
    }
}
