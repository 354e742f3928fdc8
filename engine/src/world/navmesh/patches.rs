//! Divides a tile's walkable floor into convex patches. Each block is the root of a quadtree, whose squares are split until each
//! connected piece of floor in them is convex, nearly flat and of one area. A straight wall cuts a square without splitting it,
//! at any angle, so patches are small only around corners.

use glam::{DMat3, DVec3, IVec2, Vec2, Vec3};
use throng_shaders::layout::{DETAIL_HEIGHT_M, NONE};

use super::clearance::{Barrier, barriers};
use super::floors::Floors;
use super::lattice::{RADIUS_CELLS, TILE_CELLS, Tile};
use super::outline::{Beyond, Contour, Opening, Vertex};
use super::shape::Area;
use crate::world::bvh::Triangle;
use crate::world::zone::Zone;

/// A floor that stays this near to its plane has no detail heights.
const FLAT_M: f32 = 0.015;
/// The farthest from its plane that detail heights reach.
const MOST_DETAIL_M: f32 = 127.0 * DETAIL_HEIGHT_M;
/// The border of an area that only costs more is followed to within so many cells. A gate's is followed to one.
const AREA_BORDER_CELLS: i32 = 4;
/// The corners of a cell, anticlockwise. The edge from corner `k` to the next lies on side `k`.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

/// A polygon that does not know its neighbours yet.
pub(super) struct Patch {
    /// The first point of its square, and that square's side in cells.
    pub first: IVec2,
    pub side: i32,
    pub outline: Vec<Vertex>,
    /// Its plane: the rise for a cell along x, that along z, and the height at the square's first point.
    pub plane: Vec3,
    /// Empty if it is flat.
    pub heights: Vec<i8>,
    pub area: u32,
    pub is_in_solid: bool,
}

/// One floor of one cell, with at least one corner that is clear of walls and ledges.
#[derive(Clone, Copy)]
struct Quad {
    cell: IVec2,
    /// The span at each of the [`CORNERS`]. The first also names the quad.
    spans: [u32; 4],
    area: u32,
}

struct Divider<'a> {
    tile: &'a Tile,
    floors: Floors,
    barriers: Vec<Barrier>,
    areas: &'a [Area],
    /// For each span, the index of its quad among those that are being grouped, or `NONE`.
    waiting: Vec<u32>,
    patches: Vec<Patch>,
}

pub(super) fn of_tile(tile: &Tile, triangles: &[Triangle], areas: &[Area]) -> Vec<Patch> {
    let floors = Floors::find(tile, triangles);
    let (barriers, waiting) = (barriers(tile, triangles, &floors), vec![NONE; floors.items.len()]);
    let mut divider = Divider { tile, floors, barriers, areas, waiting, patches: Vec::new() };
    let side = tile.lattice.block_cells;
    for block in points_of(TILE_CELLS / side).map(|block| tile.first + block * side) {
        let quads = divider.quads_of(block, side);
        divider.divide(block, side, &quads);
    }
    divider.patches
}

/// The points of a square of so many a side, row by row.
fn points_of(count: i32) -> impl Iterator<Item = IVec2> {
    (0..count).flat_map(move |z| (0..count).map(move |x| IVec2::new(x, z)))
}

