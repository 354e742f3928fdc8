//! An application's views from its lights.

use glam::{DMat4, Mat4, UVec2, Vec3, Vec4, vec2};
use throng_shaders::layout::{self, HostShadowMap, SHADOW_CASCADE};

use crate::SceneError;
use crate::gpu::DepthBias;
use crate::scene::error::{direction, not_negative, require};

/// The most in one call.
const MOST_VIEWS: usize = 16;

/// Where a directional light's map is looked up. Knowing that, Throng leaves out of it whoever's shadow falls elsewhere, which in a
/// large crowd is most of those within its sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cascade {
    /// The direction in which the light travels.
    pub light_direction: Vec3,
    /// The map serves the part of the camera's frustum from this depth, along its axis, and up to 8 texels around that.
    pub near_m: f32,
    /// And up to this depth. Where cascades are blended, their ranges overlap.
    pub far_m: f32,
}

/// An application's view from a light: a cascade of a directional light, a spot light, or a face of a point light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowView {
    /// Orthographic or in perspective. A character within its sides casts however near to the light or far from it, so
    /// for an orthographic one a pipeline of your own should clamp their depth.
    pub clip_from_world: Mat4,
    /// The width and height of its map, in texels, which the casters' LODs follow.
    pub size: [u32; 2],
    /// Where its map's top left corner is in the image, which may be an atlas of many. Default 0.
    pub offset: [u32; 2],
    /// For the crowd's casters. Default none.
    pub depth_bias: DepthBias,
    /// How far a surface of the crowd is moved along its normal before it is looked up in the map. Throng moves it farther where
    /// its own filter needs that. Default 1.5.
    pub normal_offset_texels: f32,
    /// How far such a surface is moved towards the light, at the least. Default 0.02.
    pub light_offset_m: f32,
    /// For an orthographic one that is a cascade. Default `None`, with which every character within its sides casts.
    pub cascade: Option<Cascade>,
}

impl ShadowView {
    /// With the defaults for the other fields.
    pub fn new(clip_from_world: Mat4, size: [u32; 2]) -> Self {
        Self {
            clip_from_world,
            size,
            offset: [0; 2],
            depth_bias: DepthBias::default(),
            normal_offset_texels: 1.5,
            light_offset_m: 0.02,
            cascade: None,
        }
    }

    /// As lighting looks it up, for a camera at `eye`. Where it lies among the images is left to the caller.
    pub(super) fn to_received(self, eye: Vec3) -> Result<HostShadowMap, SceneError> {
        not_negative("normal_offset_texels", self.normal_offset_texels)?;
        not_negative("light_offset_m", self.light_offset_m)?;
        let layout::ShadowView { rows, size_px, near_m, far_m, .. } = self.to_entry(eye)?;
        // A texel is widest where a map in perspective is square to the light's rays.
        let across = |row: Vec4| row.truncate().reject_from_normalized(rows[3].truncate().normalize_or_zero()).length();
        let texels_per_m = 0.5 * size_px * vec2(across(rows[0]), across(rows[1]));
        Ok(HostShadowMap {
            rows,
            origin_px: UVec2::from(self.offset).as_vec2(),
            size_px,
            texel_m: texels_per_m.min_element().max(f32::MIN_POSITIVE).recip(),
            normal_offset_texels: self.normal_offset_texels,
            light_offset_m: self.light_offset_m,
            depths_m: vec2(near_m, far_m),
            ..HostShadowMap::default()
        })
    }

    /// As an entry of the list that kernels go through, for a camera at `eye`.
    fn to_entry(self, eye: Vec3) -> Result<layout::ShadowView, SceneError> {
        for side in self.size {
            require((1..=1 << 16).contains(&side), "a shadow view's size", "from 1 to 65,536", side)?;
        }
        let DepthBias { constant, slope } = self.depth_bias;
        require(
            constant.is_finite() && slope.is_finite(),
            "a shadow view's depth_bias",
            "finite",
            vec2(constant, slope),
        )?;
        let matrix = self.clip_from_world;
        let is_orthographic = matrix.row(3).abs_diff_eq(Vec4::W, 1e-6);
        let from_eye = matrix.as_dmat4() * DMat4::from_translation(eye.as_dvec3());
        let mut rows = [0, 1, 2, 3].map(|row| from_eye.row(row).as_vec4());
        if is_orthographic {
            rows[3] = Vec4::W;
        }
        // Where w is 1, a metre crosses the most texels at an edge of the map, since perspective stretches it there.
        let w_axis = rows[3].truncate();
        let steepest = |axis: Vec3| (axis + w_axis).length().max((axis - w_axis).length());
        let size_px = UVec2::from(self.size).as_vec2();
        let texels_per_m = 0.5 * size_px * vec2(steepest(rows[0].truncate()), steepest(rows[1].truncate()));
        let is_projection = matrix.is_finite()
            && texels_per_m.max_element().is_normal()
            && (is_orthographic || matrix.as_dmat4().determinant().is_normal() && w_axis != Vec3::ZERO);
        require(is_projection, "a shadow view's clip_from_world", "a finite projection", matrix)?;
        let whole = Cascade { light_direction: Vec3::ZERO, near_m: f32::MIN, far_m: f32::MAX };
        let Cascade { light_direction, near_m, far_m } = self.cascade.unwrap_or(whole);
        if self.cascade.is_some() {
            require(is_orthographic, "a cascade's clip_from_world", "orthographic", matrix)?;
            direction("a cascade's light_direction", light_direction)?;
            require(near_m < far_m, "a cascade's near_m and far_m", "in order", vec2(near_m, far_m))?;
        }
        Ok(layout::ShadowView {
            flags: self.cascade.map_or(0, |_| SHADOW_CASCADE),
            light: light_direction.normalize_or_zero(),
            near_m,
            far_m,
            rows,
            size_px,
            depth_limits: if is_orthographic { vec2(0.0, 1.0) } else { vec2(f32::MIN, f32::MAX) },
            texel_m: texels_per_m.max_element().recip(),
            ..layout::ShadowView::default()
        })
    }
}

pub(super) fn shadow_view_list<'a>(
    views: impl ExactSizeIterator<Item = &'a ShadowView>,
    eye: Vec3,
) -> Result<Vec<layout::ShadowView>, SceneError> {
    require(views.len() <= MOST_VIEWS, "the number of shadow views in one call", "at most 16", views.len())?;
    views.map(|view| view.to_entry(eye)).collect()
}
