//! Morph targets (blend shapes), and the weights that drive them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::MorphId;

/// Offsets that are added to a mesh's vertices, times a weight, before skinning.
///
/// A dense target has no `vertices`, and each of its other lists is empty or has an offset for every vertex. A sparse one lists
/// the vertices that it moves, and each other list is empty or has an offset for each of those.
/// [`offsets`](Self::offsets) reads both kinds.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct MorphTarget {
    /// The vertices that the offsets are for, if they are not for all.
    pub vertices: Vec<u32>,
    /// Added to positions.
    pub positions: Vec<Vec3>,
    /// Added to normals.
    pub normals: Vec<Vec3>,
    /// Added to tangents.
    pub tangents: Vec<Vec3>,
}

/// What a [`MorphTarget`] adds to one vertex at a weight of 1. An attribute that it does not change is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VertexOffset {
    /// The vertex's index in its mesh.
    pub vertex: usize,
    /// Added to its position.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
    /// Added to its tangent.
    pub tangent: Vec3,
}

impl MorphTarget {
    /// The offsets of the vertices that it changes.
    pub fn offsets(&self) -> impl Iterator<Item = VertexOffset> {
        let count = self.positions.len().max(self.normals.len()).max(self.tangents.len());
        let offset = |at: usize| {
            let [position, normal, tangent] =
                [&self.positions, &self.normals, &self.tangents].map(|list| list.get(at).copied().unwrap_or_default());
            let vertex = self.vertices.get(at).map_or(at, |&vertex| vertex as usize);
            ([position, normal, tangent] != [Vec3::ZERO; 3]).then_some(VertexOffset {
                vertex,
                position,
                normal,
                tangent,
            })
        };
        (0..count).filter_map(offset)
    }
}

/// A mesh's morph targets, vertex by vertex.
pub(crate) struct OffsetsByVertex(Vec<Vec<(MorphId, VertexOffset)>>);

impl OffsetsByVertex {
    /// `morphs` are those that drive the `targets`.
    pub fn new(targets: &[MorphTarget], morphs: &[MorphId]) -> Self {
        let mut lists = Vec::<Vec<_>>::new();
        for (target, &morph) in targets.iter().zip(morphs) {
            for offset in target.offsets() {
                lists.resize_with(lists.len().max(offset.vertex + 1), Vec::new);
                lists[offset.vertex].push((morph, offset));
            }
        }
        Self(lists)
    }

    pub fn of(&self, vertex: usize) -> &[(MorphId, VertexOffset)] {
        self.0.get(vertex).map_or(&[], Vec::as_slice)
    }
}

/// A weight that drives morph targets. Clips animate it, and each character can override it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Morph {
    /// Its name, which need not be unique.
    pub name: String,
    /// The weight wherever no clip says otherwise.
    pub rest_weight: f32,
    /// Empty unless it has in-between shapes. It then has all its shapes, the neutral and the full one too, by rising weight.
    pub(crate) stops: Vec<MorphStop>,
}

/// A weight at which a morph shows exactly one of the shapes that its artist made.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct MorphStop {
    pub weight: f32,
    /// For an in-between shape, the corrective morph that adds its difference from the straight way to the full shape.
    pub corrective: Option<MorphId>,
}

impl Morph {
    /// The most shapes of one morph, with the neutral and the full one. Artists make up to ten.
    pub(crate) const MAX_STOPS: usize = 64;

    /// A morph that rests at `rest_weight`.
    pub fn new(name: impl Into<String>, rest_weight: f32) -> Self {
        Self { name: name.into(), rest_weight, stops: Vec::new() }
    }

    /// The weight that each of its correctives has while it has `weight`.
    pub(crate) fn corrective_weights(&self, weight: f32) -> impl Iterator<Item = (MorphId, f32)> {
        let stops = self.stops.iter().enumerate();
        stops.filter_map(move |(at, stop)| Some((stop.corrective?, self.share_of_stop(at, weight))))
    }

    /// How much of one of its shapes shows while it has `weight`. Past its outermost shapes, the way between the last two goes on.
    pub(super) fn share_of_stop(&self, stop: usize, weight: f32) -> f32 {
        let stops = &self.stops;
        let next = stops.partition_point(|stop| stop.weight <= weight).clamp(1, stops.len() - 1);
        let along = (weight - stops[next - 1].weight) / (stops[next].weight - stops[next - 1].weight);
        let share = match stop {
            _ if stop == next => along,
            _ if stop + 1 == next => 1.0 - along,
            _ => 0.0,
        };
        if share.is_finite() { share } else { 0.0 }
    }
}
