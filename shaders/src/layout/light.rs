//! Lights other than the sun.

use glam::Vec3;

super::define::shared! {
    constants {
        /// The side of the tiles that lights are binned into. It is doubled until the bins fit their buffer.
        LIGHT_TILE_PX: u32 = 16;
        /// They are binned by depth too, into this many slices.
        LIGHT_SLICES: u32 = 512;
        /// The steps of priority by which too many are thinned out.
        LIGHT_PRIORITIES: u32 = 512;
        /// So many of those steps double a priority.
        PRIORITIES_PER_OCTAVE: u32 = 16;

        /// The buffer of bins starts with what the device has chosen for this frame. This word is how many words of 32
        /// lights a bin has.
        BINS_WORDS: u32 = 0;
        /// This one is the side of a tile, in pixels.
        BINS_TILE_PX: u32 = 1;
        /// This one is a float: the radius on the screen below which lights are thinned out, or 0.
        BINS_THINNED_PX: u32 = 2;
        /// Here the bins begin.
        BINS_START: u32 = 4;

        /// [`LightRecord::kind`] of a free slot.
        LIGHT_FREE: u32 = 0;
        /// [`LightRecord::kind`] of a point or a spot.
        LIGHT_LOCAL: u32 = 1;
        /// [`LightRecord::kind`] of parallel rays.
        LIGHT_DIRECTIONAL: u32 = 2;
    }

    /// A light as the scene has it: in the world, or in a joint's space.
    struct LightRecord {
        position: Vec3,
        /// 0 for none.
        range_m: f32,
        /// Colour times intensity.
        light: Vec3,
        /// Its strength at an angle is the square of this times the cosine, plus `cone_offset`, from 0 to 1.
        cone_scale: f32,
        direction: Vec3,
        cone_offset: f32,
        kind: u32,
        /// The slot of the character that it rides on, or [`NONE`](super::NONE).
        character: u32,
        pad0: u32,
        pad1: u32,
    }

    /// A light in view, relative to the eye and multiplied by the exposure.
    struct VisibleLight {
        position: Vec3,
        inverse_square_range: f32,
        light: Vec3,
        cone_scale: f32,
        direction: Vec3,
        cone_offset: f32,
    }
}
