//! The world that particles, bodies and cloth share, and bodies.

use glam::{Vec3, Vec4};

super::define::shared! {
    constants {
        /// The most physics ticks in a frame. Time beyond that is dropped, so a slow frame does not cause a slower one.
        MAX_STEPS: u32 = 8;
        /// The most colliders in a scene.
        MAX_COLLIDERS: u32 = 32;
        /// The most force fields in a scene.
        MAX_FIELDS: u32 = 16;
        /// Turbulence repeats after this many ticks.
        SWIRL_TICKS: u32 = 4096;
        /// Nothing moves faster, in m/s, or spins faster, in rad/s.
        TOP_SPEED: f32 = 1e4;
        /// A body that meets something slower than this, in m/s, does not bounce.
        RESTING_SPEED: f32 = 0.4;

        /// [`BodyRecord::integrator`]: a body moves by its new velocity.
        SEMI_IMPLICIT_EULER: u32 = 0;
        /// [`BodyRecord::integrator`]: a body moves by its old velocity.
        EXPLICIT_EULER: u32 = 1;
        /// [`BodyRecord::integrator`]: velocity Verlet.
        VERLET: u32 = 2;

        /// The most bodies that a body is tested against in one cell of the grid.
        MAX_CELL_BODIES: u32 = 256;
        /// The fixed-point value of 1. Contacts come in no fixed order, so their effects are summed as integers.
        BODY_SUM_ONE: f32 = 65536.0;
    }

    /// A collider. It is a box with rounded edges, which also covers capsules and spheres: their boxes are a line and a
    /// point.
    struct Obstacle {
        center: Vec3,
        radius_m: f32,
        rotation: Vec4,
        half_m: Vec3,
        pad: u32,
    }

    /// An attractor if `axis` is zero, and otherwise a vortex about that axis.
    struct ForceField {
        center: Vec3,
        radius_m: f32,
        axis: Vec3,
        /// The acceleration towards the centre or the axis, in m/s².
        pull: f32,
        /// The acceleration around the axis, in m/s².
        whirl: f32,
        pad0: u32,
        pad1: u32,
        pad2: u32,
    }

    /// The frame's constants for particles, bodies and cloth.
    struct World {
        gravity: Vec3,
        /// The ticks in this frame.
        steps: u32,
        wind: Vec3,
        gustiness: f32,
        /// The bottom word of the ticks that have run by the end of the frame.
        last_tick: u32,
        /// How far the clock is before the end of the last tick.
        behind_s: f32,
        /// Not 0 if there is any ground.
        has_floor: u32,
        obstacle_count: u32,
        field_count: u32,
        pad0: u32,
        pad1: u32,
        pad2: u32,
        obstacles: [Obstacle; MAX_COLLIDERS as usize],
        fields: [ForceField; MAX_FIELDS as usize],
    }

    /// A rigid body. The host writes single fields, between the ticks at which it set them.
    struct BodyRecord {
        position: Vec3,
        /// Its character's slot plus 1; 0 for a free slot.
        character: u32,
        /// Its position one tick earlier.
        previous: Vec3,
        /// How many others it touched in the last tick.
        contacts: u32,
        rotation: Vec4,
        velocity: Vec3,
        radius_m: f32,
        spin: Vec3,
        /// 0 if it is static.
        inverse_mass: f32,
        force: Vec3,
        restitution: f32,
        torque: Vec3,
        friction: f32,
        /// The next tick applies this and `angular_impulse`, and clears them.
        impulse: Vec3,
        /// What drag leaves of its speed through the air after a tick.
        damping: f32,
        angular_impulse: Vec3,
        /// What drag leaves of its spin after a tick.
        spin_damping: f32,
        /// The point that its spring pulls it to.
        anchor: Vec3,
        /// Its spring's stiffness, in N/m.
        stiffness: f32,
        /// What rounding has left out of its position.
        remainder: Vec3,
        integrator: u32,
    }

    /// A body as the others see it during a tick.
    struct BodyProxy {
        position: Vec3,
        radius_m: f32,
        velocity: Vec3,
        inverse_mass: f32,
        spin: Vec3,
        restitution: f32,
        friction: f32,
        contacts: u32,
        /// Its place among the bodies of its bin of the grid.
        rank: u32,
        /// 1 if it lies on the ground, and else 0.
        grounded: f32,
        remainder: Vec3,
        /// How far its velocity is behind its position in time: Euler's methods stagger the two by half a tick.
        lag_s: f32,
    }

    /// What the broad phase reads of a body. These are sorted by their bins of the grid.
    struct BodyNeighbour {
        position: Vec3,
        radius_m: f32,
        remainder: Vec3,
        body: u32,
    }

    /// Push constants of the bodies' ticks.
    struct BodyParams {
        count: u32,
        /// The side of the grid's cells: twice the largest diameter.
        cell_m: f32,
        /// The grid's bins are a square of this side, a power of two.
        grid_side: u32,
    }
}
