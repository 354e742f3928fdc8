//! The software rasteriser's view of a model.

super::define::shared! {
    constants {
        /// Steps that one invocation of the software rasteriser takes. Each such run starts without corners.
        SOFTWARE_RUN: u32 = 32;
        /// The side of the tiles in which the software rasteriser is resolved.
        SOFTWARE_TILE_PX: u32 = 32;
        /// A sample has this many bits for its triangle, among all of its model's [`SoftwareTriangle`]s.
        SOFTWARE_TRIANGLE_BITS: u32 = 16;

        /// In [`SoftwareStep::action`], from this bit: which of the three corners the vertex replaces.
        SOFTWARE_CORNER_SHIFT: u32 = 16;
        /// In [`SoftwareStep::action`]: the triangle is drawn if its corners are counter-clockwise.
        SOFTWARE_DRAW_CCW: u32 = 1 << 18;
        /// In [`SoftwareStep::action`]: the triangle is drawn if its corners are clockwise.
        SOFTWARE_DRAW_CW: u32 = 1 << 19;
        /// In [`SoftwareStep::action`] and [`SoftwareTriangle::first`], from this bit: 0, or the number of its textured pipeline key from 1.
        SOFTWARE_TEXTURE_SHIFT: u32 = 24;
        /// In [`SoftwareStep::vertex`], from this bit: the part of the triangle that it completes.
        SOFTWARE_PART_SHIFT: u32 = 24;
    }

    /// One step of a walk over an LOD's triangles. It replaces one corner, so most triangles cost one vertex.
    struct SoftwareStep {
        vertex: u32,
        /// The [`SoftwareTriangle`] that the corners then make, with the `FAR_` fields.
        action: u32,
    }

    /// What resolving a sample needs of its triangle.
    struct SoftwareTriangle {
        /// Its first vertex, and its texture.
        first: u32,
        /// From that to the other two, in two signed 16-bit numbers.
        others: u32,
    }

    /// Push constants of the software rasteriser's rasterisers.
    struct SoftwareParams {
        first_lod: u32,
        lod_count: u32,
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
        pipeline_key: u32,
    }
}
