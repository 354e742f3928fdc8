//! What a procedural sky is made from.

use glam::Vec3;

use super::air::Air;
use super::error::SkyError;
use super::smoothstep::smoothstep;

/// The sine of the sun's angular radius, 0.27 degrees.
const SUN_RADIUS: f32 = 0.0047;

/// The sun and the weather, for [`Sky::procedural`](super::Sky::procedural).
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atmosphere {
    /// The way that sunlight travels, in world space, so downwards by day. Any length but zero.
    pub sun_direction: Vec3,
    /// The sun's irradiance above the atmosphere, from 0 to 1e12. The default, 3.4, suits an exposure of 1.
    pub sun_lux: f32,
    /// From 0, clear mountain air, to 1, a milky sky and a weak sun. The default is 0.2.
    pub haze: f32,
    /// The linear albedo of the ground below the horizon, from 0 to 1. The default is a warm grey.
    pub ground_color: Vec3,
    /// From 0, no clouds, to 1, overcast. The default is 0.35. Clouds do not shade the sun.
    pub cloud_cover: f32,
}

impl Atmosphere {
    /// A fair day whose sunlight travels along `sun_direction`.
    pub fn new(sun_direction: Vec3) -> Self {
        Self { sun_direction, sun_lux: 3.4, haze: 0.2, ground_color: Vec3::new(0.2, 0.19, 0.17), cloud_cover: 0.35 }
    }

    /// The sun's irradiance at the ground on a surface that faces it, in the units of `sun_lux`: warm when it is low,
    /// and zero when it has set or the atmosphere is not valid. It takes about a microsecond.
    pub fn sun_light(&self) -> Vec3 {
        if self.check().is_err() {
            return Vec3::ZERO;
        }
        let sin_elevation = self.towards_sun().y;
        Air::new(self.haze).transmittance(0.0, sin_elevation.max(0.0))
            * smoothstep(-SUN_RADIUS, SUN_RADIUS, sin_elevation)
            * self.sun_lux
    }

    pub(super) fn towards_sun(&self) -> Vec3 {
        // Doubles hold the square of any length.
        -self.sun_direction.as_dvec3().normalize().as_vec3()
    }

    pub(super) fn check(&self) -> Result<(), SkyError> {
        let Self { sun_direction, sun_lux, haze, ground_color, cloud_cover } = *self;
        if !sun_direction.is_finite() || sun_direction == Vec3::ZERO {
            return Err(SkyError::SunDirection(sun_direction));
        }
        let ranges = [("sun_lux", sun_lux, 1e12), ("haze", haze, 1.0), ("cloud_cover", cloud_cover, 1.0)];
        let ground = ground_color.to_array().map(|channel| ("ground_color", channel, 1.0));
        for (field, value, max) in ranges.into_iter().chain(ground) {
            if !(0.0..=max).contains(&value) {
                return Err(SkyError::OutOfRange { field, value, max });
            }
        }
        Ok(())
    }
}
