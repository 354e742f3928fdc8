//! Differentiates a proxy mesh's coverage in a reference view by the positions of its vertices.
//!
//! Coverage changes only along the silhouette, so its gradient is an integral along the silhouette edges.

use glam::{Vec2, Vec3A};

use super::proxy::Edge;
use crate::asset::lod::reference_views::ReferenceView;
use crate::asset::lod::triangles::raster::{BLOCK, BLOCKS, CoverageMask, signed_area};
use crate::asset::lod::triangles::{Face, area_normal, corners};

/// The pixels between samples along an edge.
const SPACING: f32 = 4.0;

type Blocks = [[f32; BLOCKS]; BLOCKS];

/// The coverage of a reference view, which a proxy mesh should match.
pub(super) struct TargetCoverage<'a> {
    pub view: &'a ReferenceView,
    pub area: f32,
    /// The [`blurred`] coverage.
    blocks: Blocks,
    /// The sum of the squares of `blocks`.
    energy: f32,
}

impl<'a> TargetCoverage<'a> {
    pub fn new(view: &'a ReferenceView) -> Self {
        let blocks = blurred(&view.silhouette);
        let energy = blocks.as_flattened().iter().map(|share| share * share).sum();
        Self { view, area: view.silhouette.area(), blocks, energy }
    }
}

/// The covered share of each block, after a separable 1-2-1 blur.
fn blurred(mask: &CoverageMask) -> Blocks {
    let blur_and_transpose = |rows: Blocks| -> Blocks {
        let at = |row: usize, column: usize| rows[row].get(column).copied().unwrap_or(0.0);
        std::array::from_fn(|x| {
            std::array::from_fn(|y| (at(y, x.wrapping_sub(1)) + at(y, x + 1)) / 4.0 + at(y, x) / 2.0)
        })
    };
    blur_and_transpose(blur_and_transpose(
        mask.blocks().map(|row| row.map(|count| f32::from(count) / (BLOCK * BLOCK) as f32)),
    ))
}

/// A proxy mesh's coverage in one reference view.
pub(super) struct Silhouette<'a> {
    coverage: &'a TargetCoverage<'a>,
    projected: Vec<Vec3A>,
    mask: CoverageMask,
    /// The covered area divided by the target's.
    pub ratio: f32,
}

impl<'a> Silhouette<'a> {
    pub fn new(coverage: &'a TargetCoverage, points: &[Vec3A], faces: &[Face]) -> Self {
        let projected = coverage.view.camera.project(points);
        let mask = CoverageMask::of(&projected, faces);
        Self { coverage, ratio: mask.area() / coverage.area, projected, mask }
    }

    /// For each point, the gradient of `area_weight` times the ratio, plus `coverage_weight` times the relative squared
    /// difference in blurred coverage.
    pub fn gradient(&self, edges: &[Edge], area_weight: f32, coverage_weight: f32) -> Vec<Vec3A> {
        let blocks = blurred(&self.mask);
        let excess = |at: Vec2| {
            let [x, y] = at.to_array().map(|pixel| (pixel as usize / BLOCK).min(BLOCKS - 1));
            blocks[y][x] - self.coverage.blocks[y][x]
        };
        let (area_weight, coverage_weight) =
            (area_weight / self.coverage.area, 2.0 * coverage_weight / (self.coverage.energy * (BLOCK * BLOCK) as f32));
        let mut gradient = vec![Vec2::ZERO; self.projected.len()];
        for Edge { ends, opposites } in edges {
            let [a, b] = ends.map(|end| self.projected[end as usize]);
            // An edge is on the silhouette if all its faces lie on one side of it.
            let on_left = |&opposite_corner: &u32| signed_area([a, b, self.projected[opposite_corner as usize]]) > 0.0;
            let left = on_left(&opposites[0]);
            if opposites[1..].iter().any(|opposite_corner| on_left(opposite_corner) != left) {
                continue;
            }
            let (a, b) = (a.truncate(), b.truncate());
            let outwards = if left { -(b - a).perp() } else { (b - a).perp() };
            let (count, beyond) =
                ((outwards.length() / SPACING).min(32.0) as usize + 1, outwards.normalize_or_zero() * 0.8);
            for sample in 0..count {
                let along = (sample as f32 + 0.5) / count as f32;
                let at = a.lerp(b, along) + beyond;
                if !self.mask.get(at.x as usize, at.y as usize) {
                    let derivative = outwards * ((area_weight + coverage_weight * excess(at)) / count as f32);
                    gradient[ends[0] as usize] += derivative * (1.0 - along);
                    gradient[ends[1] as usize] += derivative * along;
                }
            }
        }
        let model_from_view = self.coverage.view.camera.0.matrix3.transpose();
        gradient
            .iter()
            .map(|derivative| model_from_view.x_axis * derivative.x + model_from_view.y_axis * derivative.y)
            .collect()
    }

    /// The relative squared difference in blurred coverage.
    pub fn mismatch(&self) -> f32 {
        let blocks = blurred(&self.mask);
        let pairs = blocks.as_flattened().iter().zip(self.coverage.blocks.as_flattened());
        pairs.map(|(own, coverage)| (own - coverage).powi(2)).sum::<f32>() / self.coverage.energy
    }

    /// Adds the gradient of `weight` times the squared difference from the target mean normal, which diffuse light
    /// follows. Every front face counts, hidden or not, so this suits only a proxy mesh that is nearly convex.
    pub fn add_shading(&self, faces: &[Face], weight: f32, gradient: &mut [Vec3A]) {
        let fronts = || {
            faces
                .iter()
                .map(|&face| (face, area_normal(corners(&self.projected, face))))
                .filter(|(_, normal)| normal.z > 1e-3)
        };
        let area: f32 = fronts().map(|(_, normal)| normal.z).sum();
        if area < self.coverage.area {
            return;
        }
        let mean = fronts().map(|(_, normal)| normal.normalize() * normal.z).sum::<Vec3A>() / area;
        let normal_error = (mean - self.coverage.view.normal) * (2.0 * weight / area);
        let model_from_view = self.coverage.view.camera.0.matrix3.transpose();
        for (face, normal) in fronts() {
            let unit = normal.normalize();
            let by_normal =
                normal_error.reject_from_normalized(unit) * unit.z + Vec3A::Z * normal_error.dot(unit - mean);
            let [a, b, c] = corners(&self.projected, face);
            for (corner, opposite) in face.into_iter().zip([b - c, c - a, a - b]) {
                gradient[corner as usize] += model_from_view * opposite.cross(by_normal);
            }
        }
    }
}
