//! The camera.

use throng::Camera;
use throng::glam::{EulerRot, Quat, UVec2, Vec2, Vec3};

/// Just short of straight up or down, where yaw means nothing.
const STEEPEST_RAD: f32 = 1.55;

/// A line of sight into the scene.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

/// An eye, and a point ahead of it to orbit around. Flying takes the point along, so the two ways mix freely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub eye: Vec3,
    yaw_rad: f32,
    pitch_rad: f32,
    distance_m: f32,
    /// Switching this keeps the size on screen of whatever is at the target.
    pub orthographic: bool,
    pub fov_y_rad: f32,
}

impl Orbit {
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        let Camera { rotation, fov_y_rad, .. } = Camera::looking_at(eye, target);
        let (yaw_rad, pitch_rad, _) = rotation.to_euler(EulerRot::YXZ);
        Self { eye, yaw_rad, pitch_rad, distance_m: eye.distance(target).max(1e-3), orthographic: false, fov_y_rad }
    }

    /// Moves the eye and the target, and keeps the projection.
    pub fn place(&mut self, eye: Vec3, target: Vec3) {
        *self = Self { orthographic: self.orthographic, fov_y_rad: self.fov_y_rad, ..Self::new(eye, target) };
    }

    pub fn camera(&self) -> Camera {
        let mut camera = Camera::looking_at(self.eye, self.target());
        camera.rotation = self.rotation();
        camera.near_m = (0.02 * self.distance_m).min(0.1);
        camera.fov_y_rad = self.fov_y_rad;
        if !self.orthographic {
            return camera;
        }
        // From far enough back that the bottom of the picture starts above the ground.
        let half_m = self.distance_m * (camera.fov_y_rad / 2.0).tan();
        let back_m = (half_m * self.pitch_rad.cos() - self.eye.y) / (-self.pitch_rad).sin().max(0.1);
        camera.position += camera.rotation * Vec3::Z * (back_m.max(0.0) + 0.2 * self.distance_m);
        camera.orthographic(2.0 * half_m)
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw_rad, self.pitch_rad, 0.0)
    }

    /// The ray through a pixel of a picture of `size`.
    pub fn ray(&self, pixel: Vec2, size: [u32; 2]) -> Ray {
        let size = UVec2::from(size).as_vec2().max(Vec2::ONE);
        let camera = self.camera();
        let aside = ((2.0 * pixel - size) / size.y * Vec2::new(1.0, -1.0)).extend(0.0);
        let (origin, direction) = match camera.orthographic_height_m {
            Some(height_m) => (aside * height_m / 2.0, Vec3::NEG_Z),
            None => (Vec3::ZERO, (aside * (camera.fov_y_rad / 2.0).tan() - Vec3::Z).normalize()),
        };
        Ray { origin: camera.position + camera.rotation * origin, direction: camera.rotation * direction }
    }

    /// Where a point is from the middle of the picture, in shares of its height; `None` behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let camera = self.camera();
        let seen = camera.rotation.inverse() * (point - camera.position);
        let height_m = camera.orthographic_height_m.unwrap_or(-2.0 * seen.z * (camera.fov_y_rad / 2.0).tan());
        (seen.z < 0.0).then(|| Vec2::new(seen.x, -seen.y) / height_m)
    }

    /// Moves across the picture, by shares of the distance to the target.
    pub fn pan(&mut self, by: Vec2) {
        self.eye += self.rotation() * by.extend(0.0) * self.distance_m;
    }

    pub fn target(&self) -> Vec3 {
        self.eye + self.rotation() * Vec3::NEG_Z * self.distance_m
    }

    /// Turns about the eye.
    pub fn look(&mut self, by_rad: Vec2) {
        self.yaw_rad -= by_rad.x;
        self.pitch_rad = (self.pitch_rad - by_rad.y).clamp(-STEEPEST_RAD, STEEPEST_RAD);
    }

    /// Turns about the target, and multiplies the distance to it by `zoom`.
    pub fn orbit(&mut self, by_rad: Vec2, zoom: f32) {
        let target = self.target();
        self.look(by_rad);
        self.distance_m = (self.distance_m * zoom).clamp(0.05, 1e5);
        self.eye += target - self.target();
    }
}
