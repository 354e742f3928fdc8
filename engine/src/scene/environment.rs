//! What surrounds the characters.

use glam::Vec3;

use super::error::{SceneError, direction, light, not_negative, positive};

/// Light and surroundings. Colours are linear RGB, before exposure and tone mapping. It is checked when it is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// The way the sun's light travels. It need not have unit length.
    pub sun_direction: Vec3,
    /// The irradiance on a surface that faces the sun. At pi, a white one shows as 1.
    pub sun_light: Vec3,
    /// The view depth to which the sun casts shadows, in four cascades; `None` for no shadows.
    pub shadow_distance_m: Option<f32>,
    /// The radiance of the sky.
    pub ambient_above: Vec3,
    /// The radiance of the ground.
    pub ambient_below: Vec3,
    /// What shows where nothing is drawn.
    pub background: Vec3,
    /// Multiplies all light before tone mapping.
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
            exposure: 1.0,
            ground: None,
        }
    }
}

/// A square at y = 0 around the origin. It takes shadows and casts none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The length of a side.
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
}

impl Environment {
    pub(crate) fn check(&self) -> Result<(), SceneError> {
        direction("sun_direction", self.sun_direction)?;
        light("sun_light", self.sun_light)?;
        light("ambient_above", self.ambient_above)?;
        light("ambient_below", self.ambient_below)?;
        light("background", self.background)?;
        not_negative("exposure", self.exposure)?;
        self.shadow_distance_m.map_or(Ok(()), |distance| positive("shadow_distance_m", distance))?;
        self.ground.map_or(Ok(()), |ground| {
            not_negative("the ground's size_m", ground.size_m)?;
            light("the ground's color", ground.color)?;
            not_negative("the ground's grid_m", ground.grid_m)
        })
    }
}
