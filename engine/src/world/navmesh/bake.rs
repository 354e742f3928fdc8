//! Makes a navigation mesh from triangles, a tile at a time on all cores, and gives it its indices.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{IVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use throng_shaders::layout::{EDGE_LEDGE, FLOOR_MARGIN_M, NONE, NavParams, NavPolygon};

use super::lattice::{Lattice, RADIUS_CELLS, TILE_CELLS, Tile};
use super::mesh::NavMesh;
use super::patches;
use super::shape::{Area, WalkerShape};
use super::stitch::Stitched;
use crate::world::bvh::Bvh;
use crate::{Cancelled, Progress};

/// The side of a block, in cells. Smaller polygons tell more exactly where a crowd is dense.
const BLOCK_CELLS: i32 = 16;
/// A level of more cells than this has blocks of twice that side, so that its flow fields stay quick to solve.
const LARGE_CELLS: f32 = 4e6;
/// The most cells that a level may cover: 5.4 km square, for the default radius.
const MOST_CELLS: f32 = (1u32 << 30) as f32;

fn cell_m(shape: &WalkerShape) -> f32 {
    shape.radius_m / RADIUS_CELLS
}

/// The most ground that a level may cover, by the rectangle around it.
pub(crate) fn most_area_m2(shape: &WalkerShape) -> f32 {
    MOST_CELLS * cell_m(shape).powi(2)
}

/// The ground that a level of this size counts for. Even a narrow one takes whole tiles.
pub(crate) fn covered_area_m2(size_m: Vec2, shape: &WalkerShape) -> f32 {
    (size_m + TILE_CELLS as f32 * cell_m(shape)).element_product()
}

/// The result is the same whatever the number of threads. `triangles` has at least one.
pub(crate) fn bake(
    triangles: &Bvh,
    shape: WalkerShape,
    areas: &[Area],
    progress: &Progress,
) -> Result<NavMesh, Cancelled> {
    let (bounds, cell_m) = (triangles.bounds(), cell_m(&shape));
    // The odd fractions keep lattice points off the round numbers at which a level's edges tend to lie.
    let origin = bounds.low.xz() - cell_m * Vec2::new(1.3719, 1.7321);
    let cells = (bounds.high.xz() - origin) / cell_m;
    let block_cells = if cells.element_product() > LARGE_CELLS { 2 * BLOCK_CELLS } else { BLOCK_CELLS };
    let lattice = Lattice { origin, cell_m, block_cells, shape };

    let tiles = (cells / TILE_CELLS as f32).ceil().as_ivec2();
    let done = AtomicUsize::new(1);
    let of_tile = |index: i32| {
        let tile = Tile { lattice, first: IVec2::new(index % tiles.x, index / tiles.x) * TILE_CELLS };
        let near = triangles.within(&tile.bounds());
        let patches = if near.is_empty() { Vec::new() } else { patches::of_tile(&tile, &near, areas) };
        progress.report(0.9 * done.fetch_add(1, Relaxed) as f32 / tiles.element_product() as f32).map(|()| patches)
    };
    let patches: Vec<_> = (0..tiles.element_product()).into_par_iter().map(of_tile).collect::<Result<_, _>>()?;
    let Stitched { polygons, corners, heights, node_count } =
        Stitched::new(&lattice, &Vec::from_iter(patches.into_iter().flatten()));

    let params = NavParams {
        origin,
        blocks: (cells / block_cells as f32).ceil().as_uvec2(),
        block_m: block_cells as f32 * cell_m,
        cell_m,
        radius_m: shape.radius_m,
        height_m: shape.height_m,
        step_m: shape.step_m,
        polygon_count: polygons.len() as u32,
        node_count: node_count as u32,
        node_starts: 0,
    };
    let mut mesh = NavMesh { params, polygons, corners, words: Vec::new() };
    add_indices(&mut mesh, heights);
    progress.report(1.0).map(|()| mesh)
}

fn add_indices(mesh: &mut NavMesh, heights: Vec<u32>) {
    let blocks_of = |polygon: &NavPolygon| {
        // The floor between a polygon and its walls may lie in the next block.
        let has_walls = mesh.corners_of(polygon).iter().any(|corner| corner.neighbour >= EDGE_LEDGE);
        let margin_m = if has_walls { mesh.params.radius_m + FLOOR_MARGIN_M } else { -0.25 * mesh.params.cell_m };
        mesh.blocks_within([polygon.origin.xz() - margin_m, polygon.origin.xz() + polygon.side_m + margin_m])
    };
    let in_blocks =
        (0..).zip(&mesh.polygons).flat_map(|(index, polygon)| blocks_of(polygon).map(move |block| (block, index)));
    let mut words = Vec::new();
    add_lists(&mut words, mesh.params.blocks.element_product() as usize, in_blocks.collect());
    mesh.params.node_starts = words.len() as u32;
    let at_nodes = (0..).zip(&mesh.corners).map(|(index, corner)| (corner.node as usize, index));
    add_lists(&mut words, mesh.params.node_count as usize, at_nodes.collect());
    for polygon in mesh.polygons.iter_mut().filter(|polygon| polygon.heights != NONE) {
        polygon.heights += words.len() as u32;
    }
    words.extend(heights);
    mesh.words = words;
}

/// Appends where each of `count` lists starts, where the last ends, and then the lists. `members` pairs a list with an item.
fn add_lists(words: &mut Vec<u32>, count: usize, mut members: Vec<(usize, u32)>) {
    members.par_sort_unstable();
    let first = words.len() + count + 1;
    words.extend((0..=count).map(|list| (first + members.partition_point(|&(other, _)| other < list)) as u32));
    words.extend(members.iter().map(|&(_, item)| item));
}
