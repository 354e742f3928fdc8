//! Shadow views. The sun's cascades, the maps of spot and point lights and an application's maps are entries of one list,
//! [`View::shadow_views`](super::View), which culling, LOD selection and the rasterisers go through.

use glam::{Vec2, Vec3, Vec4};

use super::VisibleLight;

super::define::shared! {
    constants {
        /// The sun's cascaded shadow maps. They come first in the list.
        CASCADES: u32 = 4;
        /// The most maps of spot and point lights in one view. They follow the cascades.
        MAX_LIGHT_MAPS: u32 = 24;
        /// The most shadow views of one camera: those, and one in which scenery is drawn for the cache.
        MAX_SHADOW_VIEWS: u32 = CASCADES + MAX_LIGHT_MAPS + 1;

        /// In [`ShadowView::flags`]: the chunks of a level's scenery are left out of it.
        CASTERS_SCENERY: u32 = 1;
        /// In [`ShadowView::flags`]: all other casters are.
        CASTERS_OTHER: u32 = 2;
        /// Both kinds.
        CASTERS_ALL: u32 = CASTERS_SCENERY | CASTERS_OTHER;
        /// In [`ShadowView::flags`]: it takes only the casters whose shadows reach its slice of the camera's frustum.
        SHADOW_CASCADE: u32 = 4;
        /// In [`ShadowView::flags`]: it is a spot or a point light's. With neither flag, it takes every caster within its sides.
        SHADOW_LIGHT: u32 = 8;
        /// In the [`ShadowView::flags`] of a spot's map: only the cone within it is looked up.
        SHADOW_CONE: u32 = 16;

        /// The step of `raster/light_shadows/cover.vert` that empties the maps whose scenery is not in the cache.
        COVER_CLEAR: u32 = 0;
        /// That which starts the others from the cache.
        COVER_RESTORE: u32 = 1;
        /// That which moves scenery into the cache.
        COVER_STORE: u32 = 2;

        /// The bits that each face takes in [`ShadowedLight::maps`].
        MAP_NUMBER_BITS: u32 = 5;
    }

    /// A matrix, and the rectangle of the shadow atlas that it is drawn into.
    struct ShadowView {
        /// The rows of the matrix from the world, relative to the eye, to clip space.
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
        /// For a cascade, the camera's depths from which and to which it serves. For a light, `far_m` is its range.
        near_m: f32,
        far_m: f32,
        flags: u32,
        /// For a cascade, the direction in which its light travels. For a light, its position relative to the eye.
        light: Vec3,
        /// A light uses only the middle of its rectangle: this share of its width and height.
        extent: f32,
        }

    /// A light that asks for shadow maps, and reaches something in view.
    struct ShadowCandidate {
        /// The bits of a positive float, of which the greatest is served first.
        priority: u32,
        slot: u32,
        map_count: u32,
    }

    /// A light that holds shadow maps. Its axes are its direction, `right`, and their cross product.
    struct ShadowedLight {
        light: VisibleLight,
        right: Vec3,
        /// The texels that a metre covers, a metre ahead of the light.
        focal_px: f32,
        /// In the world, to tell whether it has moved.
        position: Vec3,
        /// A map's depth is this over the distance ahead.
        near_m: f32,
        slot: u32,
        /// 1 for a cone, and 6 for a cube.
        map_count: u32,
        /// The number of each face's map among the lights' maps, from the lowest bits.
        maps: u32,
        /// The side of the part of each map that it uses.
        size_px: f32,
        /// How dark its shadows are, from 0 to 1.
        strength: f32,
        pad0: u32,
        pad1: u32,
        pad2: u32,
    }

    /// Which lights have shadows in one view. The device keeps it from frame to frame, and it starts as zeros.
    struct ShadowedLights {
        count: u32,
        /// The index of the lights' first map in the list of shadow views.
        first_view: u32,
        /// The low word of the scene's clock in the last frame.
        clock: u32,
        /// The candidates that were left without maps.
        waiting_count: u32,
        /// A bit for each map whose light is as it was in the last frame.
        steady_maps: u32,
        /// A bit for each map whose scenery is in the cache.
        cached_maps: u32,
        /// The map whose scenery this frame draws into the cache, or [`NONE`](super::NONE).
        stored_map: u32,
        pad: u32,
        lights: [ShadowedLight; MAX_LIGHT_MAPS as usize],
    }

    /// Push constants of the passes that give shadow maps to lights.
    struct LightShadowParams {
        /// As [`ShadowedLights::first_view`].
        first_view: u32,
        map_count: u32,
        /// Not 0 if there is scenery to cache. One more shadow view then follows the maps.
        has_cache: u32,
        /// Not 0 if the scenery is not what the cache was drawn from.
        is_cache_stale: u32,
    }
}
