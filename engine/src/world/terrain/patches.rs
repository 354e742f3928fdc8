//! The quadtree of square patches by which a terrain is culled and its LOD is chosen.

use glam::{UVec2, uvec2};
use throng_shaders::layout::{NONE, PATCH_SQUARES, Patch};

struct Grid<'a> {
    heights: &'a [f32],
    last: UVec2,
}

impl Grid<'_> {
    fn at(&self, x: u32, y: u32) -> f32 {
        self.heights[y as usize * (self.last.x as usize + 1) + x as usize]
    }

    /// The height of the triangles that are drawn at `stride`.
    fn drawn_at(&self, place: UVec2, stride: u32) -> f32 {
        let low = place / stride * stride;
        let high = (low + stride).min(self.last);
        let t = (place - low).as_vec2() / (high - low).max(UVec2::ONE).as_vec2();
        let between = if t.x > t.y { self.at(high.x, low.y) } else { self.at(low.x, high.y) };
        let first = self.at(low.x, low.y);
        first + t.max_element() * (between - first) + t.min_element() * (self.at(high.x, high.y) - between)
    }

    /// Appends a patch and its whole subtree, and returns the patch.
    fn add(&self, patches: &mut Vec<Patch>, corner: UVec2, stride: u32, parent: u32) -> Patch {
        let (index, half) = (patches.len(), stride / 2);
        let mut patch = Patch { corner, stride, parent, low_m: f32::MAX, high_m: f32::MIN, ..Patch::default() };
        patches.push(patch);
        let quarters = (0..4).map(|at| corner + uvec2(at & 1, at >> 1) * half * PATCH_SQUARES);
        for quarter in quarters.filter(|quarter| half > 0 && quarter.cmplt(self.last).all()) {
            let child = self.add(patches, quarter, half, index as u32);
            let errors = self.places(quarter, half).map(|at| (self.at(at.x, at.y) - self.drawn_at(at, stride)).abs());
            patch.error_m = patch.error_m.max(child.error_m + errors.fold(0.0, f32::max));
            patch.low_m = patch.low_m.min(child.low_m);
            patch.high_m = patch.high_m.max(child.high_m);
        }
        for height in self.places(corner, stride).map(|at| self.at(at.x, at.y)) {
            patch.low_m = patch.low_m.min(height);
            patch.high_m = patch.high_m.max(height);
        }
        patches[index] = patch;
        patch
    }

    /// A patch's vertices.
    fn places(&self, corner: UVec2, stride: u32) -> impl Iterator<Item = UVec2> {
        let (side, last) = (PATCH_SQUARES + 1, self.last);
        (0..side * side).map(move |at| (corner + uvec2(at % side, at / side) * stride).min(last))
    }
}

/// Builds the quadtree. Each patch comes before its children.
pub(super) fn build(heights: &[f32], size: UVec2) -> Vec<Patch> {
    let grid = Grid { heights, last: size - 1 };
    let root_stride = grid.last.max_element().div_ceil(PATCH_SQUARES).next_power_of_two();
    let mut patches = Vec::new();
    grid.add(&mut patches, UVec2::ZERO, root_stride, NONE);
    patches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slope_has_no_error_and_a_spike_counts_all_the_way_up() {
        let mut heights: Vec<_> = (0..50 * 40).map(|at| (at % 50 + 2 * (at / 50)) as f32).collect();
        let plain = build(&heights, uvec2(50, 40));
        assert_eq!((plain.len(), plain[0].stride, plain[0].low_m, plain[0].high_m), (1 + 4 + 12, 4, 0.0, 127.0));
        assert!(plain[0].error_m < 1e-4);
        heights[50 * 37 + 35] += 5.0;
        let spiked: Vec<_> = build(&heights, uvec2(50, 40)).iter().map(|patch| patch.error_m.round()).collect();
        assert_eq!((spiked[0], spiked.iter().sum::<f32>()), (5.0, 10.0));
    }
}
