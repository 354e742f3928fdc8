//! Which way a cage's nodes should move for it to cover what the surface covers.
//!
//! Coverage changes only along the outline, so its gradient is an integral along the edges that form it.

use glam::{Vec2, Vec3A};

use crate::asset::lod::probe::raster::{BLOCK, BLOCKS, Mask, facing};
use crate::asset::lod::probe::{Face, corners, cross};
use crate::asset::lod::study::Sight;

/// The pixels between samples along an edge.
const SPACING: f32 = 4.0;

type Blocks = [[f32; BLOCKS]; BLOCKS];

/// The coverage that a sight asks for.
pub(super) struct Wanted<'a> {
    pub sight: &'a Sight,
    pub area: f32,
    blocks: Blocks,
    /// The sum of the squares of `blocks`.
    energy: f32,
}

impl<'a> Wanted<'a> {
    pub fn new(sight: &'a Sight) -> Self {
        let blocks = blurred(&sight.outline);
        let energy = blocks.as_flattened().iter().map(|share| share * share).sum();
        Self { sight, area: sight.outline.area(), blocks, energy }
    }
}

/// The covered share of each block and its surroundings.
fn blurred(mask: &Mask) -> Blocks {
    let blur_and_turn = |rows: Blocks| -> Blocks {
        let at = |row: usize, column: usize| rows[row].get(column).copied().unwrap_or(0.0);
        std::array::from_fn(|x| {
            std::array::from_fn(|y| (at(y, x.wrapping_sub(1)) + at(y, x + 1)) / 4.0 + at(y, x) / 2.0)
        })
    };
    blur_and_turn(blur_and_turn(mask.blocks().map(|row| row.map(|count| f32::from(count) / (BLOCK * BLOCK) as f32))))
}

/// A cage as one sight sees it.
pub(super) struct Outline<'a> {
    wanted: &'a Wanted<'a>,
    projected: Vec<Vec3A>,
    mask: Mask,
    /// The covered area over the wanted one.
    pub ratio: f32,
}

impl<'a> Outline<'a> {
    pub fn new(wanted: &'a Wanted, points: &[Vec3A], faces: &[Face]) -> Self {
        let projected = wanted.sight.camera.project(points);
        let mask = Mask::of(&projected, faces);
        Self { wanted, ratio: mask.area() / wanted.area, projected, mask }
    }

    /// For each point, the gradient of `overall` times the ratio, plus `local` times the relative squared difference
    /// in blurred coverage.
    pub fn gradient(&self, edges: &[([u32; 2], Vec<u32>)], overall: f32, local: f32) -> Vec<Vec3A> {
        let blocks = blurred(&self.mask);
        let excess = |at: Vec2| {
            let [x, y] = at.to_array().map(|pixel| (pixel as usize / BLOCK).min(BLOCKS - 1));
            blocks[y][x] - self.wanted.blocks[y][x]
        };
        let (overall, local) =
            (overall / self.wanted.area, 2.0 * local / (self.wanted.energy * (BLOCK * BLOCK) as f32));
        let mut gradient = vec![Vec2::ZERO; self.projected.len()];
        for (ends, thirds) in edges {
            let [a, b] = ends.map(|end| self.projected[end as usize]);
            let on_left = |&third: &u32| facing([a, b, self.projected[third as usize]]) > 0.0;
            let left = on_left(&thirds[0]);
            if thirds[1..].iter().any(|third| on_left(third) != left) {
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
                    let push = outwards * ((overall + local * excess(at)) / count as f32);
                    gradient[ends[0] as usize] += push * (1.0 - along);
                    gradient[ends[1] as usize] += push * along;
                }
            }
        }
        let back = self.wanted.sight.camera.0.matrix3.transpose();
        gradient.iter().map(|push| back.x_axis * push.x + back.y_axis * push.y).collect()
    }

    /// The relative squared difference in blurred coverage.
    pub fn mismatch(&self) -> f32 {
        let blocks = blurred(&self.mask);
        let pairs = blocks.as_flattened().iter().zip(self.wanted.blocks.as_flattened());
        pairs.map(|(own, wanted)| (own - wanted).powi(2)).sum::<f32>() / self.wanted.energy
    }

    /// Adds the gradient of `weight` times the squared difference from the wanted mean normal, which diffuse light
    /// follows. Every front face counts, hidden or not, so this suits only a cage that is nearly convex.
    pub fn add_shading(&self, faces: &[Face], weight: f32, gradient: &mut [Vec3A]) {
        let fronts = || {
            faces
                .iter()
                .map(|&face| (face, cross(corners(&self.projected, face))))
                .filter(|(_, normal)| normal.z > 1e-3)
        };
        let area: f32 = fronts().map(|(_, normal)| normal.z).sum();
        if area < self.wanted.area {
            return;
        }
        let mean = fronts().map(|(_, normal)| normal.normalize() * normal.z).sum::<Vec3A>() / area;
        let miss = (mean - self.wanted.sight.normal) * (2.0 * weight / area);
        let back = self.wanted.sight.camera.0.matrix3.transpose();
        for (face, normal) in fronts() {
            let unit = normal.normalize();
            let by_normal = miss.reject_from_normalized(unit) * unit.z + Vec3A::Z * miss.dot(unit - mean);
            let [a, b, c] = corners(&self.projected, face);
            for (corner, opposite) in face.into_iter().zip([b - c, c - a, a - b]) {
                gradient[corner as usize] += back * opposite.cross(by_normal);
            }
        }
    }
}
