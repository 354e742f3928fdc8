//! Writes binary glTF 2.0. Node `i` is joint `i`, and the nodes after the joints hold the meshes.

use bytemuck::NoUninit;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::clips::{Clip, KEYS_PER_S};
use crate::material::Material;
use crate::primitive::Primitive;
use crate::skeleton::{JOINT_COUNT, Joint};

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// The binary chunk, with one view for each accessor and image.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor<T: NoUninit>(&mut self, items: &[T], component: u32, shape: &str, target: Option<u32>) -> usize {
        let view = self.view(bytemuck::cast_slice(items), target);
        self.accessors
            .push(json!({ "bufferView": view, "componentType": component, "type": shape, "count": items.len() }));
        self.accessors.len() - 1
    }

    /// A vertex attribute of floats.
    pub fn floats<T: NoUninit>(&mut self, items: &[T], shape: &str) -> usize {
        self.accessor(items, FLOAT, shape, Some(ARRAY_BUFFER))
    }

    /// A vertex attribute with its bounds, which glTF requires of positions.
    pub fn positions(&mut self, positions: &[Vec3]) -> usize {
        let accessor = self.floats(positions, "VEC3");
        let (min, max) = positions.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        self.bound(accessor, &min.to_array(), &max.to_array());
        accessor
    }

    /// A vertex attribute in 255ths.
    pub fn fractions(&mut self, items: &[[u8; 4]]) -> usize {
        let accessor = self.accessor(items, UNSIGNED_BYTE, "VEC4", Some(ARRAY_BUFFER));
        self.accessors[accessor]["normalized"] = true.into();
        accessor
    }

    fn bound(&mut self, accessor: usize, min: &[f32], max: &[f32]) {
        self.accessors[accessor]["min"] = min.into();
        self.accessors[accessor]["max"] = max.into();
    }
}

pub fn encode(primitives: &[Primitive], clips: &[Clip]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let meshes: Vec<_> = primitives.iter().map(|each| primitive(&mut buffer, each, each.material as usize)).collect();
    let mesh = json!({ "name": "Character", "primitives": meshes });
    finish(buffer, vec![mesh], clips, json!({ "materials": Material::ALL.map(material) }))
}

/// Adds the skeleton, the clips and a node for each mesh to a `document` that holds what the meshes refer to.
pub fn finish(mut buffer: Buffer, meshes: Vec<Value>, clips: &[Clip], mut document: Value) -> Vec<u8> {
    let inverse_binds: Vec<_> = Joint::all().map(|joint| Mat4::from_translation(-joint.rest())).collect();
    let inverse_binds = buffer.accessor(&inverse_binds, FLOAT, "MAT4", None);
    if !clips.is_empty() {
        document["animations"] = clips.iter().map(|clip| animation(&mut buffer, clip)).collect();
    }
    let mesh_nodes =
        meshes.iter().enumerate().map(|(index, mesh)| json!({ "name": mesh["name"], "mesh": index, "skin": 0 }));
    let roots: Vec<_> = [0].into_iter().chain(JOINT_COUNT..JOINT_COUNT + meshes.len()).collect();
    document["asset"] = json!({ "version": "2.0", "generator": "Throng make-character" });
    document["scene"] = 0.into();
    document["scenes"] = json!([{ "nodes": roots }]);
    document["nodes"] = Joint::all().map(node).chain(mesh_nodes).collect();
    document["skins"] =
        json!([{ "skeleton": 0, "joints": Vec::from_iter(0..JOINT_COUNT), "inverseBindMatrices": inverse_binds }]);
    if !meshes.is_empty() {
        document["meshes"] = meshes.into();
    }
    document["accessors"] = buffer.accessors.into();
    document["bufferViews"] = buffer.views.into();
    document["buffers"] = json!([{ "byteLength": buffer.bytes.len() }]);
    container(document.to_string().into_bytes(), &buffer.bytes)
}

fn container(mut text: Vec<u8>, binary: &[u8]) -> Vec<u8> {
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", binary].concat()
}

fn node(joint: Joint) -> Value {
    let mut node = json!({ "name": joint.name(), "translation": joint.offset_from_parent().to_array() });
    let is_child = |other: &Joint| other.parent().is_some_and(|parent| parent.0 == joint.0);
    let children: Vec<_> = Joint::all().filter(is_child).map(|child| child.0).collect();
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}

fn material(material: Material) -> Value {
    let factors = material.factors();
    let [red, green, blue] = factors.linear_colour;
    json!({
        "name": format!("{material:?}"),
        "pbrMetallicRoughness": {
            "baseColorFactor": [red, green, blue, 1.0],
            "metallicFactor": 0.0,
            "roughnessFactor": factors.roughness,
        },
        "extras": { "tint_weight": factors.tint_weight },
    })
}

pub fn primitive<M>(buffer: &mut Buffer, primitive: &Primitive<M>, material: usize) -> Value {
    let positions = buffer.positions(&primitive.positions);
    let weights = buffer.fractions(&primitive.weights);
    json!({
        "attributes": {
            "POSITION": positions,
            "NORMAL": buffer.floats(&primitive.normals, "VEC3"),
            "JOINTS_0": buffer.accessor(&primitive.joints, UNSIGNED_BYTE, "VEC4", Some(ARRAY_BUFFER)),
            "WEIGHTS_0": weights,
        },
        "indices": buffer.accessor(&primitive.indices, UNSIGNED_SHORT, "SCALAR", Some(ELEMENT_ARRAY_BUFFER)),
        "material": material,
    })
}

fn animation(buffer: &mut Buffer, clip: &Clip) -> Value {
    let times_s: Vec<f32> = (0..clip.keys.len()).map(|key| key as f32 / KEYS_PER_S).collect();
    let input = buffer.accessor(&times_s, FLOAT, "SCALAR", None);
    buffer.bound(input, &times_s[..1], &times_s[times_s.len() - 1..]);

    let hips: Vec<Vec3> = clip.keys.iter().map(|pose| pose.hips).collect();
    let mut tracks = vec![(0, "translation", buffer.accessor(&hips, FLOAT, "VEC3", None))];
    for Joint(joint) in Joint::all() {
        // No joint turns half way round, so a positive w keeps all its keys, in every clip, on the short arc.
        let keys: Vec<Quat> = clip.keys.iter().map(|pose| pose.rotations[joint]).map(|q| q * q.w.signum()).collect();
        tracks.push((joint, "rotation", buffer.accessor(&keys, FLOAT, "VEC4", None)));
    }
    let (samplers, channels): (Vec<_>, Vec<_>) = (tracks.into_iter().enumerate())
        .map(|(index, (node, path, output))| {
            let sampler = json!({ "input": input, "output": output, "interpolation": "LINEAR" });
            (sampler, json!({ "sampler": index, "target": { "node": node, "path": path } }))
        })
        .unzip();
    let mut animation = json!({ "name": clip.name, "samplers": samplers, "channels": channels });
    if let Some(speed_m_s) = clip.speed_m_s {
        animation["extras"] = json!({ "speed_m_s": speed_m_s });
    }
    animation
}
