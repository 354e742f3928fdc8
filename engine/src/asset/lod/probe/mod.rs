//! Tools for looking at triangles: a small rasteriser, nearest points, and points spread over a surface.

pub(super) mod nearest;
pub(super) mod raster;
pub(super) mod spots;

use glam::Vec3A;

/// Three positions in a list of points.
pub(super) type Face = [u32; 3];

pub(super) fn corners(points: &[Vec3A], face: Face) -> [Vec3A; 3] {
    [points[face[0] as usize], points[face[1] as usize], points[face[2] as usize]]
}

/// The normal, twice as long as the triangle's area.
pub(super) fn cross([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (b - a).cross(c - a)
}

pub(super) fn mix([a, b, c]: [Vec3A; 3], weights: Vec3A) -> Vec3A {
    a * weights.x + b * weights.y + c * weights.z
}

/// The lowest and the highest corner of the box around `points`.
pub(super) fn extent(points: impl IntoIterator<Item = Vec3A>) -> (Vec3A, Vec3A) {
    points.into_iter().fold((Vec3A::MAX, Vec3A::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

/// The `index`th of a sequence that fills 0 to 1 evenly.
pub(super) fn golden(index: usize) -> f32 {
    (0.5 + index as f64 * 0.618_033_988_749_895).fract() as f32
}

/// The `index`th of a sequence that fills the unit square evenly (Roberts's, on the plastic number).
pub(super) fn plastic(index: usize) -> [f32; 2] {
    [0.754_877_666_246_693, 0.569_840_290_998_053].map(|step| (0.5 + index as f64 * step).fract() as f32)
}
