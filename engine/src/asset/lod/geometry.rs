//! The vertices, LODs and bounds that a model's surface is turned into.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use super::pipeline_key::PipelineKey;
use super::triangles::Face;
use crate::model::{JointId, MorphId, Topology};

/// The most LODs in a chain, the exact one included.
pub(crate) const MAX_LODS: usize = 16;

/// Everything about a model's surface that drawing needs.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Geometry {
    /// The skinning palette: each distinct pair of a joint and an inverse bind matrix that a vertex uses.
    pub palette: Vec<PaletteEntry>,
    /// The distinct pipeline states and textures that the surface is drawn with. An LOD takes one draw for each.
    pub pipeline_keys: Vec<PipelineKey>,
    /// From exact to coarsest: `error` rises, and the counts of vertices and triangles fall. Never empty.
    ///
    /// With a wardrobe, they are per-part LODs: each part has triangles of its own, so any can be hidden.
    pub lods: Vec<Lod>,
    /// Without a wardrobe, the per-part LODs that follow the exact one, for the characters that hide parts.
    pub parted_lods: Vec<Lod>,
    /// For each part, for each vertex of its mesh, used or not: its index among the exact LOD's vertices.
    pub exact_vertices: Vec<Vec<u32>>,
    /// A sphere for the rest pose, then one for each clip. Each holds every LOD, at any morph weights from -1 to 1.
    pub bounds: Vec<Sphere>,
}

/// One skinning matrix: the joint's pose times `joint_from_bind`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct PaletteEntry {
    pub joint: JointId,
    pub joint_from_bind: Affine3A,
}

/// The whole model at one level of detail.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Lod {
    /// The largest distance between this LOD and the exact surface while they are animated, in model units.
    pub error: f32,
    /// Whether its parts cannot be told apart, as in any baked LOD.
    pub merged: bool,
    /// Whether an artist has made it.
    pub is_authored: bool,
    /// Whether it is posed without a build, and scaled to each one's [size](crate::model::Build::size). `error` allows for that.
    pub is_resized: bool,
    pub vertices: Vec<Vertex>,
    /// An index list for each of [`Geometry::pipeline_keys`], which may be empty. Front faces are counter-clockwise in
    /// the rest pose, under mirrored joints too.
    pub indices: Vec<Vec<u32>>,
    /// The influences of all vertices; each vertex has a range of them.
    pub influences: Vec<PaletteInfluence>,
    /// The morph offsets of all vertices; each vertex has a range of them.
    pub morphs: Vec<MorphOffset>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Vertex {
    /// In bind space.
    pub position: Vec3,
    /// In bind space; zero where faces are shaded flat.
    pub normal: Vec3,
    /// In bind space, with the bitangent's sign; zero without a normal map.
    pub tangent: Vec4,
    pub uvs: [Vec2; 2],
    /// Linear RGBA: the material's factor times the vertex colour, times the texture where the pipeline key has none.
    pub color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub tint_weight: f32,
    pub unlit: bool,
    /// The material's emissive factor, times its texture where the pipeline key has none.
    pub emission: Vec3,
    pub owner: Owner,
    /// A range of [`Lod::influences`]: at least one, strongest first. The weights are positive and sum to 1.
    pub influences: Range<u32>,
    /// A range of [`Lod::morphs`], for only the targets that move this vertex.
    pub morphs: Range<u32>,
}

/// The part and the materials that a vertex belongs to, so that an outfit can hide or tint it. Both count from 1; 0
/// means none, or an index past 254.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Owner {
    pub part: u8,
    /// The two are the same, except in a baked LOD, where a vertex may stand for a border between materials, and under a mask.
    pub materials: [u8; 2],
    /// The weight of the second material, out of 255.
    pub share: u8,
}

impl Owner {
    /// The number that stands for the part or the material at `index`.
    pub fn number(index: usize) -> u8 {
        u8::try_from(index + 1).unwrap_or(0)
    }

    /// Whether the alpha of its base colour texture chooses between its two materials.
    pub fn is_masked(self) -> bool {
        self.share == 0 && self.materials[0] != self.materials[1]
    }

