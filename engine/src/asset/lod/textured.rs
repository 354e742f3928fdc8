//! The finer levels, which keep the model's materials, textures and seams. meshoptimizer makes them.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec3A};
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::posing::Frame;
use super::probe::raster::Mask;
use super::probe::{corners, cross};
use super::study::Sight;
use super::weld::bits;
use super::{Level, Vertex};

/// Above this many triangles, memory matters more than the attributes that steer collapses around joints.
const LARGE: usize = 200_000;
/// How much a vertex's travel in each of a few poses counts beside its position.
const MOTION_WEIGHT: f32 = 0.8;
pub(super) const MOTION_POSES: usize = 3;
/// The sights on which the covered area is restored.
const AREA_SIGHTS: usize = 12;

/// For each vertex, the first one at the same position.
fn twins(level: &Level) -> Vec<u32> {
    let mut firsts = HashMap::new();
    level
        .vertices
        .iter()
        .zip(0..)
        .map(|(vertex, index)| *firsts.entry(vertex.position.to_array().map(bits)).or_insert(index))
        .collect()
}

fn styles_of_vertices(level: &Level) -> Vec<usize> {
    let mut pipeline_keys = vec![0; level.vertices.len()];
    for (pipeline_key, list) in level.indices.iter().enumerate() {
        list.iter().for_each(|&index| pipeline_keys[index as usize] = pipeline_key);
    }
    pipeline_keys
}

/// Marks the seams that must survive: all but those of normals.
fn seams(level: &Level, pipeline_keys: &[usize]) -> Vec<SimplifyVertex> {
    let look = |index: usize| {
        let Vertex { uvs, color, metallic, roughness, tint_weight, unlit, owner, tangent, .. } = level.vertices[index];
        (pipeline_keys[index], uvs, color, metallic, roughness, tint_weight, unlit, owner, tangent.w)
    };
    let twins = twins(level);
    let mut split = vec![false; twins.len()];
    twins.iter().enumerate().for_each(|(index, &twin)| split[twin as usize] |= look(index) != look(twin as usize));
    twins
        .iter()
        .map(|&twin| if split[twin as usize] { SimplifyVertex::Protect } else { SimplifyVertex::None })
        .collect()
}

/// For each pipeline key, the length on the surface of a unit of texture coordinates.
fn uv_lengths(level: &Level) -> Vec<f32> {
    let points = level.points();
    let length = |list: &Vec<u32>| {
        let (mut area, mut uv_area) = (0.0, 0.0);
        for &face in list.as_chunks::<3>().0 {
            let [a, b, c] = face.map(|corner| level.vertices[corner as usize].uvs[0]);
            area += f64::from(cross(corners(&points, face)).length());
            uv_area += f64::from((b - a).perp_dot(c - a).abs());
        }
        if uv_area > 0.0 { ((area / uv_area).sqrt() as f32).clamp(1e-6, 2.0) } else { 1.0 }
    };
    level.indices.iter().map(length).collect()
}

