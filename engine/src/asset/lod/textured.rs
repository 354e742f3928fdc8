//! The finer LODs, which keep the model's materials, textures and seams. meshoptimizer's simplifier makes them.

use std::collections::{HashMap, HashSet};

use glam::{Vec2, Vec3, Vec3A};
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::posing::PalettePose;
use super::reference_views::ReferenceView;
use super::triangles::raster::CoverageMask;
use super::triangles::{area_normal, corners};
use super::weld::bits;
use super::{Lod, Vertex};

/// Above this many triangles, memory matters more than the attributes that steer collapses around joints.
const LARGE: usize = 200_000;
/// The weight of a vertex's displacement in each of a few poses, as an attribute for the simplifier. Its position has
/// weight 1.
const MOTION_WEIGHT: f32 = 0.8;
pub(super) const MOTION_POSES: usize = 3;
/// How many reference views are used to restore the covered area.
const AREA_VIEWS: usize = 12;

/// The positions at which parts meet. Vertices stay there, so that parts which are simplified apart leave no cracks.
#[derive(Default)]
pub(super) struct Borders(HashSet<[u32; 3]>);

impl Borders {
    pub fn between_parts(lod: &Lod) -> Self {
        let firsts = position_remap(lod).into_iter().map(|first| &lod.vertices[first as usize]);
        let shared = lod.vertices.iter().zip(firsts).filter(|(vertex, first)| vertex.owner.part != first.owner.part);
        Self::at(shared.map(|(vertex, _)| vertex.position))
    }

    pub fn at(positions: impl Iterator<Item = Vec3>) -> Self {
        Self(positions.map(|position| position.to_array().map(bits)).collect())
    }

    pub fn has(&self, vertex: &Vertex) -> bool {
        self.0.contains(&vertex.position.to_array().map(bits))
    }
}

/// For each vertex, the first one at the same position.
pub(super) fn position_remap(lod: &Lod) -> Vec<u32> {
    let mut firsts = HashMap::new();
    lod.vertices
        .iter()
        .zip(0..)
        .map(|(vertex, index)| *firsts.entry(vertex.position.to_array().map(bits)).or_insert(index))
        .collect()
}

/// The index of each vertex's pipeline key.
fn key_indices(lod: &Lod) -> Vec<usize> {
    let mut pipeline_keys = vec![0; lod.vertices.len()];
    for (pipeline_key, list) in lod.indices.iter().enumerate() {
        list.iter().for_each(|&index| pipeline_keys[index as usize] = pipeline_key);
    }
    pipeline_keys
}

/// Marks the vertices on attribute seams, which the simplifier must keep. A seam in the normals alone need not be kept.
fn seams(lod: &Lod, pipeline_keys: &[usize]) -> Vec<SimplifyVertex> {
    let attributes_of = |index: usize| {
        let Vertex { uvs, color, metallic, roughness, tint_weight, unlit, owner, tangent, .. } = lod.vertices[index];
        (pipeline_keys[index], uvs, color, metallic, roughness, tint_weight, unlit, owner, tangent.w)
    };
    let position_remap = position_remap(lod);
    let mut split = vec![false; position_remap.len()];
    position_remap
        .iter()
        .enumerate()
        .for_each(|(index, &first)| split[first as usize] |= attributes_of(index) != attributes_of(first as usize));
    position_remap
        .iter()
        .map(|&first| if split[first as usize] { SimplifyVertex::Protect } else { SimplifyVertex::None })
        .collect()
}

/// For each pipeline key, the length on the surface of a unit of texture coordinates.
fn uv_lengths(lod: &Lod) -> Vec<f32> {
    let points = lod.points();
    let length = |list: &Vec<u32>| {
        let (mut area, mut uv_area) = (0.0, 0.0);
        for &face in list.as_chunks::<3>().0 {
            let [a, b, c] = face.map(|corner| lod.vertices[corner as usize].uvs[0]);
            area += f64::from(area_normal(corners(&points, face)).length());
            uv_area += f64::from((b - a).perp_dot(c - a).abs());
        }
        if uv_area > 0.0 { ((area / uv_area).sqrt() as f32).clamp(1e-6, 2.0) } else { 1.0 }
    };
    lod.indices.iter().map(length).collect()
}

