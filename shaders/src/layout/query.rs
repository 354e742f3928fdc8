//! The application's questions about who is where, and its changes to everyone in a region.

use glam::{Vec3, Vec4};

super::define::shared! {
    constants {
        /// [`Volume::kind`]: `size.x` is its radius.
        VOLUME_SPHERE: u32 = 0;
        /// [`Volume::kind`]: `size` is half of each side, and `turn` a quaternion.
        VOLUME_BOX: u32 = 1;
        /// [`Volume::kind`]: `center` is its apex, `size.x` its reach, and `turn` its axis and the cosine of its half angle.
        VOLUME_CONE: u32 = 2;
        /// [`Volume::kind`]: `center` is its start, `size.x` its length, and `turn` its direction.
        VOLUME_RAY: u32 = 3;
    }

    /// A region of space, or a ray.
    struct Volume {
        center: Vec3,
        kind: u32,
        size: Vec3,
        /// All of it is within this distance of `center`.
        reach_m: f32,
        turn: Vec4,
    }

    /// Push constants of the kernel that answers a batch of queries.
    struct QueryParams {
        slot_count: u32,
        volume_count: u32,
        /// For rays, 0 finds the least distance and 1 the character at it.
        round: u32,
        /// The most matches that there is room for.
        capacity: u32,
    }

    /// Push constants of the kernels that change everyone in a region.
    struct RegionChange {
        volume: Volume,
        /// An impulse that is the same for all, in newton seconds.
        impulse: Vec3,
        /// One more, away from the region's centre.
        outwards: f32,
        /// Where the graph is whose parameter is set, or 0 for an impulse.
        graph: u32,
        parameter: u32,
        value: f32,
        /// The number of actors or bodies.
        count: u32,
    }
}
