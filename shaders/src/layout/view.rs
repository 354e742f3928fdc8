//! The camera, the sun and the target. World positions in shaders are relative to the eye.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{MAX_SHADOW_VIEWS, ShadowView};

super::define::shared! {
    constants {
        /// In [`View::flags`]: an application rasterises it, perhaps with more samples, so none is dropped between pixels.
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

        /// A debug view.
        SHOW_BASE_COLOR: u32 = 0;
        /// A debug view.
        SHOW_METALLIC: u32 = 1;
        /// A debug view.
        SHOW_ROUGHNESS: u32 = 2;
        /// A debug view.
        SHOW_NORMAL: u32 = 3;
        /// A debug view.
        SHOW_OCCLUSION: u32 = 4;
        /// A debug view.
        SHOW_EMISSION: u32 = 5;
        /// A debug view.
        SHOW_DEPTH: u32 = 6;
        /// A debug view.
        SHOW_MOTION: u32 = 7;
        /// A debug view.
        SHOW_CASCADES: u32 = 8;
        /// A debug view.
        SHOW_LIGHT_COUNT: u32 = 9;
        /// A debug view.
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
        /// Half of what is seen where w is 1.
        tan_half: Vec2,
        /// How far the middle of that is to the right of the axis, and above it.
        shift: Vec2,
        /// How far its farthest corner is from the axis.
        corner: Vec2,
        /// Clip space's w is x times the forward distance, plus y: (1, 0) in perspective, and else (0, 1).
        lens: Vec2,
        /// The same for its z, which gives reversed depth.
        depth_line: Vec2,
        /// Where the axis meets the picture, plus the jitter.
        center_px: Vec2,
        /// How far this frame's picture is moved for anti-aliasing.
        jitter_px: Vec2,
        /// In nanoseconds, with the low word in `x`.
        clock: UVec2,
        /// The same in the last frame.
        previous_clock: UVec2,
        /// From the world to the last frame's pixels from this frame's axis, times its w; and to that w.
        previous_rows: [Vec4; 3],
        /// How many of the shadow views are cascades of the sun: all [`CASCADES`](super::CASCADES), or none.
        cascade_count: u32,
        /// Not 0 if any character is an [`Actor`](super::Actor).
        has_actors: u32,
        /// The software rasteriser draws an LOD while its [`edge`](super::LodInfo::edge) is shorter than this.
        software_edge_px: f32,
        /// The same for shadows.
        software_edge_texels: f32,
        /// The way its light travels.
        sun_direction: Vec3,
        exposure: f32,
        sun_light: Vec3,
        /// 0 for a sun that is not drawn.
        sun_radius_rad: f32,
        ambient_above: Vec3,
        mip_bias: f32,
        ambient_below: Vec3,
        /// From 0 to 1. It changes with the jitter.
        noise: f32,
        background: Vec3,
        /// The entries of `shadow_views` that are in use. The others are not uploaded.
        shadow_view_count: u32,
        /// The cosine and sine of the sky's turn about +Y.
        sky_turn: Vec2,
        sky_scale: f32,
        /// The first of its mipmaps that stand for roughness.
        sky_lod: f32,
        /// Negative where it follows the sky or the background.
        fog_color: Vec3,
        /// The logarithm of its extinction per metre at the eye.
        fog_log_density: f32,
        /// The logarithm falls by this with each metre up.
        fog_thinning: f32,
        occlusion_radius_m: f32,
        bloom: f32,
        flags: u32,
        shadow_views: [ShadowView; MAX_SHADOW_VIEWS as usize],
    }

    /// Push constants of a character draw.
    struct SurfaceParams {
        /// Which of [`View::shadow_views`] a caster is drawn into.
        shadow_view: u32,
        alpha_cutoff: f32,
        pipeline_key: u32,
    }

    /// A blended surface at a pixel.
    struct OitFragment {
        /// Depth in the top 24 bits, and then alpha.
        key: u32,
        /// In shared-exponent form.
        light: u32,
        /// The pixel's next layer plus 1, or 0.
        next: u32,
    }

    /// Push constants of a pass that writes the target.
    struct OutputParams {
        /// The target's.
        size_px: Vec2,
        /// For a debug view, one of the `SHOW_` constants.
        show: u32,
        pad: u32,
    }

    /// Push constants of the passes that exchange pixels with an application.
    struct ComposeParams {
        /// As [`View::depth_line`], for its depth.
        depth_line: Vec2,
        /// Where a picture goes in its image: the top left.
        offset_px: UVec2,
    }

    /// A corner of a triangle over the finished picture.
    struct OverlayCorner {
        /// The top left and the bottom right of where it may show.
        clip_px: Vec4,
        position_px: Vec2,
        uv: Vec2,
        /// sRGB premultiplied by its alpha, from the lowest byte.
        color: u32,
        pad0: u32,
        pad1: UVec2,
    }

    /// A pixel that the host has asked about. The device writes the rest.
    struct PickRequest {
        /// Relative to the eye.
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

    /// The same, to be given their places in an atlas.
    pub fn shadow_views_mut(&mut self) -> &mut [ShadowView] {
        &mut self.shadow_views[..self.shadow_view_count as usize]
    }

    /// Replaces the list, by at most [`MAX_SHADOW_VIEWS`].
    pub fn set_shadow_views(&mut self, shadow_views: &[ShadowView]) {
        self.shadow_view_count = shadow_views.len() as u32;
        self.shadow_views_mut().copy_from_slice(shadow_views);
    }

    /// Its bytes up to the last shadow view that is in use, which are all that shaders read.
    pub fn bytes_in_use(&self) -> &[u8] {
        &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, shadow_views) + size_of_val(self.shadow_views())]
    }
}