/// `level` with about `target` triangles, if its seams allow that. Its `error` is an estimate, which never falls.
pub(super) fn simplify(level: &Level, target: usize, frames: &[Frame]) -> Level {
    let (pipeline_keys, uv_lengths) = (styles_of_vertices(level), uv_lengths(level));
    let mut indices = level.indices.concat();
    let frames = if indices.len() / 3 > LARGE { &[] } else { frames };
    // A fold in the shading or a change of colour is worth about as much as the distance that this level will stray.
    let shading = 0.7 / (target.max(1) as f32).sqrt();
    let mut weights =
        [vec![0.5 * shading; 3], vec![0.7; 4], vec![shading; 4], vec![MOTION_WEIGHT; 3 * frames.len()]].concat();
    let mut attributes = Vec::with_capacity(weights.len() * level.vertices.len());
    for (vertex, &pipeline_key) in level.vertices.iter().zip(&pipeline_keys) {
        attributes.extend(vertex.normal.to_array());
        attributes.extend(vertex.uvs.iter().flat_map(|uv| (uv * uv_lengths[pipeline_key]).to_array()));
        attributes.extend(vertex.color.to_array());
        attributes.extend(
            frames.iter().flat_map(|frame| (Vec3::from(frame.position(level, vertex)) - vertex.position).to_array()),
        );
    }
    let stride = weights.len();
    for (column, weight) in weights.iter_mut().enumerate() {
        if attributes.iter().skip(column).step_by(stride).all(|&value| value == attributes[column]) {
            *weight = 0.0;
        }
    }
    let mut positions: Vec<[f32; 3]> = level.vertices.iter().map(|vertex| vertex.position.into()).collect();
    let options = SimplifyOptions::Permissive | SimplifyOptions::Prune | SimplifyOptions::RegularizeLight;
    let (locks, mut error) = (seams(level, &pipeline_keys), 0.0);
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
        Level { error: level.error.max(error), indices: vec![Vec::new(); level.indices.len()], ..Level::default() };
    let mut places = vec![None; level.vertices.len()];
    for face in indices[..count].as_chunks::<3>().0 {
        for index in face.map(|corner| corner as usize) {
            let place = *places[index].get_or_insert_with(|| {
                let old = &level.vertices[index];
                let new = updated(
                    old,
                    positions[index].into(),
                    &attributes[index * stride..],
                    uv_lengths[pipeline_keys[index]],
                );
                simpler.push(new, level.influences_of(old), level.morphs_of(old))
            });
            simpler.indices[pipeline_keys[face[0] as usize]].push(place);
        }
    }
    simpler
}

/// Colours stay as they were: solving for them overshoots at the edges of materials.
fn updated(old: &Vertex, position: Vec3, attributes: &[f32], uv_length: f32) -> Vertex {
    let normal =
        if old.normal == Vec3::ZERO { Vec3::ZERO } else { Vec3::from_slice(attributes).normalize_or(old.normal) };
    let uv = |set: usize| Vec2::from_slice(&attributes[3 + 2 * set..]) / uv_length;
    let uvs = [0, 1].map(|set| if uv(set).is_finite() { uv(set) } else { old.uvs[set] });
    Vertex { position: if position.is_finite() { position } else { old.position }, normal, uvs, ..old.clone() }
}

/// The pixels that `level` covers in some of `sights`, with nothing cut out or culled.
pub(super) fn covered_area(level: &Level, frames: &[Frame], sights: &[Sight]) -> f32 {
    let faces = level.faces();
    let area = |sight: &Sight| Mask::of(&sight.camera.project(&frames[sight.frame].points(level)), &faces).area();
    sights.iter().take(AREA_SIGHTS).map(area).sum()
}

/// Moves `level`'s surface outwards, by no more than its error, until `area` gives `wanted`. Returns the ratio reached.
pub(super) fn inflate(level: &mut Level, wanted: f32, area: impl Fn(&Level) -> f32) -> f32 {
    let before = area(level) / wanted;
    if (before - 1.0).abs() < 0.005 {
        return before;
    }
    let (points, twins) = (level.points(), twins(level));
    let mut normals = vec![Vec3A::ZERO; points.len()];
    for face in level.faces() {
        face.iter().for_each(|&corner| normals[twins[corner as usize] as usize] += cross(corners(&points, face)));
    }
    let error = level.error;
    let mut try_out = |distance: f32| {
        for ((vertex, &point), &twin) in level.vertices.iter_mut().zip(&points).zip(&twins) {
            vertex.position = (point + normals[twin as usize].normalize_or_zero() * distance).into();
        }
        area(level) / wanted
    };
    let trial = error / 4.0;
    let gain = try_out(trial) - before;
    try_out(if gain.abs() > 1e-3 { (trial * (1.0 - before) / gain).clamp(-error, error) } else { 0.0 })
}
