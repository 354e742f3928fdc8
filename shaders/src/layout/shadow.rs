//! Shadow views. The sun's cascades and an application's maps are entries of one list, [`View::shadow_views`](super::View), which
//! culling, LOD selection and the rasterisers go through without knowing what each is for.

use glam::{Vec2, Vec4};

super::define::shared! {
    constants {
        /// The most shadow views of one camera. Each has a bit in [`VisibleInstance::flags`](super::VisibleInstance::flags).
        MAX_SHADOW_VIEWS: u32 = 16;
        /// The sun's cascaded shadow maps. They come first in the list.
        CASCADES: u32 = 4;
    }

    /// A matrix, and the rectangle of the shadow atlas that it is drawn into.
    struct ShadowView {
        /// The rows of the matrix from the world, relative to the eye, to clip space. The software rasteriser takes only
        /// orthographic views.
        rows: [Vec4; 4],
        /// The rectangle's top left corner within its page, in texels.
        origin_px: Vec2,
        size_px: Vec2,
        /// Clip space's z is clamped to this range, which flattens casters outside an orthographic view onto its ends.
        depth_limits: Vec2,
        /// The least that a texel covers where w is 1.
        texel_m: f32,
        /// The layer of the atlas that the rectangle is in.
        page: f32,
        /// The side of that layer, in texels.
        page_px: f32,
        /// For a cascade, the camera's depths from which and to which it serves.
        near_m: f32,
        far_m: f32,
        pad: u32,
    }
}
