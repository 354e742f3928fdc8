//! Packs the LODs that the software rasteriser can draw into its visibility buffer.

use std::collections::HashMap;

use glam::Vec3;
use throng_shaders::layout::{
    LodInfo, SOFTWARE_AGES_SHIFT, SOFTWARE_CORNER_SHIFT, SOFTWARE_CUT_OUT, SOFTWARE_DRAW_CCW, SOFTWARE_DRAW_CW,
    SOFTWARE_RUN, SOFTWARE_TEXTURE_SHIFT, SOFTWARE_TRIANGLE_BITS, SoftwarePart, SoftwareStep, SoftwareTriangle,
};

use super::micromaps::{self, Coverage};
use super::strips::{self, Completed, Starts, Step};
use crate::asset::lod::{self, Geometry, Lod, PipelineKey};
use crate::model::{Model, Topology};

/// The most sets of textures in a model's merged LODs, and in those and its per-part ones together. Without descriptor indexing,
/// each costs a resolve pass over the pixels that the model covers.
pub(super) const MAX_TEXTURE_SETS: [usize; 2] = [6, 32];
/// A triangle holds two of its corners as offsets of 16 bits from the first, so they are fewer than this many vertices away.
pub(super) const MAX_VERTEX_SPAN: u32 = 1 << 15;
/// The age of a corner has 4 bits in a step.
const MAX_AGE: usize = 15;

#[derive(Default)]
pub(crate) struct SoftwareSurface {
    /// The triangles as generalised strips, for rasterising.
    pub steps: Vec<SoftwareStep>,
    /// For each per-part LOD, the steps of each part.
    pub parts: Vec<SoftwarePart>,
    pub micromaps: Vec<u32>,
    /// The triangles by the ids that the visibility buffer holds, for resolving it.
    pub triangles: Vec<SoftwareTriangle>,
    /// Where those of the per-part LODs start. Their ids count from there.
    pub first_parted_triangle: usize,
    /// For each distinct set of textures, the index of a pipeline key that has it.
    pub textures: Vec<usize>,
}

/// Whether coverage is known without shading: the triangles are not blended, and have a fixed winding.
fn has_fixed_coverage(pipeline_key: &PipelineKey) -> bool {
    pipeline_key.topology == Topology::Triangles && !pipeline_key.blended && !pipeline_key.flips
}

/// The pipeline keys that an LOD draws with, each with its indices.
fn drawn<'a>(geometry: &'a Geometry, lod: &'a Lod) -> impl Iterator<Item = (&'a PipelineKey, &'a Vec<u32>)> {
    geometry.pipeline_keys.iter().zip(&lod.indices).filter(|(_, indices)| !indices.is_empty())
}

/// For each vertex, the first one that has the same position in every pose. A hidden part is not skinned, so `by_part` looks only
/// within the vertex's own.
fn weld(lod: &Lod, by_part: bool) -> Vec<u32> {
    let mut firsts = HashMap::new();
    let first = |(index, vertex): (u32, &lod::Vertex)| {
        let key = (vertex.position.to_array().map(f32::to_bits), by_part.then_some(vertex.owner.part));
        let first = *firsts.entry(key).or_insert(index);
        let (other, morphs) = (&lod.vertices[first as usize], lod.morphs_of(vertex));
        let same = lod.influences_of(other) == lod.influences_of(vertex) && lod.morphs_of(other) == morphs;
        if same { first } else { index }
    };
    (0..).zip(&lod.vertices).map(first).collect()
}

/// Where a vertex is, for measuring its edges.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub at_rest: Vec3,
    /// The palette entry of its strongest influence.
    pub entry: u32,
    /// Its position in that joint's space, at the largest scale that any clip gives the joint.
    pub grown: Vec3,
    /// The farthest that one morph then moves it.
    pub morphed: f32,
}

fn longest_edge([a, b, c]: [Extent; 3]) -> f32 {
    let length = |a: Extent, b: Extent| {
        let grown = if a.entry == b.entry { a.grown.distance(b.grown) } else { 0.0 };
        a.at_rest.distance(b.at_rest).max(grown)
    };
    length(a, b).max(length(b, c)).max(length(c, a))
}

