//! Putting a level together from vertices, with each distinct one stored once.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;

use glam::Vec3A;

use super::probe::Face;
use super::{Level, MorphOffset, PaletteInfluence, PipelineKey, Vertex};
use crate::model::Topology;

impl Level {
    pub fn influences_of(&self, vertex: &Vertex) -> &[PaletteInfluence] {
        &self.influences[vertex.influences.start as usize..vertex.influences.end as usize]
    }

    pub fn morphs_of(&self, vertex: &Vertex) -> &[MorphOffset] {
        &self.morphs[vertex.morphs.start as usize..vertex.morphs.end as usize]
    }

    /// The vertices' positions, unposed.
    pub(super) fn points(&self) -> Vec<Vec3A> {
        self.vertices.iter().map(|vertex| vertex.position.into()).collect()
    }

    /// The triangles of a level that has nothing else, pipeline key by pipeline key.
    pub(super) fn faces(&self) -> Vec<Face> {
        self.indices.iter().flat_map(|list| list.as_chunks().0).copied().collect()
    }

    pub(super) fn face_count(&self) -> usize {
        self.indices.iter().map(|list| list.len() / 3).sum()
    }

    /// Whether all that places and shades its vertices is finite.
    pub(super) fn is_finite(&self) -> bool {
        let vertex_is_finite = |vertex: &Vertex| {
            let Vertex { position, normal, glow, tangent, color, .. } = vertex;
            position.is_finite() && normal.is_finite() && glow.is_finite() && tangent.is_finite() && color.is_finite()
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

/// A level under construction.
#[derive(Default)]
pub(super) struct Welder {
    level: Level,
    by_hash: HashMap<u64, u32>,
    words: [Vec<u32>; 2],
}

impl Welder {
    /// The index of `vertex` with these lists in place of its ranges.
    pub fn add(&mut self, vertex: Vertex, influences: &[PaletteInfluence], morphs: &[MorphOffset]) -> u32 {
        let [words, known_words] = &mut self.words;
        spell(&vertex, influences, morphs, words);
        let hash = self.by_hash.hasher().hash_one(&*words);
        if let Some(&index) = self.by_hash.get(&hash) {
            let known = &self.level.vertices[index as usize];
            spell(known, self.level.influences_of(known), self.level.morphs_of(known), known_words);
            if words == known_words {
                return index;
            }
        }
        let index = self.level.push(vertex, influences, morphs);
        self.by_hash.insert(hash, index);
        index
    }

    /// The level that draws `indices`, one list for each pipeline key, ordered for the vertex cache and for fetching; and
    /// where each vertex went. Vertices that nothing uses come last.
    pub fn finish(self, pipeline_keys: &[PipelineKey], mut indices: Vec<Vec<u32>>) -> (Level, Vec<u32>) {
        let loose = self.level;
        let mut level = Level::default();
        let mut places = vec![u32::MAX; loose.vertices.len()];
        let mut place = |index: u32| {
            let (vertex, place) = (&loose.vertices[index as usize], &mut places[index as usize]);
            if *place == u32::MAX {
                *place = level.push(vertex.clone(), loose.influences_of(vertex), loose.morphs_of(vertex));
            }
            *place
        };
        for (pipeline_key, list) in pipeline_keys.iter().zip(&mut indices) {
            if pipeline_key.topology == Topology::Triangles {
                order_for_cache(list);
            }
            list.iter_mut().for_each(|index| *index = place(*index));
        }
        (0..loose.vertices.len() as u32).for_each(|index| _ = place(index));
        (Level { indices, ..level }, places)
    }
}

/// Works on the span of vertices that `triangles` use, so that many pipeline keys do not each pay for all vertices.
fn order_for_cache(triangles: &mut Vec<u32>) {
    let (Some(&first), Some(&last)) = (triangles.iter().min(), triangles.iter().max()) else { return };
    triangles.iter_mut().for_each(|index| *index -= first);
    *triangles = meshopt::optimize_vertex_cache(triangles, (last - first) as usize + 1);
    triangles.iter_mut().for_each(|index| *index += first);
}

/// The bits of a number, with one spelling for zero.
pub(super) fn bits(value: f32) -> u32 {
    (value + 0.0).to_bits()
}

fn spell(vertex: &Vertex, influences: &[PaletteInfluence], morphs: &[MorphOffset], words: &mut Vec<u32>) {
    words.clear();
    words.extend([vertex.position, vertex.normal, vertex.glow].iter().flat_map(|vector| vector.to_array()).map(bits));
    words.extend([vertex.color, vertex.tangent].iter().flat_map(|vector| vector.to_array()).map(bits));
    words.extend(vertex.uvs.iter().flat_map(|uv| uv.to_array()).map(bits));
    words.extend([vertex.metallic, vertex.roughness, vertex.tint_weight].map(bits));
    words.extend([u32::from(vertex.unlit), vertex.owner.word(), influences.len() as u32]);
    words.extend(influences.iter().flat_map(|pull| [pull.entry, bits(pull.weight)]));
    for offset in morphs {
        words.push(offset.morph.index() as u32);
        words.extend(
            [offset.position, offset.normal, offset.tangent].iter().flat_map(|vector| vector.to_array()).map(bits),
        );
    }
}
