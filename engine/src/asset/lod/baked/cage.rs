//! The mesh that baked levels are made from: no seams, no materials, and two bones to a vertex.

use glam::{Affine3A, Vec3A};

use crate::asset::lod::posing::Frame;
use crate::asset::lod::probe::Face;
use crate::asset::lod::repertoire::ROOM;
use crate::asset::lod::thin::tidy;
use crate::asset::lod::{MorphOffset, PaletteInfluence};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub position: Vec3A,
    pub bones: [u32; 2],
    /// The weight of the second bone.
    pub share: f32,
    pub morphs: &'a [MorphOffset],
}

impl Node<'_> {
    /// The same with the two strongest of `pulls`.
    pub fn with_pulls(self, mut pulls: Vec<PaletteInfluence>) -> Self {
        tidy(&mut pulls, 2);
        let second = pulls.get(1).copied().unwrap_or(PaletteInfluence { weight: 0.0, ..pulls[0] });
        Self { bones: [pulls[0].entry, second.entry], share: second.weight, ..self }
    }

    pub fn pulls(&self) -> Vec<PaletteInfluence> {
        let mut pulls = vec![
            PaletteInfluence { entry: self.bones[0], weight: 1.0 - self.share },
            PaletteInfluence { entry: self.bones[1], weight: self.share },
        ];
        tidy(&mut pulls, 2);
        pulls
    }

    /// Moves it in bind space, but not out of [`ROOM`]. A step that has overflowed is not taken.
    pub fn shift(&mut self, step: Vec3A) {
        if step.is_finite() {
            self.position = (self.position + step).clamp(Vec3A::splat(-ROOM), Vec3A::splat(ROOM));
        }
    }

    /// About the most that either of its bones lengthens a step in `frame`.
    pub fn magnification(&self, frame: &Frame) -> f32 {
        let axes = self.matrices(frame).into_iter().flat_map(|matrix| [matrix.x_axis, matrix.y_axis, matrix.z_axis]);
        axes.map(Vec3A::length_squared).fold(0.0, f32::max).sqrt()
    }

    pub fn halfway(&self, other: &Self) -> Self {
        Self { position: self.position.midpoint(other.position), ..*self }
            .with_pulls([self.pulls(), other.pulls()].concat())
    }

    pub fn matrices<'f>(&self, frame: &'f Frame) -> [&'f Affine3A; 2] {
        [&frame.model_from_bind[self.bones[0] as usize], &frame.model_from_bind[self.bones[1] as usize]]
    }

    pub fn posed(&self, frame: &Frame) -> Vec3A {
        let (point, [first, second]) = (frame.morphed(self.position, self.morphs), self.matrices(frame));
        first.transform_point3a(point).lerp(second.transform_point3a(point), self.share)
    }
}

#[derive(Clone)]
pub(super) struct Cage<'a> {
    pub nodes: Vec<Node<'a>>,
    pub faces: Vec<Face>,
}

impl<'a> Cage<'a> {
    /// `faces` with only the nodes that they use.
    pub fn new(faces: impl IntoIterator<Item = Face>, node: impl Fn(u32) -> Node<'a>) -> Self {
        let (mut nodes, mut places) = (Vec::new(), std::collections::HashMap::new());
        let mut place = |corner: u32| {
            *places.entry(corner).or_insert_with(|| {
                nodes.push(node(corner));
                nodes.len() as u32 - 1
            })
        };
        let faces = faces.into_iter().map(|face| face.map(&mut place)).collect();
        Self { nodes, faces }
    }

    pub fn points(&self) -> Vec<Vec3A> {
        self.nodes.iter().map(|node| node.position).collect()
    }

    pub fn posed(&self, frame: &Frame) -> Vec<Vec3A> {
        self.nodes.iter().map(|node| node.posed(frame)).collect()
    }

    /// The faces around each node.
    pub fn fans(&self) -> Vec<Vec<u32>> {
        let mut fans = vec![Vec::new(); self.nodes.len()];
        for (face, index) in self.faces.iter().zip(0..) {
            face.iter().for_each(|&corner| fans[corner as usize].push(index));
        }
        fans
    }

    /// For each node, the first node of the connected piece that it is in.
    pub fn pieces(&self) -> Vec<u32> {
        let (fans, mut pieces) = (self.fans(), vec![u32::MAX; self.nodes.len()]);
        for first in 0..self.nodes.len() as u32 {
            let mut open = vec![first];
            while let Some(node) = open.pop() {
                if pieces[node as usize] == u32::MAX {
                    pieces[node as usize] = first;
                    open.extend(fans[node as usize].iter().flat_map(|&face| self.faces[face as usize]));
                }
            }
        }
        pieces
    }

    /// Each edge, lower node first, with the third corner of each face on it.
    pub fn edges(&self) -> Vec<([u32; 2], Vec<u32>)> {
        let sides = self.faces.iter().flat_map(|&[a, b, c]| [(a, b, c), (b, c, a), (c, a, b)]);
        let mut sides: Vec<_> = sides.map(|(a, b, c)| ([a.min(b), a.max(b)], c)).collect();
        sides.sort_unstable();
        sides.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|side| side.1).collect())).collect()
    }
}

/// The faces that merging the second of two nodes into the first touches.
pub(super) struct Patch {
    pub pair: [u32; 2],
    pub before: Vec<u32>,
    /// Those that remain, with their new corners.
    pub after: Vec<(u32, Face)>,
}

impl Patch {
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
