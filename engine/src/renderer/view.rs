//! From a camera and a sun to what the shaders read.

use glam::{DVec3, UVec2, Vec2, Vec3, vec2};
use throng_shaders::layout::{CASCADES, Cascade, View};

use crate::{Camera, Environment, Scene, Settings};

/// Depth is linear without perspective, so its range must end.
pub(crate) const ORTHOGRAPHIC_DEPTH_M: f32 = 10_000.0;
/// The side from which a sky's levels stand for roughness.
const SKY_SHARP_SIDE: u32 = 256;

/// A view that has no jitter, and has stood still.
pub(crate) fn describe(scene: &Scene, camera: &Camera, settings: &Settings, size: [u32; 2]) -> View {
    let mut view = View {
        lod_error_px: settings.lod_error_px,
        software_edge_px: settings.far_edge_px,
        clock: scene.clock_words(),
        has_actors: (scene.actors.count() > 0).into(),
        occlusion_radius_m: settings.ambient_occlusion_m,
        bloom: settings.bloom,
        ..lit(lens(camera, size), &scene.environment)
    };
    if let Some(distance_m) = scene.environment.shadow_distance_m {
        let ends = match camera.orthographic_height_m {
            Some(_) => std::array::from_fn(|at| distance_m * (at + 1) as f32 / CASCADES as f32),
            None => cascade_ends(distance_m),
        };
        let fit = |at: usize| {
            fit_cascade(&view, at.checked_sub(1).map_or(0.0, |before| ends[before]), ends[at], settings.shadow_map_size)
        };
        (view.cascades, view.cascade_count) = (std::array::from_fn(fit), CASCADES);
        view.software_edge_texels = settings.far_edge_px;
    }
    following(view, &view)
}

fn lens(camera: &Camera, size: [u32; 2]) -> View {
    let (size_px, rotation, near_m) = (UVec2::from(size).as_vec2(), camera.rotation.normalize(), camera.near_m);
    let range_m = (camera.far_m - near_m).min(ORTHOGRAPHIC_DEPTH_M);
    let (focal_px, lens, depth_line) = match camera.orthographic_height_m {
        Some(height_m) => (size_px.y / height_m, Vec2::Y, vec2(-1.0, near_m + range_m) / range_m),
        None => (0.5 * size_px.y / (0.5 * camera.fov_y_rad).tan(), Vec2::X, vec2(0.0, near_m)),
    };
    let (tan_half, shift_px) = (0.5 * size_px / focal_px, camera.shift * size_px);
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

fn lit(view: View, environment: &Environment) -> View {
    let (exposure, sky, fog) = (environment.exposure, environment.sky.as_ref(), environment.fog);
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

/// Textures are sharpened, since the history averages them again.
pub(super) fn jittered(view: View, (jitter_px, noise): (Vec2, f32)) -> View {
    View { jitter_px, center_px: view.center_px + jitter_px, noise, mip_bias: -0.5, ..view }
}

/// The first ends at 10 m, or at a quarter of a short distance, and each other is a fixed factor longer.
fn cascade_ends(distance_m: f32) -> [f32; CASCADES as usize] {
    let first = (distance_m / 4.0).min(10.0);
    std::array::from_fn(|at| first * (distance_m / first).powf(at as f32 / (CASCADES - 1) as f32))
}

/// A map around the smallest sphere that holds the frustum between two depths. Its size does not depend on where the
/// camera looks, and it moves by whole texels, so shadows stand still.
fn fit_cascade(view: &View, near_m: f32, far_m: f32, size: u32) -> Cascade {
    /// Room for snapping, and for the filter's reach.
    const BORDER_TEXELS: f64 = 4.0;
    let (near, far, spread) = (f64::from(near_m), f64::from(far_m), f64::from(view.corner.length_squared()));
    let lens = view.lens.as_dvec2();
    let depth = (0.5 * (near + far) * (1.0 + spread * lens.x)).min(far);
    let radius = ((far - depth).powi(2) + (far * lens.x + lens.y).powi(2) * spread).sqrt();
    let texel = 2.0 * radius / (f64::from(size) - 2.0 * BORDER_TEXELS);
    let half = 0.5 * texel * f64::from(size);

    let along = view.sun_direction.as_dvec3();
    let right = along.cross(if along.y.abs() < 0.99 { DVec3::Y } else { DVec3::Z }).normalize();
    let (eye, center) = (view.eye.as_dvec3(), view.eye.as_dvec3() + view.forward.as_dvec3() * depth);
    // -1 to 1 along `axis`, of a position relative to the eye.
    let row = |axis: DVec3| (axis.extend(axis.dot(eye) - (axis.dot(center) / texel).round() * texel) / half).as_vec4();
    let rows = [row(right), row(along.cross(right)), 0.5 * row(-along) + 0.5 * glam::Vec4::W];
    Cascade { rows, texel_m: texel as f32, near_m, far_m, size: size as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn view_from(eye: Vec3) -> View {
        let scene = Scene::new();
        describe(&scene, &Camera::looking_at(eye, Vec3::new(3.0, 1.0, -20.0)), &Settings::default(), [1280, 720])
    }

    #[test]
    fn cascades_are_spaced_geometrically() {
        assert_eq!(cascade_ends(270.0).map(f32::round), [10.0, 30.0, 90.0, 270.0]);
        assert_eq!(cascade_ends(8.0)[0], 2.0);
    }

    #[test]
    fn each_cascade_holds_the_corners_of_its_slice() {
        let view = view_from(Vec3::new(5.0, 9.0, 2.0));
        for (cascade, corner) in view.cascades.iter().flat_map(|cascade| (0..8).map(move |corner| (cascade, corner))) {
            let side = |bit: u32| if corner >> bit & 1 == 0 { -1.0 } else { 1.0 };
            let ray = view.forward + view.right * view.tan_half.x * side(0) + view.up * view.tan_half.y * side(1);
            let point = (ray * if side(2) < 0.0 { cascade.near_m } else { cascade.far_m }).extend(1.0);
            let [x, y, z] = cascade.rows.map(|row| row.dot(point));
            assert!(x.abs() < 1.0 && y.abs() < 1.0 && (0.0..1.0).contains(&z), "{x} {y} {z}");
        }
    }

    #[test]
    fn a_point_stays_at_its_place_within_a_texel_as_the_camera_moves() {
        let place = |eye: Vec3| {
            (view_from(eye).cascades[0].rows[0].dot((Vec3::ONE - eye).extend(1.0)) * 1024.0).rem_euclid(1.0)
        };
        assert!((place(Vec3::new(0.0, 2.0, 3.0)) - place(Vec3::new(0.313, 2.07, 3.5))).abs() < 0.01);
    }
}
