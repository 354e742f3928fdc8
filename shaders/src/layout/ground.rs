//! The flat ground, and the terrain's quadtree of patches.

use glam::{UVec2, Vec2, Vec3, Vec4};

super::define::shared! {
    constants {
        /// Squares along a side of a patch.
        PATCH_SQUARES: u32 = 16;
        /// Vertices along a side of a patch, with one more at each end for the skirt.
        PATCH_VERTICES: u32 = PATCH_SQUARES + 3;
    }

    /// Push constants of the flat ground.
    struct GroundParams {
        color: Vec3,
        /// The spacing of the grid lines, or 0 for none.
        grid_m: f32,
        /// The terrain's least x and z, then its greatest, relative to the eye.
        hole: Vec4,
        /// The convex polygon that it covers, in clip space.
        outline: [Vec2; 8],
    }

    /// A node of the terrain's quadtree: a square at one LOD. Four patches of half its stride cover the same ground.
    struct Patch {
        /// Its first height's column and row.
        corner: UVec2,
        /// How many heights of the heightfield lie from one vertex to the next.
        stride: u32,
        /// The index of its parent, or [`NONE`](super::NONE) for the root.
        parent: u32,
        low_m: f32,
        high_m: f32,
        /// Its geometric error: how far it strays from the heightfield.
        error_m: f32,
        pad: u32,
    }

    /// Push constants of the terrain's shaders.
    struct TerrainParams {
        color: Vec3,
        grid_m: f32,
        /// Where its first height is, in x and z, relative to the eye.
        origin: Vec2,
        /// Its heights along x and z.
        size: UVec2,
        spacing_m: f32,
        patch_count: u32,
        /// Which of the shadow views it is drawn into, or [`NONE`](super::NONE) for the camera.
        shadow_view: u32,
        pad: u32,
    }
}
