//! Joins patches into polygons that know their neighbours, and finds the islands that those form.

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;
use throng_shaders::layout::{EDGE_LEDGE, EDGE_WALL, NONE, NavCorner, NavPolygon};

use super::lattice::{Lattice, STEPS};
use super::outline::{Beyond, area_and_middle, edges};
use super::patches::Patch;
use crate::disjoint_sets::DisjointSets;

/// Stretches that are shorter than this, in cells, are rounding.
const SLIVER: f32 = 0.01;
/// An island is dropped if this share of it is inside closed meshes.
const SOLID_SHARE: f32 = 0.9;

/// An edge of a patch that lies on a side of its square.
struct OpenEdge {
    /// The axis that it runs along, its line of the lattice, and the block along that line.
    line: (usize, i32, i32),
    patch: u32,
    edge: usize,
    side: usize,
    /// Along the line, in cells from the start of the block.
    extent: [f32; 2],
}

/// A stretch of an edge that leads into another patch.
struct Portal {
    patch: u32,
    edge: usize,
    /// Along the edge's direction, in cells from the first point of the patch's square.
    extent: [f32; 2],
    neighbour: u32,
}

fn open_edges(lattice: &Lattice, patches: &[Patch]) -> Vec<OpenEdge> {
    let mut open = Vec::new();
    for (index, patch) in (0..).zip(patches) {
        for (edge, (from, to)) in edges(&patch.outline).enumerate() {
            let Beyond::Side(side) = from.beyond else { continue };
            let (along, across) = (side % 2, 1 - side % 2);
            let line =
                (along, patch.first[across] + from.position[across] as i32, patch.first[along] / lattice.block_cells);
            let [a, b] = [from, to].map(|end| (patch.first[along] % lattice.block_cells) as f32 + end.position[along]);
            open.push(OpenEdge { line, patch: index, edge, side, extent: [a.min(b), a.max(b)] });
        }
    }
    open.par_sort_by_key(|edge| edge.line);
    open
}

/// In the order of their patches, their edges, and along those.
fn portals(lattice: &Lattice, patches: &[Patch]) -> Vec<Portal> {
    let mut portals = Vec::new();
    for line in open_edges(lattice, patches).chunk_by(|a, b| a.line == b.line) {
        let (along, across, block) = line[0].line;
        for (own, other) in line.iter().flat_map(|own| line.iter().map(move |other| (own, other))) {
            let shared = [own.extent[0].max(other.extent[0]), own.extent[1].min(other.extent[1])];
            if own.side == other.side || shared[1] - shared[0] < SLIVER {
                continue;
            }
            let start = if along == 0 {
                IVec2::new(block * lattice.block_cells, across)
            } else {
                IVec2::new(across, block * lattice.block_cells)
            };
            let within = |edge: &OpenEdge, at: f32| {
                (start - patches[edge.patch as usize].first).as_vec2() + Vec2::AXES[along] * at
            };
            let [own_y, other_y] = [own, other].map(|edge| {
                patches[edge.patch as usize].plane.dot(within(edge, shared[0].midpoint(shared[1])).extend(1.0))
            });
            if (own_y - other_y).abs() < 0.5 * lattice.shape.height_m {
                let [a, b] = shared.map(|at| within(own, at).dot(STEPS[own.side].as_vec2()));
                portals.push(Portal {
                    patch: own.patch,
                    edge: own.edge,
                    extent: [a.min(b), a.max(b)],
                    neighbour: other.patch,
                });
            }
        }
    }
    portals.par_sort_by(|a, b| (a.patch, a.edge).cmp(&(b.patch, b.edge)).then(a.extent[0].total_cmp(&b.extent[0])));
    portals
}

/// The corners of a patch in cells, each with what lies beyond its edge. An edge is split where its neighbour changes.
fn ring_of(patch: &Patch, portals: &[Portal]) -> Vec<(Vec2, u32)> {
    let mut ring = Vec::new();
    for (edge, (from, to)) in edges(&patch.outline).enumerate() {
        let Beyond::Side(side) = from.beyond else {
            ring.push((from.position, if from.beyond == Beyond::Ledge { EDGE_LEDGE } else { EDGE_WALL }));
            continue;
        };
        let direction = STEPS[side].as_vec2();
        let point = |at: f32| from.position + direction * (at - from.position.dot(direction));
        let mut reached = from.position.dot(direction);
        for portal in portals.iter().filter(|portal| portal.edge == edge) {
            if portal.extent[0] > reached + SLIVER {
                ring.push((point(std::mem::replace(&mut reached, portal.extent[0])), EDGE_WALL));
            }
            ring.push((point(std::mem::replace(&mut reached, portal.extent[1])), portal.neighbour));
        }
        if to.position.dot(direction) > reached + SLIVER {
            ring.push((point(reached), EDGE_WALL));
        }
    }
    ring
}

