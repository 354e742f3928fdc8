//! Particles and their emitters.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::MAX_STEPS;

super::define::shared! {
    constants {
        /// Colours and sizes over a life are sampled at this many evenly spaced moments.
        LIFE_SAMPLES: u32 = 32;
        /// The side of each sprite's layer.
        SPRITE_PX: u32 = 512;
        /// Particles are first sorted into this many ranges of depth.
        DEPTH_BUCKETS: u32 = 1 << 16;
        /// The particles of a bucket with more than this many are not ordered by depth, since their depths are nearly
        /// the same.
        MAX_BUCKET: u32 = 256;
        /// When the pool is full, a radix selection finds the lowest priority that has room. It takes this many rounds,
        /// one for each byte.
        THINNING_ROUNDS: u32 = 4;

        /// [`EmitterRecord::shape`]: one point, with the axis for a direction.
        SHAPE_POINT: u32 = 0;
        /// [`EmitterRecord::shape`]: within a sphere, outwards.
        SHAPE_SPHERE: u32 = 1;
        /// [`EmitterRecord::shape`]: within a box.
        SHAPE_BOX: u32 = 2;
        /// [`EmitterRecord::shape`]: on a disc.
        SHAPE_DISC: u32 = 3;
        /// [`EmitterRecord::shape`]: on a character's triangles.
        SHAPE_SURFACE: u32 = 4;

        /// In [`EmitterRecord::flags`]: its particles collide with the ground.
        HITS_GROUND: u32 = 1;
        /// In [`EmitterRecord::flags`]: its particles collide with the scene's colliders.
        HITS_COLLIDERS: u32 = 2;
        /// In [`EmitterRecord::flags`]: its particles collide with the depth buffer.
        HITS_DEPTH: u32 = 4;
        /// In [`EmitterRecord::flags`]: a particle dies at its first collision.
        DIES_ON_HIT: u32 = 8;
        /// In [`EmitterRecord::flags`]: its particles are lit, instead of emitting their colour.
        PARTICLES_LIT: u32 = 16;
        /// In [`EmitterRecord::flags`]: its particles are alpha-blended, not additive.
        PARTICLES_COVER: u32 = 32;
    }

    /// A live particle.
    struct Particle {
        position: Vec3,
        /// Its age in ticks in the bottom half, and its lifetime in the top half.
        ticks: u32,
        velocity: Vec3,
        /// Its emitter's slot in the bottom half, and its own random number in the top half.
        tag: u32,
    }

    /// An emitter's settings. Each pair from `speed_m_s` to `spin_rad_s` is a range: the least, then the most.
    struct EmitterRecord {
        position: Vec3,
        shape: u32,
        /// The rotation from +Y to its axis.
        rotation: Vec4,
        /// Half the size of its shape.
        half_m: Vec3,
        cos_spread: f32,
        speed_m_s: Vec2,
        lifetime_ticks: Vec2,
        size_m: Vec2,
        spin_rad_s: Vec2,
        acceleration: Vec3,
        gravity_scale: f32,
        /// What drag leaves of the speed through the air after a tick.
        damping: f32,
        turbulence: f32,
        /// In radians a metre.
        turbulence_frequency: f32,
        field_scale: f32,
        restitution: f32,
        friction: f32,
        flags: u32,
        stretch_s: f32,
        /// The columns and rows of its flip-book.
        frames: UVec2,
        /// The flip-book's rate, or 0 to play it once over a particle's life.
        frames_per_s: f32,
        softness_m: f32,
        /// The slot of the character that it rides on, or [`NONE`](super::NONE).
        character: u32,
        /// How many particles it emits at each marker.
        burst: u32,
        /// Its layer of the sprite array, or [`NONE`](super::NONE).
        sprite: u32,
        pad: u32,
        colors: [Vec4; LIFE_SAMPLES as usize],
        sizes: [f32; LIFE_SAMPLES as usize],
    }

    /// What an emitter does in this frame.
    struct Emission {
        /// Not 0 if the particles that have its slot are of an emitter that has gone.
        clears: u32,
        /// The number of the first particle in this frame, which seeds it.
        first_serial: u32,
        /// The first invocation of the spawn kernel that is this emitter's.
        first_spawn: u32,
        /// Which of this frame's particles that invocation makes.
        first_number: u32,
        /// For pre-warming in its first frame: how many particles it would have emitted before. They are spawned first,
        /// oldest first.
        backlog: u32,
        /// The ticks from one particle of the backlog to the next.
        backlog_interval: f32,
        /// This field and the next two locate the skinned surface that it emits from, if it has one.
        first_triangle: u32,
        triangle_count: u32,
        first_vertex: u32,
        /// How many it has emitted in this frame by the end of each tick, after the backlog.
        due: [u32; MAX_STEPS as usize],
    }

    /// A triangle that particles are born on.
    struct SurfaceTriangle {
        a: u32,
        b: u32,
        c: u32,
        /// The cumulative distribution: the share of the surface's area in this triangle and those before it.
        share: f32,
    }

    /// An emitter that bursts at a marker.
    struct Listener {
        /// The marker, as in [`EventRecord::what`](super::EventRecord::what) but without the layer.
        what: u32,
        model: u32,
        emitter: u32,
        /// The joint at which it bursts, or [`NONE`](super::NONE) for the character's origin.
        joint: u32,
        range_m: f32,
    }

    /// One burst of a [`Listener`].
    struct Burst {
        emitter: u32,
        seed: u32,
        /// How many ticks old it is at the end of the frame.
        age: u32,
    }

    /// The pool's counters. The first four are the arguments of its indirect draw.
    struct ParticleCounts {
        vertex_count: u32,
        instance_count: u32,
        first_vertex: u32,
        first_instance: u32,
        live: u32,
        /// Every subgroup of the update reads `live` and adds to `requested`. This keeps the two in different cache lines.
        pad: [u32; 27],
        /// Slots asked for in the next buffer; may pass the capacity.
        requested: u32,
        /// Particles that were dropped in this frame for lack of room.
        dropped: u32,
        /// Bursts at markers in this frame. The count may pass their capacity.
        bursts: u32,
        /// New particles of a lower priority than this are left out in this frame.
        lowest_priority: u32,
        /// Between the rounds of thinning, the room that is left after the particles which are sure to be kept.
        places_left: u32,
        /// Not 0 if the pool has overflowed, and the emitters still ask for more than it holds.
        is_crowded: u32,
    }

    /// Push constants of the particle kernels.
    struct ParticleParams {
        capacity: u32,
        emitter_count: u32,
        spawn_count: u32,
        /// Spawns that the host left out because they are far more than the pool holds.
        unspawned: u32,
        /// When the host leaves spawns out, it keeps one in this many.
        spawn_stride: u32,
        /// The share of the spawns that the pool could keep up with for ever, up to 1.
        steady_share: f32,
        /// A round of thinning, in which new particles are only counted; or [`THINNING_ROUNDS`], in which they are kept.
        round: u32,
        listener_count: u32,
        /// The bottom word of the tick from which this frame's events count.
        first_event_tick: u32,
    }
}
