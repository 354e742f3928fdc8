//! `[background]`, and the flags that overrule it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde::{Deserialize, Serialize};
use throng::glam::{Vec3, vec3};

use super::error::{require, require_color, require_direction, require_not_negative};
use crate::values::not_negative;

const MAX_LUX: f32 = 1e12;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Background {
    /// An equirectangular picture in place of the procedural sky and its sun.
    pub sky: Option<PathBuf>,
    /// A plain colour in place of the sky.
    pub color: Option<Vec3>,
    pub sun_direction: Vec3,
    pub sun_lux: Option<f32>,
    pub haze: f32,
    pub cloud_cover: f32,
    pub exposure: f32,
    /// Late dusk, with the moon where the sun would be. It overrules `sky`, `color` and `sun_lux`.
    pub night: bool,
    /// Multiplies the lights and all that glows, unless it is night.
    pub glow_by_day: f32,
    /// For this and `shadows_m`, 0 turns the effect off, and `None` chooses a distance that suits the crowds.
    pub fog_m: Option<f32>,
    pub shadows_m: Option<f32>,
    pub fog_height_m: Option<f32>,
    pub ground: bool,
    pub ground_color: Vec3,
    pub grid_m: f32,
    /// Whether there are hills around the crowds.
    pub hills: bool,
}

impl Default for Background {
    fn default() -> Self {
        Self {
            sky: None,
            color: None,
            sun_direction: vec3(0.45, -0.75, -0.6),
            sun_lux: None,
            haze: 0.2,
            cloud_cover: 0.35,
            exposure: 1.0,
            night: false,
            glow_by_day: 1.0,
            fog_m: None,
            shadows_m: None,
            fog_height_m: None,
            ground: true,
            ground_color: vec3(0.48, 0.44, 0.36),
            grid_m: 1.0,
            hills: false,
        }
    }
}

impl Background {
    pub fn check(&self) -> Result<()> {
        require_direction("sun_direction", self.sun_direction)?;
        require_color("color", self.color.unwrap_or_default())?;
        require_color("ground_color", self.ground_color)?;
        for (key, share) in [("haze", self.haze), ("cloud_cover", self.cloud_cover)] {
            require((0.0..=1.0).contains(&share), key, "from 0 to 1", share)?;
        }
        require((0.005..=1.0).contains(&self.glow_by_day), "glow_by_day", "from 0.005 to 1", self.glow_by_day)?;
        let lux = self.sun_lux.unwrap_or_default();
        require((0.0..=MAX_LUX).contains(&lux), "sun_lux", "from 0 to 1e12", lux)?;
        let amounts = [
            ("exposure", Some(self.exposure)),
            ("fog_m", self.fog_m),
            ("shadows_m", self.shadows_m),
            ("fog_height_m", self.fog_height_m),
            ("grid_m", Some(self.grid_m)),
        ];
        amounts.into_iter().try_for_each(|(key, amount)| require_not_negative(key, amount.unwrap_or_default()))
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Look")]
pub struct BackgroundArgs {
    /// Multiplies all light
    #[arg(long, value_name = "FACTOR", value_parser = not_negative, allow_negative_numbers = true)]
    exposure: Option<f32>,
    /// An equirectangular picture that takes the place of the sky and the sun
    #[arg(long, value_name = "FILE.hdr")]
    pub sky: Option<PathBuf>,
    /// Makes the sun white and this strong, and its sky to match; the default daylight is about 3
    #[arg(long, value_name = "LUX", value_parser = not_negative, allow_negative_numbers = true)]
    sun: Option<f32>,
    /// Shows the scene by night, with the lights that are only on then
    #[arg(long)]
    night: bool,
    /// How far one can see; 0 for no fog [default: the scene's]
    #[arg(long, value_name = "METRES", value_parser = not_negative, allow_negative_numbers = true)]
    fog: Option<f32>,
}

impl BackgroundArgs {
    pub fn check(&self) -> Result<()> {
        let lux = self.sun.unwrap_or_default();
        ensure!(lux <= MAX_LUX, "--sun must be at most 1e12, but is {lux:e}");
        Ok(())
    }

    pub fn overrule(&self, background: &mut Background) {
        if self.sky.is_some() {
            background.sky = self.sky.clone();
            background.sun_lux = None;
        }
        background.exposure = self.exposure.unwrap_or(background.exposure);
        background.sun_lux = self.sun.or(background.sun_lux);
        background.night |= self.night;
        background.fog_m = self.fog.or(background.fog_m);
    }
}
