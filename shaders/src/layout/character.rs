//! A character's fields. Each is a buffer of its own, so that changing one never uploads another.

use glam::{UVec2, Vec3, Vec4};

super::define::shared! {
    constants {
        /// Stands for no index.
        NONE: u32 = u32::MAX;
        /// Set in [`CharacterHeader::model`] while the character is hidden.
        HIDDEN: u32 = 1 << 31;
        /// A character's own morph weight that leaves the morph to the clip.
        FOLLOW_CLIP: f32 = 1e30;
    }

    /// Where a character is. The scale is positive.
    struct CharacterTransform {
        position: Vec3,
        pad0: u32,
        rotation: Vec4,
        scale: Vec3,
        pad1: u32,
    }

    /// A character's place in its clip, as a function of the clock. 64-bit numbers have their low word in `x`.
    ///
    /// The phase is a fraction of the clip in 32 bits: `offset` plus the top half of the wrapping product of `rate` and
    /// the time in nanoseconds. So it loops by overflowing, and is as exact after a week as after a second.
    struct CharacterPlayback {
        /// Clips per nanosecond, times 2^64; signed.
        rate: UVec2,
        /// From this time on, the phase is at the end that `rate` runs towards.
        stop_at: UVec2,
        offset: u32,
        /// 0 for the rest pose; otherwise the clip's index plus 1.
        clip: u32,
    }

    /// What nearly every kernel reads of a character. Keep it small: other fields belong in [`CharacterLook`].
    struct CharacterHeader {
        /// The index of its [`ModelInfo`](super::ModelInfo), perhaps with [`HIDDEN`]; [`NONE`] for a free slot.
        model: u32,
        /// The index of its [`Actor`](super::Actor), or [`NONE`].
        actor: u32,
    }

    /// What sets a character apart from the others of its model. It is read only for characters that are drawn, so a new
    /// field costs culling nothing. `embed/throng_vertex.glsl` has a copy of it, which a test holds to this one.
    struct CharacterLook {
        /// The square roots of linear red, green and blue, in 10 bits each from the lowest.
        tint: u32,
        /// Where its outfit starts among the outfits' words, or [`NONE`].
        outfit: u32,
        /// Where its own morph weights start, or [`NONE`].
        morphs: u32,
    }
}
