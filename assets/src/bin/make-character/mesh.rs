//! A polygon mesh that grows ring by ring.
//!
//! A ring runs anticlockwise about the direction in which the surface grows, which makes its faces look outwards.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::material::Material;
use crate::skeleton::Side;
use crate::weights::{Field, Weights};

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub weights: Weights,
    /// Set where the exact normal is known; otherwise the faces around the vertex decide.
    pub normal: Option<Vec3>,
    /// Linear, and multiplied into the material's colour. Only the population's files store it.
    pub colour: Vec3,
}

pub struct Face<M> {
    pub corners: Vec<usize>,
    pub material: M,
}

impl<M> Face<M> {
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }
}

pub type Ring = Vec<usize>;

/// `M` is what a face is made of. A border between two of them is a crease.
pub struct Mesh<M = Material> {
    pub vertices: Vec<Vertex>,
    pub faces: Vec<Face<M>>,
}

impl<M> Default for Mesh<M> {
    fn default() -> Self {
        Self { vertices: Vec::new(), faces: Vec::new() }
    }
}

/// `count` points round the unit circle, anticlockwise from +X.
pub fn circle(count: usize) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| Vec2::from_angle(TAU * index as f32 / count as f32))
}

impl<M: Copy> Mesh<M> {
    pub fn vertex(&mut self, position: Vec3, field: Field) -> usize {
        self.vertices.push(Vertex { position, weights: field(position), normal: None, colour: Vec3::ONE });
        self.vertices.len() - 1
    }

    pub fn ring(&mut self, points: impl IntoIterator<Item = Vec3>, field: Field) -> Ring {
        points.into_iter().map(|point| self.vertex(point, field)).collect()
    }

    pub fn face(&mut self, corners: impl Into<Vec<usize>>, material: M) {
        self.faces.push(Face { corners: corners.into(), material });
    }

    /// Joins two open rows of equal length with quadrilaterals.
    pub fn strip(&mut self, from: &[usize], to: &[usize], material: M) {
        for (a, b) in from.windows(2).zip(to.windows(2)) {
            self.face([a[0], a[1], b[1], b[0]], material);
        }
    }

    /// Grows the surface from `ring` to `next`, which may have more vertices and then takes its place.
    pub fn grow(&mut self, ring: &mut Ring, next: Ring, material: M) {
        let across = |index: usize| (index * next.len() + ring.len() / 2) / ring.len();
        for index in 0..ring.len() {
            let mut corners = vec![ring[index], ring[(index + 1) % ring.len()]];
            corners.extend((across(index)..=across(index + 1)).rev().map(|far| next[far % next.len()]));
            self.face(corners, material);
        }
        *ring = next;
    }

    /// Ends the surface at `ring` with a fan of triangles.
    pub fn close(&mut self, ring: &[usize], tip: usize, material: M) {
        for index in 0..ring.len() {
            self.face([ring[index], ring[(index + 1) % ring.len()], tip], material);
        }
    }

    /// Ends the surface at a ring of even length with rungs across it, from its first vertex to the opposite one.
    /// Unlike a fan, this suits a ring that is long and curved.
    pub fn close_flat(&mut self, ring: &[usize], material: M) {
        let count = ring.len();
        for index in 0..count / 2 {
            let mut corners =
                vec![ring[(count - index) % count], ring[index], ring[index + 1], ring[count - index - 1]];
            corners.dedup();
            self.face(corners, material);
        }
    }

    /// Removes every face that has all these corners, to make an opening for a limb.
    pub fn cut(&mut self, corners: &[usize]) {
        self.faces.retain(|face| !corners.iter().all(|corner| face.corners.contains(corner)));
    }

    /// Adds the right half to a left half. Vertices at exactly x = 0 join the two.
    pub fn mirror(&mut self) {
        let twins: Vec<usize> = (0..self.vertices.len()).map(|index| self.twin(index)).collect();
        for index in 0..self.faces.len() {
            let corners: Ring = self.faces[index].corners.iter().rev().map(|&corner| twins[corner]).collect();
            self.face(corners, self.faces[index].material);
        }
    }

    fn twin(&mut self, index: usize) -> usize {
        let Vertex { position, weights, normal, colour } = self.vertices[index];
        if position.x == 0.0 {
            return index;
        }
        let flip = |vector| Side::Right.point(vector);
        self.vertices.push(Vertex {
            position: flip(position),
            weights: weights.mirrored(),
            normal: normal.map(flip),
            colour,
        });
        self.vertices.len() - 1
    }
}
