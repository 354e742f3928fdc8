//! Repairs the defects that have one sensible fix. Everything here runs on data that has passed its checks.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Quat, Vec3};

use super::check::skin_joint_counts;
use super::{Clip, Data, Influence, Interpolation, Light, LightKind, Material, Mesh, Topology, Track};
use crate::text::{Warnings, label};

/// A sum or length within this of 1 is repaired without a warning, since rounding to 8 bits is off by as much.
const ROUNDING: f64 = 0.009;

/// A sum or length within this of 1 is as exact as `f32` holds, and is left alone, so that rebuilding changes nothing.
const EXACT: f64 = 2e-7;

/// The repairs made to one element. Each is a count, and the words for what was done to those items.
type Repairs<const N: usize> = [(usize, &'static str); N];

pub(super) fn all(data: &mut Data) {
    let joint_counts = skin_joint_counts(data);
    let (warnings, labels) = (&mut data.warnings, &data.labels);
    for (index, joint) in data.joints.iter_mut().enumerate() {
        if rotation(&mut joint.rest.rotation) {
            let joint = labels.of("joint", index, &joint.name);
            warnings.push(&format!("{joint}: its rotation was scaled to unit length"));
        }
    }
    for (index, (mesh, joint_count)) in data.meshes.iter_mut().zip(joint_counts).enumerate() {
        report(warnings, weights(mesh, joint_count), || labels.of("mesh", index, &mesh.name));
        report(warnings, normals(mesh), || labels.of("mesh", index, &mesh.name));
        report(warnings, turned_normals(mesh), || labels.of("mesh", index, &mesh.name));
        report(warnings, tangents(mesh), || labels.of("mesh", index, &mesh.name));
    }
    clips(data);
    let (warnings, labels) = (&mut data.warnings, &data.labels);
    for (index, material) in data.materials.iter_mut().enumerate() {
        report(warnings, material_factors(material), || labels.of("material", index, &material.name));
    }
    for (index, light) in data.lights.iter_mut().enumerate() {
        report(warnings, light_factors(light), || labels.light(index, light));
    }
}

pub(super) fn clips(data: &mut Data) {
    for (index, clip) in data.clips.iter_mut().enumerate() {
        report(&mut data.warnings, rotation_keys(clip), || label("clip", index, &clip.name));
    }
}

fn report<const N: usize>(warnings: &mut Warnings, repairs: Repairs<N>, element: impl Fn() -> String) {
    for (count, repair) in repairs.into_iter().filter(|&(count, _)| count > 0) {
        warnings.push(&format!("{}: {repair} ({count} in all)", element()));
    }
}

/// Normalises a rotation, and returns whether the change was more than rounding.
fn rotation(rotation: &mut Quat) -> bool {
    let exact = rotation.as_dquat();
    let length = exact.length();
    if (length - 1.0).abs() > EXACT {
        *rotation = if length > 0.0 { (exact / length).as_quat() } else { Quat::IDENTITY };
    }
    (length - 1.0).abs() > ROUNDING
}

fn rotation_keys(clip: &mut Clip) -> Repairs<1> {
    let mut scaled = 0;
    for track in &mut clip.tracks {
        if let Track::Rotation(_, keys) = track {
            // A spline's tangents are rates of change, of any length.
            let (first, step) = if keys.interpolation == Interpolation::CubicSpline { (1, 3) } else { (0, 1) };
            for key in keys.values[first..].iter_mut().step_by(step) {
                scaled += usize::from(rotation(key));
            }
        }
    }
    [(scaled, "rotation keys were scaled to unit length")]
}

fn weights(mesh: &mut Mesh, joint_count: usize) -> Repairs<3> {
    let (mut negative, mut scaled, mut unbound) = (0, 0, 0);
    let per_vertex = mesh.influences_per_vertex().max(1);
    for influences in mesh.influences.chunks_exact_mut(per_vertex) {
        let first_joint = if usize::from(influences[0].joint) < joint_count { influences[0].joint } else { 0 };
        let mut sum = 0.0;
        for influence in influences.iter_mut() {
            negative += usize::from(influence.weight < 0.0);
            // Exporters leave anything in the joints of unused slots, and a kernel may read them.
            if influence.weight <= 0.0 {
                *influence = Influence::default();
            }
            sum += f64::from(influence.weight);
        }
        if sum == 0.0 {
            influences[0] = Influence { joint: first_joint, weight: 1.0 };
            unbound += 1;
        } else if (sum - 1.0).abs() > EXACT {
            influences.iter_mut().for_each(|influence| influence.weight = (f64::from(influence.weight) / sum) as f32);
            scaled += usize::from((sum - 1.0).abs() > ROUNDING);
        }
    }
    [
        (negative, "negative weights were set to 0"),
        (scaled, "vertices had their weights scaled to a sum of 1"),
        (unbound, "vertices with no weight were bound to their first joint"),
    ]
}

/// Scales `vector` to unit length unless it is zero, and returns the length that it had.
fn normalize(vector: &mut Vec3) -> f64 {
    let length = vector.as_dvec3().length();
    if length > 0.0 && (length - 1.0).abs() > EXACT {
        *vector = (vector.as_dvec3() / length).as_vec3();
    }
    length
}

fn normals(mesh: &mut Mesh) -> Repairs<2> {
    let (mut scaled, mut zero) = (0, 0);
    for normal in &mut mesh.normals {
        let length = normalize(normal);
        zero += usize::from(length == 0.0);
        scaled += usize::from(length > 0.0 && (length - 1.0).abs() > ROUNDING);
    }
    if zero > 0 {
        let sums = face_normal_sums(mesh);
        for (normal, sum) in mesh.normals.iter_mut().zip(sums).filter(|(normal, _)| **normal == Vec3::ZERO) {
            *normal = sum.normalize_or(DVec3::Y).as_vec3();
        }
    }
    [(scaled, "normals were scaled to unit length"), (zero, "normals with no direction were made from the faces")]
}

fn face_normal_sums(mesh: &Mesh) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO; mesh.positions.len()];
    if mesh.topology == Topology::Triangles {
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
        }
    }
    sums
}

