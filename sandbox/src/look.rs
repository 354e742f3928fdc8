//! The flags and keys that change how any scene looks.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use throng::glam::Vec3;
use throng::{Antialiasing, Camera, DebugOptions, DebugView, Environment, Fog, Quality, Settings, Sky, ToneMapper};
use winit::keyboard::KeyCode;

use crate::cli::not_negative;

pub const HELP: &str = "a click picks; V steps through the debug views; K shows skeletons and B bounds; F freezes culling; \
                        O is orthographic";

/// Declares an enum for clap that stands for one of the engine's, whose variants have the same names.
macro_rules! choice {
    ($name:ident => $engine:ident { $($variant:ident),* }) => {
        #[derive(Clone, Copy, ValueEnum)]
        enum $name { $($variant),* }

        impl From<$name> for $engine {
            fn from(choice: $name) -> Self {
                match choice { $($name::$variant => Self::$variant),* }
            }
        }
    };
}

choice!(QualityChoice => Quality { Plain, Low, Medium, High });
choice!(EdgeChoice => Antialiasing { Off, Fxaa, Temporal });
choice!(ToneChoice => ToneMapper { Neutral, Filmic, Linear });
choice!(ViewChoice => DebugView {
    BaseColor, Metallic, Roughness, Normal, Occlusion, Emission, Depth, Motion, DetailLevel, Cascades, SkinWeights, LightCount
});

#[derive(Args)]
#[command(next_help_heading = "Look")]
pub struct LookArgs {
    /// A preset for the effects [default: to suit the device, and plain for `bench`]
    #[arg(long, value_enum)]
    quality: Option<QualityChoice>,
    /// How edges are smoothed; temporal takes about 20 frames to settle [default: the preset's]
    #[arg(long, value_enum, value_name = "HOW")]
    antialiasing: Option<EdgeChoice>,
    /// The reach of ambient occlusion; 0 for none [default: the preset's]
    #[arg(long, value_name = "METRES", value_parser = not_negative, allow_negative_numbers = true)]
    ambient_occlusion: Option<f32>,
    /// The share of light that is spread into halos, up to 1 [default: the preset's]
    #[arg(long, value_name = "SHARE", value_parser = not_negative, allow_negative_numbers = true)]
    bloom: Option<f32>,
    /// The tone mapper
    #[arg(long, value_enum, default_value = "neutral")]
    tone: ToneChoice,
    /// Multiplies all light
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = not_negative, allow_negative_numbers = true)]
    exposure: f32,
    /// The size that is drawn over the picture's, from 0.25 to 2
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = not_negative, allow_negative_numbers = true)]
    render_scale: f32,
    /// An equirectangular picture that takes the place of the sky and the sun
    #[arg(long, value_name = "FILE.hdr")]
    sky: Option<PathBuf>,
    /// Makes the sun white and this strong, and its sky to match; the default daylight is about 3
    #[arg(long, value_name = "LUX", value_parser = not_negative, allow_negative_numbers = true)]
    sun: Option<f32>,
    /// How far one can see; 0 for no fog [default: the scene's]
    #[arg(long, value_name = "METRES", value_parser = not_negative, allow_negative_numbers = true)]
    fog: Option<f32>,
    /// Use a camera without perspective
    #[arg(long)]
    pub orthographic: bool,
    /// Show one quantity in place of the picture
    #[arg(long, value_enum, value_name = "VIEW")]
    debug_view: Option<ViewChoice>,
    /// Draw the nearer characters' bones
    #[arg(long)]
    skeletons: bool,
    /// Draw the boxes that characters are culled by
    #[arg(long)]
    bounds: bool,
    /// Cull for the scene's camera, and look at the outcome from above and behind it
    #[arg(long)]
    pub freeze_culling: bool,
}

impl LookArgs {
    pub fn apply(&self, settings: &mut Settings, default: Quality) {
        settings.set_quality(self.quality.map_or(default, Quality::from));
        settings.antialiasing = self.antialiasing.map_or(settings.antialiasing, Antialiasing::from);
        settings.ambient_occlusion_m = self.ambient_occlusion.unwrap_or(settings.ambient_occlusion_m);
        settings.bloom = self.bloom.unwrap_or(settings.bloom);
        (settings.tone_mapper, settings.render_scale) = (self.tone.into(), self.render_scale);
        let debug = &mut settings.debug;
        (debug.view, debug.skeletons, debug.bounds) =
            (self.debug_view.map(DebugView::from), self.skeletons, self.bounds);
    }

    /// Changes the surroundings that a command has set up.
    pub fn dress(&self, environment: &mut Environment) -> Result<()> {
        if let Some(path) = &self.sky {
            (environment.sky, environment.sky_intensity) = (Some(Sky::load(path)?), 1.0);
            (environment.sun_light, environment.sun_radius_rad) = (Vec3::ZERO, 0.0);
        }
        if let Some(lux) = self.sun {
            let own_lux = std::mem::replace(&mut environment.sun_light, Vec3::splat(lux)).max_element();
            environment.sky_intensity *= if own_lux > 0.0 && lux > 0.0 { lux / own_lux } else { 1.0 };
        }
        environment.shadow_distance_m.take_if(|_| environment.sun_light == Vec3::ZERO);
        environment.fog = self.fog.map_or(environment.fog, |metres| (metres > 0.0).then(|| Fog::new(metres)));
        environment.exposure *= self.exposure;
        Ok(())
    }
}

/// Acts on a key that has gone down, while the scene is seen from `camera`.
pub fn press(key: KeyCode, debug: &mut DebugOptions, camera: Camera) {
    match key {
        KeyCode::KeyV => {
            let views = || ViewChoice::value_variants().iter().map(|&choice| Some(choice.into()));
            let mut from_this = [None].into_iter().chain(views()).skip_while(|&view| view != debug.view);
            debug.view = from_this.nth(1).flatten();
        }
        KeyCode::KeyK => debug.skeletons ^= true,
        KeyCode::KeyB => debug.bounds ^= true,
        KeyCode::KeyF => debug.frozen_camera = debug.frozen_camera.xor(Some(camera)),
        _ => (),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_steps_through_every_debug_view_and_back_to_the_picture() {
        let mut debug = DebugOptions::default();
        let mut step = |_| {
            press(KeyCode::KeyV, &mut debug, Camera::looking_at(Vec3::Z, Vec3::ZERO));
            debug.view
        };
        let views: Vec<_> = (0..13).map(&mut step).collect();
        assert_eq!([views[0], views[11], views[12]], [Some(DebugView::BaseColor), Some(DebugView::LightCount), None]);
    }
}
