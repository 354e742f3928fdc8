//! The camera, the sun and the target. World positions in shaders are relative to the eye.

use glam::{UVec2, Vec2, Vec3, Vec4};

super::define::shared! {
    constants {
        /// Shadow maps of the sun.
        CASCADES: u32 = 4;

        /// The G-buffer's kind of a pixel that nothing covers.
        KIND_BACKGROUND: u32 = 0;
        /// The G-buffer's kind of a ground pixel.
        KIND_GROUND: u32 = 1;
        /// The G-buffer's kind of a lit character's pixel.
        KIND_CHARACTER: u32 = 2;
        /// The G-buffer's kind of an unlit character's pixel.
        KIND_UNLIT: u32 = 3;
        /// The kind is the top of the G-buffer's surface word, from this bit.
        KIND_SHIFT: u32 = 30;
    }

    /// One shadow map.
    struct Cascade {
        /// From the world to the map's clip space, with reversed depth.
        rows: [Vec4; 3],
        texel_m: f32,
        /// The view depths that it serves.
        near_m: f32,
        far_m: f32,
        /// Its width and height in texels.
        size: f32,
    }

    /// One view of one frame. View space is (right, up, forward), and depth is `near_m` over the forward distance.
    struct View {
        eye: Vec3,
        /// The pixels that a metre covers a metre away.
        focal_px: f32,
        right: Vec3,
        near_m: f32,
        up: Vec3,
        far_m: f32,
        forward: Vec3,
        lod_error_px: f32,
        size_px: Vec2,
        /// The tangents of half the field of view.
        tan_half: Vec2,
        /// In nanoseconds, with the low word in `x`.
        now: UVec2,
        /// 0 without shadows.
        cascade_count: u32,
        exposure: f32,
        /// The way its light travels.
        sun_direction: Vec3,
        /// The far tier draws a level while its [`edge`](super::LevelInfo::edge) is shorter than this.
        far_edge_px: f32,
        sun_light: Vec3,
        /// The same for shadows.
        far_edge_texels: f32,
        ambient_above: Vec3,
        /// Not 0 if any character is an [`Actor`](super::Actor).
        has_actors: u32,
        ambient_below: Vec4,
        background: Vec4,
        cascades: [Cascade; CASCADES as usize],
    }

    /// Push constants of the ground.
    struct GroundParams {
        color: Vec3,
        /// 0 for no grid.
        grid_m: f32,
        /// The convex polygon that it covers, in clip space.
        outline: [Vec2; 8],
    }

    /// Push constants of a character draw.
    struct SurfaceParams {
        cascade: u32,
        alpha_cutoff: f32,
    }
}