/// Some exporters, converting from Z up to Y up, rotate the normals once less or once more than the positions. Such normals
/// fit their faces only after a quarter turn about X.
fn turned_normals(mesh: &mut Mesh) -> Repairs<1> {
    /// About this many faces are tested.
    const SAMPLES: usize = 512;
    let has_faces = mesh.topology == Topology::Triangles && !mesh.normals.is_empty();
    let faces = if has_faces { mesh.indices.as_chunks::<3>().0 } else { &[] };
    let pair = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|at| mesh.positions[at as usize]);
        let normal = corners.iter().map(|&at| mesh.normals[at as usize]).sum::<Vec3>() / 3.0;
        Some(((b - a).cross(c - a).try_normalize()?, normal))
    };
    let pairs: Vec<_> = faces.iter().step_by(faces.len() / SAMPLES + 1).filter_map(pair).collect();
    let fit = |turn: fn(Vec3) -> Vec3| {
        pairs.iter().map(|&(face, normal)| face.dot(turn(normal))).sum::<f32>() / pairs.len() as f32
    };
    // Upright cards with normals that point up on purpose, as grass has, fit when turned too if they all face one way.
    let varied = pairs.iter().any(|(_, normal)| normal.dot(pairs[0].1) < 0.0);
    let turns: [fn(Vec3) -> Vec3; 2] = [|n| Vec3::new(n.x, n.z, -n.y), |n| Vec3::new(n.x, -n.z, n.y)];
    let found = turns.into_iter().find(|&turn| varied && fit(turn) > (fit(|normal| normal) + 0.02).max(0.85));
    if let Some(turn) = found {
        let offsets = mesh.morph_targets.iter_mut().flat_map(|target| &mut target.normals);
        mesh.normals.iter_mut().chain(offsets).for_each(|normal| *normal = turn(*normal));
    }
    [(found.map_or(0, |_| mesh.normals.len()), "normals were turned between Z up and Y up, to fit their faces")]
}

fn tangents(mesh: &mut Mesh) -> Repairs<1> {
    let mut zero = 0;
    for (vertex, tangent) in mesh.tangents.iter_mut().enumerate() {
        let mut direction = tangent.truncate();
        if normalize(&mut direction) == 0.0 {
            direction = mesh.normals.get(vertex).map_or(Vec3::X, |normal| normal.any_orthonormal_vector());
            zero += 1;
        }
        *tangent = direction.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
    }
    [(zero, "tangents with no direction were given one")]
}

/// Clamps each of `values` to `0..=max`, and counts those that were outside.
fn clamp<'a>(values: impl IntoIterator<Item = &'a mut f32>, max: f32) -> usize {
    let mut count = 0;
    for value in values {
        if !(0.0..=max).contains(&*value) {
            *value = value.clamp(0.0, max);
            count += 1;
        }
    }
    count
}

const OUT_OF_RANGE: &str = "factors were brought into their range";

fn material_factors(material: &mut Material) -> Repairs<1> {
    let Material { base_color, metallic, roughness, occlusion_strength, tint_weight, emissive, .. } = material;
    let shares = base_color.as_mut().iter_mut().chain([metallic, roughness, occlusion_strength, tint_weight]);
    [(clamp(shares, 1.0) + clamp(emissive.as_mut(), f32::MAX), OUT_OF_RANGE)]
}

fn light_factors(light: &mut Light) -> Repairs<1> {
    let mut count = clamp(light.color.as_mut().iter_mut().chain([&mut light.intensity]), f32::MAX);
    count += usize::from(light.range_m.take_if(|range_m| *range_m <= 0.0).is_some());
    if let LightKind::Spot { inner_rad, outer_rad } = &mut light.kind {
        count += clamp([&mut *outer_rad], FRAC_PI_2);
        count += clamp([inner_rad], *outer_rad);
    }
    [(count, OUT_OF_RANGE)]
}
