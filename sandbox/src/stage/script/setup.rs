//! What the demos share in setting up their scenes.

use anyhow::Result;
use throng::glam::{Vec2, Vec3, vec3};
use throng::{Camera, CharacterId, PreparedModel, Scene, Spawn};

use crate::stage::add_model;
use crate::stage::controller::Controller;
use crate::stage::orbit::Orbit;

/// A demo whose characters are in the scene.
pub struct Started {
    /// Its default camera.
    pub orbit: Orbit,
    pub controller: Box<dyn Controller>,
}

impl Started {
    pub fn new(orbit: Orbit, controller: impl Controller + 'static) -> Self {
        Self { orbit, controller: Box::new(controller) }
    }
}

/// Adds a model with its one character.
pub fn add_one(scene: &mut Scene, model: &PreparedModel, spawn: Spawn) -> Result<CharacterId> {
    Ok(add_model(scene, model, [spawn])?[0])
}

/// A camera that looks from +Z, and down at a slope, at an upright rectangle of `size` around `middle`.
pub fn facing(middle: Vec3, size: Vec2, slope: f32, aspect: f32) -> Orbit {
    let spread = 2.0 * (Camera::looking_at(Vec3::Z, Vec3::ZERO).fov_y_rad / 2.0).tan();
    Orbit::new(middle + vec3(0.0, slope, 1.0) * size.y.max(size.x / aspect) / spread, middle)
}
