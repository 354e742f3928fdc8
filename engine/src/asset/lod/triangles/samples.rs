//! Samples of a surface, each a face and barycentric coordinates, so that it follows the surface through every pose.

use glam::Vec3A;

use super::{Face, area_normal, corners, golden_sequence, interpolate, r2_sequence};

#[derive(Clone, Copy)]
pub struct SurfaceSample {
    pub face: u32,
    pub barycentrics: Vec3A,
}

impl SurfaceSample {
    /// The sample's position, given those of the mesh's vertices.
    pub fn on(&self, points: &[Vec3A], faces: &[Face]) -> Vec3A {
        interpolate(corners(points, faces[self.face as usize]), self.barycentrics)
    }
}

/// At most `count` of `items`, evenly spaced.
pub fn subsample<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|index| items[index * items.len() / count]).collect()
}

/// A sample at each vertex that `faces` use.
pub fn at_corners(points: &[Vec3A], faces: &[Face]) -> Vec<SurfaceSample> {
    let mut is_taken = vec![false; points.len()];
    let mut samples = Vec::new();
    for (corners, face) in faces.iter().zip(0..) {
        for (&vertex, barycentrics) in corners.iter().zip(Vec3A::AXES) {
            if !std::mem::replace(&mut is_taken[vertex as usize], true) {
                samples.push(SurfaceSample { face, barycentrics });
            }
        }
    }
    samples
}
/// `count` samples, equally many on each face. Every second one is on an edge.
pub fn by_face(faces: &[Face], count: usize) -> Vec<SurfaceSample> {
    let sample = |index: usize| {
        let along = golden_sequence(index / 6);
        let mut on_edge = [along, 1.0 - along, 0.0];
        on_edge.rotate_left(index % 3);
        let barycentrics = if index.is_multiple_of(2) { on_edge.into() } else { inside(index / 2) };
        SurfaceSample { face: (index * faces.len() / count) as u32, barycentrics }
    };
    (0..count).map(sample).collect()
}

/// A low-discrepancy sequence of barycentric coordinates over a triangle.
pub fn inside(index: usize) -> Vec3A {
    let [u, v] = r2_sequence(index);
    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
    Vec3A::new(1.0 - u - v, u, v)
}

/// About `count` samples, evenly by area.
pub fn by_area(points: &[Vec3A], faces: &[Face], count: usize) -> Vec<SurfaceSample> {
    let area = |&face: &Face| f64::from(area_normal(corners(points, face)).length());
    let spacing = faces.iter().map(area).sum::<f64>() / count as f64;
    let (mut samples, mut covered) = (Vec::with_capacity(count), 0.0);
    for (corners, face) in faces.iter().zip(0..) {
        covered += area(corners);
        while (samples.len() as f64 + 0.5) * spacing < covered && samples.len() < count {
            samples.push(SurfaceSample { face, barycentrics: inside(samples.len()) });
        }
    }
    samples
}
