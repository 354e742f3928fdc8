//! An application's fog.

use glam::{Vec2, Vec3, vec2};
use throng_shaders::layout::HostLightingBlock;

use crate::SceneError;
use crate::scene::error::{hdr_color, not_negative, positive, require};

/// Fog that depends only on the distance from the camera, as most engines' simplest does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DistanceFog {
    /// Linear RGB as it appears in the picture. The exposure does not apply.
    pub color: Vec3,
    /// How much it hides at its thickest, from 0 to 1. Default 1.
    pub opacity: f32,
    /// How it thickens.
    pub falloff: FogFalloff,
    /// The share of the sun's light that is added to its colour, straight towards the sun. Default 0.
    pub sun_glow: Vec3,
    /// The glow falls with the cosine of the angle from the sun, to this power. Default 8.
    pub sun_glow_exponent: f32,
}

/// The share of light that a [`DistanceFog`] lets through from a distance d. Densities are per metre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FogFalloff {
    /// It falls evenly from all to none.
    Linear {
        /// Where the fog begins.
        start_m: f32,
        /// Where it hides all.
        end_m: f32,
    },
    /// exp(-density d).
    Exponential {
        /// Not negative.
        density: f32,
    },
    /// exp(-(density d)²).
    ExponentialSquared {
        /// Not negative.
        density: f32,
    },
    /// Exponential, with densities for red, green and blue.
    Atmospheric {
        /// For the light that is lost.
        extinction: Vec3,
        /// For the fog's colour that is gained.
        inscattering: Vec3,
    },
}

impl DistanceFog {
    /// With the defaults for the other fields.
    pub fn new(color: Vec3, falloff: FogFalloff) -> Self {
        Self { color, opacity: 1.0, falloff, sun_glow: Vec3::ZERO, sun_glow_exponent: 8.0 }
    }

    pub(super) fn write(&self, block: &mut HostLightingBlock) -> Result<(), SceneError> {
        hdr_color("the fog's color", self.color)?;
        hdr_color("the fog's sun_glow", self.sun_glow)?;
        not_negative("the fog's sun_glow_exponent", self.sun_glow_exponent)?;
        require((0.0..=1.0).contains(&self.opacity), "the fog's opacity", "from 0 to 1", self.opacity)?;
        block.fog_color = self.color;
        block.fog_opacity = self.opacity;
        block.sun_glow = self.sun_glow;
        block.sun_glow_exponent = self.sun_glow_exponent;
        block.fog_line = Vec2::Y;
        block.fog_power = if matches!(self.falloff, FogFalloff::ExponentialSquared { .. }) { 2.0 } else { 1.0 };
        [block.fog_extinction, block.fog_inscattering] = match self.falloff {
            FogFalloff::Linear { start_m, end_m } => {
                positive("the fog's end_m less its start_m", end_m - start_m)?;
                block.fog_line = vec2(-1.0, end_m) / (end_m - start_m);
                [Vec3::ZERO; 2]
            }
            FogFalloff::Exponential { density } | FogFalloff::ExponentialSquared { density } => {
                [Vec3::splat(density); 2]
            }
            FogFalloff::Atmospheric { extinction, inscattering } => [extinction, inscattering],
        };
        hdr_color("the fog's density", block.fog_extinction)?;
        hdr_color("the fog's density", block.fog_inscattering)
    }
}
