//! The versions of one part, and taking an LOD apart and putting one together.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::asset::lod::candidates::{Candidates, Simplifier, Subject};
use crate::asset::lod::textured::{Borders, position_remap};
use crate::asset::lod::triangles::bounding_box;
use crate::asset::lod::{Lod, Owner, Vertex, authored};
use crate::disjoint_sets::DisjointSets;
use crate::{Cancelled, Progress};

/// The size of a part is taken in this many of the extreme poses.
const SIZE_POSES: usize = 8;

pub(super) struct PartLods<'a> {
    /// As [`Owner::part`].
    pub number: u8,
    exact: Lod,
    subject: Subject<'a>,
    candidates: Candidates,
    /// The error of leaving it out: the size of its largest connected piece. It is infinite for one that glows, since a
    /// light shows however small it is.
    pub speck_size: f32,
}

impl<'a> PartLods<'a> {
    /// `exact` and the `authored` LODs have only this part, and the whole model has `model_faces`.
    pub fn new(
        simplifier: &Simplifier,
        exact: Lod,
        mut authored: Vec<Lod>,
        model_faces: usize,
        borders: &'a Borders,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let (low, high) = bounding_box(exact.points());
        let share = exact.face_count() as f32 / model_faces as f32;
        let subject = Subject::Part { extent: (high - low).max_element().max(1e-4), share, borders };
        let mut candidates = simplifier.candidates(&exact, subject, progress)?;
        authored.retain(|lod| lod.face_count() < exact.face_count());
        simplifier.measure(&exact, subject, &candidates, &mut authored, progress)?;
        let authored = authored::usable(authored, &exact, exact.vertices.len());
        if let Some(last) = authored.last() {
            candidates.lods = authored::below(last, candidates.lods);
        }
        candidates.lods.extend(authored);
        let glows = exact.vertices.iter().any(|vertex| vertex.emission != Vec3::ZERO);
        let speck_size = if glows { f32::INFINITY } else { largest_component(simplifier, &exact) };
        Ok(Self { number: exact.vertices[0].owner.part, exact, subject, candidates, speck_size })
    }

    /// Version 0 is the exact one.
    pub fn version(&self, index: usize) -> &Lod {
        index.checked_sub(1).map_or(&self.exact, |index| &self.candidates.lods[index])
    }

    /// The finest version that is small enough to draw many pictures of.
    pub fn source(&self) -> &Lod {
        self.version(self.candidates.source.map_or(0, |index| index + 1))
    }

    pub fn cheapest_within(&self, error: f32) -> usize {
        let within = (0..=self.candidates.lods.len()).filter(|&index| self.version(index).error <= error);
        within.min_by_key(|&index| self.version(index).face_count()).unwrap_or(0)
    }

    /// The cheapest version that has more than so many triangles.
    pub fn finer_than(&self, faces: usize) -> Option<usize> {
        let finer = (0..=self.candidates.lods.len()).filter(|&index| self.version(index).face_count() > faces);
        finer.min_by_key(|&index| self.version(index).face_count())
    }

    pub fn errors_of(
        &self,
        simplifier: &Simplifier,
        mut lods: Vec<Lod>,
        progress: &Progress,
    ) -> Result<Vec<f32>, Cancelled> {
        simplifier.measure(&self.exact, self.subject, &self.candidates, &mut lods, progress)?;
        Ok(lods.iter().map(|lod| lod.error).collect())
    }
}

/// The longest diagonal of the box around any connected piece of `lod`, in any of a few poses.
fn largest_component(simplifier: &Simplifier, lod: &Lod) -> f32 {
    let firsts = position_remap(lod);
    let mut pieces = DisjointSets::new(firsts.len());
    let edges = lod.faces().into_iter().flat_map(|[a, b, c]| [(a, b), (a, c)]);
    (0..).zip(firsts.iter().copied()).chain(edges).for_each(|(a, b)| pieces.join(a, b));
    let mut largest = 1e-6f32;
    for frame in simplifier.poses.extreme.iter().take(SIZE_POSES) {
        let mut boxes = vec![bounding_box([]); firsts.len()];
        for (point, vertex) in frame.points(lod).into_iter().zip(0..) {
            let (low, high) = &mut boxes[pieces.find(vertex) as usize];
            (*low, *high) = (low.min(point), high.max(point));
            largest = largest.max(low.distance(*high));
        }
    }
    largest
}

/// The triangles of each part that has any, by its number.
pub(super) fn split(lod: &Lod) -> BTreeMap<u8, Lod> {
    let mut pieces = BTreeMap::new();
    let mut remap = vec![None; lod.vertices.len()];
    for (key, list) in lod.indices.iter().enumerate() {
        for &index in list {
            let vertex = &lod.vertices[index as usize];
            let piece = pieces.entry(vertex.owner.part).or_insert_with(|| Lod {
                is_authored: lod.is_authored,
                indices: vec![Vec::new(); lod.indices.len()],
                ..Lod::default()
            });
            let copy = *remap[index as usize]
                .get_or_insert_with(|| piece.push(vertex.clone(), lod.influences_of(vertex), lod.morphs_of(vertex)));
            piece.indices[key].push(copy);
        }
    }
    pieces
}

/// One LOD from a piece for each part.
pub(super) fn join(parts: &[PartLods], pieces: Vec<Lod>) -> Lod {
    let mut lod = Lod::default();
    for (part, piece) in parts.iter().zip(pieces) {
        let first = lod.vertices.len() as u32;
        for vertex in &piece.vertices {
            let owned = Vertex { owner: Owner { part: part.number, ..vertex.owner }, ..vertex.clone() };
            lod.push(owned, piece.influences_of(vertex), piece.morphs_of(vertex));
        }
        lod.indices.resize(lod.indices.len().max(piece.indices.len()), Vec::new());
        for (list, own) in lod.indices.iter_mut().zip(&piece.indices) {
            list.extend(own.iter().map(|index| first + index));
        }
        lod.error = lod.error.max(piece.error);
        lod.is_authored |= piece.is_authored;
    }
    lod
}
