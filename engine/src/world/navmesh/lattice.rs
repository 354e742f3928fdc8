//! The square lattice on which a level is sampled, and one tile of it.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::shape::WalkerShape;
use crate::world::bvh::{Bounds, Triangle};

/// A walker's radius, in cells. Past √2, all four corners of a cell are floor if one of them is clear of every ledge.
pub(super) const RADIUS_CELLS: f32 = 1.5;
/// The side of a tile, in cells. It is a whole number of blocks.
pub(super) const TILE_CELLS: i32 = 256;
/// A tile samples this far past its sides, which is as far as any step looks. So two tiles agree about the points that they share.
const MARGIN_CELLS: i32 = 6;
/// The points along a side of a tile, with its margins.
const TILE_POINTS: i32 = TILE_CELLS + 1 + 2 * MARGIN_CELLS;

/// The four directions along the lattice, anticlockwise in x and z. The opposite of each is two further on.
pub(super) const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub origin: Vec2,
    pub cell_m: f32,
    /// The side of a block, which is the largest square that a polygon fills.
    pub block_cells: i32,
    pub shape: WalkerShape,
}

impl Lattice {
    pub fn position(&self, point: IVec2) -> DVec2 {
        self.origin.as_dvec2() + point.as_dvec2() * f64::from(self.cell_m)
    }

    /// The most that the floor may rise from one point to the next: a step, or the steepest slope over a cell.
    pub fn rise_m(&self) -> f32 {
        self.shape.step_m.max(self.cell_m * self.shape.slope_rad.tan()) + 1e-3
    }
}

/// A tile's columns are its points, row by row.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub lattice: Lattice,
    /// The first of its own points, inside the margin.
    pub first: IVec2,
}

impl Tile {
    pub const COLUMNS: usize = (TILE_POINTS * TILE_POINTS) as usize;

    pub fn point(&self, column: usize) -> IVec2 {
        self.first - MARGIN_CELLS + IVec2::new(column as i32 % TILE_POINTS, column as i32 / TILE_POINTS)
    }

    pub fn column(&self, point: IVec2) -> Option<usize> {
        let within = point - self.first + MARGIN_CELLS;
        (within.min_element() >= 0 && within.max_element() < TILE_POINTS)
            .then(|| (within.y * TILE_POINTS + within.x) as usize)
    }

    /// All that can matter to it, at any height.
    pub fn bounds(&self) -> Bounds {
        let corner = |cells: i32, y| {
            let place = self.lattice.position(self.first + cells).as_vec2();
            Vec3::new(place.x, y, place.y)
        };
        Bounds { low: corner(-MARGIN_CELLS - 2, f32::MIN), high: corner(TILE_CELLS + MARGIN_CELLS + 2, f32::MAX) }
    }

    /// Calls `visit` with each column that is within `reach` cells of the triangle along x and z, and with its position.
    pub fn for_columns_near(&self, triangle: &Triangle, reach: f64, mut visit: impl FnMut(usize, DVec2)) {
        let Lattice { origin, cell_m, .. } = self.lattice;
        let corners = triangle.map(|corner| (corner.xz().as_dvec2() - origin.as_dvec2()) / f64::from(cell_m));
        let clipped = |low: f64, high: f64, first: i32| -> Range<i32> {
            let least = first - MARGIN_CELLS;
            ((low - reach).ceil() as i32).max(least)..((high + reach).ceil() as i32).min(least + TILE_POINTS)
        };
        let [a, b, c] = corners;
        for row in clipped(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), self.first.y) {
            let (low, high) = extent_in_band(corners, f64::from(row) - reach, f64::from(row) + reach);
            for x in clipped(low, high, self.first.x) {
                let point = IVec2::new(x, row);
                visit(self.column(point).expect("it was clipped to the tile"), self.lattice.position(point));
            }
        }
    }
}

/// The least and the greatest x of a triangle between two values of its second coordinate.
fn extent_in_band([a, b, c]: [DVec2; 3], bottom: f64, top: f64) -> (f64, f64) {
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        // Two triangles that share an edge then work it out alike, and leave no gap.
        let (from, to) = if from.y <= to.y { (from, to) } else { (to, from) };
        if to.y < bottom || from.y > top {
            continue;
        }
        let x_at = |y: f64| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        let ends = [if from.y < bottom { x_at(bottom) } else { from.x }, if to.y > top { x_at(top) } else { to.x }];
        (low, high) = (low.min(ends[0]).min(ends[1]), high.max(ends[0]).max(ends[1]));
    }
    (low, high)
}
