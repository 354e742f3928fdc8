//! The far tier's view of a model.

super::define::shared! {
    constants {
        /// Steps that one invocation of the far tier takes. Each such run starts without corners.
        FAR_RUN: u32 = 32;
        /// The side of the tiles in which the far tier is resolved.
        FAR_TILE_PX: u32 = 32;
        /// A sample has this many bits for its triangle, among all of its model's [`FarTriangle`]s.
        FAR_TRIANGLE_BITS: u32 = 16;

        /// In [`FarStep::action`], from this bit: which of the three corners the vertex replaces.
        FAR_CORNER_SHIFT: u32 = 16;
        /// In [`FarStep::action`]: the triangle is drawn if its corners are counter-clockwise.
        FAR_DRAW_CCW: u32 = 1 << 18;
        /// In [`FarStep::action`]: the triangle is drawn if its corners are clockwise.
        FAR_DRAW_CW: u32 = 1 << 19;
        /// In [`FarStep::action`] and [`FarTriangle::first`], from this bit: 0, or the number of its textured style from 1.
        FAR_TEXTURE_SHIFT: u32 = 24;
        /// In [`FarStep::vertex`], from this bit: the part of the triangle that it completes.
        FAR_PART_SHIFT: u32 = 24;
    }

    /// One step of a walk over a level's triangles. It replaces one corner, so most triangles cost one vertex.
    struct FarStep {
        vertex: u32,
        /// The [`FarTriangle`] that the corners then make, with the `FAR_` fields.
        action: u32,
    }

    /// What resolving a sample needs of its triangle.
    struct FarTriangle {
        /// Its first vertex, and its texture.
        first: u32,
        /// From that to the other two, in two signed 16-bit numbers.
        others: u32,
    }

    /// Push constants of the far tier's rasterisers.
    struct FarParams {
        first_level: u32,
        level_count: u32,
        /// The set of instances to draw.
        set: u32,
        /// The number of the model's first resolve among all models'. It has one for each texture, and one for none.
        first_resolve: u32,
        /// Without 64-bit atomics: 1 for the top word, 0 for the bottom one.
        word: u32,
    }

    /// Push constants of a resolve.
    struct ResolveParams {
        model: u32,
        texture_number: u32,
        /// Its bit in the tiles.
        tile_mask: u32,
        style: u32,
    }
}