/// The edge length that decides at what distance the software rasteriser takes over: [`LodInfo::edge`].
fn edge_of(triangles: &[[Extent; 3]]) -> f32 {
    let (mut squares, mut longest) = (0.0, 0.0f32);
    for &[a, b, c] in triangles {
        let edge = longest_edge([a, b, c]);
        squares += edge * edge;
        longest = longest.max(edge + a.morphed.max(b.morphed).max(c.morphed));
    }
    (squares / triangles.len() as f32).sqrt().max(longest / 4.0)
}

/// One LOD's triangles, in the order of its index lists, and the walk through them.
pub(super) struct Strips {
    /// With one vertex for all that are always in one place.
    corners: Vec<[u32; 3]>,
    steps: Vec<Step>,
    /// Empty unless it is a per-part LOD.
    parts: Vec<SoftwarePart>,
}

impl Strips {
    /// `None` if the LOD is too large, or has a surface that only the hardware can draw. `part_count` is as in its [`LodInfo`].
    pub fn new(geometry: &Geometry, lod: &Lod, part_count: u32) -> Option<Self> {
        let faces: Vec<[u32; 3]> = lod.indices.iter().flat_map(|indices| indices.as_chunks().0).copied().collect();
        let is_compact = |&[a, b, c]: &[u32; 3]| a.abs_diff(b).max(a.abs_diff(c)) < MAX_VERTEX_SPAN;
        let fits = (1..=1 << SOFTWARE_TRIANGLE_BITS).contains(&faces.len()) && faces.iter().all(is_compact);
        if !fits || !drawn(geometry, lod).all(|(pipeline_key, _)| has_fixed_coverage(pipeline_key)) {
            return None;
        }
        let welded = weld(lod, part_count != 0);
        let corners: Vec<_> = faces.iter().map(|face| face.map(|corner| welded[corner as usize])).collect();
        if part_count == 0 {
            let steps = strips::walk(&corners, Starts::Every(SOFTWARE_RUN as usize));
            return Some(Self { corners, steps, parts: Vec::new() });
        }
        let mut triangles_by_part = vec![Vec::new(); part_count as usize];
        (0..).zip(&faces).for_each(|(triangle, face)| triangles_by_part[usize::from(lod.part_of(face))].push(triangle));
        let mut strips = Self { corners, steps: Vec::new(), parts: Vec::new() };
        triangles_by_part.iter().for_each(|triangles| strips.add_part(triangles));
        Some(strips)
    }

    fn add_part(&mut self, triangles: &[usize]) {
        let corners: Vec<_> = triangles.iter().map(|&triangle| self.corners[triangle]).collect();
        let steps = strips::walk(&corners, Starts::Anywhere { max_age: MAX_AGE });
        self.parts.push(SoftwarePart { first_step: self.steps.len() as u32, step_count: steps.len() as u32 });
        let in_lod = |it: Completed| Completed { triangle: triangles[it.triangle], ..it };
        self.steps.extend(steps.into_iter().map(|step| Step { completes: step.completes.map(in_lod), ..step }));
    }
}

/// `actions` has each triangle's id, texture and sides.
fn pack_step(step: &Step, coverage: &Coverage, actions: &[u32], info: &LodInfo) -> SoftwareStep {
    let draw =
        |it: Completed| actions[it.triangle] | if it.is_reversed() { SOFTWARE_DRAW_CW } else { SOFTWARE_DRAW_CCW };
    let drawing = match coverage {
        Coverage::None => 0,
        Coverage::Whole => step.completes.map_or(0, draw),
        Coverage::Holes { .. } => step.completes.map_or(0, draw) | SOFTWARE_CUT_OUT,
    };
    let ages = if info.part_count == 0 { 0 } else { (step.ages[0] | step.ages[1] << 4) as u32 };
    SoftwareStep {
        vertex: (info.first_vertex + step.vertex) | ages << SOFTWARE_AGES_SHIFT,
        action: (step.corner as u32) << SOFTWARE_CORNER_SHIFT | drawing,
    }
}

