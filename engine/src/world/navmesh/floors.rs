//! Finds the floors over each point of a tile, and links those that a walker can step between. This is a heightfield of spans,
//! as in Mononen's Recast, but sampled at points and not in voxels, so its heights are exact.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};
use throng_shaders::layout::NONE;

use super::lattice::{STEPS, Tile};
use crate::world::bvh::Triangle;

/// Surfaces that are this near in height count as one, as a wall's underside and the floor that it stands on do.
const SAME_HEIGHT_M: f32 = 0.01;

/// A floor at one point of the lattice, with headroom above it.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub y: f32,
    pub column: u32,
    /// The span that one steps to in each of the [`STEPS`], or `NONE`.
    pub links: [u32; 4],
    /// Whether a closed mesh encloses it, as a thick wall does the ground under it.
    pub is_in_solid: bool,
}

impl Span {
    fn new(column: usize, y: f32, is_in_solid: bool) -> Self {
        Self { y, column: column as u32, links: [NONE; 4], is_in_solid }
    }
}

/// Where the vertical line through a point crosses a triangle.
#[derive(Clone, Copy, Default)]
struct Crossing {
    y: f32,
    column: u32,
    faces_up: bool,
    is_gentle: bool,
}

/// Items in the order of their columns, and from the lowest within each.
pub(super) struct Columns<T> {
    pub items: Vec<T>,
    starts: Vec<u32>,
}

impl<T: Copy> Columns<T> {
    /// A counting sort by the column that `key` gives, and then a sort by the height that it gives.
    fn new(unsorted: Vec<T>, key: impl Fn(&T) -> (u32, f32)) -> Self {
        let mut starts = vec![0; Tile::COLUMNS + 2];
        unsorted.iter().for_each(|item| starts[key(item).0 as usize + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut items = unsorted.clone();
        for item in unsorted {
            let next = &mut starts[key(&item).0 as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        for run in starts.windows(2).filter(|run| run[1] > run[0] + 1) {
            items[run[0] as usize..run[1] as usize].sort_by(|a, b| key(a).1.total_cmp(&key(b).1));
        }
        Self { items, starts }
    }

    pub fn range(&self, column: usize) -> Range<usize> {
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    fn of(&self, column: usize) -> &[T] {
        &self.items[self.range(column)]
    }
}

pub(super) type Floors = Columns<Span>;

/// The plane of a triangle that is not upright.
pub(super) struct Plane {
    point: DVec3,
    normal: DVec3,
}

impl Plane {
    pub fn of(triangle: &Triangle) -> Option<Self> {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a).try_normalize()?;
        (normal.y.abs() > 1e-4).then_some(Self { point: a, normal })
    }

    pub fn height_at(&self, place: DVec2) -> f32 {
        (self.point.y - self.normal.xz().dot(place - self.point.xz()) / self.normal.y) as f32
    }

    /// Its steepest rise over run.
    pub fn slope(&self) -> f32 {
        (self.normal.xz().length() / self.normal.y.abs()) as f32
    }
}

impl Floors {
    pub fn find(tile: &Tile, triangles: &[Triangle]) -> Self {
        let crossings = crossings_of(tile, triangles);
        let mut spans = Vec::new();
        (0..Tile::COLUMNS).for_each(|column| add_spans(&mut spans, tile, column, crossings.of(column)));
        let sorted = |spans| Self::new(spans, |span: &Span| (span.column, span.y));
        let mut floors = sorted(spans);
        floors.link(tile);
        let bridges = floors.bridges(tile, &crossings);
        if !bridges.is_empty() {
            floors = sorted([floors.items, bridges].concat());
            floors.link(tile);
        }
        floors
    }

    /// The span of a column that is within `rise_m` of a height.
    pub fn near(&self, column: usize, y: f32, rise_m: f32) -> Option<usize> {
        self.range(column).find(|&span| (self.items[span].y - y).abs() <= rise_m)
    }

    fn link(&mut self, tile: &Tile) {
        let rise_m = tile.lattice.rise_m();
        for index in 0..self.items.len() {
            let (y, point) = (self.items[index].y, tile.point(self.items[index].column as usize));
            let link = |step| tile.column(point + step).and_then(|column| self.near(column, y, rise_m));
            self.items[index].links = STEPS.map(|step| link(step).map_or(NONE, |span| span as u32));
        }
    }

    /// Spans for the points that have fallen into a crack between planks, or onto the steep bevel of a step, and that have floor
    /// on both sides.
    fn bridges(&self, tile: &Tile, crossings: &Columns<Crossing>) -> Vec<Span> {
        let (rise_m, height_m) = (tile.lattice.rise_m(), tile.lattice.shape.height_m);
        let bridge = |span: &Span, direction: usize| {
            let gap = tile.point(span.column as usize) + STEPS[direction];
            let beyond = self.near(tile.column(gap + STEPS[direction])?, span.y, rise_m)?;
            let (column, y) = (tile.column(gap)?, span.y.max(self.items[beyond].y));
            let has_headroom = crossings.of(column).iter().all(|it| it.y <= y + rise_m || it.y >= y + height_m);
            let is_alone = self.near(column, y, height_m).is_none();
            (has_headroom && is_alone).then(|| Span::new(column, y, span.is_in_solid))
        };
        let mut bridges = Vec::new();
        for span in &self.items {
            bridges.extend((0..2).filter(|&direction| span.links[direction] == NONE).filter_map(|it| bridge(span, it)));
        }
        bridges.sort_by(|a, b| a.column.cmp(&b.column).then(a.y.total_cmp(&b.y)));
        bridges.dedup_by(|later, earlier| later.column == earlier.column && later.y - earlier.y < height_m);
        bridges
    }
}

fn crossings_of(tile: &Tile, triangles: &[Triangle]) -> Columns<Crossing> {
    let steepest = tile.lattice.shape.slope_rad.tan() + 1e-3;
    let mut crossings = Vec::new();
    for corners in triangles {
        let Some(plane) = Plane::of(corners) else { continue };
        let (faces_up, is_gentle) = (plane.normal.y > 0.0, plane.slope() <= steepest);
        tile.for_columns_near(corners, 0.0, |column, place| {
            crossings.push(Crossing { y: plane.height_at(place), column: column as u32, faces_up, is_gentle });
        });
    }
    Columns::new(crossings, |crossing| (crossing.column, crossing.y))
}

/// A triangle is a floor whichever way it is wound, since files differ in that.
fn add_spans(spans: &mut Vec<Span>, tile: &Tile, column: usize, crossings: &[Crossing]) {
    let (mut depth, mut first_level) = (0, 0);
    for (index, crossing) in crossings.iter().enumerate() {
        let above = &crossings[index + 1..];
        let headroom_m = above.first().map_or(f32::MAX, |next| next.y - crossing.y);
        if headroom_m < SAME_HEIGHT_M {
            continue;
        }
        let level = &crossings[std::mem::replace(&mut first_level, index + 1)..=index];
        depth = (depth + level.iter().map(|it| if it.faces_up { -1 } else { 1 }).sum::<i32>()).max(0);
        if headroom_m >= tile.lattice.shape.height_m && crossing.is_gentle {
            let is_in_solid = depth > 0 && above.first().is_some_and(|next| next.faces_up);
            spans.push(Span::new(column, crossing.y, is_in_solid));
        }
    }
}
