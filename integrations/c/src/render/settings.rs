//! Settings

use throng::{Antialiasing, Settings, ToneMapper};

use super::state::Host;
use crate::boundary::prelude::*;

/// How edges are smoothed.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongAntialiasing {
    Off,
    Fxaa,
    /// Over about 20 frames. It stops a far crowd from shimmering.
    Temporal,
}

/// How light becomes a finished picture's colours.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongToneMapper {
    /// Khronos PBR Neutral: base colours come out as they were authored.
    Neutral,
    /// A fit of ACES.
    Filmic,
    /// None.
    Linear,
}

/// Quality and budgets. Effects are off by default, and one that is off costs nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongSettingsDesc {
    pub struct_size: usize,
    /// How far what is drawn may stray from the exact character. It matters most. Default 1; THRONG_ZERO is exact.
    pub lod_error_px: f32,
    /// The software rasteriser draws triangles with shorter edges, up to 32. Default 16; THRONG_ZERO turns it off.
    pub far_edge_px: f32,
    pub antialiasing: Raw<ThrongAntialiasing>,
    pub tone_mapper: Raw<ThrongToneMapper>,
    /// The radius of ambient occlusion. 0.8 suits people.
    pub ambient_occlusion_m: f32,
    /// The share of all light that is spread into halos. 0.04 is subtle.
    pub bloom: f32,
    /// The size that is drawn over the target's, from 0.25 to 2. Default 1.
    pub render_scale: f32,
    /// From 1 to 16. Default 1.
    pub anisotropy: u32,
    /// The side of each of the sun's four maps. Default 2,048.
    pub shadow_map_size: u32,
    /// The most shadow maps of spot and point lights, up to 24. A spot takes one and a point six. Default 15.
    pub max_shadow_maps: u32,
    /// The budget of device memory. Default: what the device has for this process.
    pub device_memory_mib: u32,
    /// The most of that which one scene's characters and poses take. Default: all.
    pub memory_budget_mib: u32,
    /// About the most that a frame uploads of new models, which are drawn once they are whole. Default 32; headless, no
    /// limit.
    pub upload_limit_mib: u32,
    /// The most lights that shine in one view. Default 262,144.
    pub max_lights: u32,
    /// Room for layers of blended surfaces, for each pixel on average. Default 3.
    pub blend_layers: u32,
    /// The most ticks that a frame catches up on. Older ones are skipped. Default 8; headless, 600.
    pub max_ticks_per_frame: u32,
    /// The most events that a frame brings back. A scene keeps four times as many. Default 16,384.
    pub max_events: u32,
    /// Filters shadows over 5 texels instead of 3.
    pub soft_shadows: Raw<bool>,
    pub no_occlusion_culling: Raw<bool>,
}

/// Replaces all of a renderer's settings, from its next frame on. A null `desc` gives the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn throng_renderer_set_settings(renderer: ThrongRenderer, desc: In<ThrongSettingsDesc>) -> ThrongResult {
    call(|| {
        renderer.with_state(|state| {
            let settings = desc.desc_or_zero("desc")?.over(state.defaults.clone())?;
            settings.check()?;
            match &mut state.host {
                Host::Headless(headless) => *headless.settings_mut() = settings,
                Host::Embedded(renderer) => renderer.settings = settings,
            }
            Ok(())
        })
    })
}

impl ThrongSettingsDesc {
    fn over(&self, mut all: Settings) -> Result<Settings> {
        all.antialiasing = self.antialiasing.choose(
            "antialiasing",
            [
                (ThrongAntialiasing::Off, Antialiasing::Off),
                (ThrongAntialiasing::Fxaa, Antialiasing::Fxaa),
                (ThrongAntialiasing::Temporal, Antialiasing::Temporal),
            ],
        )?;
        all.tone_mapper = self.tone_mapper.choose(
            "tone_mapper",
            [
                (ThrongToneMapper::Neutral, ToneMapper::Neutral),
                (ThrongToneMapper::Filmic, ToneMapper::Filmic),
                (ThrongToneMapper::Linear, ToneMapper::Linear),
            ],
        )?;
        all.lod_error_px = self.lod_error_px.or(all.lod_error_px);
        all.far_edge_px = self.far_edge_px.or(all.far_edge_px);
        all.ambient_occlusion_m = self.ambient_occlusion_m.or(all.ambient_occlusion_m);
        all.bloom = self.bloom.or(all.bloom);
        all.render_scale = self.render_scale.or(all.render_scale);
        all.anisotropy = self.anisotropy.or(all.anisotropy);
        all.shadow_map_size = self.shadow_map_size.or(all.shadow_map_size);
        all.device_memory_mib = self.device_memory_mib.given().or(all.device_memory_mib);
        all.memory_budget_mib = self.memory_budget_mib.or(all.memory_budget_mib);
        all.upload_limit_mib = self.upload_limit_mib.given().or(all.upload_limit_mib);
        all.max_shadow_maps = self.max_shadow_maps.or(all.max_shadow_maps);
        all.max_lights = self.max_lights.or(all.max_lights);
        all.blend_layers = self.blend_layers.or(all.blend_layers);
        all.max_ticks_per_frame = self.max_ticks_per_frame.or(all.max_ticks_per_frame);
        all.max_events = self.max_events.or(all.max_events);
        all.soft_shadows = self.soft_shadows.get();
        all.occlusion_culling = !self.no_occlusion_culling.get();
        Ok(all)
    }
}
