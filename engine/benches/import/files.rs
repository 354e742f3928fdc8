//! A file of each format, in any size.

use std::fmt::Write;

use serde_json::json;

/// Makes a file whose size is in proportion to a scale.
type Make = fn(usize) -> Vec<u8>;

pub const FORMATS: [(&str, Make); 4] = [("GLB", glb), ("glTF, base64", embedded), ("OBJ", obj), ("BVH", bvh)];

const COLUMNS: usize = 100;

/// A wavy sheet of `scale` times 20,000 vertices, and its quads.
fn sheet(scale: usize) -> (Vec<[f32; 3]>, Vec<[u32; 4]>) {
    let count = scale * 20_000;
    let point = |at: usize| [(at % COLUMNS) as f32 / 100.0, (at as f32).sin() / 1e3, (at / COLUMNS) as f32 / 2000.0];
    let corners = (0..count - COLUMNS).filter(|at| at % COLUMNS < COLUMNS - 1);
    let quads = corners.map(|at| [at, at + COLUMNS, at + COLUMNS + 1, at + 1].map(|it| it as u32));
    ((0..count).map(point).collect(), quads.collect())
}

/// The sheet, skinned and with a clip.
fn document(scale: usize) -> (serde_json::Value, Vec<u8>) {
    let (points, quads) = sheet(scale);
    let indices: Vec<u32> = quads.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).collect();
    let times: Vec<f32> = (0..scale * 5000).map(|key| key as f32 / 30.0).collect();
    let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |kind: &str, component: u32, count: usize, bytes: &[u8]| {
        accessors.push(json!({"bufferView": views.len(), "type": kind, "componentType": component, "count": count}));
        views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len()}));
        buffer.extend_from_slice(bytes);
        accessors.len() - 1
    };
    let (count, floats) = (points.len(), bytemuck::cast_slice::<f32, u8>);
    let attributes = json!({
        "POSITION": add("VEC3", 5126, count, floats(points.as_flattened())),
        "NORMAL": add("VEC3", 5126, count, &floats(&[0.0, 1.0, 0.0]).repeat(count)),
        "JOINTS_0": add("VEC4", 5121, count, &[0, 1, 0, 0].repeat(count)),
        "WEIGHTS_0": add("VEC4", 5126, count, &floats(&[0.25, 0.75, 0.0, 0.0]).repeat(count)),
    });
    let indices = add("SCALAR", 5125, indices.len(), bytemuck::cast_slice(&indices));
    let sampler = json!({
        "input": add("SCALAR", 5126, times.len(), floats(&times)),
        "output": add("VEC4", 5126, times.len(), &floats(&[0.0, 0.6, 0.0, 0.8]).repeat(times.len())),
    });
    let json = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {}],
        "skins": [{"joints": [1, 2]}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": indices}]}],
        "animations": [{"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": buffer.len()}],
    });
    (json, buffer)
}

fn glb(scale: usize) -> Vec<u8> {
    let (json, buffer) = document(scale);
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = gltf::Glb { header, json: json.to_string().into_bytes().into(), bin: Some(buffer.into()) };
    glb.to_vec().expect("a file under 4 GiB")
}

fn embedded(scale: usize) -> Vec<u8> {
    let (mut json, buffer) = document(scale);
    let data = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, buffer);
    json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
    json.to_string().into_bytes()
}

fn obj(scale: usize) -> Vec<u8> {
    let ((points, quads), mut text) = (sheet(scale), String::from("s 1\n"));
    for [x, y, z] in points {
        writeln!(text, "v {x:.6} {y:.6} {z:.6}\nvt {x:.6} {z:.6}").unwrap();
    }
    for [a, b, c, d] in quads.iter().map(|quad| quad.map(|at| at + 1)) {
        // Padded, so that ten times the faces is ten times the text.
        writeln!(text, "f {a:06}/{a:06} {b:06}/{b:06} {c:06}/{c:06} {d:06}/{d:06}").unwrap();
    }
    text.into_bytes()
}

/// A chain of 30 joints, and `scale` times 2,000 frames.
fn bvh(scale: usize) -> Vec<u8> {
    let (joint, frames) = ("j\n{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n", scale * 2000);
    let mut text = format!("HIERARCHY\nROOT {}{}", [joint; 30].join("JOINT "), "}\n".repeat(30));
    writeln!(text, "MOTION\nFrames: {frames}\nFrame Time: 0.008333").unwrap();
    for value in 1..=frames * 90 {
        write!(text, "{:.4}{}", 90.0 * (value as f32).sin(), if value % 90 == 0 { '\n' } else { ' ' }).unwrap();
    }
    text.into_bytes()
}
