//! From a camera and a sun to what the shaders read.

use glam::{DVec3, UVec2, Vec2, Vec3};
use throng_shaders::layout::{CASCADES, Cascade, View};

use crate::{Camera, Scene, Settings};

pub(crate) fn describe(scene: &Scene, camera: &Camera, settings: &Settings, [width, height]: [u32; 2]) -> View {
    let (environment, rotation) = (&scene.environment, camera.rotation.normalize());
    let size_px = UVec2::new(width, height).as_vec2();
    let focal_px = 0.5 * size_px.y / (0.5 * camera.fov_y_rad).tan();
    let mut view = View {
        eye: camera.position,
        focal_px,
        right: rotation * Vec3::X,
        near_m: camera.near_m,
        up: rotation * Vec3::Y,
        far_m: camera.far_m.min(f32::MAX),
        forward: rotation * Vec3::NEG_Z,
        lod_error_px: settings.lod_error_px,
        far_edge_px: settings.far_edge_px,
        size_px,
        tan_half: 0.5 * size_px / focal_px,
        now: scene.clock_words(),
        exposure: environment.exposure,
        sun_direction: environment.sun_direction.normalize(),
        sun_light: environment.sun_light,
        ambient_above: environment.ambient_above,
        has_actors: (scene.actors.count() > 0).into(),
        ambient_below: environment.ambient_below.extend(0.0),
        background: environment.background.extend(0.0),
        ..View::default()
    };
    if let Some(distance_m) = environment.shadow_distance_m {
        let ends = cascade_ends(distance_m);
        let fit = |at: usize| {
            fit_cascade(&view, at.checked_sub(1).map_or(0.0, |before| ends[before]), ends[at], settings.shadow_map_size)
        };
        (view.cascades, view.cascade_count) = (std::array::from_fn(fit), CASCADES);
        view.far_edge_texels = settings.far_edge_px;
    }
    view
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
    let (near, far, spread) = (f64::from(near_m), f64::from(far_m), f64::from(Vec2::length_squared(view.tan_half)));
    let depth = (0.5 * (near + far) * (1.0 + spread)).min(far);
    let radius = ((far - depth).powi(2) + far * far * spread).sqrt();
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
    use crate::scene::SceneLimits;

    fn view_from(eye: Vec3) -> View {
        let scene = Scene::new(SceneLimits::of(0));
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
