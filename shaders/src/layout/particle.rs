//! Particles and their emitters.

use glam::{Vec3, Vec4};

super::define::shared! {
    constants {
        /// Particles advance in steps of a fixed length.
        PARTICLE_TICKS_PER_S: u32 = 60;
        /// The most steps in a frame. Time beyond that is dropped, so a slow frame does not cause a slower one.
        MAX_PARTICLE_TICKS: u32 = 8;
    }

    /// A live particle.
    struct Particle {
        position: Vec3,
        /// Its age in ticks in the bottom half, and its lifetime in the top half.
        ticks: u32,
        velocity: Vec3,
        /// Its emitter's [`tag`](EmitterState::tag).
        emitter: u32,
    }

    /// An emitter's settings, and what it emits in this frame.
    struct EmitterState {
        start_color: Vec4,
        end_color: Vec4,
        position: Vec3,
        /// Its slot in the bottom half, and the slot's generation in the top half; [`NONE`](super::NONE) if free.
        tag: u32,
        direction: Vec3,
        cos_spread: f32,
        acceleration: Vec3,
        /// What drag leaves of the velocity after a tick.
        damping: f32,
        speed_m_s: f32,
        lifetime_ticks: f32,
        variance: f32,
        size_m: f32,
        /// The number of the first particle in this frame, which seeds it.
        first_serial: u32,
        /// The first invocation of the spawn kernel that is this emitter's.
        first_spawn: u32,
        /// In its first frame, the particles that it would have emitted before. They come first, the oldest first.
backlog: u32,
/// The ticks from one of those to the next.
backlog_interval: f32,
        /// How many it has emitted in this frame by the end of each tick, after the backlog.
        due: [u32; MAX_PARTICLE_TICKS as usize],
    }

    /// The pool's counters. The first four are the arguments of its indirect draw.
    struct ParticleCounts {
        vertex_count: u32,
        instance_count: u32,
        first_vertex: u32,
        first_instance: u32,
        live: u32,
        /// Slots asked for in the next buffer; may pass the capacity.
        requested: u32,
        /// In the last step, for lack of room.
        dropped: u32,
    }

    /// Push constants of the particle shaders.
    struct ParticleParams {
        ticks: u32,
        capacity: u32,
        emitter_count: u32,
        spawn_count: u32,
        /// Spawns that the host left out because even an empty pool could not take them.
        unspawned: u32,
        /// How far the clock is past the last tick.
        ahead_s: f32,
    }
}
