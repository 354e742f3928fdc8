//! Broken glTF files, and files that are no model at all.

use serde_json::json;
use throng::import::{ImportError, InvalidKind, UnsupportedKind};

use crate::fixture::{Gltf, assert_refused, assert_warns, load};

#[test]
fn other_files_are_named_for_what_they_are() {
    let cases: [(&[u8], &str); 11] = [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
        (b"BLENDER-v300", "a Blender file"),
        (b"#usda 1.0\n", "a USD file"),
        (b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0", "glTF 1.0"),
        (br#"{"asset": {"version": "1.0"}, "meshes": {"a": {}}}"#, "glTF 1.0"),
        (br#"{"name": "package"}"#, "not glTF"),
        (b"\n<!DOCTYPE html>", "web page"),
        (b"newmtl red\nKd 1 0 0\n", "MTL"),
        (b"\x01\x02\0\x03\nv 1 2 3\n", "not a glTF, GLB, FBX, OBJ or BVH"),
    ];
    for (bytes, words) in cases {
        assert_refused(load(bytes), &[words]);
    }
}

#[test]
fn an_invalid_file_has_a_typed_cause() {
    let kind = |bytes: &[u8]| match load(bytes) {
        Err(ImportError::Invalid { kind, .. }) => kind,
        other => panic!("{other:?}"),
    };
    let gltf = Gltf::character();
    let edited = |pointer, value| kind(&gltf.with(pointer, value).glb());
    assert_eq!(kind(b""), InvalidKind::Empty);
    assert_eq!(kind(b"version https://git-lfs.github.com/spec/v1\n"), InvalidKind::LfsPointer);
    assert_eq!(kind(&gltf.glb()[..40]), InvalidKind::Truncated);
    assert!(matches!(kind(b"{\n\"asset\" 1}"), InvalidKind::Json { line: 2, column: 9, .. }));
    assert_eq!(kind(b"v 0,5 0 0\n"), InvalidKind::Syntax);
    assert_eq!(kind(b"v nan 0 0\n"), InvalidKind::NotFinite);
    assert_eq!(edited("/nodes/0/mesh", json!("first")), InvalidKind::Schema);
    assert_eq!(edited("/nodes/0/mesh", json!(1)), InvalidKind::OutOfRange);
    assert_eq!(edited("/skins/0/inverseBindMatrices", json!(0)), InvalidKind::Mismatch);
    assert_eq!(edited("/nodes/0/children", json!([2])), InvalidKind::NotATree);
    assert_eq!(kind(gltf.text_with("data:;base64,!").as_bytes()), InvalidKind::Undecodable);
}

#[test]
fn an_unsupported_file_has_a_typed_cause() {
    let kind = |bytes: &[u8]| match load(bytes) {
        Err(ImportError::Unsupported { kind, .. }) => kind,
        other => panic!("{other:?}"),
    };
    let gltf = Gltf::triangle();
    assert_eq!(kind(b"#usda 1.0\n"), UnsupportedKind::Format);
    assert_eq!(kind(br#"{"asset": {"version": "1.0"}}"#), UnsupportedKind::Version);
    assert_eq!(kind(&gltf.with("/extensionsRequired", json!(["EXT_new"])).glb()), UnsupportedKind::Extension);
    assert_eq!(kind(gltf.text_with("https://example.invalid/a.bin").as_bytes()), UnsupportedKind::Url);
}

#[test]
fn each_bad_reference_or_size_names_its_element() {
    let gltf = Gltf::character();
    let sparse = json!({"count": 1, "indices": {"bufferView": 2, "componentType": 5125}, "values": {"bufferView": 0}});
    let cases = [
        ("/scene", json!(4), "the default scene 4 is out of range"),
        ("/scenes/0/nodes/0", json!(9), "scene 0: node 9 is out of range: there are 3"),
        ("/nodes/2/children", json!([1]), "cycle"),
        ("/nodes/0/children", json!([0]), "node 0: is its own ancestor"),
        ("/nodes/0/children", json!([2]), "node 2: is a child of both node 0 and node 1"),
        ("/nodes/1/children", json!([7]), "node 1 \"Hüfte\": child node 7 is out of range"),
        ("/nodes/0/mesh", json!(1), "node 0: mesh 1 is out of range"),
        ("/nodes/0/mesh", json!(-2), "nodes[0].mesh: invalid type: integer `-2`"),
        ("/nodes/0/mesh", json!(1u64 << 32), "nodes[0].mesh: invalid type"),
        ("/nodes/0/skin", json!(1), "node 0: skin 1 is out of range"),
        ("/nodes/2/translation", json!([0, 1e39, 0]), "not finite"),
        ("/nodes/2/translation", json!([0, 1, 5, 0]), "nodes[2].translation"),
        ("/skins/0/joints", json!([1, 3]), "skin 0: joint node 3 is out of range"),
        ("/skins/0/joints", json!([1]), "node 0, mesh 0 \"Body\", primitive 0: vertex 0 uses joint 1"),
        ("/skins/0/inverseBindMatrices", json!(0), "accessor 0: its type is VEC3, but this use needs MAT4"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "primitive 0, POSITION: accessor 99 is out of range"),
        ("/meshes/0/primitives/0/material", json!(1), "primitive 0: material 1 is out of range"),
        ("/meshes/0/primitives/0/mode", json!(7), "its mode"),
        ("/accessors/0/count", json!(2), "indices: index 2 is out of range: there are 2 vertices"),
        ("/accessors/0/count", json!(4), "accessor 0: 4 elements 12 bytes apart from 0 are out of range"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "accessor 0: 3 elements"),
        ("/accessors/0/componentType", json!(5130), "accessor 0: its componentType"),
        ("/accessors/0/sparse", sparse, "accessor 0, sparse: index 1048576000 is out of range"),
        ("/accessors/3/count", json!(2), "NORMAL: has 2 elements, but POSITION has 3"),
        ("/accessors/6/count", json!(1), "animation 0, channel 0: its sampler's output has 1 values"),
        ("/bufferViews/0/byteStride", json!(8), "byteStride of 8"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "buffer view 0"),
        ("/buffers/0/byteLength", json!(1u64 << 40), "buffer 0: its data is truncated"),
        ("/buffers/0/uri", json!("gone.bin"), "buffer 0, file \"gone.bin\""),
        ("/buffers/0/uri", json!("data:;base64,!!!!"), "buffer 0: its data URI is not valid base64"),
        ("/animations/0/channels/0/target/node", json!(3), "channel 0: target node 3 is out of range"),
        ("/animations/0/channels/0/sampler", json!(1), "channel 0: sampler 1 is out of range"),
        ("/materials/0/normalTexture/index", json!(1), "material 0: texture 1 is out of range"),
        ("/textures/0/source", json!(1), "texture 0: image 1 is out of range"),
        ("/extensionsRequired", json!(["ACME_hair"]), "\"ACME_hair\" is not supported"),
    ];
    for (pointer, value, words) in cases {
        assert_refused(gltf.with(pointer, value).load(), &[words]);
    }
}

#[test]
fn numbers_that_json_or_a_model_cannot_hold_are_explained() {
    let text = Gltf::character().text();
    for spelling in ["NaN", "-Infinity", "1e999"] {
        assert_refused(load(text.replace("1.5", spelling)), &["line", "finite"]);
    }
    assert_refused(load(text.replace("1.5", "1,5")), &["nodes[2].translation", "decimal comma"]);
    assert_refused(load(r#"{"materials": [{"alphaCutoff": 0,5}]}"#), &["decimal comma"]);
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", "VEC3", &[f32::NAN; 9]);
    assert_refused(gltf.load(), &["mesh 0 \"Body\", primitive 0: position 0 is not finite"]);
}

#[test]
fn a_files_text_cannot_drive_a_terminal_or_flood_it() {
    let name = format!("\u{1b}[2J\n\u{202e}{}", "x".repeat(100_000));
    let gltf = Gltf::triangle().with("/meshes/0/name", name.clone().into());
    let error = gltf.with("/accessors/0/count", json!(9)).load().unwrap_err();
    assert!(matches!(error, ImportError::Invalid { .. }));
    let warning = gltf.with("/extensionsUsed", json!([name])).model().warnings()[0].clone();
    for message in [error.to_string(), warning] {
        assert!(message.contains(r"\u{1b}[2J\n\u{202e}xx") && message.len() < 400, "{message}");
    }
}

#[test]
fn defects_and_repairs_are_named_as_the_file_counts() {
    let mut gltf = Gltf::character();
    let (vectors, matrices) = (gltf.accessor("VEC3", &[f32::NAN; 9]), gltf.accessor("MAT4", &[f32::NAN; 32]));
    let (backwards, weights) = (gltf.accessor("SCALAR", &[1.0f32, 0.0]), gltf.accessor("SCALAR", &[f32::NAN; 2]));
    let primitive = gltf.primitive().clone();
    gltf.json["meshes"] = json!([{"primitives": []}, {"name": "Body", "primitives": [{"attributes": {}}, primitive]}]);
    gltf.json["skins"] = json!([{"joints": [1]}, {"name": "Rig", "joints": [1, 2]}]);
    gltf.json["nodes"] = json!([{}, {"name": "Arm", "children": [2]}, {"name": "Hand"}, {"mesh": 1, "skin": 1}, {}]);
    gltf.json["scenes"][0]["nodes"] = json!([1, 3, 4]);
    let morphing = gltf.with("/animations/0/channels/0/target", json!({"node": 3, "path": "weights"}));
    let large = gltf.with("/nodes/1/scale", json!([1e30, 1, 1]));
    let cases = [
        (
            gltf.with("/meshes/1/primitives/1/attributes/POSITION", vectors.into()),
            "node 3, mesh 1 \"Body\", primitive 1: position 0 is not finite: NaN",
        ),
        (
            gltf.with("/skins/1/inverseBindMatrices", matrices.into()),
            "skin 1 \"Rig\": inverse bind matrix 0 is not finite: NaN",
        ),
        (
            large.with("/nodes/2/scale", json!([1e30, 1, 1])),
            "node 2 \"Hand\": its rest transform, multiplied by its ancestors', is not finite: inf",
        ),
        (
            gltf.with("/animations/0/samplers/0/input", backwards.into()),
            "clip 0 \"animation_0\", rotation of node 2 \"Hand\": key 1 is at 0 s, earlier than the key before it at 1 s",
        ),
        (
            morphing.with("/animations/0/samplers/0/output", weights.into()),
            "clip 0 \"animation_0\", weight of morph target 0 \"target_0\" of node 3: value 0 is not finite: NaN",
        ),
    ];
    for (gltf, expected) in cases {
        assert_eq!(gltf.load().unwrap_err().to_string(), format!("model: {expected}"));
    }
    let small_skin = gltf.with("/nodes/4", json!({"mesh": 1, "skin": 0}));
    assert_refused(small_skin.load(), &["node 4, mesh 1 \"Body\", primitive 1: vertex 0 uses joint 1"]);
    let lit = gltf.with("/extensions/KHR_lights_punctual/lights", json!([{"type": "point", "intensity": -1}]));
    let lit =
        lit.with("/nodes/2", json!({"rotation": [0, 0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}));
    let model = lit.with("/meshes/1/primitives/1/attributes/NORMAL", json!(0)).model();
    for words in ["node 2: its rotation", "mesh 1 \"Body\", primitive 1: normals with no", "node 2, its light: factors"]
    {
        assert_warns(&model, words);
    }
}

#[test]
fn text_before_a_gltf_document_is_named() {
    for before in ["// My knight\n", "```json\n"] {
        assert_refused(load(format!("{before}{}", Gltf::triangle().text())), &["looks like glTF", "before its first"]);
    }
}
