//! From a camera and a scene's environment to the constants that shaders read.

use glam::{UVec2, Vec2, Vec3, vec2};
use throng_shaders::layout::{CASCADES, SHADOW_CASCADE, ShadowView, View};

use super::cascades;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, GpuError};
use crate::gpu_scene::SceneSummary;
use crate::passes::post::taa::Jitter;
use crate::{Camera, Environment, Settings};

/// Depth is linear without perspective, so its range must end.
pub(crate) const ORTHOGRAPHIC_DEPTH_M: f32 = 10_000.0;
/// A sky's mipmaps of this side and smaller are blurred for increasing roughness.
const SKY_SHARP_SIDE: u32 = 256;

/// A view that has no jitter, and has stood still.
pub(crate) fn describe(scene: &SceneSummary, camera: &Camera, settings: &Settings, size: [u32; 2]) -> View {
    describe_under(&scene.environment, scene, camera, settings, size)
}

/// The same under another environment than the scene's.
pub(super) fn describe_under(
    environment: &Environment,
    scene: &SceneSummary,
    camera: &Camera,
    settings: &Settings,
    size: [u32; 2],
) -> View {
    let mut view = View {
        lod_error_px: settings.lod_error_px,
        software_edge_px: settings.far_edge_px,
        clock: scene.clock,
        has_actors: scene.has_actors.into(),
        occlusion_radius_m: settings.ambient_occlusion_m,
        bloom: settings.bloom,
        ..lit(lens(camera, size), environment)
    };
    let lowest_m = scene.terrain.as_ref().map_or(0.0, |terrain| terrain.lowest_m);
    view.floor_y = environment.ground.map_or(f32::MIN, |_| lowest_m - view.eye.y);
    if let Some(distance_m) = environment.shadow_distance_m {
        view.set_shadow_views(&cascades::fit(&view, distance_m, settings.shadow_map_size));
        view.cascade_count = CASCADES;
        view.software_edge_texels = settings.far_edge_px;
        let is_floored = environment.ground.is_some_and(|ground| is_above(&view, ground.size_m, distance_m));
        // A lit particle looks up the shadow at its corners, which may be hidden while its middle shows.
        view.culls_hidden_shadows = (is_floored && !scene.has_lit_particles).into();
    }
    following(view, &view)
}

/// Whether every ray of the view that gets below `floor_y` within `distance_m` has to pass through a ground of this size.
fn is_above(view: &View, ground_size_m: f32, distance_m: f32) -> bool {
    let corner_at = |depth_m: f32| view.corner * (view.lens.x * depth_m + view.lens.y);
    let lowest_m = view.forward.y * view.near_m - corner_at(view.near_m).dot(vec2(view.right.y, view.up.y).abs());
    let reach_m = view.eye.x.abs().max(view.eye.z.abs()) + corner_at(distance_m).extend(distance_m).length();
    lowest_m > view.floor_y && reach_m < 0.5 * ground_size_m
}

/// The part of a view that follows from its camera.
fn lens(camera: &Camera, size: [u32; 2]) -> View {
    let size_px = UVec2::from(size).as_vec2();
    let rotation = camera.rotation.normalize();
    let near_m = camera.near_m;
    let range_m = (camera.far_m - near_m).min(ORTHOGRAPHIC_DEPTH_M);
    let (focal_px, lens, depth_line) = match camera.orthographic_height_m {
        Some(height_m) => (size_px.y / height_m, Vec2::Y, vec2(-1.0, near_m + range_m) / range_m),
        None => (0.5 * size_px.y / (0.5 * camera.fov_y_rad).tan(), Vec2::X, vec2(0.0, near_m)),
    };
    let tan_half = 0.5 * size_px / focal_px;
    let shift_px = camera.shift * size_px;
    View {
        eye: camera.position,
        focal_px,
        right: rotation * Vec3::X,
        near_m,
        up: rotation * Vec3::Y,
        far_m: camera.far_m.min(f32::MAX),
        forward: rotation * Vec3::NEG_Z,
        size_px,
        tan_half,
        shift: shift_px / focal_px,
        corner: tan_half + shift_px.abs() / focal_px,
        lens,
        depth_line,
        center_px: 0.5 * size_px + vec2(-shift_px.x, shift_px.y),
        ..View::default()
    }
}

