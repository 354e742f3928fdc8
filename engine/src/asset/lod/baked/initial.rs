//! The first proxy mesh of a chain: the model's triangles, welded across every seam and simplified by meshoptimizer.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::proxy::{ProxyMesh, ProxyVertex};
use crate::asset::lod::surface::Surface;
use crate::asset::lod::triangles::Face;
use crate::asset::lod::triangles::samples::inside;
use crate::asset::lod::weld::bits;

/// A proxy mesh of about `target` faces, or fewer.
pub(super) fn build<'a>(surface: &Surface<'a>, target: usize) -> ProxyMesh<'a> {
    let lod = surface.lod;
    let proxy_vertex = |index: u32| {
        let vertex = &lod.vertices[index as usize];
        let unbound =
            ProxyVertex { position: vertex.position.into(), bones: [0; 2], share: 0.0, morphs: lod.morphs_of(vertex) };
        unbound.with_influences(lod.influences_of(vertex).to_vec())
    };
    let faces: Vec<Face> = (0..surface.faces.len())
        .filter(|&face| is_partly_opaque(surface, face))
        .map(|face| surface.faces[face])
        .collect();
    let positions: Vec<Vec3> = lod.vertices.iter().map(|vertex| vertex.position).collect();
    // Parts that touch but follow different bones stay apart.
    let mut firsts = HashMap::new();
    let mut weld = |&index: &u32| {
        let vertex = &lod.vertices[index as usize];
        *firsts.entry((vertex.position.to_array().map(bits), lod.influences_of(vertex)[0].entry)).or_insert(index)
    };
    let indices: Vec<u32> = faces.as_flattened().iter().map(&mut weld).collect();
    ProxyMesh::new(reduce(&indices, &positions, target), proxy_vertex)
}

fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0).expect("whole vertices")
}

/// Simplifies to about `target` faces. Where topology leaves more than twice as many, it is ignored.
fn reduce(indices: &[u32], positions: &[Vec3], target: usize) -> Vec<Face> {
    let options = SimplifyOptions::Permissive | SimplifyOptions::RegularizeLight | SimplifyOptions::Sparse;
    let mut indices =
        meshopt::simplify(&distinct(indices).concat(), &adapter(positions), 3 * target, 0.02, options, None);
    if indices.len() > 6 * target {
        indices = meshopt::simplify_sloppy(&indices, &adapter(positions), 6 * target, 1.0, None);
    }
    distinct(&indices)
}

/// One face for each set of three distinct corners.
fn distinct(indices: &[u32]) -> Vec<Face> {
    let mut known = HashSet::new();
    let is_new = |face: &Face| {
        let mut sorted = *face;
        sorted.sort_unstable();
        sorted[0] != sorted[1] && sorted[1] != sorted[2] && known.insert(sorted)
    };
    indices.as_chunks::<3>().0.iter().copied().filter(is_new).collect()
}

/// Whether any of a few points on the face passes the alpha test.
fn is_partly_opaque(surface: &Surface, face: usize) -> bool {
    (0..16).any(|index| surface.passes_alpha_test(face, || inside(index)))
}
