//! `hidden_meshes`.

use serde_json::json;
use tempfile::TempDir;

use super::pixels::shoot;
use super::{assert_fails, corpus_scene, folder, json, sandbox, write};

/// A green body under a red helmet, each a square with a node and a mesh of its own.
fn write_figure(folder: &TempDir) {
    let corners = [[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let bytes = Vec::from_iter(corners.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    std::fs::write(folder.path().join("square.bin"), bytes).unwrap();
    let mesh = |name: &str, material: u32| {
        let primitive = json!({ "attributes": { "POSITION": 0 }, "mode": 5, "material": material });
        json!({ "name": name, "primitives": [primitive] })
    };
    let material = |color: [u8; 4]| json!({ "pbrMetallicRoughness": { "baseColorFactor": color } });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "name": "Body", "mesh": 0 }, { "name": "Helmet", "mesh": 1, "translation": [0, 1, 0] }],
        "meshes": [mesh("Cube.001", 0), mesh("Cube.002", 1)],
        "materials": [material([0, 1, 0, 1]), material([1, 0, 0, 1])],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "buffers": [{ "uri": "square.bin", "byteLength": 48 }],
    });
    write(folder, "figure.gltf", &gltf.to_string());
}

fn scene(hidden: &str) -> String {
    format!(
        "version = 1\nbackground = {{ color = [0, 0, 0], ground = false, shadows_m = 0, fog_m = 0 }}\n\
         look = {{ quality = 'plain', debug_view = 'base-color' }}\ncrowds.a = {{ models = ['a'], count = 400, vary = false }}\n\
         [models.a]\nfile = 'figure.gltf'\nhidden_meshes = [{hidden}]"
    )
}

#[test]
fn a_part_is_hidden_at_every_distance_by_either_name_that_inspect_lists() {
    let folder = folder();
    write_figure(&folder);
    let helmet = &json(&folder, "inspect figure.gltf --json")["parts"][1];
    assert_eq!([&helmet["name"], &helmet["mesh_name"]], ["Helmet", "Cube.002"]);
    let red_and_green = |hidden: &str| {
        write(&folder, "a.toml", &scene(hidden));
        let (picture, _) = shoot(&folder, "run a.toml --size 96x54");
        [0, 1].map(|channel| picture.pixels().any(|pixel| pixel[channel] > 40))
    };
    assert_eq!(red_and_green(""), [true, true]);
    assert_eq!(red_and_green("'Helmet'"), [false, true]);
    assert_eq!(red_and_green("'Body', 'Cube.002'"), [false, false]);

    write(&folder, "a.toml", &scene("'Body',\n'Helmut'"));
    let message =
        r#"line 8: models.a.hidden_meshes.1: figure.gltf has no mesh or node named "Helmut"; did you mean "Helmet"?"#;
    assert_fails(&mut sandbox(&folder, "run a.toml --headless"), 1, message);
}

#[test]
#[ignore = "needs the corpus"]
fn the_knight_s_shield_is_hidden_by_the_artist_s_name() {
    let (folder, text) = (folder(), corpus_scene("hidden-by-node-name.toml"));
    let picture = |name: &str| {
        write(&folder, "a.toml", &text.replace("\"Spike_Shield\"", name));
        shoot(&folder, "run a.toml --size 160x90 --quality plain").0
    };
    let by_node = picture("'Spike_Shield'");
    assert!(by_node == picture("'Cylinder.022'") && by_node != picture(""));
    let skinned = picture("'Knight_Body'");
    assert!(skinned == picture("'PrototypePete_body.020'") && skinned != picture(""));
}

#[test]
#[ignore = "needs the corpus"]
fn knights_without_helmets_need_no_more_memory_than_whole_ones() {
    let folder = folder();
    write(&folder, "a.toml", &corpus_scene("hidden-helmets.toml"));
    let (_, said) = shoot(&folder, "run a.toml --quality plain");
    assert!(said.contains("of 20000 characters visible, 0 degraded"), "{said}");
}