/// `view` under the environment's sun, sky and fog.
fn lit(view: View, environment: &Environment) -> View {
    let Environment { exposure, fog, .. } = *environment;
    let sky = environment.sky.as_ref();
    let exposed = |light: Vec3| (light * exposure).min(Vec3::splat(1e12));
    View {
        exposure,
        sun_direction: environment.sun_direction.normalize(),
        sun_light: exposed(environment.sun_light),
        sun_radius_rad: environment.sun_radius_rad,
        ambient_above: exposed(environment.ambient_above),
        ambient_below: exposed(environment.ambient_below),
        background: exposed(environment.background),
        sky_turn: Vec2::from_angle(environment.sky_rotation_rad),
        sky_scale: sky.map_or(0.0, |sky| (sky.scale() * environment.sky_intensity * exposure).min(1e12)),
        sky_lod: sky.map_or(0.0, |sky| (sky.size() / SKY_SHARP_SIDE).ilog2() as f32),
        fog_color: fog.and_then(|fog| fog.color).map_or(Vec3::NEG_ONE, exposed),
        // A twentieth is left at the distance of visibility.
        fog_log_density: fog.map_or(0.0, |fog| (20f32.ln() / fog.visibility_m).ln() - view.eye.y / fog.height_m),
        fog_thinning: fog.map_or(0.0, |fog| 1.0 / fog.height_m),
        ..view
    }
}

/// `view` in the frame after `last`.
pub(super) fn following(view: View, last: &View) -> View {
    let moved = view.eye - last.eye;
    let row = |axis: Vec3| axis.extend(axis.dot(moved));
    let w = row(last.forward) * last.lens.x + glam::Vec4::W * last.lens.y;
    // Pixels are this frame's, whatever the last one's size.
    let focal_px = 0.5 * view.size_px / last.tan_half;
    let slid_px = view.shift * view.focal_px - last.shift * focal_px;
    let [x, y] = [row(last.right) * focal_px.x + w * slid_px.x, row(last.up) * focal_px.y + w * slid_px.y];
    View { previous_clock: last.clock, previous_rows: [x, -y, w], ..view }
}

/// `view` moved for temporal anti-aliasing. Textures are sharpened, since the history averages them again.
pub(super) fn jittered(view: View, Jitter { offset_px: jitter_px, noise }: Jitter) -> View {
    View { jitter_px, center_px: view.center_px + jitter_px, noise, mip_bias: -0.5, ..view }
}

/// Leaves every character to the hardware rasteriser, with these shadow views in place of the sun's cascades.
pub(super) fn keep_to_hardware(view: &mut View, shadow_views: &[ShadowView]) {
    view.software_edge_px = 0.0;
    view.software_edge_texels = 0.0;
    view.set_shadow_views(shadow_views);
    // Cascades are culled together, along one direction. Any that come later in the list take every caster within their sides.
    let cascades =
        || shadow_views.iter().take_while(|it| it.flags == SHADOW_CASCADE && it.light == shadow_views[0].light);
    view.cascade_count = cascades().count() as u32;
    view.sun_direction = cascades().next().map_or(view.sun_direction, |first| first.light);
}

/// Completes `view` with what it needs of the device.
pub(super) fn upload(recorder: &mut Recorder, buffer: &Buffer<View>, view: &View) -> Result<(), GpuError> {
    let sub_pixel_steps = (recorder.device.limits().sub_pixel_precision_bits as f32).exp2();
    let view = View { sub_pixel_steps, sub_pixel_step: sub_pixel_steps.recip(), ..*view };
    recorder.upload_pieces(buffer, std::iter::once((0, view.bytes_in_use())))
}
