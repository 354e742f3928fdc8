//! Geometry on plain triangle lists: a small rasteriser, nearest-point queries, and sampling of surfaces.

pub(super) mod nearest;
pub(super) mod raster;
pub(super) mod samples;

use glam::Vec3A;

/// A triangle, as three indices into a list of points.
pub(super) type Face = [u32; 3];

pub(super) fn corners(points: &[Vec3A], face: Face) -> [Vec3A; 3] {
    [points[face[0] as usize], points[face[1] as usize], points[face[2] as usize]]
}

/// The normal, twice as long as the triangle's area.
pub(super) fn area_normal([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (b - a).cross(c - a)
}

/// The point of a triangle at these barycentric coordinates.
pub(super) fn interpolate([a, b, c]: [Vec3A; 3], barycentrics: Vec3A) -> Vec3A {
    a * barycentrics.x + b * barycentrics.y + c * barycentrics.z
}

/// The lowest and the highest corner of the box around `points`.
pub(super) fn bounding_box(points: impl IntoIterator<Item = Vec3A>) -> (Vec3A, Vec3A) {
    points.into_iter().fold((Vec3A::MAX, Vec3A::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

/// A low-discrepancy sequence from 0 to 1: the multiples of the golden ratio.
pub(super) fn golden_sequence(index: usize) -> f32 {
    (0.5 + index as f64 * 0.618_033_988_749_895).fract() as f32
}

/// A low-discrepancy sequence on the unit square: Roberts's R2, from the plastic number.
pub(super) fn r2_sequence(index: usize) -> [f32; 2] {
    [0.754_877_666_246_693, 0.569_840_290_998_053].map(|step| (0.5 + index as f64 * step).fract() as f32)
}
