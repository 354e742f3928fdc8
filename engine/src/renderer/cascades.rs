//! The sun's cascaded shadow maps, as entries of a view's list of shadow views.

use glam::{DVec3, Vec2, Vec4, vec2};
use throng_shaders::layout::{CASCADES, SHADOW_CASCADE, ShadowView, View};

/// The cascades that cover a view up to `distance_m`, each `size` texels a side. They have no place in an atlas yet.
pub(super) fn fit(view: &View, distance_m: f32, size: u32) -> [ShadowView; CASCADES as usize] {
    let is_orthographic = view.lens.x == 0.0;
    let even_ends = std::array::from_fn(|index| distance_m * (index + 1) as f32 / CASCADES as f32);
    let ends = if is_orthographic { even_ends } else { cascade_ends(distance_m) };
    std::array::from_fn(|index| {
        let near_m = if index == 0 { 0.0 } else { ends[index - 1] };
        fit_cascade(view, near_m, ends[index], size)
    })
}

/// The first ends at 10 m, or at a quarter of a short distance, and each other is a fixed factor longer.
fn cascade_ends(distance_m: f32) -> [f32; CASCADES as usize] {
    let first = (distance_m / 4.0).min(10.0);
    std::array::from_fn(|at| first * (distance_m / first).powf(at as f32 / (CASCADES - 1) as f32))
}

/// A map around the smallest sphere that holds the frustum between two depths. Its size does not depend on where the
/// camera looks, and it moves by whole texels, so shadows stand still.
fn fit_cascade(view: &View, near_m: f32, far_m: f32, size: u32) -> ShadowView {
    /// Room for snapping, and for the filter's reach.
    const BORDER_TEXELS: f64 = 4.0;
    let near = f64::from(near_m);
    let far = f64::from(far_m);
    let spread = f64::from(view.corner.length_squared());
    let lens = view.lens.as_dvec2();
    let depth = (0.5 * (near + far) * (1.0 + spread * lens.x)).min(far);
    let radius = ((far - depth).powi(2) + (far * lens.x + lens.y).powi(2) * spread).sqrt();
    let texel = 2.0 * radius / (f64::from(size) - 2.0 * BORDER_TEXELS);
    let half = 0.5 * texel * f64::from(size);

    let along = view.sun_direction.as_dvec3();
    let right = along.cross(if along.y.abs() < 0.99 { DVec3::Y } else { DVec3::Z }).normalize();
    let eye = view.eye.as_dvec3();
    let center = eye + view.forward.as_dvec3() * depth;
    // -1 to 1 along `axis`, of a position relative to the eye.
    let row = |axis: DVec3| (axis.extend(axis.dot(eye) - (axis.dot(center) / texel).round() * texel) / half).as_vec4();
    ShadowView {
        rows: [row(right), row(along.cross(right)), 0.5 * row(-along) + 0.5 * Vec4::W, Vec4::W],
        size_px: Vec2::splat(size as f32),
        // Casters nearer to the sun than the sphere are flattened onto its near end, and those beyond it are clipped.
        depth_limits: vec2(f32::MIN, 1.0),
        texel_m: texel as f32,
        near_m,
        far_m,
        flags: SHADOW_CASCADE,
        light: view.sun_direction,
        ..ShadowView::default()
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::gpu_scene::SceneSummary;
    use crate::renderer::view_constants::describe;
    use crate::{Camera, Scene, Settings};

    fn view_from(eye: Vec3) -> View {
        let scene = SceneSummary::of(&Scene::new());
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
        for (cascade, corner) in
            view.shadow_views().iter().flat_map(|cascade| (0..8).map(move |corner| (cascade, corner)))
        {
            let side = |bit: u32| if corner >> bit & 1 == 0 { -1.0 } else { 1.0 };
            let ray = view.forward + view.right * view.tan_half.x * side(0) + view.up * view.tan_half.y * side(1);
            let point = (ray * if side(2) < 0.0 { cascade.near_m } else { cascade.far_m }).extend(1.0);
            let [x, y, z, _] = cascade.rows.map(|row| row.dot(point));
            assert!(x.abs() < 1.0 && y.abs() < 1.0 && (0.0..1.0).contains(&z), "{x} {y} {z}");
        }
    }

    #[test]
    fn a_point_stays_at_its_place_within_a_texel_as_the_camera_moves() {
        let place = |eye: Vec3| {
            (view_from(eye).shadow_views[0].rows[0].dot((Vec3::ONE - eye).extend(1.0)) * 1024.0).rem_euclid(1.0)
        };
        assert!((place(Vec3::new(0.0, 2.0, 3.0)) - place(Vec3::new(0.313, 2.07, 3.5))).abs() < 0.01);
    }
}
