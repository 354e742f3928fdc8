//! A light other than the sun.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use throng_shaders::layout::{LIGHT_DIRECTIONAL, LIGHT_LOCAL, LightRecord};

use super::error::{SceneError, direction, hdr_color, not_negative, positive, require};
use super::transforms::check_position;
use crate::model::{self, LightKind};

/// A wider spot's shadows take a cube, since one map would have too few texels in its middle.
const WIDEST_CONE_RAD: f32 = 1.25;

/// A punctual light as glTF defines it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[non_exhaustive]
#[must_use]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// In the world, or in the space of the joint that it is attached to.
    pub position: Vec3,
    /// The way that a spot or a directional light shines, in the same space. It need not have unit length.
    pub direction: Vec3,
    /// Linear RGB.
    pub color: Vec3,
    /// Lux for a directional light, and candela for the others: the lux that they give a metre away.
    pub intensity: f32,
    /// The distance at which it has faded out, whatever its joint's scale. A light costs by the pixels in its range, so
    /// give it one: `None` reaches as far as it can be seen at all.
    pub range_m: Option<f32>,
    /// Whether a spot or a point asks for shadows. The largest on the screen get them, as far as
    /// [`max_shadow_maps`](crate::Settings::max_shadow_maps) goes. Default off.
    pub casts_shadows: bool,
}

impl Light {
    /// White, and equal in all directions.
    pub fn point(position: Vec3, candela: f32) -> Self {
        Self {
            kind: LightKind::Point,
            position,
            direction: Vec3::NEG_Z,
            color: Vec3::ONE,
            intensity: candela,
            range_m: None,
            casts_shadows: false,
        }
    }

    /// A white cone that fades between two angles from its axis, of at most a right angle.
    pub fn spot(position: Vec3, direction: Vec3, candela: f32, [inner_rad, outer_rad]: [f32; 2]) -> Self {
        Self { kind: LightKind::Spot { inner_rad, outer_rad }, direction, ..Self::point(position, candela) }
    }

    /// White parallel rays.
    pub fn directional(direction: Vec3, lux: f32) -> Self {
        Self { kind: LightKind::Directional, direction, ..Self::point(Vec3::ZERO, lux) }
    }

    /// With this [`color`](Self::color).
    pub fn colored(self, color: Vec3) -> Self {
        Self { color, ..self }
    }

    /// With this [`range_m`](Self::range_m).
    pub fn with_range(self, range_m: f32) -> Self {
        Self { range_m: Some(range_m), ..self }
    }

    /// With [`casts_shadows`](Self::casts_shadows).
    pub fn with_shadows(self) -> Self {
        Self { casts_shadows: true, ..self }
    }

    /// How many shadow maps it asks for.
    pub(crate) fn shadow_map_count(&self) -> u32 {
        match self.kind {
            _ if !self.casts_shadows => 0,
            LightKind::Spot { outer_rad, .. } if outer_rad <= WIDEST_CONE_RAD => 1,
            _ => 6,
        }
    }

    pub(super) fn of_model(&model::Light { kind, color, intensity, range_m, .. }: &model::Light) -> Self {
        Self { kind, color, range_m, ..Self::point(Vec3::ZERO, intensity) }
    }

    /// Whether a scene would take it. The error names the field at fault.
    pub fn check(&self) -> Result<(), SceneError> {
        check_position("a light's position", self.position)?;
        direction("a light's direction", self.direction)?;
        hdr_color("a light's color", self.color)?;
        not_negative("a light's intensity", self.intensity)?;
        let strength = self.color.max_element() * self.intensity;
        require(strength <= 1e12, "a light's color times its intensity", "at most 1e12", strength)?;
        if let Some(range_m) = self.range_m {
            positive("a light's range_m", range_m)?;
        }
        let is_local = self.kind != LightKind::Directional;
        let rule = "off, since only the sun has cascades";
        require(is_local || !self.casts_shadows, "a directional light's casts_shadows", rule, "on")?;
        let LightKind::Spot { inner_rad, outer_rad } = self.kind else { return Ok(()) };
        require(
            outer_rad > 0.0 && outer_rad <= FRAC_PI_2,
            "outer_rad",
            "above 0 and at most a right angle",
            outer_rad,
        )?;
        require((0.0..=outer_rad).contains(&inner_rad), "inner_rad", "from 0 to outer_rad", inner_rad)
    }

    /// The light as the kernels read it. `character` is the slot of the one that it is attached to, or `NONE`.
    pub(crate) fn record(&self, character: u32) -> LightRecord {
        // A spot's falloff is the cosine of the angle from its axis, times the scale, plus the offset.
        let (cone_scale, cone_offset) = match self.kind {
            LightKind::Spot { inner_rad, outer_rad } => {
                let scale = 1.0 / (inner_rad.cos() - outer_rad.cos()).max(0.001);
                (scale, -outer_rad.cos() * scale)
            }
            _ => (0.0, 1.0),
        };
        LightRecord {
            position: self.position,
            range_m: self.range_m.unwrap_or(0.0),
            light: (self.color * self.intensity).min(Vec3::splat(1e12)),
            cone_scale,
            direction: self.direction.normalize(),
            cone_offset,
            kind: if self.kind == LightKind::Directional { LIGHT_DIRECTIONAL } else { LIGHT_LOCAL },
            character,
            shadow_maps: self.shadow_map_count(),
            ..LightRecord::default()
        }
    }
}
