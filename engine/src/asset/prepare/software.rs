//! Packs the levels that the far tier can draw.

use std::collections::HashMap;

use glam::Vec3;
use throng_shaders::layout::{
    LodInfo, SOFTWARE_CORNER_SHIFT, SOFTWARE_DRAW_CCW, SOFTWARE_DRAW_CW, SOFTWARE_PART_SHIFT, SOFTWARE_RUN,
    SOFTWARE_TEXTURE_SHIFT, SOFTWARE_TRIANGLE_BITS, SoftwareStep, SoftwareTriangle,
};

use super::strips;
use crate::asset::lod::{Geometry, Level, PipelineKey};
use crate::model::Topology;

/// Each costs a pass over the pixels that the model covers.
const MOST_TEXTURES: usize = 6;

#[derive(Default)]
pub(crate) struct SoftwareSurface {
    pub steps: Vec<SoftwareStep>,
    pub triangles: Vec<SoftwareTriangle>,
    /// One pipeline key for each distinct set of textures.
    pub textures: Vec<usize>,
}

/// What the rasteriser can draw without shading it.
fn is_solid(pipeline_key: &PipelineKey) -> bool {
    pipeline_key.topology == Topology::Triangles
        && pipeline_key.alpha_cutoff.is_none()
        && !pipeline_key.blended
        && !pipeline_key.flips
}

/// For each vertex, the first one that is in the same place in every pose.
fn weld(level: &Level) -> Vec<u32> {
    let mut firsts = HashMap::new();
    let first = |(index, vertex): (u32, &crate::asset::lod::Vertex)| {
        let first = *firsts.entry(vertex.position.to_array().map(f32::to_bits)).or_insert(index);
        let (other, morphs) = (&level.vertices[first as usize], level.morphs_of(vertex));
        let same = level.influences_of(other) == level.influences_of(vertex) && level.morphs_of(other) == morphs;
        if same { first } else { index }
    };
    (0..).zip(&level.vertices).map(first).collect()
}

/// Where a vertex is, for measuring its edges.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub at_rest: Vec3,
    /// Its strongest palette entry, and its place by that if the joint were as large as any clip makes it.
    pub grown: (u32, Vec3),
    /// The farthest that one morph then moves it.
    pub morphed: f32,
}

/// As [`LodInfo::edge`].
fn edge_of(triangles: &[[u32; 3]], extents: &[Extent]) -> f32 {
    let length = |a: Extent, b: Extent| {
        let grown = if a.grown.0 == b.grown.0 { a.grown.1.distance(b.grown.1) } else { 0.0 };
        a.at_rest.distance(b.at_rest).max(grown)
    };
    let (mut squares, mut longest) = (0.0, 0.0f32);
    for [a, b, c] in triangles.iter().map(|corners| corners.map(|corner| extents[corner as usize])) {
        let edge = length(a, b).max(length(b, c)).max(length(c, a));
        (squares, longest) = (squares + edge * edge, longest.max(edge + a.morphed.max(b.morphed).max(c.morphed)));
    }
    (squares / triangles.len() as f32).sqrt().max(longest / 4.0)
}

impl SoftwareSurface {
    /// Adds a level if it is solid and there is room, and says so in `info`. The coarsest should come first.
    pub(super) fn add(
        &mut self,
        geometry: &Geometry,
        level: &Level,
        info: &mut LodInfo,
        extents: impl FnOnce() -> Vec<Extent>,
    ) {
        let drawn = || geometry.pipeline_keys.iter().zip(&level.indices).filter(|(_, indices)| !indices.is_empty());
        let count = drawn().map(|(_, indices)| indices.len() / 3).sum::<usize>();
        let fits = (1..=(1 << SOFTWARE_TRIANGLE_BITS) - self.triangles.len()).contains(&count)
            && info.vertex_count <= 1 << 15
            && info.first_vertex + info.vertex_count <= 1 << SOFTWARE_TEXTURE_SHIFT;
        if !fits || !drawn().all(|(pipeline_key, _)| is_solid(pipeline_key)) {
            return;
        }
        let known = self.textures.len();
        let numbers: Vec<_> = drawn()
            .map(|(pipeline_key, _)| self.number(&geometry.pipeline_keys, pipeline_key) << SOFTWARE_TEXTURE_SHIFT)
            .collect();
        if self.textures.len() > MOST_TEXTURES {
            return self.textures.truncate(known);
        }
        let (welded, mut corners, mut actions, mut parts) = (weld(level), Vec::new(), Vec::new(), Vec::new());
        for ((pipeline_key, indices), texture) in drawn().zip(numbers) {
            let sides = if pipeline_key.double_sided { SOFTWARE_DRAW_CCW | SOFTWARE_DRAW_CW } else { 0 };
            for &[a, b, c] in indices.as_chunks().0 {
                corners.push([a, b, c].map(|corner| welded[corner as usize]));
                actions.push(self.triangles.len() as u32 | texture | sides);
                parts.push(u32::from(level.vertices[a as usize].owner.part) << SOFTWARE_PART_SHIFT);
                let others = b.wrapping_sub(a) & 0xffff | c.wrapping_sub(a) << 16;
                self.triangles.push(SoftwareTriangle { first: (info.first_vertex + a) | texture, others });
            }
        }
        let steps = strips::walk(&corners, SOFTWARE_RUN as usize);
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

    /// 0 for no texture.
    fn number(&mut self, pipeline_keys: &[PipelineKey], pipeline_key: &PipelineKey) -> u32 {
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