impl SoftwareSurface {
    /// Adds an LOD if there is room, and records that in `info`. Add the coarsest of a chain first, since it is drawn most.
    pub(super) fn add(
        &mut self,
        model: &Model,
        geometry: &Geometry,
        lod: &Lod,
        Strips { corners, steps, parts }: Strips,
        extents: &[Extent],
        info: &mut LodInfo,
    ) {
        let Some(actions) = self.add_triangles(geometry, lod, info) else { return };
        let triangles: Vec<_> = corners.iter().map(|face| face.map(|corner| extents[corner as usize])).collect();
        let edge = edge_of(&triangles);
        let surface = lod::Surface::new(model, &geometry.pipeline_keys, lod);
        let coverages = Coverage::of_steps(&surface, &steps, |triangle| longest_edge(triangles[triangle]) / edge);
        info.edge = edge;
        info.first_software_step = self.steps.len() as u32;
        info.first_software_part = self.parts.len() as u32;
        info.first_micromap = self.micromaps.len() as u32;
        if parts.is_empty() {
            info.software_step_count = steps.len() as u32;
            info.software_triangle_count = corners.len() as u32;
        } else {
            info.software_step_count = model.dearest_look(&Vec::from_iter(parts.iter().map(|part| part.step_count)));
        }
        self.steps
            .extend(steps.iter().zip(&coverages).map(|(step, coverage)| pack_step(step, coverage, &actions, info)));
        self.parts.extend(parts);
        self.micromaps.extend(micromaps::pack(&coverages));
    }

    /// Gives an LOD's triangles their ids, unless those or the sets of textures have run out. Returns what a step's action has to
    /// say of each.
    fn add_triangles(&mut self, geometry: &Geometry, lod: &Lod, info: &LodInfo) -> Option<Vec<u32>> {
        let is_parted = info.part_count != 0;
        let first_id = self.triangles.len() - if is_parted { self.first_parted_triangle } else { 0 };
        let count: usize = lod.indices.iter().map(|indices| indices.len() / 3).sum();
        let known = self.textures.len();
        let texture_sets: Vec<_> = drawn(geometry, lod)
            .map(|(key, _)| self.texture_set(&geometry.pipeline_keys, key) << SOFTWARE_TEXTURE_SHIFT)
            .collect();
        let fits = first_id + count <= 1 << SOFTWARE_TRIANGLE_BITS
            && info.first_vertex + info.vertex_count <= 1 << SOFTWARE_TEXTURE_SHIFT
            && self.textures.len() <= MAX_TEXTURE_SETS[usize::from(is_parted)];
        if !fits {
            self.textures.truncate(known);
            return None;
        }
        let mut actions = Vec::new();
        for ((pipeline_key, indices), texture) in drawn(geometry, lod).zip(texture_sets) {
            let sides = if pipeline_key.double_sided { SOFTWARE_DRAW_CCW | SOFTWARE_DRAW_CW } else { 0 };
            for &[a, b, c] in indices.as_chunks().0 {
                actions.push((first_id + actions.len()) as u32 | texture | sides);
                let others = b.wrapping_sub(a) & 0xffff | c.wrapping_sub(a) << 16;
                self.triangles.push(SoftwareTriangle { first: (info.first_vertex + a) | texture, others });
            }
        }
        Some(actions)
    }

    /// The number of the key's set of textures, from 1, which is added if it is new. 0 means no texture.
    fn texture_set(&mut self, pipeline_keys: &[PipelineKey], pipeline_key: &PipelineKey) -> u32 {
        if pipeline_key.texture.is_none() && pipeline_key.maps.is_none() {
            return 0;
        }
        let same = |other: &PipelineKey| (other.textures(), other.maps) == (pipeline_key.textures(), pipeline_key.maps);
        let index = self.textures.iter().position(|&known| same(&pipeline_keys[known])).unwrap_or_else(|| {
            self.textures.extend(pipeline_keys.iter().position(same));
            self.textures.len() - 1
        });
        index as u32 + 1
    }
}
