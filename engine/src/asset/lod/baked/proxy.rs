//! The proxy mesh that baked LODs are made from. It has no seams and no materials, and each vertex has two bones.

use glam::{Affine3A, Vec3A};

use crate::asset::lod::posing::PalettePose;
use crate::asset::lod::prune::keep_strongest;
use crate::asset::lod::sample_poses::MAX_COORDINATE;
use crate::asset::lod::triangles::Face;
use crate::asset::lod::{MorphOffset, PaletteInfluence};

#[derive(Clone, Copy)]
pub(super) struct ProxyVertex<'a> {
    /// In unit space, before morphs and skinning.
    pub position: Vec3A,
    pub bones: [u32; 2],
    /// The weight of the second bone.
    pub share: f32,
    pub morphs: &'a [MorphOffset],
}

impl ProxyVertex<'_> {
    /// A copy that is bound by the two strongest of `influences`.
    pub fn with_influences(self, mut influences: Vec<PaletteInfluence>) -> Self {
        keep_strongest(&mut influences, 2);
        let second = influences.get(1).copied().unwrap_or(PaletteInfluence { weight: 0.0, ..influences[0] });
        Self { bones: [influences[0].entry, second.entry], share: second.weight, ..self }
    }

    /// Its bones as one or two influences, the stronger first.
    pub fn influences(&self) -> Vec<PaletteInfluence> {
        let mut influences = vec![
            PaletteInfluence { entry: self.bones[0], weight: 1.0 - self.share },
            PaletteInfluence { entry: self.bones[1], weight: self.share },
        ];
        keep_strongest(&mut influences, 2);
        influences
    }

    /// Moves it in bind space, but not out of [`MAX_COORDINATE`]. A step that has overflowed is not taken.
    pub fn shift(&mut self, step: Vec3A) {
        if step.is_finite() {
            self.position = (self.position + step).clamp(Vec3A::splat(-MAX_COORDINATE), Vec3A::splat(MAX_COORDINATE));
        }
    }

    /// About the most that either of its bones lengthens a step in `frame`.
    pub fn magnification(&self, frame: &PalettePose) -> f32 {
        let axes = self.matrices(frame).into_iter().flat_map(|matrix| [matrix.x_axis, matrix.y_axis, matrix.z_axis]);
        axes.map(Vec3A::length_squared).fold(0.0, f32::max).sqrt()
    }

    /// The vertex at the midpoint of two, with the strongest influences of both and the morphs of this one.
    pub fn halfway(&self, other: &Self) -> Self {
        Self { position: self.position.midpoint(other.position), ..*self }
            .with_influences([self.influences(), other.influences()].concat())
    }

    pub fn matrices<'f>(&self, frame: &'f PalettePose) -> [&'f Affine3A; 2] {
        [&frame.model_from_bind[self.bones[0] as usize], &frame.model_from_bind[self.bones[1] as usize]]
    }

    pub fn posed(&self, frame: &PalettePose) -> Vec3A {
        let (point, [first, second]) = (frame.morphed(self.position, self.morphs), self.matrices(frame));
        first.transform_point3a(point).lerp(second.transform_point3a(point), self.share)
    }
}

#[derive(Clone)]
pub(super) struct ProxyMesh<'a> {
    pub vertices: Vec<ProxyVertex<'a>>,
    pub faces: Vec<Face>,
}

impl<'a> ProxyMesh<'a> {
    /// A mesh of `faces`, renumbered to have only the vertices that they use. `vertex` gives the vertex at an old index.
    pub fn new(faces: impl IntoIterator<Item = Face>, vertex: impl Fn(u32) -> ProxyVertex<'a>) -> Self {
        let (mut vertices, mut remap) = (Vec::new(), std::collections::HashMap::new());
        let mut renumber = |corner: u32| {
            *remap.entry(corner).or_insert_with(|| {
                vertices.push(vertex(corner));
                vertices.len() as u32 - 1
            })
        };
        let faces = faces.into_iter().map(|face| face.map(&mut renumber)).collect();
        Self { vertices, faces }
    }

    pub fn points(&self) -> Vec<Vec3A> {
        self.vertices.iter().map(|vertex| vertex.position).collect()
    }

    pub fn posed(&self, frame: &PalettePose) -> Vec<Vec3A> {
        self.vertices.iter().map(|vertex| vertex.posed(frame)).collect()
    }

    /// The faces around each vertex.
    pub fn fans(&self) -> Vec<Vec<u32>> {
        let mut fans = vec![Vec::new(); self.vertices.len()];
        for (face, index) in self.faces.iter().zip(0..) {
            face.iter().for_each(|&corner| fans[corner as usize].push(index));
        }
        fans
    }

    /// For each vertex, the lowest index in its connected component.
    pub fn components(&self) -> Vec<u32> {
        let (fans, mut components) = (self.fans(), vec![u32::MAX; self.vertices.len()]);
        for first in 0..self.vertices.len() as u32 {
            let mut stack = vec![first];
            while let Some(vertex) = stack.pop() {
                if components[vertex as usize] == u32::MAX {
                    components[vertex as usize] = first;
                    stack.extend(fans[vertex as usize].iter().flat_map(|&face| self.faces[face as usize]));
                }
            }
        }
        components
    }

    /// Every edge, once.
    pub fn edges(&self) -> Vec<Edge> {
        let half_edges = self.faces.iter().flat_map(|&[a, b, c]| [(a, b, c), (b, c, a), (c, a, b)]);
        let mut half_edges: Vec<_> = half_edges.map(|(a, b, c)| ([a.min(b), a.max(b)], c)).collect();
        half_edges.sort_unstable();
        let edge = |same: &[([u32; 2], u32)]| Edge {
            ends: same[0].0,
            opposites: same.iter().map(|half_edge| half_edge.1).collect(),
        };
        half_edges.chunk_by(|a, b| a.0 == b.0).map(edge).collect()
    }
}

pub(super) struct Edge {
    /// The lower index comes first.
    pub ends: [u32; 2],
    /// The third corner of each face on the edge.
    pub opposites: Vec<u32>,
}

/// What merging the second vertex of `pair` into the first does to the faces around them.
pub(super) struct EdgeCollapse {
    pub pair: [u32; 2],
    /// The faces that have either vertex.
    pub before: Vec<u32>,
    /// Those of them that remain, each with its new corners. Degenerate faces go, and so do two that come to lie back
    /// to back.
    pub after: Vec<(u32, Face)>,
}

impl EdgeCollapse {
    pub fn new(faces: &[Face], fans: &[Vec<u32>], [a, b]: [u32; 2]) -> Self {
        let mut before = fans[a as usize].clone();
        before.extend(fans[b as usize].iter().filter(|&&face| !faces[face as usize].contains(&a)));
        let mut after: Vec<(u32, Face)> = Vec::with_capacity(before.len());
        for &index in &before {
            let mut face = faces[index as usize].map(|corner| if corner == b { a } else { corner });
            let first = face.iter().position(|&corner| corner == a).unwrap_or(0);
            face.rotate_left(first);
            if let Some(back) = after.iter().position(|(_, other)| *other == [a, face[2], face[1]]) {
                after.swap_remove(back);
            } else if face[1] != a && face[2] != a {
                after.push((index, face));
            }
        }
        Self { pair: [a, b], before, after }
    }
}
