//! The camera, the sun and the target. World positions in shaders are relative to the eye.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{MAX_SHADOW_VIEWS, ShadowView};

super::define::shared! {
    constants {
        /// In [`View::flags`]: an application rasterises the view, perhaps with MSAA, so no character is culled for
        /// lying between pixel centres.
        VIEW_HOST_SAMPLES: u32 = 1;
        /// In [`View::flags`]: nothing is selected for the camera.
        VIEW_ONLY_SHADOWS: u32 = 2;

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

        /// The debug view of the G-buffer's base colour.
        SHOW_BASE_COLOR: u32 = 0;
        /// The debug view of the G-buffer's metallic factor.
        SHOW_METALLIC: u32 = 1;
        /// The debug view of the G-buffer's roughness.
        SHOW_ROUGHNESS: u32 = 2;
        /// The debug view of the G-buffer's normals.
        SHOW_NORMAL: u32 = 3;
        /// The debug view of ambient occlusion, from materials and from GTAO.
        SHOW_OCCLUSION: u32 = 4;
        /// The debug view of the G-buffer's emission.
        SHOW_EMISSION: u32 = 5;
        /// The debug view of linear depth.
        SHOW_DEPTH: u32 = 6;
        /// The debug view of motion vectors.
        SHOW_MOTION: u32 = 7;
        /// The debug view of the cascaded shadow maps.
        SHOW_CASCADES: u32 = 8;
        /// The debug view of how many lights each pixel's cluster has.
        SHOW_LIGHT_COUNT: u32 = 9;
        /// A debug view whose colours were painted on the vertices, such as LODs or skin weights.
        SHOW_PAINT: u32 = 10;
    }

    /// One view of one frame. View space is (right, up, forward). All light here is multiplied by the exposure.
    struct View {
        eye: Vec3,
        /// The pixels that a metre covers where w is 1.
        focal_px: f32,
        right: Vec3,
        near_m: f32,
        up: Vec3,
        far_m: f32,
        forward: Vec3,
        lod_error_px: f32,
        size_px: Vec2,
        /// Half the frustum's width and height where w is 1. In perspective, these are the tangents of half the fields
        /// of view.
        tan_half: Vec2,
        /// The lens shift: how far the frustum's middle is to the right of the axis and above it, where w is 1.
        shift: Vec2,
        /// How far the frustum's farthest corner is from the axis, where w is 1.
        corner: Vec2,
        /// Clip space's w is `lens.x` times the linear depth, plus `lens.y`. So it is (1, 0) in perspective, and (0, 1)
        /// in an orthographic view.
        lens: Vec2,
        /// Clip space's z is `depth_line.x` times the linear depth, plus `depth_line.y`. It gives reversed Z.
        depth_line: Vec2,
        /// Where the axis meets the picture, plus the jitter.
        center_px: Vec2,
        /// This frame's sub-pixel jitter for TAA.
        jitter_px: Vec2,
        /// The scene's clock in nanoseconds, with the low word in `x`.
        clock: UVec2,
        /// The scene's clock in the previous frame.
        previous_clock: UVec2,
        /// The reprojection for motion vectors. The first two rows take a point in the world to its pixel in the
        /// previous frame, measured from this frame's axis and multiplied by w. The third gives that w.
        previous_rows: [Vec4; 3],
        /// How many of the shadow views, from the first, are cascades along `sun_direction`.
        cascade_count: u32,
        /// Not 0 if any character is an [`Actor`](super::Actor).
        has_actors: u32,
        /// The software rasteriser draws an LOD while its [`edge`](super::LodInfo::edge) is shorter than this.
        software_edge_px: f32,
        /// The same limit for shadow views, in texels.
        software_edge_texels: f32,
        /// The direction in which the sun's light travels.
        sun_direction: Vec3,
        exposure: f32,
        sun_light: Vec3,
        /// 0 for a sun that is not drawn.
        sun_radius_rad: f32,
        ambient_above: Vec3,
        mip_bias: f32,
        ambient_below: Vec3,
        /// A number from 0 to 1 that changes with the jitter, so that TAA averages out the noise of GTAO.
        noise: f32,
        background: Vec3,
        /// The entries of `shadow_views` that are in use. The others are not uploaded.
        shadow_view_count: u32,
        /// The cosine and sine of the sky's turn about +Y.
        sky_turn: Vec2,
        sky_scale: f32,
        /// The first of the sky's mipmaps that are prefiltered for roughness.
        sky_lod: f32,
        /// The fog's colour, or a negative number if it follows the sky or the background.
        fog_color: Vec3,
        /// The logarithm of the fog's extinction per metre, at the height of the eye.
        fog_log_density: f32,
        /// How much `fog_log_density` falls with each metre of height.
        fog_thinning: f32,
        occlusion_radius_m: f32,
        bloom: f32,
        flags: u32,
        /// The steps to a pixel of the grid that the device's rasteriser snaps vertices to.
        sub_pixel_steps: f32,
        /// One of those steps, in pixels.
        sub_pixel_step: f32,
        /// The height of the ground's lowest point, relative to the eye, where shadows end. Without a ground it is the least float.
        floor_y: f32,
        /// 1 if the ground hides all that lies under it, and shadows are looked up only at points that show.
        culls_hidden_shadows: u32,
        shadow_views: [ShadowView; MAX_SHADOW_VIEWS as usize],
    }

    /// One fragment of a blended surface: a node of a pixel's linked list for order-independent transparency (OIT).
    struct OitFragment {
        /// Depth in the top 24 bits, and then alpha.
        key: u32,
        /// Its shaded colour, as RGB9E5.
        light: u32,
        /// The index of the pixel's next fragment plus 1; 0 at the end.
        next: u32,
    }

    /// Push constants of a pass that writes the target.
    struct OutputParams {
        /// The target's size.
        size_px: Vec2,
        /// For a debug view, one of the `SHOW_` constants.
        show: u32,
        pad: u32,
    }

    /// Push constants of the passes that exchange pixels with an application.
    struct ComposeParams {
        /// As [`View::depth_line`], for the application's depth buffer.
        depth_line: Vec2,
        /// Where the top left of a picture goes in the application's image.
        offset_px: UVec2,
        /// From pixels to the units and the sign of the application's motion vectors.
        motion_scale: Vec2,
    }

    /// A vertex of the overlay, which is drawn over the finished picture.
    struct OverlayCorner {
        /// Its scissor rectangle: the top left, then the bottom right.
        clip_px: Vec4,
        position_px: Vec2,
        uv: Vec2,
        /// sRGB premultiplied by its alpha, from the lowest byte.
        color: u32,
        pad0: u32,
        pad1: UVec2,
    }

    /// A read-back request for what a pixel shows. The host writes `pixel`, and the device writes the rest.
    struct PickRequest {
        /// The point that the pixel shows, relative to the eye.
        position: Vec3,
        kind: u32,
        pixel: UVec2,
        character: u32,
        pad: u32,
    }
}

impl View {
    /// The shadow views that are in use.
    pub fn shadow_views(&self) -> &[ShadowView] {
        &self.shadow_views[..self.shadow_view_count as usize]
    }

    /// Adds to the list, which must have room.
    pub fn push_shadow_view(&mut self, shadow_view: ShadowView) {
        self.shadow_views[self.shadow_view_count as usize] = shadow_view;
        self.shadow_view_count += 1;
    }

    /// Replaces the list, by at most [`MAX_SHADOW_VIEWS`].
    pub fn set_shadow_views(&mut self, shadow_views: &[ShadowView]) {
        self.shadow_view_count = shadow_views.len() as u32;
        self.shadow_views[..shadow_views.len()].copy_from_slice(shadow_views);
    }

    /// Its bytes up to the last shadow view that is in use, which are all that shaders read.
    pub fn bytes_in_use(&self) -> &[u8] {
        &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, shadow_views) + size_of_val(self.shadow_views())]
    }
}
