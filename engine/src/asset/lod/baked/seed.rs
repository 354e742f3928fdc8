//! The first cage: a model's triangles, welded across every seam.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::cage::{Cage, Node};
use crate::asset::lod::probe::Face;
use crate::asset::lod::probe::spots::inside;
use crate::asset::lod::study::Surface;
use crate::asset::lod::weld::bits;

/// A cage of about `target` faces, or fewer.
pub(super) fn seed<'a>(surface: &Surface<'a>, target: usize) -> Cage<'a> {
    let level = surface.level;
    let node = |index: u32| {
        let vertex = &level.vertices[index as usize];
        let node =
            Node { position: vertex.position.into(), bones: [0; 2], share: 0.0, morphs: level.morphs_of(vertex) };
        node.with_pulls(level.influences_of(vertex).to_vec())
    };
    let faces: Vec<Face> = (0..surface.faces.len())
        .filter(|&face| is_partly_there(surface, face))
        .map(|face| surface.faces[face])
        .collect();
    let positions: Vec<Vec3> = level.vertices.iter().map(|vertex| vertex.position).collect();
    // Parts that touch but follow different bones stay apart.
    let mut firsts = HashMap::new();
    let mut weld = |&index: &u32| {
        let vertex = &level.vertices[index as usize];
        *firsts.entry((vertex.position.to_array().map(bits), level.influences_of(vertex)[0].entry)).or_insert(index)
    };
    let indices: Vec<u32> = faces.as_flattened().iter().map(&mut weld).collect();
    Cage::new(reduce(&indices, &positions, target), node)
}

fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0).expect("whole vertices")
}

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

fn is_partly_there(surface: &Surface, face: usize) -> bool {
    (0..16).any(|index| surface.is_there(face, || inside(index)))
}
