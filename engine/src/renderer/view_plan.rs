//! What one view draws in one frame, worked out from the request, the scene and the settings. It touches no device.

use glam::Vec2;
use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{ShadowView, VIEW_HOST_SAMPLES, VIEW_ONLY_SHADOWS, View};

use super::view_request::{Output, ViewRequest};
use super::{Antialiasing, DebugOptions, DebugView, Settings, ToneMapper, view_constants};
use crate::Environment;
use crate::gpu_scene::SceneSummary;
use crate::passes::post::taa::Jitter;
use crate::passes::raster::{host_shadows, light_shadows};

pub(super) struct ViewPlan {
    /// With those turned off that the output or a debug view rules out.
    pub settings: Settings,
    pub target_size: [u32; 2],
    /// Of what is drawn, before it is scaled to the target's.
    pub size: [u32; 2],
    /// What shaders read.
    pub constants: View,
    /// Those of the frozen camera, if a debug option has the view culled for another than it is seen from.
    pub frozen: Option<View>,
    /// Whether it has motion vectors.
    pub motion: bool,
    /// Whether it receives an application's shadow maps.
    has_host_shadows: bool,
}

/// The frame's settings, less what the output or a debug view rules out.
fn settings_for(output: &Output, frame: &Settings) -> Settings {
    let mut settings = frame.clone();
    let is_picture = matches!(output, Output::Picture { .. });
    if !is_picture {
        settings.debug = DebugOptions::default();
    }
    if !is_picture || settings.debug.view.is_some() {
        settings.antialiasing = Antialiasing::Off;
        settings.bloom = 0.0;
    }
    settings.occlusion_culling &= output.has_pixels();
    settings
}

/// The scene's environment, less what an application's lighting takes the place of.
fn environment_for(output: &Output, scene: &SceneSummary) -> Environment {
    let mut environment = scene.environment.clone();
    if let Output::Composed { host } = output {
        environment.exposure = host.lighting.exposure.unwrap_or(environment.exposure);
        environment.shadow_distance_m = environment.shadow_distance_m.filter(|_| !host.lighting.has_sun_shadows());
    }
    environment
}

impl ViewPlan {
    pub fn new(scene: &SceneSummary, request: &ViewRequest, output: &Output, frame_settings: &Settings) -> Self {
        let settings = settings_for(output, frame_settings);
        let size = request.drawn_size(output, &settings);
        let environment = environment_for(output, scene);
        let describe = |camera| view_constants::describe_under(&environment, scene, camera, &settings, size);
        let mut constants = describe(&request.camera);
        if output.has_pixels() {
            light_shadows::add_shadow_views(&mut constants, scene, settings.max_shadow_maps, settings.shadow_map_size);
            if constants.shadow_view_count > 0 {
                constants.software_edge_texels = settings.far_edge_px;
            }
        }
        let mut frozen = settings.debug.frozen_camera.as_ref().map(describe);
        if let Some(frozen) = &mut frozen {
            // Shadows and the software rasteriser are right only from the camera that culled for them.
            view_constants::keep_to_hardware(frozen, &[]);
            view_constants::keep_to_hardware(&mut constants, &[]);
        }
        if !matches!(output, Output::Picture { .. }) && request.jitter_px != Vec2::ZERO {
            // Any noise will do that changes with the application's jitter.
            let noise = (3.0 * request.jitter_px.x + 7.0 * request.jitter_px.y).rem_euclid(1.0);
            constants = view_constants::jittered(constants, Jitter { offset_px: request.jitter_px, noise });
        }
        let motion = match *output {
            Output::Picture { .. } => {
                settings.antialiasing == Antialiasing::Temporal || settings.debug.view == Some(DebugView::Motion)
            }
            Output::Composed { host } => host.motion.is_some(),
            Output::Skinned { shadow_views, motion } => {
                select_for_host(&mut constants, shadow_views, VIEW_HOST_SAMPLES);
                motion
            }
            Output::Shadows { shadow_views, .. } => {
                select_for_host(&mut constants, shadow_views, VIEW_ONLY_SHADOWS);
                if shadow_views.iter().all(host_shadows::suits_software) {
                    constants.software_edge_texels = settings.far_edge_px;
                }
                false
            }
        };
        let has_host_shadows = matches!(output, Output::Composed { host } if host.lighting.constants.map_count > 0);
        Self { settings, target_size: request.size, size, constants, frozen, motion, has_host_shadows }
    }

    /// Whether a view with pixels has shadow maps for spot and point lights.
    pub fn has_light_maps(&self) -> bool {
        self.constants.shadow_view_count > self.constants.cascade_count
    }

    /// The constants that culling and LOD selection run with.
    pub fn culling(&self) -> &View {
        self.frozen.as_ref().unwrap_or(&self.constants)
    }

    /// For [`CrowdGeometry`](crate::passes::raster::hardware::CrowdGeometry).
    pub fn geometry_specialization(&self, scene: &SceneSummary) -> Specialization {
        spec::when(scene.has_outfits, spec::OUTFITS)
            | spec::when(self.settings.debug.view.and_then(DebugView::paint).is_some(), spec::PAINTED)
            | spec::when(self.motion, spec::MOTION)
    }

    /// For [`Lighting`](crate::passes::shade::lighting::Lighting).
    pub fn lighting_specialization(&self, scene: &SceneSummary) -> Specialization {
        let has_cascades = self.constants.cascade_count != 0;
        let has_shadows = self.constants.shadow_view_count != 0 || self.has_host_shadows;
        spec::when(has_cascades, spec::SHADOWS)
            | spec::when(self.has_light_maps(), spec::LIGHT_SHADOWS)
            | spec::when(self.settings.soft_shadows && has_shadows, spec::SOFT_SHADOWS)
            | spec::when(scene.environment.sky.is_some(), spec::SKY)
            | spec::when(scene.light_count > 0, spec::LIGHTS)
            | spec::when(scene.environment.fog.is_some(), spec::FOG)
    }

    pub fn tone_mapper(&self) -> Specialization {
        match self.settings.tone_mapper {
            ToneMapper::Neutral => spec::NEUTRAL,
            ToneMapper::Filmic => spec::FILMIC,
            ToneMapper::Linear => spec::NONE,
        }
    }
}

/// Makes `constants` select triangles for an application's own pipelines or shadow maps.
fn select_for_host(constants: &mut View, shadow_views: &[ShadowView], flags: u32) {
    view_constants::keep_to_hardware(constants, shadow_views);
    constants.flags = flags;
    // The application moves the picture by its jitter, so the frustum must hold it at any offset.
    constants.tan_half += constants.jitter_px.abs() / constants.focal_px;
}
