//! `[lights.NAME]`.

use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng::Light;
use throng::glam::Vec3;

use super::error::{require, require_color, require_direction, require_finite, require_not_negative};

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    Point,
    Spot,
    Directional,
}

/// The fields are those of [`Light`].
#[derive(Clone, PartialEq, Deserialize, Serialize)]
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
    pub shadows: bool,
    /// A table of places, at each of which there is a copy. Its position and its direction are then relative to that place.
    pub places: Option<PathBuf>,
    /// Whether it is off by day.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub at_night: bool,
}

impl Default for LightDesc {
    fn default() -> Self {
        let kind = LightKind::Point;
        let position = Vec3::ZERO;
        let direction = Vec3::NEG_Y;
        Self {
            kind,
            position,
            direction,
            color: Vec3::ONE,
            intensity: 10.0,
            range_m: None,
            cone_rad: [0.4, 0.6],
            shadows: false,
            places: None,
            at_night: false,
        }
    }
}

impl LightDesc {
    /// Checks the keys that its kind does not use too.
    pub(super) fn check(&self) -> Result<()> {
        require_finite("position", self.position)?;
        require_direction("direction", self.direction)?;
        require_color("color", self.color)?;
        require_not_negative("intensity", self.intensity)?;
        let strength = self.color.max_element() * self.intensity;
        require(strength <= 1e12, "intensity", "at most 1e12, with its color", strength)?;
        if let Some(range_m) = self.range_m {
            require(range_m.is_finite() && range_m > 0.0, "range_m", "finite and positive", range_m)?;
        }
        let is_local = self.kind != LightKind::Directional;
        require(
            is_local || !self.shadows,
            "shadows",
            "false for a directional light, since only the sun has cascades",
            true,
        )?;
        let [inner, outer] = self.cone_rad;
        let is_cone = outer > 0.0 && outer <= FRAC_PI_2 && (0.0..=outer).contains(&inner);
        require(is_cone, "cone_rad", "an inner angle and an outer one, in order, from 0 to pi / 2", self.cone_rad)
    }

    pub fn light(&self, is_night: bool) -> Light {
        let mut light = match self.kind {
            LightKind::Point => Light::point(self.position, self.intensity),
            LightKind::Spot => Light::spot(self.position, self.direction, self.intensity, self.cone_rad),
            LightKind::Directional => Light::directional(self.direction, self.intensity),
        };
        light.color = if self.at_night && !is_night { Vec3::ZERO } else { self.color };
        light.range_m = self.range_m;
        light.casts_shadows = self.shadows && light.color != Vec3::ZERO;
        light
    }
}
