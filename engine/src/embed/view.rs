//! An application's cameras, and how it counts depth.

use glam::{Mat4, Vec2, Vec4, vec2};

use crate::gpu::DepthUse;
use crate::renderer::ViewRequest;
use crate::renderer::view_constants::ORTHOGRAPHIC_DEPTH_M;
use crate::scene::error::require;
use crate::{Camera, GpuError, RenderError};

/// Which end of the range from 0 to 1 is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DepthOrder {
    /// 0 at the near plane, and 1 at the far one.
    Standard,
    /// 1 at the near plane, and 0 at the far one.
    #[default]
    Reversed,
}

impl DepthOrder {
    /// The test that the nearer depth passes.
    pub(super) fn test(self) -> DepthUse {
        if self == Self::Reversed { DepthUse::Write } else { DepthUse::WriteLesser }
    }
}

/// One of a frame's views.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Its `near_m` and `far_m` are also the planes of the application's depth.
    pub camera: Camera,
    /// Each view that a frame draws or composes of a scene has a different one, under which it keeps its images and its history.
    /// Those of one that is no longer drawn are freed after 120 frames. Skinning and casting shadows ignore it. Default 0.
    pub id: u32,
    /// How far the application moves its picture to the right and down, for its own temporal anti-aliasing: at most a pixel.
    /// [`draw`](super::Recording::draw) has its own, and ignores it. Default 0.
    pub jitter_px: Vec2,
}

impl View {
    /// With the defaults for the other fields.
    pub fn new(camera: Camera) -> Self {
        Self { camera, id: 0, jitter_px: Vec2::ZERO }
    }

    /// The matrix that puts the world where Throng does, jitter included, for a Vulkan viewport of `size` that is not flipped.
    pub fn clip_from_world(&self, size: [u32; 2], order: DepthOrder) -> Mat4 {
        let (camera, size) = (&self.camera, vec2(size[0] as f32, size[1] as f32));
        let (half_height, w) = match camera.orthographic_height_m {
            Some(height_m) => (0.5 * height_m, Vec4::W),
            None => ((0.5 * camera.fov_y_rad).tan(), Vec4::NEG_Z),
        };
        let line = self.depth_line(order);
        let shift = 2.0 * (self.jitter_px / size + vec2(-camera.shift.x, camera.shift.y));
        let (x, y) = (Vec4::X * size.y / size.x / half_height + w * shift.x, Vec4::NEG_Y / half_height + w * shift.y);
        let clip_from_view = Mat4::from_cols(x, y, Vec4::new(0.0, 0.0, -line.x, line.y), w).transpose();
        clip_from_view * Mat4::from_rotation_translation(camera.rotation.normalize(), camera.position).inverse()
    }

    /// Clip space's z is x times the forward distance, plus y.
    pub(super) fn depth_line(&self, order: DepthOrder) -> Vec2 {
        let Camera { near_m, far_m, orthographic_height_m, .. } = self.camera;
        let (w, reversed) = match orthographic_height_m {
            Some(_) if far_m.is_finite() => (Vec2::Y, vec2(-1.0, far_m) / (far_m - near_m)),
            Some(_) => (Vec2::Y, vec2(-1.0, near_m + ORTHOGRAPHIC_DEPTH_M) / ORTHOGRAPHIC_DEPTH_M),
            None => (Vec2::X, vec2(-1.0 / (far_m - near_m), 1.0 / (1.0 - near_m / far_m)) * near_m),
        };
        if order == DepthOrder::Reversed { reversed } else { w - reversed }
    }

    /// Whether it can be drawn at `size`.
    pub(super) fn check(&self, size: [u32; 2]) -> Result<(), RenderError> {
        if size.contains(&0) {
            return Err(GpuError::EmptyTarget.into());
        }
        require(self.jitter_px.abs().cmple(Vec2::ONE).all(), "jitter_px", "from -1 to 1", self.jitter_px)?;
        Ok(self.camera.check()?)
    }

    pub(super) fn request(&self, size: [u32; 2]) -> ViewRequest {
        ViewRequest { id: self.id, camera: self.camera, size, jitter_px: self.jitter_px }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};

    use super::*;

    #[test]
    fn the_planes_get_the_ends_of_the_depth_range_and_up_is_the_top_of_the_picture() {
        let mut camera = Camera::looking_at(Vec3::Z, Vec3::ZERO);
        (camera.near_m, camera.far_m, camera.fov_y_rad) = (1.0, 11.0, std::f32::consts::FRAC_PI_2);
        for (camera, order, ends) in
            [(camera, DepthOrder::Standard, [0.0, 1.0]), (camera.orthographic(2.0), DepthOrder::Reversed, [1.0, 0.0])]
        {
            let matrix = View { jitter_px: vec2(0.5, 0.0), ..View::new(camera) }.clip_from_world([200, 100], order);
            assert!(matrix.project_point3(vec3(1.0, 1.0, 0.0)).abs_diff_eq(vec3(0.505, -1.0, ends[0]), 1e-6));
            assert!((matrix.project_point3(Vec3::NEG_Z * 10.0).z - ends[1]).abs() < 1e-6);
        }
    }
}
