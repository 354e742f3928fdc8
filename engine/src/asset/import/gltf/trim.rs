//! Removes the vertices that a primitive does not use.
//!
//! VRM exporters give each of hundreds of strands of hair the vertex list of the whole head. A mesh normally keeps its
//! accessor's numbering, and is trimmed only if the file would otherwise pass the limit on vertices.

use std::borrow::Cow;

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;

use super::buffers::File;
use super::document::size;
use super::hierarchy::Hierarchy;
use crate::model::Mesh;

/// Whether the primitives that the scene draws, each with its whole accessor, are past the limit on vertices.
pub(super) fn is_needed(file: &File, hierarchy: &Hierarchy) -> bool {
    let vertices = |primitive: &Primitive| {
        let accessor = primitive.attributes.get(&Checked::Valid(Semantic::Positions))?;
        Some(size(file.root.accessors.get(accessor.value())?.count))
    };
    let of_mesh = |mesh: &gltf::json::Mesh| mesh.primitives.iter().filter_map(vertices).fold(0, usize::saturating_add);
    let counts: Vec<usize> = file.root.meshes.iter().map(of_mesh).collect();
    let drawn = hierarchy.scene.iter().filter_map(|&(node, _)| counts.get(file.root.nodes[node].mesh?.value()));
    drawn.copied().fold(0, usize::saturating_add) > file.context.budget.limits.vertices
}

/// Keeps the vertices that the mesh's indices name, in their order. The indices must be in range.
pub(super) fn unused_vertices(mesh: &mut Mesh) {
    let mut kept = mesh.indices.clone();
    kept.sort_unstable();
    kept.dedup();
    if kept.is_empty() {
        kept.push(0);
    }
    mesh.indices.iter_mut().for_each(|index| *index = kept.partition_point(|it| it < index) as u32);
    let vertices = mesh.positions.len();
    pick(&mut mesh.positions, vertices, &kept);
    pick(&mut mesh.normals, vertices, &kept);
    pick(&mut mesh.tangents, vertices, &kept);
    pick(&mut mesh.colors, vertices, &kept);
    pick(&mut mesh.influences, vertices, &kept);
    mesh.uvs.iter_mut().for_each(|uvs| pick(uvs, vertices, &kept));
    for target in &mut mesh.morph_targets {
        let (count, picked) = if target.vertices.is_empty() {
            (vertices, Cow::from(&kept))
        } else {
            let renumbered = (0..)
                .zip(&target.vertices)
                .filter_map(|(at, vertex)| Some((at, kept.binary_search(vertex).ok()? as u32)));
            let (picked, renumbered): (Vec<u32>, _) = renumbered.unzip();
            (std::mem::replace(&mut target.vertices, renumbered).len(), picked.into())
        };
        for list in [&mut target.positions, &mut target.normals, &mut target.tangents] {
            pick(list, count, &picked);
        }
    }
}

/// Keeps the items of the `kept` vertices. `list` has the same number of items, maybe none, for each of `vertices`.
fn pick<T: Copy>(list: &mut Vec<T>, vertices: usize, kept: &[u32]) {
    let each = list.len() / vertices;
    *list = kept.iter().flat_map(|&vertex| &list[vertex as usize * each..][..each]).copied().collect();
}
