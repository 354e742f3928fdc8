//! Turns parts into a glTF file: triangles, normals, texture coordinates, vertex colours and morph targets.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3, vec2};
use serde_json::{Value, json};

use super::paint::{Chart, Material};
use super::shapes::Shape;
use super::{Part, morphs, textures};
use crate::clips::Clip;
use crate::glb::{self, Buffer};
use crate::primitive::Primitive;

/// Faces that meet at more than 65 degrees are shaded apart, unless their vertices bring normals.
const CREASE_COSINE: f32 = 0.42;

/// A primitive with the attributes that the single character does without.
struct Surface {
    primitive: Primitive<Material>,
    colours: Vec<[u8; 4]>,
    uvs: Vec<Vec2>,
}

pub fn encode(parts: &[Part], clips: &[Clip]) -> Vec<u8> {
    encode_with(parts, clips, true)
}

pub fn encode_without_morphs(parts: &[Part], clips: &[Clip]) -> Vec<u8> {
    encode_with(parts, clips, false)
}

fn encode_with(parts: &[Part], clips: &[Clip], has_morphs: bool) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let materials = Vec::from_iter(parts.iter().flat_map(|part| materials_of(&part.shape)).collect::<BTreeSet<_>>());
    let meshes = parts.iter().map(|part| mesh(&mut buffer, part, &materials, has_morphs)).collect();
    let mut images = Vec::new();
    let materials: Vec<_> = materials.iter().map(|&each| material(&mut buffer, &mut images, each)).collect();
    let mut document = json!({ "materials": materials });
    if !images.is_empty() {
        document["textures"] = (0..images.len()).map(|image| json!({ "source": image })).collect();
        document["images"] = images.into();
    }
    glb::finish(buffer, meshes, clips, document)
}

fn materials_of(shape: &Shape) -> BTreeSet<Material> {
    shape.faces.iter().map(|face| face.material.material).collect()
}

fn material(buffer: &mut Buffer, images: &mut Vec<Value>, material: Material) -> Value {
    let name = format!("{material:?}");
    let mut value = json!({
        "name": name,
        "pbrMetallicRoughness": { "metallicFactor": material.metallic(), "roughnessFactor": material.roughness() },
        "extras": { "tint_weight": f64::from(material.takes_tint()) },
    });
    let png = match material {
        Material::HairCards => textures::strands(),
        Material::Tee => textures::plain(),
        _ => return value,
    };
    value["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": images.len() });
    images.push(json!({ "name": name, "bufferView": buffer.view(&png, None), "mimeType": "image/png" }));
    if material == Material::HairCards {
        value["alphaMode"] = "MASK".into();
        value["doubleSided"] = true.into();
    }
    value
}

fn mesh(buffer: &mut Buffer, part: &Part, materials: &[Material], has_morphs: bool) -> Value {
    let is_moved = |position| morphs::TARGETS.iter().any(|target| (target.offset)(position).length() > 0.0005);
    let has_targets = has_morphs && part.shape.vertices.iter().any(|vertex| is_moved(vertex.position));
    let used = materials_of(&part.shape);
    let mut primitives = Vec::new();
    for (index, &material) in materials.iter().enumerate().filter(|(_, material)| used.contains(material)) {
        let Surface { primitive, colours, uvs } = surface(&part.shape, material);
        let mut value = glb::primitive(buffer, &primitive, index);
        value["attributes"]["COLOR_0"] = buffer.fractions(&colours).into();
        if material.has_uvs() {
            value["attributes"]["TEXCOORD_0"] = buffer.floats(&uvs, "VEC2").into();
        }
        if has_targets {
            value["targets"] = morphs::TARGETS.iter().map(|each| target(buffer, &primitive, each)).collect();
        }
        primitives.push(value);
    }
    let mut mesh = json!({ "name": part.name, "primitives": primitives });
    if has_targets {
        mesh["extras"] = json!({ "targetNames": morphs::TARGETS.map(|target| target.name) });
    }
    mesh
}

fn target(buffer: &mut Buffer, primitive: &Primitive<Material>, target: &morphs::Target) -> Value {
    let offsets: Vec<_> = primitive.positions.iter().map(|&position| (target.offset)(position)).collect();
    let vertices = primitive.positions.iter().zip(&primitive.normals);
    let turns: Vec<_> = vertices.map(|(&position, &normal)| target.normal(position, normal) - normal).collect();
    json!({ "POSITION": buffer.positions(&offsets), "NORMAL": buffer.floats(&turns, "VEC3") })
}

fn surface(shape: &Shape, material: Material) -> Surface {
    let areas: Vec<Vec3> = shape.faces.iter().map(|face| shape.area(face)).collect();
    let mut areas_around = vec![Vec::new(); shape.vertices.len()];
    for (face, &area) in shape.faces.iter().zip(&areas) {
        face.corners.iter().for_each(|&corner| areas_around[corner].push(area));
    }

    let mut slots = BTreeMap::new();
    let (mut vertices, mut normals, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    let (mut colours, mut uvs) = (Vec::new(), Vec::new());
    for (face, area) in shape.faces.iter().zip(&areas).filter(|(face, _)| face.material.material == material) {
        let is_smooth = |other: &&Vec3| other.normalize().dot(area.normalize()) > CREASE_COSINE;
        let mut corners = Vec::new();
        for (place, &corner) in face.corners.iter().enumerate() {
            let vertex = shape.vertices[corner];
            let normal = vertex
                .normal
                .unwrap_or_else(|| areas_around[corner].iter().filter(is_smooth).sum::<Vec3>().normalize());
            let colour = vertex.colour * face.material.colour;
            let uv = if material.has_uvs() { uv(face.material.chart, place, vertex.position) } else { Vec2::ZERO };
            let attributes = [normal, colour, uv.extend(0.0)].map(|each| each.to_array().map(f32::to_bits));
            let slot = *slots.entry((corner, attributes)).or_insert_with(|| {
                vertices.push(vertex);
                normals.push(normal);
                colours.push(colour.extend(1.0).to_array().map(|channel| (255.0 * channel).round() as u8));
                uvs.push(uv);
                vertices.len() - 1
            });
            corners.push(u16::try_from(slot).expect("indices fit 16 bits"));
        }
        indices.extend(corners[1..].windows(2).flat_map(|pair| [corners[0], pair[0], pair[1]]));
    }
    let (joints, weights) = vertices.iter().map(|vertex| vertex.weights.strongest()).unzip();
    let positions = vertices.iter().map(|vertex| vertex.position).collect();
    Surface { primitive: Primitive { material, positions, normals, joints, weights, indices }, colours, uvs }
}

/// `place` counts the corners of the face.
fn uv(chart: Chart, place: usize, position: Vec3) -> Vec2 {
    match chart {
        Chart::Trunk => textures::trunk_uv(position),
        Chart::Sleeve => textures::sleeve_uv(position),
        Chart::Card { from_v, to_v } => [vec2(0.0, from_v), vec2(1.0, from_v), vec2(1.0, to_v), vec2(0.0, to_v)][place],
    }
}
