//! Where a picture is taken from.

use glam::{Mat3, Quat, Vec2, Vec3};

use super::error::{SceneError, positive, require};

/// A perspective or orthographic camera. It looks along its -Z with +Y up, as glTF's cameras do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The eye.
    pub position: Vec3,
    /// From the camera's axes to the world's.
    pub rotation: Quat,
    /// The angle from the bottom of the picture to its top, before any shift.
    pub fov_y_rad: f32,
    /// Slides the picture to the right of the axis and above it, in widths and heights of the picture, at most 16. It makes
    /// the off-axis frustum of a headset's eye, or of one tile of a wall of screens.
    pub shift: Vec2,
    /// `Some` makes it orthographic, and is the height that the picture covers. It then sees at most 10 km past `near_m`.
    pub orthographic_height_m: Option<f32>,
    /// Anything nearer is cut off.
    pub near_m: f32,
    /// Characters wholly beyond this depth are culled. It may be infinite, and costs no depth precision.
    pub far_m: f32,
}

impl Camera {
    /// At `eye` and upright, with 60 degrees of view from 0.1 m to infinity.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let back = (eye - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        Self {
            position: eye,
            rotation,
            fov_y_rad: 60f32.to_radians(),
            shift: Vec2::ZERO,
            orthographic_height_m: None,
            near_m: 0.1,
            far_m: f32::INFINITY,
        }
    }

    /// This camera with parallel rays, over a picture that is `height_m` high.
    #[must_use]
    pub fn orthographic(self, height_m: f32) -> Self {
        Self { orthographic_height_m: Some(height_m), ..self }
    }

    /// Checks that it can be drawn from, as each frame does.
    pub fn check(&self) -> Result<(), SceneError> {
        require(self.position.is_finite(), "the camera's position", "finite", self.position)?;
        require(
            self.rotation.length_squared().is_normal(),
            "the camera's rotation",
            "finite and not zero",
            self.rotation,
        )?;
        require(self.fov_y_rad > 1e-6 && self.fov_y_rad < 3.1, "fov_y_rad", "between 0 and 3.1", self.fov_y_rad)?;
        require(self.shift.abs().cmple(Vec2::splat(16.0)).all(), "the camera's shift", "from -16 to 16", self.shift)?;
        let height_m = self.orthographic_height_m.unwrap_or(1.0);
        require((1e-6..=1e9).contains(&height_m), "orthographic_height_m", "from 1e-6 to 1e9", height_m)?;
        positive("near_m", self.near_m)?;
        require(self.far_m > self.near_m, "far_m", "beyond near_m", self.far_m)
    }
}
