//! Cameras

use throng::Camera;
use throng::glam::{Vec2, Vec3};

use crate::boundary::prelude::*;

/// It looks along its -Z with +Y up, as glTF's cameras do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongCamera {
    pub position: ThrongVec3,
    pub rotation: ThrongQuat,
    /// From the bottom of the picture to its top. Default 60 degrees.
    pub fov_y_rad: f32,
    /// Default 0.1.
    pub near_m: f32,
    /// Default: infinite.
    pub far_m: f32,
    /// The height that the picture covers, if the camera is orthographic.
    pub orthographic_height_m: f32,
    /// Slides the picture to the right of the axis and above it, in widths and heights of the picture: an off-axis
    /// frustum.
    pub shift: [f32; 2],
}

/// An upright camera at `eye`, with the defaults in its other fields.
#[unsafe(no_mangle)]
pub extern "C" fn throng_camera_look_at(eye: ThrongVec3, target: ThrongVec3) -> ThrongCamera {
    let rotation = std::panic::catch_unwind(|| Camera::looking_at(eye.into(), target.into()).rotation);
    ThrongCamera {
        position: eye,
        // The frame that gets this says what is wrong.
        rotation: rotation.unwrap_or(throng::glam::Quat::NAN).into(),
        fov_y_rad: 0.0,
        near_m: 0.0,
        far_m: 0.0,
        orthographic_height_m: 0.0,
        shift: [0.0; 2],
    }
}

impl ThrongCamera {
    pub(crate) fn get(&self) -> Camera {
        let mut camera = Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z);
        camera.position = self.position.into();
        camera.rotation = self.rotation.into();
        camera.fov_y_rad = self.fov_y_rad.or(camera.fov_y_rad);
        camera.near_m = self.near_m.or(camera.near_m);
        camera.far_m = self.far_m.or(camera.far_m);
        camera.orthographic_height_m = self.orthographic_height_m.given();
        camera.shift = Vec2::from(self.shift);
        camera
    }
}
