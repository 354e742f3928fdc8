//! LOD, quality, debug views, light and the camera.

use egui::{DragValue, Ui};
use throng::glam::{EulerRot, Quat, Vec3};

use super::context::PanelContext;
use super::widgets::{choice, color, optional, section, slider, vector};
use crate::desc::{CameraKey, LightDesc, LightKind, free_name};
use crate::window::editor::Editor;

/// The time from the last key of the camera's path to one that is added.
const KEY_GAP_S: f32 = 3.0;

pub fn quality(ui: &mut Ui, PanelContext { editor, renderer, toggles, .. }: &mut PanelContext) {
    let look = &mut editor.file.desc.look;
    let settings = &renderer.settings;
    optional(ui, "LOD error, px", &mut look.lod_error_px, settings.lod_error_px, 0.0..=32.0);
    optional(ui, "SW raster, px", &mut look.far_edge_px, settings.far_edge_px, 0.0..=32.0);
    let preset = look.quality;
    choice(ui, "quality", &mut look.quality, "for this device");
    if look.quality != preset {
        // A new preset takes over what it decides.
        look.antialiasing = None;
        look.ambient_occlusion_m = None;
        look.bloom = None;
    }
    choice(ui, "anti-aliasing", &mut look.antialiasing, "the preset's");
    choice(ui, "tone mapper", &mut look.tone, "default");
    optional(ui, "GTAO, m", &mut look.ambient_occlusion_m, settings.ambient_occlusion_m, 0.0..=3.0);
    optional(ui, "bloom", &mut look.bloom, settings.bloom, 0.0..=1.0);
    optional(ui, "render scale", &mut look.render_scale, settings.render_scale, 0.25..=2.0);
    ui.horizontal(|ui| {
        let mut mib = look.device_memory_mib.unwrap_or((renderer.stats().memory_budget_bytes >> 20) as u32);
        if ui
            .add(
                DragValue::new(&mut mib)
                    .range(1..=u32::MAX)
                    .clamp_existing_to_range(false)
                    .prefix("memory budget ")
                    .suffix(" MiB")
                    .update_while_editing(false),
            )
            .changed()
        {
            look.device_memory_mib = Some(mib);
        }
        ui.checkbox(&mut toggles.vsync, "vsync");
    });
}

pub fn debug(ui: &mut Ui, PanelContext { editor, toggles, .. }: &mut PanelContext) {
    let look = &mut editor.file.desc.look;
    choice(ui, "view (V)", &mut look.debug_view, "the picture");
    ui.checkbox(&mut look.skeletons, "skeletons (K)");
    ui.checkbox(&mut look.bounds, "bounds (B)");
    ui.checkbox(&mut look.navigation_mesh, "navigation mesh");
    ui.checkbox(&mut toggles.freeze_culling, "freeze culling (F)");
    toggles.capture |= ui.button("Capture for RenderDoc (F12)").clicked();
}

pub fn light(ui: &mut Ui, Editor { file, stage, .. }: &mut Editor) {
    let background = &mut file.desc.background;
    let environment = &stage.scene.environment;
    let towards = -background.sun_direction.normalize_or(Vec3::NEG_Y);
    let [mut bearing, mut height] = [towards.x.atan2(towards.z), towards.y.asin()].map(f32::to_degrees);
    if slider(ui, "sun's bearing", &mut bearing, -180.0..=180.0) | slider(ui, "sun's height", &mut height, -15.0..=89.0)
    {
        background.sun_direction =
            Quat::from_euler(EulerRot::YXZ, bearing.to_radians(), -height.to_radians(), 0.0) * Vec3::NEG_Z;
    }
    let lux = environment.sun_light.max_element() * background.glow_by_day;
    optional(ui, "sun, lux", &mut background.sun_lux, lux, 0.0..=10.0);
    slider(ui, "haze", &mut background.haze, 0.0..=1.0);
    slider(ui, "clouds", &mut background.cloud_cover, 0.0..=1.0);
    slider(ui, "exposure", &mut background.exposure, 0.0..=50.0);
    optional(ui, "fog, m", &mut background.fog_m, environment.fog.map_or(0.0, |fog| fog.visibility_m), 0.0..=50_000.0);
    optional(ui, "shadows, m", &mut background.shadows_m, environment.shadow_distance_m.unwrap_or(0.0), 0.0..=2000.0);
    ui.horizontal(|ui| {
        color(ui, &mut background.ground_color);
        ui.checkbox(&mut background.ground, "ground");
        ui.checkbox(&mut background.hills, "hills");
        if background.sky.is_some() && ui.button("Own sky").clicked() {
            background.sky = None;
        }
    });
    let mut removed = None;
    for (name, light) in &mut file.desc.lights {
        section(ui, &format!("Light: {name}"), false, |ui| {
            if edit_light(ui, light) {
                removed = Some(name.clone());
            }
        });
    }
    if let Some(name) = removed {
        file.desc.remove_light(&name);
    }
    if ui.button("Add a light").clicked() {
        let light = LightDesc {
            position: stage.orbit.target() + Vec3::Y * 1.5,
            intensity: 30.0,
            range_m: Some(10.0),
            ..LightDesc::default()
        };
        file.desc.lights.insert(free_name(&file.desc.lights, "light"), light);
    }
}

/// Returns whether the user has removed the light.
fn edit_light(ui: &mut Ui, light: &mut LightDesc) -> bool {
    if light.kind != LightKind::Directional {
        vector(ui, "position", &mut light.position);
        optional(ui, "range, m", &mut light.range_m, 100.0, 0.1..=100.0);
    }
    if light.kind != LightKind::Point {
        vector(ui, "direction", &mut light.direction);
    }
    slider(ui, "intensity", &mut light.intensity, 0.0..=1000.0);
    let row = ui.horizontal(|ui| {
        color(ui, &mut light.color);
        ui.button("Remove").clicked()
    });
    row.inner
}

pub fn camera(ui: &mut Ui, Editor { file, stage, has_moved_camera, .. }: &mut Editor) {
    let camera = &mut file.desc.camera;
    optional(ui, "field of view, rad", &mut camera.fov_y_rad, stage.orbit.fov_y_rad, 0.1..=2.5);
    ui.checkbox(&mut camera.orthographic, "orthographic (O)");
    ui.horizontal(|ui| {
        if ui.button("Add to the path").on_hover_text("A key where the camera is now").clicked() {
            let at_s = camera.end_s().map_or(0.0, |end_s| end_s + KEY_GAP_S);
            camera.path.push(CameraKey { at_s, eye: stage.orbit.eye, target: stage.orbit.target() });
            *has_moved_camera = true;
            stage.follows_path = false;
        }
        ui.label(format!("{} keys", camera.path.len()));
        if ui.button("Clear").clicked() {
            camera.path.clear();
        }
    });
    ui.add_enabled_ui(!camera.path.is_empty(), |ui| {
        ui.horizontal(|ui| {
            ui.checkbox(&mut stage.follows_path, "fly the path");
            ui.checkbox(&mut camera.looping, "loop");
        })
    });
}
