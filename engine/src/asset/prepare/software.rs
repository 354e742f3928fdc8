//! Packs the LODs that the software rasteriser can draw into its visibility buffer.

use std::collections::HashMap;

use glam::Vec3;
use rayon::prelude::*;
use throng_shaders::layout::{
    LodInfo, SOFTWARE_CORNER_SHIFT, SOFTWARE_DRAW_CCW, SOFTWARE_DRAW_CW, SOFTWARE_PART_SHIFT, SOFTWARE_RUN,
    SOFTWARE_TEXTURE_SHIFT, SOFTWARE_TRIANGLE_BITS, SoftwareStep, SoftwareTriangle,
};

use super::strips;
use crate::asset::lod::{Geometry, Lod, PipelineKey};
use crate::model::Topology;

/// The most sets of textures in those LODs. Without descriptor indexing, each costs a resolve pass over the pixels
/// that the model covers.
pub(super) const MAX_TEXTURE_SETS: usize = 6;
/// The most vertices of one such LOD: a triangle holds two of its corners as offsets of 16 bits from the first.
pub(super) const MAX_VERTICES: usize = 1 << 15;

#[derive(Default)]
pub(crate) struct SoftwareSurface {
    /// The triangles as generalised strips, for rasterising.
    pub steps: Vec<SoftwareStep>,
    /// The triangles by the ids that the visibility buffer holds, for resolving it.
    pub triangles: Vec<SoftwareTriangle>,
    /// For each distinct set of textures, the index of a pipeline key that has it.
    pub textures: Vec<usize>,
}

/// Whether coverage is known without shading: the triangles are opaque and have a fixed winding.
fn is_opaque(pipeline_key: &PipelineKey) -> bool {
    pipeline_key.topology == Topology::Triangles
        && pipeline_key.alpha_cutoff.is_none()
        && !pipeline_key.blended
        && !pipeline_key.flips
}

/// For each vertex, the first one that has the same position in every pose.
fn weld(lod: &Lod) -> Vec<u32> {
    let mut firsts = HashMap::new();
    let first = |(index, vertex): (u32, &crate::asset::lod::Vertex)| {
        let first = *firsts.entry(vertex.position.to_array().map(f32::to_bits)).or_insert(index);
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

/// The edge length that decides at what distance the software rasteriser takes over: [`LodInfo::edge`].
fn edge_of(triangles: &[[u32; 3]], extents: &[Extent]) -> f32 {
    let length = |a: Extent, b: Extent| {
        let grown = if a.entry == b.entry { a.grown.distance(b.grown) } else { 0.0 };
        a.at_rest.distance(b.at_rest).max(grown)
    };
    let (mut squares, mut longest) = (0.0, 0.0f32);
    for [a, b, c] in triangles.iter().map(|corners| corners.map(|corner| extents[corner as usize])) {
        let edge = length(a, b).max(length(b, c)).max(length(c, a));
        (squares, longest) = (squares + edge * edge, longest.max(edge + a.morphed.max(b.morphed).max(c.morphed)));
    }
    (squares / triangles.len() as f32).sqrt().max(longest / 4.0)
}

/// One LOD's triangles, in the order of its index lists, and the walk through them.
pub(super) struct Strips {
    /// With one vertex for all that are always in one place.
    corners: Vec<[u32; 3]>,
    steps: Vec<strips::Step>,
}

impl SoftwareSurface {
    /// Those of each LOD, unless it is too large or is not opaque.
    pub(super) fn strips(geometry: &Geometry) -> Vec<Option<Strips>> {
        let of_lod = |lod: &Lod| {
            let drawn = || geometry.pipeline_keys.iter().zip(&lod.indices).filter(|(_, indices)| !indices.is_empty());
            let count = drawn().map(|(_, indices)| indices.len() / 3).sum::<usize>();
            let fits = (1..=1 << SOFTWARE_TRIANGLE_BITS).contains(&count) && lod.vertices.len() <= MAX_VERTICES;
            (fits && drawn().all(|(pipeline_key, _)| is_opaque(pipeline_key))).then(|| {
                let welded = weld(lod);
                let faces = lod.indices.iter().flat_map(|indices| indices.as_chunks::<3>().0);
                let corners: Vec<_> = faces.map(|face| face.map(|corner| welded[corner as usize])).collect();
                Strips { steps: strips::walk(&corners, SOFTWARE_RUN as usize), corners }
            })
        };
        geometry.lods.par_iter().with_max_len(1).map(of_lod).collect()
    }

    /// Adds an LOD if it has strips and there is room, and records that in `info`. Add the coarsest first, since it is
    /// drawn most.
    pub(super) fn add(
        &mut self,
        geometry: &Geometry,
        lod: &Lod,
        strips: Option<Strips>,
        info: &mut LodInfo,
        extents: impl FnOnce() -> Vec<Extent>,
    ) {
        let drawn = || geometry.pipeline_keys.iter().zip(&lod.indices).filter(|(_, indices)| !indices.is_empty());
        let Some(Strips { corners, steps }) = strips else { return };
        let count = corners.len();
        let fits = self.triangles.len() + count <= 1 << SOFTWARE_TRIANGLE_BITS
            && info.first_vertex + info.vertex_count <= 1 << SOFTWARE_TEXTURE_SHIFT;
        if !fits {
            return;
        }
        let known = self.textures.len();
        let texture_sets: Vec<_> = drawn()
            .map(|(pipeline_key, _)| self.texture_set(&geometry.pipeline_keys, pipeline_key) << SOFTWARE_TEXTURE_SHIFT)
            .collect();
        if self.textures.len() > MAX_TEXTURE_SETS {
            self.textures.truncate(known);
            return;
        }
        let (mut actions, mut parts) = (Vec::new(), Vec::new());
        for ((pipeline_key, indices), texture) in drawn().zip(texture_sets) {
            let sides = if pipeline_key.double_sided { SOFTWARE_DRAW_CCW | SOFTWARE_DRAW_CW } else { 0 };
            for &[a, b, c] in indices.as_chunks().0 {
                actions.push(self.triangles.len() as u32 | texture | sides);
                parts.push(u32::from(lod.vertices[a as usize].owner.part) << SOFTWARE_PART_SHIFT);
                let others = b.wrapping_sub(a) & 0xffff | c.wrapping_sub(a) << 16;
                self.triangles.push(SoftwareTriangle { first: (info.first_vertex + a) | texture, others });
            }
        }
        (info.first_software_step, info.software_step_count) = (self.steps.len() as u32, steps.len() as u32);
        (info.software_triangle_count, info.edge) = (count as u32, edge_of(&corners, &extents()));
        self.steps.extend(steps.iter().map(|step| {
            let draw =
                |(triangle, reversed)| actions[triangle] | if reversed { SOFTWARE_DRAW_CW } else { SOFTWARE_DRAW_CCW };
            let action = (step.corner as u32) << SOFTWARE_CORNER_SHIFT | step.completes.map_or(0, draw);
            let part = step.completes.map_or(0, |(triangle, _)| parts[triangle]);
            SoftwareStep { vertex: (info.first_vertex + step.vertex) | part, action }
        }));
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
