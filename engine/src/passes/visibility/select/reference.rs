//! The CPU reference of culling and LOD selection. It shares no formula with the kernels: it projects a box's corners,
//! and marches along a shadow.

use glam::{Vec2, Vec3, Vec3Swizzles};
use throng_shaders::layout::{ClipInfo, LodInfo, SHARING_ALLOWANCE, View};

use crate::Transform;

/// One character in one view.
pub(crate) struct Candidate<'a> {
    pub view: &'a View,
    pub transform: Transform,
    pub clip: &'a ClipInfo,
}

impl Candidate<'_> {
    fn in_view(&self, point: Vec3) -> Vec3 {
        self.turned(self.transform.to_affine().transform_point3(point) - self.view.eye)
    }

    fn turned(&self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.dot(self.view.right), vector.dot(self.view.up), vector.dot(self.view.forward))
    }

    fn radius(&self) -> f32 {
        self.clip.radius * self.transform.scale.max_element()
    }

    /// How far the bounding sphere is outside the frustum; negative if any of it is inside every plane.
    pub fn outside_frustum(&self) -> f32 {
        let center = self.in_view(self.clip.center);
        let tan = self.view.tan_half;
        let normals = [
            Vec3::new(1.0, 0.0, -tan.x),
            Vec3::new(-1.0, 0.0, -tan.x),
            Vec3::new(0.0, 1.0, -tan.y),
            Vec3::new(0.0, -1.0, -tan.y),
        ];
        let sides = normals.map(|normal| normal.normalize().dot(center));
        sides.into_iter().chain([self.view.near_m - center.z, center.z - self.view.far_m]).fold(f32::MIN, f32::max)
            - self.radius()
    }

    /// Whether the ray through any pixel's centre meets its box. A large one is taken to be met.
    pub fn may_cover_a_pixel(&self) -> bool {
        let corner = |at: u32| {
            let side = Vec3::from_array([0, 1, 2].map(|axis| if at >> axis & 1 == 0 { -1.0 } else { 1.0 }));
            self.in_view(self.clip.box_center + side * self.clip.box_half)
        };
        let pixels =
            (0..8).map(corner).map(|point| 0.5 * self.view.size_px + point.xy() / point.z * self.view.focal_px);
        let (low, high) = pixels.fold((Vec2::MAX, Vec2::MIN), |(low, high), pixel| (low.min(pixel), high.max(pixel)));
        let first = (low - 0.5).ceil();
        let last = (high - 0.5).floor();
        (0..8).any(|at| corner(at).z <= 0.0)
            || if first == last { self.is_met(first + 0.5) } else { first.cmple(last).all() }
    }

    /// Whether the ray through a pixel meets the box, by the slab test in model space. The pixel's y counts from the
    /// bottom.
    fn is_met(&self, pixel: Vec2) -> bool {
        let View { right, up, forward, eye, .. } = *self.view;
        let Transform { position, rotation, scale } = self.transform;
        let slope = (pixel - 0.5 * self.view.size_px) / self.view.focal_px;
        let [from, along] =
            [eye - position, forward + right * slope.x + up * slope.y].map(|v| rotation.inverse() * v / scale);
        let [a, b] = [-1.0, 1.0].map(|side| (self.clip.box_center + side * self.clip.box_half - from) / along);
        a.min(b).max_element() <= a.max(b).min_element()
    }

    /// The cascades in whose part of the frustum the shadow of its centre falls.
    #[cfg(any(test, feature = "selftest"))]
    pub fn cascades_shadowed(&self) -> u32 {
        let center = self.in_view(self.clip.center);
        let light = self.turned(self.view.sun_direction);
        let inside = (0..2000)
            .map(|step| center + light * 0.1 * step as f32)
            .filter(|at| at.xy().abs().cmple(self.view.tan_half * at.z).all());
        let cascade = |at: Vec3| {
            self.view.shadow_views[..self.view.cascade_count as usize]
                .iter()
                .position(|cascade| (cascade.near_m..cascade.far_m).contains(&at.z))
        };
        inside.filter_map(cascade).fold(0, |mask, cascade| mask | 1 << cascade)
    }

    pub fn pixels_per_unit(&self) -> f32 {
        let center = self.in_view(self.clip.center);
        let angle = center.angle_between(Vec3::Z).min(self.view.tan_half.length().atan());
        let depth = (center.length() * angle.cos() - self.radius()).max(self.view.near_m);
        self.transform.scale.max_element() * self.view.focal_px / depth / angle.cos()
    }
}

/// The coarsest LOD that is within `allowed` model units, with its allowance for sharing.
pub(crate) fn lod_within(lods: &[LodInfo], allowed: f32) -> usize {
    lods.iter().rposition(|lod| lod.error * (1.0 + SHARING_ALLOWANCE) < allowed).unwrap_or(0)
}
