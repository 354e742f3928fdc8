//! Builds an LOD from loose vertices: welds those that are equal, and orders them for the vertex cache.

use std::collections::HashMap;
use std::hash::BuildHasher;

use super::{Lod, MorphOffset, PaletteInfluence, PipelineKey, Vertex};
use crate::model::Topology;

/// An LOD under construction.
#[derive(Default)]
pub(super) struct Welder {
    lod: Lod,
    by_hash: HashMap<u64, u32>,
    /// Scratch space for the keys of two vertices.
    keys: [Vec<u32>; 2],
}

impl Welder {
    /// Adds `vertex`, with these lists in place of its ranges, unless an equal one is there already. Returns its index.
    pub fn add(&mut self, vertex: Vertex, influences: &[PaletteInfluence], morphs: &[MorphOffset]) -> u32 {
        let [key, known_key] = &mut self.keys;
        write_key(&vertex, influences, morphs, key);
        let hash = self.by_hash.hasher().hash_one(&*key);
        if let Some(&index) = self.by_hash.get(&hash) {
            let known = &self.lod.vertices[index as usize];
            write_key(known, self.lod.influences_of(known), self.lod.morphs_of(known), known_key);
            if key == known_key {
                return index;
            }
        }
        let index = self.lod.push(vertex, influences, morphs);
        self.by_hash.insert(hash, index);
        index
    }

    /// The LOD that draws `indices`, one list for each pipeline key, ordered for the vertex cache and for fetching; and
    /// where each vertex went. Vertices that nothing uses come last.
    pub fn finish(self, pipeline_keys: &[PipelineKey], mut indices: Vec<Vec<u32>>) -> (Lod, Vec<u32>) {
        let unordered = self.lod;
        let mut lod = Lod::default();
        let mut remap = vec![u32::MAX; unordered.vertices.len()];
        let mut place = |index: u32| {
            let (vertex, place) = (&unordered.vertices[index as usize], &mut remap[index as usize]);
            if *place == u32::MAX {
                *place = lod.push(vertex.clone(), unordered.influences_of(vertex), unordered.morphs_of(vertex));
            }
            *place
        };
        for (pipeline_key, list) in pipeline_keys.iter().zip(&mut indices) {
            if pipeline_key.topology == Topology::Triangles {
                order_for_cache(list);
            }
            list.iter_mut().for_each(|index| *index = place(*index));
        }
        for index in 0..unordered.vertices.len() as u32 {
            place(index);
        }
        (Lod { indices, ..lod }, remap)
    }
}

/// Works on the span of vertices that `triangles` use, so that many pipeline keys do not each pay for all vertices.
fn order_for_cache(triangles: &mut Vec<u32>) {
    let (Some(&first), Some(&last)) = (triangles.iter().min(), triangles.iter().max()) else { return };
    triangles.iter_mut().for_each(|index| *index -= first);
    *triangles = meshopt::optimize_vertex_cache(triangles, (last - first) as usize + 1);
    triangles.iter_mut().for_each(|index| *index += first);
}

/// The bits of a number, for hashing. Negative zero gives those of zero.
pub(super) fn bits(value: f32) -> u32 {
    (value + 0.0).to_bits()
}

/// Sets `key` to a key that is equal for two vertices only if all their attributes are.
fn write_key(vertex: &Vertex, influences: &[PaletteInfluence], morphs: &[MorphOffset], key: &mut Vec<u32>) {
    key.clear();
    key.extend([vertex.position, vertex.normal, vertex.emission].iter().flat_map(|vector| vector.to_array()).map(bits));
    key.extend([vertex.color, vertex.tangent].iter().flat_map(|vector| vector.to_array()).map(bits));
    key.extend(vertex.uvs.iter().flat_map(|uv| uv.to_array()).map(bits));
    key.extend([vertex.metallic, vertex.roughness, vertex.tint_weight].map(bits));
    key.extend([u32::from(vertex.unlit), vertex.owner.word(), influences.len() as u32]);
    key.extend(influences.iter().flat_map(|influence| [influence.entry, bits(influence.weight)]));
    for offset in morphs {
        key.push(offset.morph.index() as u32);
        key.extend(
            [offset.position, offset.normal, offset.tangent].iter().flat_map(|vector| vector.to_array()).map(bits),
        );
    }
}