/// `lod` with about `target` triangles, if its seams allow that. Its `error` is an estimate, relative to its longest
/// side, which never falls.
pub(super) fn simplify(lod: &Lod, target: usize, frames: &[PalettePose], borders: &Borders) -> Lod {
    let (pipeline_keys, uv_lengths) = (key_indices(lod), uv_lengths(lod));
    let mut indices = lod.indices.concat();
    let frames = if indices.len() / 3 > LARGE { &[] } else { frames };
    // A fold in the shading or a change of colour is worth about as much as the distance that this LOD will stray.
    let shading = 0.7 / (target.max(1) as f32).sqrt();
    let mut weights =
        [vec![0.5 * shading; 3], vec![0.7; 4], vec![shading; 4], vec![MOTION_WEIGHT; 3 * frames.len()]].concat();
    let mut attributes = Vec::with_capacity(weights.len() * lod.vertices.len());
    for (vertex, &pipeline_key) in lod.vertices.iter().zip(&pipeline_keys) {
        attributes.extend(vertex.normal.to_array());
        attributes.extend(vertex.uvs.iter().flat_map(|uv| (uv * uv_lengths[pipeline_key]).to_array()));
        attributes.extend(vertex.color.to_array());
        attributes.extend(
            frames.iter().flat_map(|frame| (Vec3::from(frame.position(lod, vertex)) - vertex.position).to_array()),
        );
    }
    let stride = weights.len();
    for (column, weight) in weights.iter_mut().enumerate() {
        if attributes.iter().skip(column).step_by(stride).all(|&value| value == attributes[column]) {
            *weight = 0.0;
        }
    }
    let mut positions: Vec<[f32; 3]> = lod.vertices.iter().map(|vertex| vertex.position.into()).collect();
    let options = SimplifyOptions::Permissive | SimplifyOptions::Prune | SimplifyOptions::RegularizeLight;
    let (mut locks, mut error) = (seams(lod, &pipeline_keys), 0.0);
    for (lock, _) in locks.iter_mut().zip(&lod.vertices).filter(|(_, vertex)| borders.has(vertex)) {
        *lock = SimplifyVertex::Lock;
    }
    let count = meshopt::simplify_with_update(
        &mut indices,
        &mut positions,
        &mut attributes,
        &weights,
        4 * stride,
        Some(&locks),
        3 * target,
        0.1,
        options,
        Some(&mut error),
    );
    let mut simpler =
        Lod { error: lod.error.max(error), indices: vec![Vec::new(); lod.indices.len()], ..Lod::default() };
    let mut remap = vec![None; lod.vertices.len()];
    for face in indices[..count].as_chunks::<3>().0 {
        for index in face.map(|corner| corner as usize) {
            let new_index = *remap[index].get_or_insert_with(|| {
                let old = &lod.vertices[index];
                let new = updated(
                    old,
                    positions[index].into(),
                    &attributes[index * stride..],
                    uv_lengths[pipeline_keys[index]],
                );
                simpler.push(new, lod.influences_of(old), lod.morphs_of(old))
            });
            simpler.indices[pipeline_keys[face[0] as usize]].push(new_index);
        }
    }
    simpler
}

/// A vertex with the position, the normal and the texture coordinates that the simplifier solved for. Its colour stays
/// as it was: solving for that overshoots at the edges of materials.
fn updated(old: &Vertex, position: Vec3, attributes: &[f32], uv_length: f32) -> Vertex {
    let normal =
        if old.normal == Vec3::ZERO { Vec3::ZERO } else { Vec3::from_slice(attributes).normalize_or(old.normal) };
    let uv = |set: usize| Vec2::from_slice(&attributes[3 + 2 * set..]) / uv_length;
    let uvs = [0, 1].map(|set| if uv(set).is_finite() { uv(set) } else { old.uvs[set] });
    Vertex { position: if position.is_finite() { position } else { old.position }, normal, uvs, ..old.clone() }
}

/// The pixels that `lod` covers in some of `views`, with nothing cut out or culled.
pub(super) fn covered_area(lod: &Lod, frames: &[PalettePose], views: &[ReferenceView]) -> f32 {
    let faces = lod.faces();
    let area =
        |view: &ReferenceView| CoverageMask::of(&view.camera.project(&frames[view.frame].points(lod)), &faces).area();
    views.iter().take(AREA_VIEWS).map(area).sum()
}

/// Moves `lod`'s surface outwards, by no more than its error, until `area` gives `wanted`. Returns the ratio reached.
pub(super) fn inflate(lod: &mut Lod, wanted: f32, area: impl Fn(&Lod) -> f32) -> f32 {
    let before = area(lod) / wanted;
    if (before - 1.0).abs() < 0.005 {
        return before;
    }
    let (points, position_remap) = (lod.points(), position_remap(lod));
    let mut normals = vec![Vec3A::ZERO; points.len()];
    for face in lod.faces() {
        face.iter().for_each(|&corner| {
            normals[position_remap[corner as usize] as usize] += area_normal(corners(&points, face))
        });
    }
    let error = lod.error;
    let mut area_at = |distance: f32| {
        for ((vertex, &point), &first) in lod.vertices.iter_mut().zip(&points).zip(&position_remap) {
            vertex.position = (point + normals[first as usize].normalize_or_zero() * distance).into();
        }
        area(lod) / wanted
    };
    let trial = error / 4.0;
    let gain = area_at(trial) - before;
    area_at(if gain.abs() > 1e-3 { (trial * (1.0 - before) / gain).clamp(-error, error) } else { 0.0 })
}
