//! `[look]`, which is also the flags that overrule it.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use throng::{Antialiasing, DebugView, Quality, SceneError, Settings, ToneMapper};

use super::error::{At, cause_of};
use crate::values::not_negative;

/// Declares an enum for clap and serde that stands for one of the engine's, whose variants have the same names.
macro_rules! choice {
    ($name:ident => $engine:ident { $($variant:ident),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Deserialize, Serialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($variant),* }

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

#[derive(Args, Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[command(next_help_heading = "Look")]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// How far, in pixels, a character may stray from the exact one; 0 for full detail [default: 1]
    #[arg(long = "lod-error", value_name = "PX", value_parser = not_negative, allow_negative_numbers = true)]
    pub lod_error_px: Option<f32>,
    /// Draw triangles with edges under this many pixels with the software rasteriser; 0 for none [default: 16]
    #[arg(long = "far-edge", value_name = "PX", value_parser = not_negative, allow_negative_numbers = true)]
    pub far_edge_px: Option<f32>,
    /// Device memory for everything [default: what the device has for this process]
    #[arg(long = "device-memory", value_name = "MIB")]
    pub device_memory_mib: Option<u32>,
    /// The most of that for characters and their poses [default: all that is left]
    #[arg(long = "memory-budget", value_name = "MIB")]
    pub memory_budget_mib: Option<u32>,
    /// The most lights that shine in the view; more are thinned evenly [default: 262144]
    #[arg(long, value_name = "N")]
    pub max_lights: Option<u32>,
    /// The most particles alive; more are thinned evenly [default: 4194304]
    #[arg(long, value_name = "N")]
    pub max_particles: Option<u32>,
    /// The most events of graphs in a frame, and so the most bursts of particles at markers [default: 16384]
    #[arg(long, value_name = "N")]
    pub max_events: Option<u32>,
    /// A preset for the effects [default: to suit the device, and plain for `bench`]
    #[arg(long, value_enum)]
    pub quality: Option<QualityChoice>,
    /// How edges are smoothed; temporal takes about 20 frames to settle [default: the preset's]
    #[arg(long, value_enum, value_name = "HOW")]
    pub antialiasing: Option<EdgeChoice>,
    /// The reach of ambient occlusion; 0 for none [default: the preset's]
    #[arg(long = "ambient-occlusion", value_name = "METRES", value_parser = not_negative, allow_negative_numbers = true)]
    pub ambient_occlusion_m: Option<f32>,
    /// The share of light that is spread into halos, up to 1 [default: the preset's]
    #[arg(long, value_name = "SHARE", value_parser = not_negative, allow_negative_numbers = true)]
    pub bloom: Option<f32>,
    /// The side of each of the sun's four shadow maps [default: the preset's]
    #[arg(long, value_name = "TEXELS")]
    pub shadow_map_size: Option<u32>,
    /// The most shadow maps of spots, which take one, and points, which take six; up to 24 [default: 15]
    #[arg(long, value_name = "N")]
    pub max_shadow_maps: Option<u32>,
    /// The tone mapper [default: neutral]
    #[arg(long, value_enum)]
    pub tone: Option<ToneChoice>,
    /// The size that is drawn over the picture's, from 0.25 to 2 [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = not_negative, allow_negative_numbers = true)]
    pub render_scale: Option<f32>,
    /// Show one quantity in place of the picture
    #[arg(long, value_enum, value_name = "VIEW")]
    pub debug_view: Option<ViewChoice>,
    /// Draw the nearer characters' bones
    #[arg(long)]
    pub skeletons: bool,
    /// Draw the boxes that characters are culled by
    #[arg(long)]
    pub bounds: bool,
    /// Draw the edges of the level's walkable surface
    #[arg(long)]
    pub navigation_mesh: bool,
}

impl Look {
    /// This look, with `other`'s value wherever it leaves one out.
    pub fn or(self, other: Self) -> Self {
        Self {
            lod_error_px: self.lod_error_px.or(other.lod_error_px),
            far_edge_px: self.far_edge_px.or(other.far_edge_px),
            device_memory_mib: self.device_memory_mib.or(other.device_memory_mib),
            memory_budget_mib: self.memory_budget_mib.or(other.memory_budget_mib),
            max_lights: self.max_lights.or(other.max_lights),
            max_particles: self.max_particles.or(other.max_particles),
            max_events: self.max_events.or(other.max_events),
            quality: self.quality.or(other.quality),
            antialiasing: self.antialiasing.or(other.antialiasing),
            ambient_occlusion_m: self.ambient_occlusion_m.or(other.ambient_occlusion_m),
            bloom: self.bloom.or(other.bloom),
            shadow_map_size: self.shadow_map_size.or(other.shadow_map_size),
            max_shadow_maps: self.max_shadow_maps.or(other.max_shadow_maps),
            tone: self.tone.or(other.tone),
            render_scale: self.render_scale.or(other.render_scale),
            debug_view: self.debug_view.or(other.debug_view),
            skeletons: self.skeletons || other.skeletons,
            bounds: self.bounds || other.bounds,
            navigation_mesh: self.navigation_mesh || other.navigation_mesh,
        }
    }

    /// `settings` with all that a look decides replaced.
    pub fn applied_to(&self, settings: &Settings, default: Quality) -> Result<Settings> {
        let mut settings = settings.clone();
        let defaults = Settings::default();
        settings.set_quality(self.quality.map_or(default, Quality::from));
        settings.lod_error_px = self.lod_error_px.unwrap_or(defaults.lod_error_px);
        settings.far_edge_px = self.far_edge_px.unwrap_or(defaults.far_edge_px);
        settings.device_memory_mib = self.device_memory_mib;
        settings.memory_budget_mib = self.memory_budget_mib.unwrap_or(defaults.memory_budget_mib);
        settings.max_lights = self.max_lights.unwrap_or(defaults.max_lights);
        settings.max_particles = self.max_particles.unwrap_or(defaults.max_particles);
        settings.max_events = self.max_events.unwrap_or(defaults.max_events);
        settings.antialiasing = self.antialiasing.map_or(settings.antialiasing, Antialiasing::from);
        settings.ambient_occlusion_m = self.ambient_occlusion_m.unwrap_or(settings.ambient_occlusion_m);
        settings.bloom = self.bloom.unwrap_or(settings.bloom);
        settings.shadow_map_size = self.shadow_map_size.unwrap_or(settings.shadow_map_size);
        settings.max_shadow_maps = self.max_shadow_maps.unwrap_or(defaults.max_shadow_maps);
        settings.tone_mapper = self.tone.map_or(defaults.tone_mapper, ToneMapper::from);
        settings.render_scale = self.render_scale.unwrap_or(defaults.render_scale);
        let debug = &mut settings.debug;
        debug.view = self.debug_view.map(DebugView::from);
        debug.skeletons = self.skeletons;
        debug.bounds = self.bounds;
        debug.navigation_mesh = self.navigation_mesh;
        settings.check().at(&["look"]).map(|()| settings)
    }

    /// Checks a look that came from flags, so that an error names the flag and not the key.
    pub fn check_flags(&self) -> Result<()> {
        let Err(error) = self.applied_to(&Settings::default(), Quality::Plain) else { return Ok(()) };
        if let Some(SceneError::Invalid { field, rule, value }) = cause_of(&error).downcast_ref() {
            let flags = Self::augment_args(clap::Command::new("look"));
            if let Some(flag) = flags.get_arguments().find(|flag| flag.get_id() == field).and_then(clap::Arg::get_long)
            {
                bail!("--{flag} must be {rule}, but is {value}");
            }
        }
        Err(error)
    }

    /// Steps to the next debug view. After the last comes the picture itself.
    pub fn next_debug_view(&mut self) {
        let views = [None].into_iter().chain(ViewChoice::value_variants().iter().copied().map(Some));
        self.debug_view = views.skip_while(|&view| view != self.debug_view).nth(1).flatten();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stepping_goes_through_every_debug_view_and_back_to_the_picture() {
        let mut look = Look::default();
        let step = |_| {
            look.next_debug_view();
            look.debug_view
        };
        let views: Vec<_> = (0..13).map(step).collect();
        assert_eq!([views[0], views[11], views[12]], [Some(ViewChoice::BaseColor), Some(ViewChoice::LightCount), None]);
    }
}
