//! Clustered lights: all lights other than the sun.

use glam::Vec3;

super::define::shared! {
    constants {
        /// The side of the tiles that lights are binned into. It is doubled until the bins fit their buffer.
        LIGHT_TILE_PX: u32 = 16;
        /// The number of depth slices (z-bins) that lights are binned into.
        LIGHT_SLICES: u32 = 512;
        /// The number of priorities. When there are too many lights, those of the lowest priorities are left out.
        LIGHT_PRIORITIES: u32 = 512;
        /// A light that matters twice as much is this many priorities higher.
        PRIORITIES_PER_OCTAVE: u32 = 16;

        /// The buffer of bins starts with a header that the device writes in each frame. This word of it holds the
        /// length of a bin, in words of 32 lights.
        BINS_WORDS: u32 = 0;
        /// The word of the header that holds the side of a tile, in pixels.
        BINS_TILE_PX: u32 = 1;
        /// The word of the header that holds a float: the radius on screen below which lights are thinned out, or 0.
        BINS_THINNED_PX: u32 = 2;
        /// The length of the header, after which the bins begin.
        BINS_START: u32 = 4;

        /// [`LightRecord::kind`] of a free slot.
        LIGHT_FREE: u32 = 0;
        /// [`LightRecord::kind`] of a point or a spot.
        LIGHT_LOCAL: u32 = 1;
        /// [`LightRecord::kind`] of a directional light.
        LIGHT_DIRECTIONAL: u32 = 2;
    }

    /// A light as the GPU scene has it: in the world, or in a joint's space.
    struct LightRecord {
        position: Vec3,
        /// Its range, or 0 if it reaches as far as it is bright enough to show.
        range_m: f32,
        /// Colour times intensity.
        light: Vec3,
        /// A spot's attenuation at an angle is `cone_scale` times the cosine, plus `cone_offset`, clamped to 0..1 and
        /// squared.
        cone_scale: f32,
        direction: Vec3,
        cone_offset: f32,
        kind: u32,
        /// The slot of the character that it rides on, or [`NONE`](super::NONE).
        character: u32,
        /// The shadow maps that it asks for: none, 1 for a cone, or 6 for a cube.
        shadow_maps: u32,
        pad: u32,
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
