//! Reads and poses the models, sharing no code with the program that makes them.

use glam::{Mat4, Quat, Vec3};
use serde_json::Value;

pub struct File {
    pub json: Value,
    binary: Vec<u8>,
}

pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub influences: [(usize, f32); 4],
}

pub fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl File {
    pub fn committed() -> Self {
        Self::parse(throng_assets::CHARACTER_GLB)
    }

    pub fn of_population(name: &str) -> Self {
        Self::parse(throng_assets::POPULATION_FILES.iter().find(|file| file.0 == name).unwrap().1)
    }

    /// Each of the population's models.
    pub fn population() -> Vec<Self> {
        let models = throng_assets::POPULATION_FILES.iter().filter(|file| file.0.ends_with(".glb"));
        models.map(|file| Self::parse(file.1)).collect()
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let text_end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..text_end]).unwrap(), binary: bytes[text_end + 8..].to_vec() }
    }

    /// Every component of an accessor, each of which has a view to itself.
    pub fn numbers(&self, accessor: &Value) -> Vec<f32> {
        let accessor = &self.json["accessors"][index(accessor)];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let bytes = &self.binary[index(&view["byteOffset"])..][..index(&view["byteLength"])];
        let scale = if accessor["normalized"] == true { 255.0 } else { 1.0 };
        match index(&accessor["componentType"]) {
            5121 => bytes.iter().map(|&byte| f32::from(byte) / scale).collect(),
            5123 => bytes.as_chunks().0.iter().map(|&chunk| u16::from_le_bytes(chunk).into()).collect(),
            _ => {
                let floats: Vec<f32> = bytes.as_chunks().0.iter().map(|&chunk| f32::from_le_bytes(chunk)).collect();
                // The tests' maxima and minima would pass over a NaN.
                assert!(floats.iter().all(|number| number.is_finite()), "{accessor}");
                floats
            }
        }
    }

    pub fn meshes(&self) -> &[Value] {
        list(&self.json["meshes"])
    }

    pub fn primitives(&self) -> impl Iterator<Item = &Value> {
        self.meshes().iter().flat_map(|mesh| list(&mesh["primitives"]))
    }

    pub fn vertices_of(&self, primitive: &Value) -> Vec<Vertex> {
        let [positions, normals, joints, weights] =
            ["POSITION", "NORMAL", "JOINTS_0", "WEIGHTS_0"].map(|name| self.numbers(&primitive["attributes"][name]));
        let vertex = |at: usize| Vertex {
            position: Vec3::from_slice(&positions[3 * at..]),
            normal: Vec3::from_slice(&normals[3 * at..]),
            influences: [0, 1, 2, 3].map(|slot| (joints[4 * at + slot] as usize, weights[4 * at + slot])),
        };
        (0..positions.len() / 3).map(vertex).collect()
    }

    pub fn vertices(&self) -> Vec<Vertex> {
        self.primitives().flat_map(|primitive| self.vertices_of(primitive)).collect()
    }

    pub fn clips(&self) -> &[Value] {
        list(&self.json["animations"])
    }

    pub fn clip(&self, name: &str) -> &Value {
        self.clips().iter().find(|clip| clip["name"] == name).unwrap()
    }

    pub fn frame_count(&self, clip: &Value) -> usize {
        self.numbers(&clip["samplers"][0]["input"]).len() - 1
    }

    /// Each joint's skinning matrix at a frame, which may lie between keys.
    pub fn pose(&self, clip: &Value, frame: f32) -> Vec<Mat4> {
        let inverse_binds = self.numbers(&self.json["skins"][0]["inverseBindMatrices"]);
        let mut matrices = self.local_pose(clip, frame);
        for (parent, node) in list(&self.json["nodes"]).iter().enumerate() {
            for child in list(&node["children"]) {
                matrices[index(child)] = matrices[parent] * matrices[index(child)];
            }
        }
        matrices
            .iter()
            .zip(inverse_binds.chunks(16))
            .map(|(joint, bind)| *joint * Mat4::from_cols_slice(bind))
            .collect()
    }

    fn local_pose(&self, clip: &Value, frame: f32) -> Vec<Mat4> {
        let rest =
            |node: &Value| serde_json::from_value(node["translation"].clone()).map_or(Vec3::ZERO, Vec3::from_array);
        let mut locals: Vec<_> = list(&self.json["nodes"]).iter().map(|node| (Quat::IDENTITY, rest(node))).collect();
        for channel in list(&clip["channels"]) {
            let values = self.numbers(&clip["samplers"][index(&channel["sampler"])]["output"]);
            let keys = [frame.floor() as usize, frame.ceil() as usize];
            let (rotation, translation) = &mut locals[index(&channel["target"]["node"])];
            if channel["target"]["path"] == "rotation" {
                let [from, to] = keys.map(|key| Quat::from_slice(&values[4 * key..]));
                *rotation = from.slerp(to, frame.fract());
            } else {
                let [from, to] = keys.map(|key| Vec3::from_slice(&values[3 * key..]));
                *translation = from.lerp(to, frame.fract());
            }
        }
        locals
            .into_iter()
            .map(|(rotation, translation)| Mat4::from_rotation_translation(rotation, translation))
            .collect()
    }
}

impl Vertex {
    pub fn skinned(&self, pose: &[Mat4]) -> Vec3 {
        self.influences.iter().map(|&(joint, weight)| pose[joint].transform_point3(self.position) * weight).sum()
    }

    pub fn weight_on(&self, joint: usize) -> f32 {
        self.influences.iter().filter(|influence| influence.0 == joint).map(|influence| influence.1).sum()
    }

    /// The most by which any joint's weight differs between two vertices.
    pub fn weight_difference(&self, other: &Vertex) -> f32 {
        let joints = self.influences.iter().chain(&other.influences).map(|influence| influence.0);
        joints.map(|joint| (self.weight_on(joint) - other.weight_on(joint)).abs()).fold(0.0, f32::max)
    }
}
