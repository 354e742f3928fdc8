//! `[lights.NAME]`.

use serde::{Deserialize, Serialize};
use throng::Light;
use throng::glam::Vec3;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    Point,
    Spot,
    Directional,
}

/// The fields are those of [`Light`].
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct LightDesc {
    pub kind: LightKind,
    pub position: Vec3,
    pub direction: Vec3,
    pub color: Vec3,
    pub intensity: f32,
    pub range_m: Option<f32>,
    /// A spot's inner and outer angle.
    pub cone_rad: [f32; 2],
}

impl Default for LightDesc {
    fn default() -> Self {
        let (kind, position, direction) = (LightKind::Point, Vec3::ZERO, Vec3::NEG_Y);
        Self { kind, position, direction, color: Vec3::ONE, intensity: 10.0, range_m: None, cone_rad: [0.4, 0.6] }
    }
}

impl LightDesc {
    pub fn light(&self) -> Light {
        let mut light = match self.kind {
            LightKind::Point => Light::point(self.position, self.intensity),
            LightKind::Spot => Light::spot(self.position, self.direction, self.intensity, self.cone_rad),
            LightKind::Directional => Light::directional(self.direction, self.intensity),
        };
        (light.color, light.range_m) = (self.color, self.range_m);
        light
    }
}