/// The polygons of a mesh, before it has its indices.
#[derive(Default)]
pub(super) struct Stitched {
    /// Their `heights` count from the start of the list here.
    pub polygons: Vec<NavPolygon>,
    pub corners: Vec<NavCorner>,
    pub heights: Vec<u32>,
    pub node_count: usize,
}

impl Stitched {
    pub fn new(lattice: &Lattice, patches: &[Patch]) -> Self {
        let portals = portals(lattice, patches);
        let mut islands = DisjointSets::new(patches.len());
        portals.iter().for_each(|portal| islands.join(portal.patch, portal.neighbour));
        let (islands, island_count) = islands.numbered();
        let area_of = |patch: &Patch| area_and_middle(patch.outline.iter().map(|vertex| vertex.position)).0;
        let mut excess_in_solid = vec![0.0; island_count];
        for (patch, &island) in patches.iter().zip(&islands) {
            excess_in_solid[island as usize] += area_of(patch) * (f32::from(patch.is_in_solid) - SOLID_SHARE);
        }
        let kept = || (0..patches.len()).filter(|&patch| excess_in_solid[islands[patch] as usize] < 0.0);
        let mut numbers = vec![NONE; patches.len()];
        kept().zip(0..).for_each(|(patch, number)| numbers[patch] = number);

        let mut mesh = Self::default();
        for index in kept() {
            let [start, end] =
                [index, index + 1].map(|patch| portals.partition_point(|it| (it.patch as usize) < patch));
            let mut ring = ring_of(&patches[index], &portals[start..end]);
            for (_, beyond) in ring.iter_mut().filter(|(_, beyond)| *beyond < EDGE_LEDGE) {
                *beyond = numbers[*beyond as usize];
            }
            mesh.add(lattice, &patches[index], &ring, islands[index]);
        }
        mesh.number_nodes();
        mesh
    }

    fn add(&mut self, lattice: &Lattice, patch: &Patch, ring: &[(Vec2, u32)], island: u32) {
        let (cell_m, origin) = (lattice.cell_m, lattice.position(patch.first).as_vec2());
        let polygon = self.polygons.len() as u32;
        self.polygons.push(NavPolygon {
            origin: Vec3::new(origin.x, patch.plane.z, origin.y),
            side_m: patch.side as f32 * cell_m,
            slope: patch.plane.truncate() / cell_m,
            first_corner: self.corners.len() as u32,
            corner_count: ring.len() as u32,
            heights: if patch.heights.is_empty() { NONE } else { self.heights.len() as u32 },
            area: patch.area,
            area_m2: area_and_middle(ring.iter().map(|(position, _)| position * cell_m)).0,
            island,
        });
        let word = |four: &[i8]| four.iter().rev().fold(0, |word, &height| word << 8 | u32::from(height as u8));
        self.heights.extend(patch.heights.chunks(4).map(word));
        self.corners.extend(edges(ring).map(|(&(from, neighbour), &(to, _))| NavCorner {
            position: from * cell_m,
            normal: -(to - from).perp().normalize_or_zero(),
            length_m: from.distance(to) * cell_m,
            neighbour,
            node: NONE,
            polygon,
        }));
    }

    /// The start of a portal is the end of the portal that leads back.
    fn number_nodes(&mut self) {
        let mut nodes = DisjointSets::new(self.corners.len());
        for (index, corner) in (0..).zip(&self.corners).filter(|(_, corner)| corner.neighbour < EDGE_LEDGE) {
            let [own, other] = [corner.polygon, corner.neighbour].map(|polygon| &self.polygons[polygon as usize]);
            let place = corner.position + Vec2::new(own.origin.x - other.origin.x, own.origin.z - other.origin.z);
            let at = |offset: u32| other.first_corner + offset % other.corner_count;
            let leads_back = |&offset: &u32| self.corners[at(offset) as usize].neighbour == corner.polygon;
            let ends = (0..other.corner_count).filter(leads_back).map(|offset| at(offset + 1));
            let distance = |end: u32| self.corners[end as usize].position.distance_squared(place);
            ends.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
                .into_iter()
                .for_each(|end| nodes.join(index, end));
        }
        let (numbers, count) = nodes.numbered();
        self.corners.iter_mut().zip(numbers).for_each(|(corner, node)| corner.node = node);
        self.node_count = count;
    }
}
