//! One step of Catmull-Clark subdivision, of positions and weights together.
//!
//! An edge between two materials is a crease: it follows its own B-spline, so colour borders stay crisp and smooth.

use std::array;
use std::collections::BTreeMap;

use crate::mesh::{Mesh, Vertex};
use crate::weights::Weights;

struct Edge {
    ends: [usize; 2],
    faces: [usize; 2],
    is_crease: bool,
}

/// Smooths a closed cage. The result lists the moved vertices, then one for each face, then one for each edge.
pub fn subdivide<M: Copy + PartialEq>(cage: &Mesh<M>) -> Mesh<M> {
    let edges = edges(cage);
    let centres: Vec<Vertex> =
        cage.faces.iter().map(|face| mix(face.corners.iter().map(|&corner| (cage.vertices[corner], 1.0)))).collect();

    let mut smooth = Mesh::default();
    smooth.vertices.extend((0..cage.vertices.len()).map(|index| moved_vertex(cage, &centres, &edges, index)));
    smooth.vertices.extend(&centres);
    let mut midpoints = BTreeMap::new();
    for edge in &edges {
        let [a, b] = edge.ends;
        midpoints.extend([((a, b), smooth.vertices.len()), ((b, a), smooth.vertices.len())]);
        let sides = edge.faces.map(|face| (centres[face], f32::from(!edge.is_crease)));
        smooth.vertices.push(mix([(cage.vertices[a], 1.0), (cage.vertices[b], 1.0)].into_iter().chain(sides)));
    }
    for (index, face) in cage.faces.iter().enumerate() {
        for (before, after) in face.edges().zip(face.edges().skip(1).chain(face.edges())) {
            smooth.face([after.0, midpoints[&after], cage.vertices.len() + index, midpoints[&before]], face.material);
        }
    }
    smooth
}

fn edges<M: PartialEq>(cage: &Mesh<M>) -> Vec<Edge> {
    let face_of: BTreeMap<_, _> =
        cage.faces.iter().enumerate().flat_map(|(index, face)| face.edges().map(move |edge| (edge, index))).collect();
    let edge = |&(a, b): &(usize, usize)| {
        let faces = [face_of[&(a, b)], *face_of.get(&(b, a)).expect("the cage is closed")];
        Edge { ends: [a, b], faces, is_crease: cage.faces[faces[0]].material != cage.faces[faces[1]].material }
    };
    face_of.keys().filter(|(a, b)| a < b).map(edge).collect()
}

fn moved_vertex<M>(cage: &Mesh<M>, centres: &[Vertex], edges: &[Edge], index: usize) -> Vertex {
    let own = cage.vertices[index];
    let spokes: Vec<&Edge> = edges.iter().filter(|edge| edge.ends.contains(&index)).collect();
    let far_end = |edge: &Edge| (cage.vertices[edge.ends[usize::from(edge.ends[0] == index)]], 1.0);
    match spokes.iter().filter(|edge| edge.is_crease).collect::<Vec<_>>()[..] {
        [] if !spokes.is_empty() => {
            let valence = spokes.len() as f32;
            // Each face is met from two of the spokes.
            let faces = spokes.iter().flat_map(|edge| edge.faces.map(|face| (centres[face], 0.5)));
            mix(spokes.iter().map(|edge| far_end(edge)).chain(faces).chain([(own, valence * (valence - 2.0))]))
        }
        [a, b] => mix([far_end(a), (own, 6.0), far_end(b)]),
        _ => own,
    }
}

/// The weighted mean of some vertices.
pub fn mix(terms: impl IntoIterator<Item = (Vertex, f32)>) -> Vertex {
    let terms: Vec<_> = terms.into_iter().collect();
    let total: f32 = terms.iter().map(|(_, share)| share).sum();
    let weight = |joint: usize| terms.iter().map(|(vertex, share)| vertex.weights.0[joint] * share / total).sum();
    Vertex {
        position: terms.iter().map(|(vertex, share)| vertex.position * (share / total)).sum(),
        weights: Weights(array::from_fn(weight)),
        normal: None,
        colour: terms.iter().map(|(vertex, share)| vertex.colour * (share / total)).sum(),
    }
}
