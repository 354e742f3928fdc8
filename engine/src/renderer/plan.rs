//! What one frame draws, worked out once from the scene, the camera and the settings.

use glam::Vec2;
use throng_shaders::layout::{Cascade, VIEW_HOST_CASCADES, View, spec};

use super::{Antialiasing, DebugView, ToneMapper, view};
use crate::{Camera, Ground, Scene, Settings, Terrain};

pub(crate) struct Plan {
    /// With those turned off that the debug options rule out.
    pub settings: Settings,
    /// Of the view whose history it goes on with.
    pub id: u32,
    pub target_size: [u32; 2],
    /// Of what is drawn.
    pub size: [u32; 2],
    pub view: View,
    /// The view to cull for, if that is another.
    pub frozen: Option<View>,
    pub ground: Option<(Ground, Option<Terrain>)>,
    pub motion: bool,
    pub outfits: bool,
    pub light_count: usize,
    /// The switches of [`Lighting`](crate::passes::shade::lighting::Lighting).
    pub lighting: u32,
}

impl Plan {
    pub fn new(scene: &Scene, camera: &Camera, settings: &Settings, target_size: [u32; 2]) -> Self {
        let (mut settings, environment) = (settings.clone(), &scene.environment);
        if settings.debug.view.is_some() {
            (settings.antialiasing, settings.bloom, settings.render_scale) = (Antialiasing::Off, 0.0, 1.0);
        }
        let size = target_size.map(|side| ((side as f32 * settings.render_scale).round() as u32).max(side.min(1)));
        let describe = |camera| match (view::describe(scene, camera, &settings, size), settings.debug.frozen_camera) {
            (view, Some(_)) => View { cascade_count: 0, software_edge_px: 0.0, software_edge_texels: 0.0, ..view },
            (view, None) => view,
        };
        let (view, frozen, light_count) =
            (describe(camera), settings.debug.frozen_camera.as_ref().map(describe), scene.lights.count());
        let shadows = spec::SHADOWS | spec::when(settings.soft_shadows, spec::SOFT_SHADOWS);
        Self {
            id: 0,
            target_size,
            size,
            view,
            frozen,
            ground: environment.ground.map(|ground| (ground, scene.terrain.clone())),
            motion: settings.antialiasing == Antialiasing::Temporal || settings.debug.view == Some(DebugView::Motion),
            outfits: scene.characters.outfits.any_in_use(),
            light_count,
            lighting: spec::when(view.cascade_count != 0, shadows)
                | spec::when(environment.sky.is_some(), spec::SKY)
                | spec::when(light_count > 0, spec::LIGHTS)
                | spec::when(environment.fog.is_some(), spec::FOG),
            settings,
        }
    }

    /// For light that an application finishes itself, with its own jitter.
    pub fn composed(
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        size: [u32; 2],
        jitter_px: Vec2,
        motion: bool,
    ) -> Self {
        let plain = Settings {
            antialiasing: Antialiasing::Off,
            bloom: 0.0,
            render_scale: 1.0,
            debug: Default::default(),
            ..settings.clone()
        };
        let mut plan = Self { motion, ..Self::new(scene, camera, &plain, size) };
        if jitter_px != Vec2::ZERO {
            plan.view = view::jittered(plan.view, (jitter_px, (3.0 * jitter_px.x + 7.0 * jitter_px.y).rem_euclid(1.0)));
        }
        plan
    }

    /// The same for triangles that an application's own pipelines draw, or that go into its shadow maps.
    pub fn without_pixels(mut self, cascades: &[Cascade], flags: u32) -> Self {
        let view = &mut self.view;
        (view.software_edge_px, view.software_edge_texels, view.flags) = (0.0, 0.0, VIEW_HOST_CASCADES | flags);
        view.cascade_count = cascades.len() as u32;
        view.cascades[..cascades.len()].copy_from_slice(cascades);
        // Here it only culls.
        view.tan_half += view.jitter_px.abs() / view.focal_px;
        (self.settings.occlusion_culling, self.ground) = (false, None);
        self
    }

    /// The view that selection runs for.
    pub fn culling(&self) -> &View {
        self.frozen.as_ref().unwrap_or(&self.view)
    }

    pub fn terrain(&self) -> Option<(&Ground, &Terrain)> {
        self.ground.as_ref().and_then(|(ground, terrain)| Some((ground, terrain.as_ref()?)))
    }

    /// The switches of [`Surfaces`](crate::passes::raster::hardware::Surfaces).
    pub fn surface_specialization(&self) -> u32 {
        spec::when(self.outfits, spec::OUTFITS)
            | spec::when(self.settings.debug.view.and_then(DebugView::paint).is_some(), spec::PAINTED)
            | spec::when(self.motion, spec::MOTION)
    }

    pub fn tone_switch(&self) -> u32 {
        match self.settings.tone_mapper {
            ToneMapper::Neutral => spec::NEUTRAL,
            ToneMapper::Filmic => spec::FILMIC,
            ToneMapper::Linear => 0,
        }
    }
}
