//! Opacity micromaps, with which the software rasteriser draws cut-outs. `raster/software/micromap.glsl` has the format.

use glam::Vec3A;
use rayon::prelude::*;

use super::strips::{Completed, Step};
use crate::asset::lod::{Surface, point_in_triangle};

/// A triangle of its LOD's usual size is divided this often along each side. That is one division for each pixel at the size
/// where the software rasteriser takes over by default.
const USUAL_SIDE: f32 = 16.0;
const SIDES: [u32; 2] = [2, 64];

/// What the alpha test leaves of one triangle.
pub(super) enum Coverage {
    Whole,
    None,
    Holes { side: u32, bits: Vec<u32> },
}

impl Coverage {
    /// `size` is the triangle's longest edge, as a multiple of the usual one.
    fn of(surface: &Surface, Completed { triangle, order }: Completed, size: f32) -> Self {
        if !surface.is_cut_out(triangle) {
            return Self::Whole;
        }
        let side = ((USUAL_SIDE * size) as u32).clamp(SIDES[0], SIDES[1]);
        let mut bits = vec![0u32; (side * side).div_ceil(32) as usize];
        for bit in 0..side * side {
            // A regular grid of samples would beat against the strands of a texture.
            let held = point_in_micro_triangle(bit, side, point_in_triangle(triangle + bit as usize));
            let mut own = Vec3A::ZERO;
            (0..3).for_each(|corner| own[order[corner]] = held[corner]);
            bits[bit as usize / 32] |= u32::from(surface.passes_alpha_test(triangle, || own)) << (bit % 32);
        }
        match bits.iter().map(|word| word.count_ones()).sum() {
            0 => Self::None,
            passed if side * side == passed => Self::Whole,
            _ => Self::Holes { side, bits },
        }
    }

    /// One for each step. A step that completes no triangle has nothing to draw.
    pub fn of_steps(surface: &Surface, steps: &[Step], size_of: impl Fn(usize) -> f32 + Sync) -> Vec<Self> {
        let of_step = |step: &Step| step.completes.map_or(Self::None, |it| Self::of(surface, it, size_of(it.triangle)));
        steps.par_iter().with_min_len(256).map(of_step).collect()
    }
}

/// The barycentric coordinates, in the whole triangle, of the point that has `within` in the micro-triangle of this bit.
fn point_in_micro_triangle(bit: u32, side: u32, within: Vec3A) -> Vec3A {
    let (column, row) = (bit % side, bit / side);
    let in_square = (glam::vec2(column as f32, row as f32) + glam::vec2(within.y, within.z)) / side as f32;
    let point = if column + row < side { in_square } else { 1.0 - in_square };
    Vec3A::new(1.0 - point.x - point.y, point.x, point.y)
}

/// The micromaps of an LOD, from the coverage of each of its steps. Empty if none has holes.
pub(super) fn pack(coverages: &[Coverage]) -> Vec<u32> {
    let mut words = vec![0; coverages.len()];
    for (step, coverage) in coverages.iter().enumerate() {
        if let Coverage::Holes { side, bits } = coverage {
            words[step] = side | (words.len() as u32) << 8;
            words.extend(bits);
        }
    }
    if words.len() == coverages.len() { Vec::new() } else { words }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bit_is_sampled_where_the_rasteriser_reads_it() {
        for side in [2, 3, 16, 64] {
            for bit in 0..side * side {
                let scaled = point_in_micro_triangle(bit, side, Vec3A::new(0.5, 0.2, 0.3)) * side as f32;
                let mut cell = [scaled.y as u32, scaled.z as u32];
                if scaled.y.fract() + scaled.z.fract() > 1.0 {
                    cell = cell.map(|at| side - 1 - at);
                }
                assert!(scaled.min_element() > 0.0);
                assert_eq!(cell[1] * side + cell[0], bit);
            }
        }
    }
}
