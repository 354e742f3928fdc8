//! The software rasteriser's form of a model's triangles, and the push constants of its visibility buffer's passes.

use glam::UVec2;

super::define::shared! {
    constants {
        /// How many steps one invocation of the software rasteriser takes. Each such run loads its own corners, so runs
        /// are independent.
        SOFTWARE_RUN: u32 = 32;
        /// The same for a per-part LOD. A run may then be of only the parts that one character shows, laid end to end.
        SOFTWARE_PARTED_RUN: u32 = 64;
        /// The side of the largest box of pixels that it loops over for one triangle. A character that might have a larger
        /// triangle goes to the hardware rasteriser.
        SOFTWARE_MAX_BOX_PX: f32 = 256.0;
        /// The side of the tiles in which the visibility buffer is resolved.
        SOFTWARE_TILE_PX: u32 = 32;
        /// The side of the tiles in which software-rasterised depths are moved into the shadow atlas.
        SHADOW_TILE_TEXELS: u32 = 32;
        /// A pixel of the visibility buffer has this many bits for the index of its [`SoftwareTriangle`] within the
        /// model.
        SOFTWARE_TRIANGLE_BITS: u32 = 16;

        /// In [`SoftwareStep::action`], from this bit: which of the three corners the vertex replaces.
        SOFTWARE_CORNER_SHIFT: u32 = 16;
        /// In [`SoftwareStep::action`]: the triangle is drawn if its corners are counter-clockwise.
        SOFTWARE_DRAW_CCW: u32 = 1 << 18;
        /// In [`SoftwareStep::action`]: the triangle is drawn if its corners are clockwise.
        SOFTWARE_DRAW_CW: u32 = 1 << 19;
        /// In [`SoftwareStep::action`] and [`SoftwareTriangle::first`], from this bit: 0, or the number of its textured pipeline key from 1.
        SOFTWARE_TEXTURE_SHIFT: u32 = 24;
        /// In [`SoftwareStep::action`]: the triangle has holes, which its opacity micromap gives.
        SOFTWARE_CUT_OUT: u32 = 1 << 20;
        /// In [`SoftwareStep::vertex`], from this bit and in 4 bits each: how many steps earlier the two other corners were
        /// loaded. So a run of a per-part LOD can start at any step.
        SOFTWARE_AGES_SHIFT: u32 = 24;
    }

    /// One step of a generalised triangle strip. It replaces one of three corners, so most triangles cost one vertex.
    struct SoftwareStep {
        vertex: u32,
        /// The index of the [`SoftwareTriangle`] that the corners then make, and above it the `SOFTWARE_` fields and
        /// flags.
        action: u32,
    }

    /// The steps of one part of a per-part LOD, counted from the LOD's first.
    struct SoftwarePart {
        first_step: u32,
        step_count: u32,
    }

    /// What resolving a pixel of the visibility buffer needs to know of its triangle.
    struct SoftwareTriangle {
        /// The index of its first vertex, with its texture from [`SOFTWARE_TEXTURE_SHIFT`].
        first: u32,
        /// The offsets from its first vertex to the other two, as two signed 16-bit numbers.
        others: u32,
    }

    /// Push constants of the software rasteriser's kernels.
    struct SoftwareParams {
        lod_count: u32,
        /// The set of instances to draw.
        set: u32,
        /// For a shadow view, its stamp. For the camera without 64-bit atomics, which word of each pixel this dispatch
        /// writes: 1 for the top, and 0 for the bottom.
        argument: u32,
    }

    /// Push constants of the draw that moves one shadow view's software-rasterised depths into the atlas.
    struct ShadowTileParams {
        /// Its rectangle of the atlas.
        origin: UVec2,
        size: UVec2,
        /// Texels with any other stamp are left over from earlier shadow views.
        stamp: u32,
        /// It is added to each depth.
        bias: f32,
    }

    /// Push constants of one draw that resolves the visibility buffer.
    struct ResolveParams {
        /// Which pixels it takes: 0 for those without textures, the number of one set of textures among those of all models from
        /// 1, or [`NONE`](super::NONE) for all.
        resolve: u32,
    }
}
