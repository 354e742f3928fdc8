//! The population's models.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::{Value, json};
use throng_assets::{POPULATION_FILES, POPULATION_WARDROBE};

use crate::file::{File, index, list};

#[test]
fn the_files_are_small() {
    let bytes: usize = POPULATION_FILES.iter().map(|file| file.1.len()).sum();
    assert!(bytes + POPULATION_WARDROBE.len() < 3_000_000, "{bytes} bytes");
}

#[test]
fn every_model_has_the_skeleton_of_the_character_and_only_the_body_has_clips() {
    let skeleton = |file: &File| {
        let skin = &file.json["skins"][0];
        let joints: Vec<_> = list(&skin["joints"]).iter().map(|node| file.json["nodes"][index(node)].clone()).collect();
        (joints, file.numbers(&skin["inverseBindMatrices"]))
    };
    for (at, file) in File::population().iter().enumerate() {
        assert_eq!(skeleton(file), skeleton(&File::committed()));
        assert_eq!(file.clips().is_empty(), at > 0);
    }
}

#[test]
fn a_material_is_the_same_in_every_file_and_only_tops_take_the_tint() {
    let mut first_named = HashMap::new();
    for file in File::population() {
        for material in list(&file.json["materials"]) {
            let name = material["name"].as_str().unwrap();
            assert_eq!(first_named.entry(name.to_owned()).or_insert_with(|| material.clone()), material);
            assert_eq!(material["extras"]["tint_weight"], f64::from(["Top", "Tee", "Jacket"].contains(&name)));
            assert_eq!(material["alphaMode"] == "MASK", name == "HairCards");
        }
    }
}

#[test]
fn every_part_but_the_hair_cards_is_closed_and_faces_outwards() {
    for file in File::population() {
        let is_solid =
            |primitive: &&Value| file.json["materials"][index(&primitive["material"])]["doubleSided"] != true;
        for mesh in file.meshes() {
            // An edge counts +1 in one direction and -1 in the other, so those of a closed surface cancel.
            let mut balances = HashMap::new();
            let mut volume_m3 = 0.0;
            for primitive in list(&mesh["primitives"]).iter().filter(is_solid) {
                let vertices = file.vertices_of(primitive);
                for corners in file.numbers(&primitive["indices"]).as_chunks::<3>().0 {
                    let [a, b, c] = corners.map(|corner| vertices[corner as usize].position);
                    volume_m3 += (b - a).cross(c - a).dot(a) / 6.0;
                    for edge in [[a, b], [b, c], [c, a]] {
                        let [from, to] = edge.map(|end| end.to_array().map(f32::to_bits));
                        *balances.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
                    }
                }
            }
            assert!(balances.values().all(|&balance| balance == 0), "{} has a hole", mesh["name"]);
            assert!(volume_m3 > 0.0, "{} is inside out", mesh["name"]);
        }
    }
}

#[test]
fn vertices_have_unit_normals_and_weights_that_sum_to_one() {
    for vertex in File::population().iter().flat_map(File::vertices) {
        let total: f32 = vertex.influences.iter().map(|influence| influence.1).sum();
        assert!((total - 1.0).abs() < 1e-6 && vertex.normal.is_normalized(), "at {}", vertex.position);
    }
}

#[test]
fn morph_targets_are_named_and_leave_the_soles_alone() {
    for file in File::population() {
        for mesh in file.meshes().iter().filter(|mesh| mesh["primitives"][0].get("targets").is_some()) {
            assert_eq!(mesh["extras"]["targetNames"], json!(["Feminine", "Heavy"]));
            for primitive in list(&mesh["primitives"]) {
                assert_eq!(list(&primitive["targets"]).len(), 2, "{}", mesh["name"]);
                for target in list(&primitive["targets"]) {
                    let offsets = file.numbers(&target["POSITION"]);
                    for (vertex, offset) in file.vertices_of(primitive).iter().zip(offsets.as_chunks().0) {
                        let limit_m = if vertex.position.y == 0.0 { 0.0 } else { 0.1 };
                        assert!(Vec3::from(*offset).length() <= limit_m, "{} at {}", mesh["name"], vertex.position);
                    }
                }
            }
        }
    }
}
