//! Small files, made in code.

use std::io::{Cursor, ErrorKind};

use base64::Engine;
use serde_json::{Value, json};
use throng::Model;
use throng::import::{ImportError, Importer};

pub type Loaded = Result<Model, ImportError>;

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

pub const OBJ: &str = "# Two faces\nmtllib side.mtl\no Café\nv 0 0 0\nv 1 0 0\nv 1 1 0.5\nv 0 1 0\nvt 0 0\nvt 1 0.25\n\
                       vn 0 0 1\nusemtl rosé wood\ns 1\nf 1/1/1 2/2/1 3/1/1\nf -4/1 -2/2 -1/1\n";

pub const MTL: &str = "newmtl rosé wood\nKd 0.5 0.25 1\nNs 30\nd 0.5\n";

pub const BVH: &str = "HIERARCHY\nROOT Hüfte\n{\nOFFSET 1 2 3\nCHANNELS 4 Yposition Zrotation Xrotation Yrotation\n\
                       JOINT rig:Left Arm\n{\nOFFSET 0 1 0\nCHANNELS 2 Xrotation Zrotation\nEnd Site\n{\nOFFSET 0 1 0\n\
                       }\n}\n}\nMOTION\nFrames: 2\nFrame Time: .5\n7 0 0 0 0 0\n8 90 90 0 90 90\n";

/// Loads `bytes` as the file "model", with these side files.
pub fn load_with(importer: &Importer, bytes: &[u8], files: &[(&str, &[u8])]) -> Loaded {
    let resolver = |name: &str| files.iter().find(|file| file.0 == name).map(|file| file.1.to_vec());
    importer.load_bytes("model", bytes, |name| resolver(name).ok_or(ErrorKind::NotFound.into()))
}

pub fn load(bytes: impl AsRef<[u8]>) -> Loaded {
    load_with(&Importer::new(), bytes.as_ref(), &[("side.mtl", MTL.as_bytes())])
}

/// Asserts an error that names the file and has each of `words`.
#[track_caller]
pub fn assert_refused(loaded: Loaded, words: &[&str]) {
    let message = loaded.map(|model| model.warnings().to_vec()).expect_err(&format!("{words:?}")).to_string();
    assert!(message.starts_with("model: ") && words.iter().all(|word| message.contains(word)), "{words:?}: {message}");
}

#[track_caller]
pub fn assert_warns(model: &Model, words: &str) {
    assert!(model.warnings().iter().any(|warning| warning.contains(words)), "{words}: {:?}", model.warnings());
}

/// Everything in a model, as text to compare.
pub fn content(model: &Model) -> String {
    let pixels: Vec<_> = model.images().iter().map(|image| &image.rgba).collect();
    format!("{model:?} {pixels:?}")
}

pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

pub trait Component: bytemuck::Pod {
    const CODE: u32;
}

macro_rules! components {
    ($($type:ty => $code:literal),*) => {$(impl Component for $type { const CODE: u32 = $code; })*};
}

components!(i8 => 5120, u8 => 5121, i16 => 5122, u16 => 5123, u32 => 5125, f32 => 5126);

/// A glTF document and its one buffer.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node with one triangle, whose positions are accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"name": "Body", "primitives": [{"attributes": {}}]}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.attribute("POSITION", "VEC3", &TRIANGLE);
        gltf
    }

    /// The triangle on nodes 1 and 2, with indices, a morph target, a texture and a clip.
    pub fn character() -> Self {
        let mut gltf = Self::triangle();
        gltf.attribute("JOINTS_0", "VEC4", &[0u8, 1, 0, 0].repeat(3));
        gltf.attribute("WEIGHTS_0", "VEC4", &[0.25f32, 0.75, 0.0, 0.0].repeat(3));
        gltf.attribute("NORMAL", "VEC3", &[0.0f32, 0.0, 1.0].repeat(3));
        gltf.attribute("TEXCOORD_0", "VEC2", &[0.0f32, 1.0, 1.0, 1.0, 0.0, 0.0]);
        gltf.primitive()["indices"] = gltf.accessor("SCALAR", &[0u16, 1, 2]).into();
        gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
        gltf.json["nodes"] =
            json!([{"mesh": 0, "skin": 0}, {"name": "Hüfte", "children": [2]}, {"translation": [0, 1.5, 0]}]);
        gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
        gltf.json["skins"] = json!([{"joints": [1, 2]}]);
        let texture = gltf.texture(&png(1, &[[128, 128, 255, 255]]));
        gltf.material(json!({"normalTexture": {"index": texture}}));
        let turns = gltf.accessor("VEC4", &[0.0f32, 0.0, 0.0, 1.0, 0.0, 0.6, 0.0, 0.8]);
        gltf.animate(2, "rotation", &[0.0, 1.0], turns);
        gltf
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// A copy with the member or item at a JSON pointer set to `value`.
    pub fn with(&self, pointer: &str, value: Value) -> Self {
        let mut copy = self.clone();
        let slot = pointer.split('/').skip(1).fold(&mut copy.json, |json, step| match step.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[step],
        });
        *slot = value;
        copy
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Component>(&mut self, kind: &str, values: &[T]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap_or(1) };
        let view = self.view(bytemuck::cast_slice(values));
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": T::CODE, "count": values.len() / width}),
        )
    }

    pub fn attribute<T: Component>(&mut self, name: &str, kind: &str, values: &[T]) -> usize {
        let accessor = self.accessor(kind, values);
        self.primitive()["attributes"][name] = accessor.into();
        accessor
    }

    pub fn texture(&mut self, file: &[u8]) -> usize {
        let view = self.view(file);
        let image = self.push("images", json!({"bufferView": view}));
        self.push("textures", json!({"source": image}))
    }

    pub fn material(&mut self, material: Value) {
        self.primitive()["material"] = self.push("materials", material).into();
    }

    pub fn animate(&mut self, node: usize, path: &str, times_s: &[f32], output: usize) {
        let samplers = json!([{"input": self.accessor("SCALAR", times_s), "output": output}]);
        self.push(
            "animations",
            json!({"samplers": samplers, "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}),
        );
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    /// As text, with the buffer at `uri`.
    pub fn text_with(&self, uri: &str) -> String {
        format!("{:#}", self.with("/buffers/0/uri", uri.into()).json)
    }

    pub fn text(&self) -> String {
        self.text_with(&format!("data:application/octet-stream;base64,{}", base64(&self.buffer)))
    }

    pub fn load(&self) -> Loaded {
        load(self.glb())
    }

    #[track_caller]
    pub fn model(&self) -> Model {
        self.load().unwrap()
    }
}
