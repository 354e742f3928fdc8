//! Cloth. Each of its points is a joint of its model, so a simulated cloth is a character with a supplied pose.

use glam::{Vec3, Vec4};

use super::CharacterTransform;

super::define::shared! {
    constants {
        /// In one cloth. Their positions fit the shared memory of any device.
        MAX_CLOTH_POINTS: u32 = 512;
        /// Of its wearer, for its pins and capsules.
        MAX_CLOTH_JOINTS: u32 = 16;
        /// On its wearer.
        MAX_CAPSULES: u32 = 12;
        /// Its links are in this many batches, within each of which none shares a point: bending, shearing, stretching.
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
        /// Its slot plus 1; 0 for a free slot.
        character: u32,
        /// The slot of its wearer, or [`NONE`](super::NONE).
        wearer: u32,
        /// Tells it from others that have had this place.
        serial: u32,
        /// How far from the camera it may be simulated.
        range_m: f32,
    }

    /// One of the few places for a simulated cloth.
    struct ClothSlot {
        /// Its transform in the last frame that had a tick.
        last: CharacterTransform,
        /// Its record plus 1; 0 for a free slot.
        record: u32,
        serial: u32,
        /// How much of the simulation shows.
        weight: f32,
        /// 0 until its points have been set.
        started: u32,
        /// Its wearer's joints then, in its model space.
        joints: [Vec4; MAX_CLOTH_JOINTS as usize],
    }

    /// A point of a kind of cloth, in model space.
    struct ClothVertex {
        rest: Vec3,
        /// One of its shape's joints, [`PINNED_IN_PLACE`] or [`NONE`](super::NONE).
        pin: u32,
        /// In that joint's space.
        on_joint: Vec3,
        /// The nearest pinned point, or [`NONE`](super::NONE).
        tether: u32,
        normal: Vec3,
        /// How far that is along the cloth.
        tether_length: f32,
    }

    /// Keeps two points as far apart as they are at rest.
    struct ClothLink {
        rest: Vec3,
        /// One in each half.
        ends: u32,
    }

    /// Between two of a shape's joints.
    struct ClothCapsule {
        from: u32,
        to: u32,
        /// With the cloth's thickness, in model units.
        radius: f32,
    }

    /// A kind of cloth.
    struct ClothShape {
        columns: u32,
        rows: u32,
        substeps: u32,
        joint_count: u32,
        capsule_count: u32,
        drag_per_s: f32,
        thickness: f32,
        joints: [u32; MAX_CLOTH_JOINTS as usize],
        capsules: [ClothCapsule; MAX_CAPSULES as usize],
        /// This and the next are for each batch of links.
        batch_ends: [u32; LINK_BATCHES as usize],
        compliances: [f32; LINK_BATCHES as usize],
    }

    /// A simulated point. Between frames its position is in model space, and its velocity in those axes, in m/s.
    struct ClothPoint {
        position: Vec3,
        pad0: u32,
        velocity: Vec3,
        pad1: u32,
        /// This and the next are used only within a frame.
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
        /// Where the slots' poses start in the actors' words, and the words of each.
        first_word: u32,
        pose_words: u32,
        /// The time since the last frame that had a tick.
        elapsed_s: f32,
        /// The slot of the model that this dispatch is for, or the round of choosing.
        argument: u32,
    }
}
