//! Cloth. Each of its points is a joint of its model, so a simulated cloth is a character with a supplied pose.

use glam::{Vec3, Vec4};

use super::CharacterTransform;

super::define::shared! {
    constants {
        /// The most points in one cloth. Their positions fit the shared memory of any device.
        MAX_CLOTH_POINTS: u32 = 512;
        /// The invocations that simulate one cloth. Its points fill so much shared memory that with fewer, a GPU would idle.
        CLOTH_GROUP_SIZE: u32 = 128;
        /// The most joints of its wearer that a cloth uses for its pins and capsules.
        MAX_CLOTH_JOINTS: u32 = 16;
        /// The most capsules on its wearer that a cloth collides with.
        MAX_CAPSULES: u32 = 12;
        /// A cloth's links are graph-coloured into this many batches, so that no two in a batch share a point. Bending
        /// comes first, then shearing, then stretching.
        LINK_BATCHES: u32 = 12;
        /// Cloths are ranked by distance in this many bins.
        CLOTH_BINS: u32 = 512;
        /// A cloth fades in or out over this many ticks.
        CLOTH_FADE_TICKS: f32 = 30.0;
        /// A wearer that moves faster than this, in m/s or rad/s, has been teleported, and takes its cloth along.
        TELEPORT_SPEED: f32 = 25.0;
        /// No point moves faster than this through its wearer's space, in m/s.
        FASTEST_POINT: f32 = 12.0;

        /// [`ClothVertex::pin`] of a point that is held where its own character's transform puts it.
        PINNED_IN_PLACE: u32 = u32::MAX - 1;
    }

    /// A character that is a cloth.
    struct ClothRecord {
        /// The character's slot plus 1; 0 for a free record.
        character: u32,
        /// The slot of its wearer, or [`NONE`](super::NONE).
        wearer: u32,
        /// Tells this cloth from earlier ones that had the same record.
        serial: u32,
        /// How far from the camera it may be simulated.
        range_m: f32,
    }

    /// The state of one simulated cloth. There are few slots, and the nearest cloths get them.
    struct ClothSlot {
        /// Its transform in the last frame that had a tick.
        last: CharacterTransform,
        /// The index of its [`ClothRecord`] plus 1; 0 for a free slot.
        record: u32,
        serial: u32,
        /// The blend from its rest shape (0) to the simulation (1).
        weight: f32,
        /// 0 until its points have been set.
        started: u32,
        /// Its wearer's joints in the frame of `last`, in the cloth's model space.
        joints: [Vec4; MAX_CLOTH_JOINTS as usize],
    }

    /// One point of a [`ClothShape`], in model space.
    struct ClothVertex {
        rest: Vec3,
        /// What holds it: an index into [`ClothShape::joints`], [`PINNED_IN_PLACE`], or [`NONE`](super::NONE) if it is
        /// free.
        pin: u32,
        /// Where it is pinned, in that joint's space.
        on_joint: Vec3,
        /// The nearest pinned point, or [`NONE`](super::NONE).
        tether: u32,
        normal: Vec3,
        /// The distance to the tether's point, along the cloth.
        tether_length: f32,
    }

    /// A distance constraint, which keeps two points as far apart as they are at rest.
    struct ClothLink {
        rest: Vec3,
        /// The indices of the two points, in 16 bits each.
        ends: u32,
    }

    /// A collider between two of a [`ClothShape`]'s joints.
    struct ClothCapsule {
        from: u32,
        to: u32,
        /// The radius plus the cloth's thickness, in model units.
        radius: f32,
    }

    /// What all cloths of one model share.
    struct ClothShape {
        /// This field and the next say where its points and its links start among those of all the scene's kinds.
        first_vertex: u32,
        first_link: u32,
        columns: u32,
        rows: u32,
        substeps: u32,
        joint_count: u32,
        capsule_count: u32,
        drag_per_s: f32,
        thickness: f32,
        joints: [u32; MAX_CLOTH_JOINTS as usize],
        capsules: [ClothCapsule; MAX_CAPSULES as usize],
        /// For each batch, the index after its last link.
        batch_ends: [u32; LINK_BATCHES as usize],
        /// For each batch, XPBD's compliance: the inverse of its stiffness.
        compliances: [f32; LINK_BATCHES as usize],
    }

    /// A simulated point. Between frames its position is in model space, and its velocity in those axes, in m/s.
    struct ClothPoint {
        position: Vec3,
        pad0: u32,
        velocity: Vec3,
        pad1: u32,
        /// This field and `previous` are scratch space within a frame.
        acceleration: Vec3,
        pad2: u32,
        previous: Vec3,
        pad3: u32,
    }

    /// Push constants of the cloth kernels.
    struct ClothParams {
        record_count: u32,
        /// The points that each slot has room for.
        stride: u32,
        /// Where the slots' poses start in the arena.
        first_word: u32,
        /// The length of each slot's pose, in words.
        pose_words: u32,
        /// The time since the last frame that had a tick.
        elapsed_s: f32,
        /// Which of its three rounds `choose.comp` runs.
        round: u32,
    }
}
