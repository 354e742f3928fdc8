//! A heightfield terrain.

mod apron;
mod error;
mod patches;

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use throng_shaders::layout::{Patch, SLOPE_BLOCK};

use apron::Grid;
pub use error::TerrainError;

/// Heights on a square grid, for steered characters to follow and for feet to stand on. Each square is two triangles, and
/// is drawn as the [`Ground`](crate::Ground), if there is one. Clones share their data.
///
/// Around the grid the ground is level, at y = 0. Where the grid's rim is not, a slope outside it joins the two: about
/// twice as wide as the rim is high, and from 1 to 32 squares.
#[derive(Clone)]
pub struct Terrain {
    pub(crate) origin: Vec2,
    pub(crate) spacing_m: f32,
    pub(crate) size: UVec2,
    /// The heights; then, for each block of [`SLOPE_BLOCK`] squares a side, the steepest rise over run in it and those
    /// around it.
    pub(crate) heights: Arc<[f32]>,
    /// The steepest rise over run anywhere.
    pub(crate) slope: f32,
    /// The least height anywhere, the level ground around the grid included.
    pub(crate) lowest_m: f32,
    pub(crate) patches: Arc<[Patch]>,
}

/// For each block, the largest rise across any square in it or in the blocks around it.
fn steepest_rises(heights: &[f32], columns: usize) -> Vec<f32> {
    let block = SLOPE_BLOCK as usize;
    let across = columns.div_ceil(block);
    let down = (heights.len() / columns).div_ceil(block);
    let mut own = vec![0.0f32; across * down];
    for at in (0..heights.len() - columns).filter(|at| at % columns + 1 < columns) {
        let [a, b, c, d] = [at, at + 1, at + columns, at + columns + 1].map(|at| heights[at]);
        let rise = &mut own[at / columns / block * across + at % columns / block];
        *rise = rise.max(Vec2::new((b - a).abs().max((d - c).abs()), (c - a).abs().max((d - b).abs())).length());
    }
    let around = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
    let steepest = |at: usize| {
        let blocks = around(at / across, down)
            .flat_map(|row| around(at % across, across).map(move |column| row * across + column));
        blocks.map(|block| own[block]).fold(0.0, f32::max)
    };
    (0..own.len()).map(steepest).collect()
}

impl Terrain {
    /// `heights` are rows of `columns` along +X, one after another along +Z. The first is at `origin`, which is x and z.
    pub fn new(origin: Vec2, spacing_m: f32, columns: usize, heights: Vec<f32>) -> Result<Self, TerrainError> {
        let count = heights.len();
        let rows = count / columns.max(1);
        if columns < 2 || rows < 2 || rows * columns != count || count > 5000 * 5000 {
            return Err(TerrainError::Size { count, columns });
        }
        if !(origin.is_finite() && spacing_m.is_normal() && spacing_m > 0.0) {
            return Err(TerrainError::Placement { origin, spacing_m });
        }
        if let Some(index) = heights.iter().position(|height| !(-1e12..=1e12).contains(height)) {
            return Err(TerrainError::Height { index, height: heights[index] });
        }
        let given = Grid { origin, size: UVec2::new(columns as u32, rows as u32), heights };
        let Grid { origin, size, heights } = given.with_apron(spacing_m);
        let slopes: Vec<_> =
            steepest_rises(&heights, size.x as usize).into_iter().map(|rise| rise / spacing_m).collect();
        let slope = slopes.iter().copied().fold(0.0, f32::max);
        let patches = patches::build(&heights, size).into();
        let lowest_m = heights.iter().copied().fold(0.0, f32::min);
        let heights = heights.into_iter().chain(slopes).collect();
        Ok(Self { origin, spacing_m, size, patches, heights, slope, lowest_m })
    }

    /// The terrain's height at a point's x and z.
    pub fn height_at(&self, point: Vec3) -> f32 {
        self.at(point.xz()).0
    }

    /// The height, and its slope along x and z. This is the CPU reference of `terrain_at` in `common/actors.glsl`.
    pub(crate) fn at(&self, place: Vec2) -> (f32, Vec2) {
        let last = (self.size - 1).as_vec2();
        let unclamped = (place - self.origin) / self.spacing_m;
        let at = unclamped.clamp(Vec2::ZERO, last);
        let corner = at.floor().min(last - 1.0);
        let t = at - corner;
        let near = (corner.y as u32 * self.size.x + corner.x as u32) as usize;
        let row = self.size.x as usize;
        // Both triangles of a square share its diagonal. `between` is the third corner of the one that holds the point.
        let between = self.heights[if t.x > t.y { near + 1 } else { near + row }];
        let (first, second) = (between - self.heights[near], self.heights[near + row + 1] - between);
        let rises = if t.x > t.y { Vec2::new(first, second) } else { Vec2::new(second, first) };
        (self.heights[near] + rises.dot(t), Vec2::select(at.cmpeq(unclamped), rises / self.spacing_m, Vec2::ZERO))
    }
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Terrain").field("origin", &self.origin).field("size", &self.size).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_blend_inside_and_fall_to_the_level_ground_outside() {
        let terrain = Terrain::new(Vec2::new(10.0, 20.0), 2.0, 2, vec![0.0, 4.0, 2.0, 10.0]).unwrap();
        assert_eq!(terrain.at(Vec2::new(11.5, 20.5)), (4.5, Vec2::new(2.0, 3.0)));
        assert_eq!(terrain.at(Vec2::new(10.5, 21.5)), (3.5, Vec2::new(4.0, 1.0)));
        let beyond_the_highest_corner = [0.0, 10.0, 20.0, 90.0].map(|m| terrain.at(Vec2::new(12.0 + m, 22.0)).0);
        assert_eq!(beyond_the_highest_corner, [10.0, 5.0, 0.0, 0.0]);
        assert_eq!(terrain.at(Vec2::new(99.0, 21.0)), (0.0, Vec2::ZERO));
        assert_eq!(terrain.slope, 5.0);
    }

    #[test]
    fn a_cliff_counts_only_near_itself() {
        let heights: Vec<_> = (0..80).map(|at| if at % 40 > 17 { 3.0 } else { 0.0 }).collect();
        assert_eq!(steepest_rises(&heights, 40), [0.0, 0.0, 0.0, 3.0, 3.0, 3.0, 0.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn bad_heights_are_named() {
        let message = |spacing_m, heights| Terrain::new(Vec2::ZERO, spacing_m, 2, heights).unwrap_err().to_string();
        assert!(message(1.0, vec![0.0; 5]).contains("5 in rows of 2"));
        assert!(message(0.0, vec![0.0; 4]).contains("positive spacing"));
        assert!(message(1.0, vec![0.0, 0.0, f32::NAN, 0.0]).contains("height 2 is NaN"));
    }

    #[test]
    fn bad_heights_have_a_typed_cause() {
        let error = |spacing_m, heights| Terrain::new(Vec2::ZERO, spacing_m, 2, heights).unwrap_err();
        assert_eq!(error(1.0, vec![0.0; 5]), TerrainError::Size { count: 5, columns: 2 });
        assert_eq!(error(-1.0, vec![0.0; 4]), TerrainError::Placement { origin: Vec2::ZERO, spacing_m: -1.0 });
        assert_eq!(error(1.0, vec![0.0, 1e13, 0.0, 0.0]), TerrainError::Height { index: 1, height: 1e13 });
    }
}