    /// The four bytes as the shaders read them.
    pub fn word(self) -> u32 {
        u32::from_le_bytes([self.part, self.materials[0], self.materials[1], self.share])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct PaletteInfluence {
    /// An index into [`Geometry::palette`].
    pub entry: u32,
    pub weight: f32,
}

/// What one morph adds to one vertex at a weight of 1, in bind space.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct MorphOffset {
    pub morph: MorphId,
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
}

/// A bounding sphere in model space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}

impl Geometry {
    /// Those of both chains.
    pub fn all_lods(&self) -> impl Iterator<Item = &Lod> {
        self.lods.iter().chain(&self.parted_lods)
    }
}

impl Lod {
    /// The number of the part that a primitive belongs to.
    pub fn part_of(&self, corners: &[u32]) -> u8 {
        self.vertices[corners[0] as usize].owner.part
    }

    /// Brings each part's primitives together in each index list, and keeps their order otherwise.
    pub fn sort_by_part(&mut self, pipeline_keys: &[PipelineKey]) {
        for (key, pipeline_key) in pipeline_keys.iter().enumerate() {
            let mut primitives: Vec<_> = self.indices[key].chunks_exact(pipeline_key.topology.corners()).collect();
            primitives.sort_by_key(|corners| self.part_of(corners));
            self.indices[key] = primitives.concat();
        }
    }

    pub fn influences_of(&self, vertex: &Vertex) -> &[PaletteInfluence] {
        &self.influences[vertex.influences.start as usize..vertex.influences.end as usize]
    }

    pub fn morphs_of(&self, vertex: &Vertex) -> &[MorphOffset] {
        &self.morphs[vertex.morphs.start as usize..vertex.morphs.end as usize]
    }

    /// Returns each vertex's pipeline key. A primitive's pixels take that of its first vertex, so where that vertex is also
    /// another key's, it gets a copy at the end.
    pub fn assign_keys(&mut self, pipeline_keys: &[PipelineKey]) -> Vec<u32> {
        let mut keys = vec![None; self.vertices.len()];
        for (key, (list, pipeline_key)) in (0..).zip(self.indices.iter_mut().zip(pipeline_keys)) {
            let corners = match pipeline_key.topology {
                Topology::Triangles => 3,
                Topology::Lines => 2,
                Topology::Points => 1,
            };
            let mut copies = HashMap::new();
            for first in list.iter_mut().step_by(corners) {
                if *keys[*first as usize].get_or_insert(key) != key {
                    *first = *copies.entry(*first).or_insert_with(|| {
                        self.vertices.push(self.vertices[*first as usize].clone());
                        keys.push(Some(key));
                        keys.len() as u32 - 1
                    });
                }
            }
        }
        keys.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// The vertices' positions, unposed.
    pub(super) fn points(&self) -> Vec<Vec3A> {
        self.vertices.iter().map(|vertex| vertex.position.into()).collect()
    }

    /// The triangles of an LOD that has nothing else, pipeline key by pipeline key.
    pub(super) fn faces(&self) -> Vec<Face> {
        self.indices.iter().flat_map(|list| list.as_chunks().0).copied().collect()
    }

    pub(super) fn face_count(&self) -> usize {
        self.indices.iter().map(|list| list.len() / 3).sum()
    }

    /// Whether all that places and shades its vertices is finite.
    pub(super) fn is_finite(&self) -> bool {
        let vertex_is_finite = |vertex: &Vertex| {
            let Vertex { position, normal, emission, tangent, color, .. } = vertex;
            position.is_finite()
                && normal.is_finite()
                && emission.is_finite()
                && tangent.is_finite()
                && color.is_finite()
        };
        let offset_is_finite = |offset: &MorphOffset| {
            offset.position.is_finite() && offset.normal.is_finite() && offset.tangent.is_finite()
        };
        self.vertices.iter().all(vertex_is_finite) && self.morphs.iter().all(offset_is_finite)
    }

    /// Adds `vertex` with these lists in place of its ranges.
    pub(super) fn push(&mut self, vertex: Vertex, influences: &[PaletteInfluence], morphs: &[MorphOffset]) -> u32 {
        let (influences, morphs) = (append(&mut self.influences, influences), append(&mut self.morphs, morphs));
        self.vertices.push(Vertex { influences, morphs, ..vertex });
        self.vertices.len() as u32 - 1
    }
}

fn append<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Range<u32> {
    list.extend_from_slice(items);
    (list.len() - items.len()) as u32..list.len() as u32
}