impl Divider<'_> {
    fn is_clear(&self, span: u32) -> bool {
        self.barriers[span as usize].offset.length_squared() >= RADIUS_CELLS * RADIUS_CELLS
    }

    fn quads_of(&self, block: IVec2, side: i32) -> Vec<Quad> {
        let lattice = &self.tile.lattice;
        let [low, high] = [block, block + side].map(|point| lattice.position(point).as_vec2());
        let overlaps = |[from, to]: [Vec2; 2]| from.cmple(high).all() && low.cmple(to).all();
        let zones = (1..).zip(self.areas).map(|(number, area)| (number, area.widened_zone(&lattice.shape)));
        let zones: Vec<_> = zones.filter(|(_, zone)| overlaps(zone.footprint())).collect();
        let link = |span: u32, direction: usize| {
            Some(self.floors.items[span as usize].links[direction]).filter(|&it| it != NONE)
        };
        let quad = |cell: IVec2, span: u32| {
            let (along_x, along_z) = (link(span, 0)?, link(span, 1)?);
            let across = link(along_x, 1).filter(|&across| link(along_z, 0) == Some(across))?;
            let spans = [span, along_x, across, along_z];
            let contains = |(_, zone): &&(u32, Zone)| {
                let middle = lattice.position(cell).as_vec2() + 0.5 * lattice.cell_m;
                zone.concerns(Vec3::new(middle.x, self.floors.items[span as usize].y, middle.y), lattice.shape.step_m)
            };
            // Gates come first, and then the later of two areas.
            let found = zones.iter().filter(contains).max_by_key(|&&(number, _)| (self.is_gate(number), number));
            let area = found.map_or(0, |&(number, _)| number);
            spans.iter().any(|&span| self.is_clear(span)).then_some(Quad { cell, spans, area })
        };
        let mut quads = Vec::new();
        for cell in points_of(side).map(|cell| block + cell) {
            let column = self.tile.column(cell).expect("blocks lie within their tile");
            quads.extend(self.floors.range(column).filter_map(|span| quad(cell, span as u32)));
        }
        quads
    }

    fn is_gate(&self, area: u32) -> bool {
        area.checked_sub(1).is_some_and(|index| self.areas[index as usize].is_gate)
    }

    fn divide(&mut self, first: IVec2, side: i32, quads: &[Quad]) {
        for piece in self.connected_pieces(quads) {
            if let Some(patch) = self.patch_of(first, side, &piece) {
                self.patches.push(patch);
            } else if side > 1 {
                let half = side / 2;
                for corner in points_of(2) {
                    let within = piece.iter().filter(|quad| (quad.cell - first) / half == corner);
                    self.divide(first + corner * half, half, &Vec::from_iter(within.copied()));
                }
            }
        }
    }

    /// A flood fill, across the edges that have a clear end.
    fn connected_pieces(&mut self, quads: &[Quad]) -> Vec<Vec<Quad>> {
        (0..).zip(quads).for_each(|(index, quad)| self.waiting[quad.spans[0] as usize] = index);
        let mut pieces = Vec::new();
        for start in quads {
            if std::mem::replace(&mut self.waiting[start.spans[0] as usize], NONE) == NONE {
                continue;
            }
            let (mut piece, mut next) = (vec![*start], 0);
            while let Some(&Quad { spans, .. }) = piece.get(next) {
                next += 1;
                for side in 0..4 {
                    let across = self.floors.items[spans[0] as usize].links[(side + 3) % 4];
                    if across != NONE && (self.is_clear(spans[side]) || self.is_clear(spans[(side + 1) % 4])) {
                        let index = std::mem::replace(&mut self.waiting[across as usize], NONE);
                        piece.extend(quads.get(index as usize));
                    }
                }
            }
            pieces.push(piece);
        }
        pieces
    }

    /// `None` if the square has to be split.
    fn patch_of(&self, first: IVec2, side: i32, piece: &[Quad]) -> Option<Patch> {
        let area = piece[piece.len() / 2].area;
        let others = || piece.iter().filter(|quad| quad.area != area);
        if others().any(|quad| side > AREA_BORDER_CELLS || self.is_gate(area) || self.is_gate(quad.area)) {
            return None;
        }
        let outline = self.contour_of(first, side, piece).convex_outline()?;
        let (plane, error_m) = self.fit_plane(first, piece);
        if error_m > MOST_DETAIL_M && side > 1 {
            return None;
        }
        let heights = if error_m > FLAT_M { self.detail_heights(first, side, plane) } else { Vec::new() };
        let is_in_solid = piece.iter().all(|quad| {
            quad.spans.iter().all(|&span| !self.is_clear(span) || self.floors.items[span as usize].is_in_solid)
        });
        Some(Patch { first, side, outline, plane, heights, area, is_in_solid })
    }

    /// Marching squares.
    fn contour_of(&self, first: IVec2, side: i32, piece: &[Quad]) -> Contour {
        let mut contour = Contour::default();
        for quad in piece {
            let cell = quad.cell - first;
            let is_clear = quad.spans.map(|span| self.is_clear(span));
            let is_on_side = [cell.y == 0, cell.x == side - 1, cell.y == side - 1, cell.x == 0];
            for (edge, is_on_side) in is_on_side.into_iter().enumerate() {
                let ends = [edge, (edge + 1) % 4];
                let mut points = ends.map(|end| (cell + CORNERS[end]).as_vec2());
                if is_clear[ends[0]] != is_clear[ends[1]] {
                    let (clear, barred) = if is_clear[ends[0]] { (0, 1) } else { (1, 0) };
                    let [near, far] = [barred, clear].map(|end| self.barriers[quad.spans[ends[end]] as usize]);
                    let near_cells = near.offset.length();
                    let far_cells = far.offset.length().min(near_cells + 1.0);
                    // Keeping off the ends leaves no patch without an area.
                    let share = ((far_cells - RADIUS_CELLS) / (far_cells - near_cells).max(1e-6)).clamp(0.05, 0.95);
                    points[barred] = points[clear] + (points[barred] - points[clear]) * share;
                    let beyond = if near.is_ledge { Beyond::Ledge } else { Beyond::Wall };
                    contour.limits.push(Vertex { position: points[barred], beyond });
                }
                if is_on_side && (is_clear[ends[0]] || is_clear[ends[1]]) {
                    contour.openings.push(Opening { side: edge, from: points[0], to: points[1] });
                }
            }
        }
        contour
    }

    /// The plane of least squares, and the farthest that the floor is from it.
    fn fit_plane(&self, first: IVec2, piece: &[Quad]) -> (Vec3, f32) {
        let samples = || {
            let corners = piece
                .iter()
                .flat_map(|quad| CORNERS.map(|corner| quad.cell - first + corner).into_iter().zip(quad.spans));
            corners.map(|(point, span)| (point.as_dvec2().extend(1.0), self.floors.items[span as usize].y))
        };
        let level_y = self.floors.items[piece[0].spans[0] as usize].y;
        if piece.iter().flat_map(|quad| quad.spans).all(|span| self.floors.items[span as usize].y == level_y) {
            return (Vec3::Z * level_y, 0.0);
        }
        let (mut moments, mut sums) = (DMat3::ZERO, DVec3::ZERO);
        for (point, y) in samples() {
            moments += DMat3::from_cols(point * point.x, point * point.y, point);
            sums += point * f64::from(y);
        }
        let plane = moments.inverse() * sums;
        (plane.as_vec3(), samples().map(|(point, y)| (plane.dot(point) as f32 - y).abs()).fold(0.0, f32::max))
    }

    fn detail_heights(&self, first: IVec2, side: i32, plane: Vec3) -> Vec<i8> {
        let height = |point: IVec2| {
            let y = plane.dot(point.as_vec2().extend(1.0));
            let span =
                self.floors.near(self.tile.column(first + point)?, y, self.tile.lattice.rise_m().max(MOST_DETAIL_M))?;
            Some(((self.floors.items[span].y - y) / DETAIL_HEIGHT_M).round() as i8)
        };
        points_of(side + 1).map(|point| height(point).unwrap_or(0)).collect()
    }
}
