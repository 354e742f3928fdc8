//! What surrounds the characters.

use glam::Vec3;

use super::error::{SceneError, direction, hdr_color, not_negative, positive, require};
use crate::{Atmosphere, Sky, SkyError};

/// Light and surroundings. Colours are linear RGB, before exposure and tone mapping. It is checked when it is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// The way the sun's light travels. It need not have unit length.
    pub sun_direction: Vec3,
    /// The lux on a surface that faces the sun. At pi, a white one gives 1.
    pub sun_light: Vec3,
    /// The view depth to which the sun casts shadows, in cascaded shadow maps; `None` for no shadows.
    pub shadow_distance_m: Option<f32>,
    /// The angle from the middle of the sun's disc to its edge, as it is drawn on a [`sky`](Self::sky); 0 for no disc.
    pub sun_radius_rad: f32,
    /// Light from all round, and the background. It takes the place of the three colours below.
    pub sky: Option<Sky>,
    /// Multiplies the sky's light.
    pub sky_intensity: f32,
    /// Turns the sky about +Y.
    pub sky_rotation_rad: f32,
    /// The radiance from above.
    pub ambient_above: Vec3,
    /// The radiance from below.
    pub ambient_below: Vec3,
    /// What shows where nothing is drawn.
    pub background: Vec3,
    /// `None` for clear air.
    pub fog: Option<Fog>,
    /// Multiplies all light before tone mapping, but not unlit materials. Real daylight of 100,000 lux wants about 3e-5.
    pub exposure: f32,
    /// `None` for no ground.
    pub ground: Option<Ground>,
}

impl Default for Environment {
    /// Daylight with shadows to 100 m, and no ground.
    fn default() -> Self {
        Self {
            sun_direction: Vec3::new(-0.55, -0.7, -0.45),
            sun_light: Vec3::new(3.0, 2.8, 2.5),
            shadow_distance_m: Some(100.0),
            ambient_above: Vec3::new(0.36, 0.43, 0.55),
            ambient_below: Vec3::new(0.24, 0.22, 0.19),
            background: Vec3::new(0.45, 0.6, 0.82),
            sun_radius_rad: 0.0,
            sky: None,
            sky_intensity: 1.0,
            sky_rotation_rad: 0.0,
            fog: None,
            exposure: 1.0,
            ground: None,
        }
    }
}

/// Haze that hides what is far away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// The distance along y = 0 at which it hides 95%.
    pub visibility_m: f32,
    /// The rise over which it thins by a factor of e. It may be infinite.
    pub height_m: f32,
    /// Its radiance. `None` takes that of the blurred sky or the background, so that the distance fades into it.
    pub color: Option<Vec3>,
}

impl Fog {
    /// The same at every height, and of the sky's colour.
    pub fn new(visibility_m: f32) -> Self {
        Self { visibility_m, height_m: f32::INFINITY, color: None }
    }

    fn check(self) -> Result<(), SceneError> {
        positive("the fog's visibility_m", self.visibility_m)?;
        require(self.height_m >= 1e-3, "the fog's height_m", "at least 0.001", self.height_m)?;
        hdr_color("the fog's color", self.color.unwrap_or_default())
    }
}

/// A square at y = 0 around the origin, which takes shadows and casts none. Where the scene has a
/// [`Terrain`](crate::Terrain), that is drawn instead, and casts shadows and hides characters too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The length of a side. If it is infinite, the ground reaches the horizon from anywhere.
    pub size_m: f32,
    /// Linear RGB.
    pub color: Vec3,
    /// The spacing of faint lines on it; 0 for none.
    pub grid_m: f32,
}

impl Ground {
    /// Plain grey.
    pub fn new(size_m: f32) -> Self {
        Self { size_m, color: Vec3::splat(0.3), grid_m: 0.0 }
    }

    fn check(self) -> Result<(), SceneError> {
        require(self.size_m >= 0.0, "the ground's size_m", "0 or more", self.size_m)?;
        hdr_color("the ground's color", self.color)?;
        not_negative("the ground's grid_m", self.grid_m)
    }
}

impl Environment {
    /// Sets the sky and the sun to those of an atmosphere. It takes as long as [`Sky::procedural`].
    pub fn set_atmosphere(&mut self, atmosphere: &Atmosphere) -> Result<(), SkyError> {
        self.sky = Some(Sky::procedural(atmosphere)?);
        self.sky_intensity = 1.0;
        self.sky_rotation_rad = 0.0;
        self.set_sun(atmosphere);
        Ok(())
    }

    /// Sets only the sun, for a sky that has been made already.
    pub fn set_sun(&mut self, atmosphere: &Atmosphere) {
        self.sun_direction = atmosphere.sun_direction;
        self.sun_light = atmosphere.sun_light();
        // This is twice the real sun's radius, which is how large the sun seems to the eye.
        self.sun_radius_rad = 0.0093;
    }

    /// Checks that it can be drawn, as each frame does.
    pub fn check(&self) -> Result<(), SceneError> {
        direction("sun_direction", self.sun_direction)?;
        hdr_color("sun_light", self.sun_light)?;
        hdr_color("ambient_above", self.ambient_above)?;
        hdr_color("ambient_below", self.ambient_below)?;
        hdr_color("background", self.background)?;
        not_negative("sun_radius_rad", self.sun_radius_rad)?;
        not_negative("sky_intensity", self.sky_intensity)?;
        require(self.sky_rotation_rad.is_finite(), "sky_rotation_rad", "finite", self.sky_rotation_rad)?;
        if let Some(fog) = self.fog {
            fog.check()?;
        }
        not_negative("exposure", self.exposure)?;
        if let Some(distance_m) = self.shadow_distance_m {
            positive("shadow_distance_m", distance_m)?;
        }
        if let Some(ground) = self.ground {
            ground.check()?;
        }
        Ok(())
    }
}
