//! Turns the polygon mesh into indexed triangles, one primitive for each material.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::material::Material;
use crate::mesh::Mesh;

pub struct Primitive<M = Material> {
    pub material: M,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub joints: Vec<[u8; 4]>,
    pub weights: Vec<[u8; 4]>,
    pub indices: Vec<u16>,
}

/// A vertex on a border appears in both primitives, with the same position and weights but each side's own normal.
pub fn split_by_material(mesh: &Mesh) -> Vec<Primitive> {
    Material::ALL.into_iter().map(|material| primitive(mesh, material)).collect()
}

fn primitive(mesh: &Mesh, material: Material) -> Primitive {
    let mut slots = BTreeMap::new();
    let (mut vertices, mut normals, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for face in mesh.faces.iter().filter(|face| face.material == material) {
        let position = |corner: usize| mesh.vertices[corner].position - mesh.vertices[face.corners[0]].position;
        let area: Vec3 = face.edges().map(|(a, b)| position(a).cross(position(b))).sum();
        for &corner in &face.corners {
            let slot = *slots.entry(corner).or_insert_with(|| {
                vertices.push(mesh.vertices[corner]);
                normals.push(Vec3::ZERO);
                vertices.len() - 1
            });
            // The exact normals are the skin's: along the hairline, the hair works out its own.
            normals[slot] += vertices[slot].normal.filter(|_| material == Material::Skin).unwrap_or(area);
        }
        for pair in face.corners[1..].windows(2) {
            let triangle = [face.corners[0], pair[0], pair[1]];
            indices.extend(triangle.map(|corner| u16::try_from(slots[&corner]).expect("indices fit 16 bits")));
        }
    }
    let (joints, weights) = vertices.iter().map(|vertex| vertex.weights.strongest()).unzip();
    let positions = vertices.iter().map(|vertex| vertex.position).collect();
    Primitive {
        material,
        positions,
        normals: normals.into_iter().map(Vec3::normalize).collect(),
        joints,
        weights,
        indices,
    }
}
