//! The small files in `tests/inputs`, each with a clip in another file, and VRM files made from them.

use std::path::{Path, PathBuf};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2};
use serde_json::{Value, json};

use super::{Played, furthest};
use crate::animation::motion::Bone::{self, Foot, Hand, Head};
use crate::animation::motion::Side::{Left, Right};
use crate::asset::import::{Importer, load};
use crate::model::{ClipId, Model};

/// Where the figure of boxes has these bones at 0.6 s, to the centimetre.
const REACH: [(Bone, Vec2); 5] = [
    (Head, vec2(-0.13, 1.63)),
    (Hand(Left), vec2(0.29, 2.04)),
    (Hand(Right), vec2(-0.70, 0.96)),
    (Foot(Left), vec2(0.12, 0.08)),
    (Foot(Right), vec2(-0.62, 0.24)),
];

const SOURCES: [(&str, &str); 6] = [
    ("clip-file-saved-in-a-pose", "source.gltf"),
    ("target-saved-in-a-pose", "source.gltf"),
    ("clip-on-second-armature", "source.gltf"),
    ("names-with-armature-suffix", "source.gltf"),
    ("names-from-vrm-table", "source.gltf"),
    ("bvh-zero-offsets", "take.bvh"),
];

fn input(folder: &str, file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(folder).join(file)
}

fn first_clip(folder: &str, file: &str) -> Played {
    Played::own(&load(input(folder, file)).unwrap(), ClipId::new(0))
}

#[track_caller]
fn assert_reaches(played: &Played, what: &str) {
    assert_reaches_with_foot_lifted(played, 0.0, what);
}

/// Retargeting keeps the lowest point of a sole at the source's height. The right foot is tilted, and a source without a
/// mesh does not show that its edge dips, so its ankle comes out `lift` higher.
#[track_caller]
fn assert_reaches_with_foot_lifted(played: &Played, lift: f32, what: &str) {
    for (bone, expected) in REACH {
        let found = played.place(bone, 0.6) - Vec3::Y * if bone == Foot(Right) { lift } else { 0.0 };
        assert!(found.xy().distance(expected) < 0.01 && found.z.abs() < 0.02, "{what}: {bone} is at {found}");
    }
}

#[test]
fn each_figure_reaches_as_its_clip_says() {
    for (folder, file) in SOURCES {
        assert_reaches(&first_clip(folder, file).lent_to(&load(input(folder, "target.gltf")).unwrap()), folder);
    }
}

#[test]
fn so_does_each_when_it_is_retargeted_as_another_skeleton() {
    for (folder, file) in SOURCES {
        let source = first_clip(folder, file);
        let lift = if source.model.parts().is_empty() { 0.02 } else { 0.0 };
        assert_reaches_with_foot_lifted(&source.on(&load(input(folder, "target.gltf")).unwrap()), lift, folder);
    }
}

#[test]
fn an_animal_s_fin_swings_up() {
    let target = load(input("clip-for-an-animal", "target.gltf")).unwrap();
    let skin = first_clip("clip-for-an-animal", "source.gltf").lent_to(&target).skin(0.6);
    let middle = skin.iter().sum::<Vec3>() / skin.len() as f32;
    assert!(middle.abs_diff_eq(Vec3::Y * 0.6, 1e-3), "{middle}");
}

fn edited(folder: &str, file: &str, edit: impl FnOnce(&mut Value)) -> Model {
    let mut json: Value = serde_json::from_slice(&std::fs::read(input(folder, file)).unwrap()).unwrap();
    edit(&mut json);
    let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    Importer::new().load_bytes(file, json.to_string().as_bytes(), no_files).unwrap()
}

/// The figure with Japanese names as a VRM 0.x file has it: facing -Z, and with its bones in a list.
fn old_vrm() -> Model {
    edited("names-from-vrm-table", "target.gltf", |json| {
        let bones = json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].as_object().unwrap();
        let mut list: Vec<_> = bones.iter().map(|(bone, entry)| json!({"bone": bone, "node": entry["node"]})).collect();
        list.push(json!({"bone": "jaw", "node": -1}));
        json["extensions"] = json!({"VRM": {"humanoid": {"humanBones": list}}});
        json["extensionsUsed"] = json!(["VRM"]);
        json["nodes"][21]["rotation"] = json!([0, 1, 0, 0]);
    })
}

#[test]
fn an_old_vrm_character_faces_and_moves_as_a_new_one() {
    let (old, new) = (old_vrm(), load(input("names-from-vrm-table", "target.gltf")).unwrap());
    let skin = |model: &Model| model.rest_pose().parts.remove(0).positions;
    assert!(furthest(&skin(&old), &skin(&new)) < 1e-6 && old.warnings().is_empty(), "{:?}", old.warnings());
    assert!(
        (old.model_from_file() * Vec3::NEG_Z).abs_diff_eq(Vec3::Z, 1e-6) && new.model_from_file() == Quat::IDENTITY
    );
    assert_reaches(&first_clip("names-from-vrm-table", "source.gltf").lent_to(&old), "VRM 0.x");
}

#[test]
fn an_old_vrm_file_s_own_clips_turn_with_it() {
    let plain = first_clip("clip-for-an-animal", "source.gltf");
    let vrm = edited("clip-for-an-animal", "source.gltf", |json| json["extensions"] = json!({"VRM": {}}));
    let turned: Vec<_> = plain.skin(0.3).iter().map(|&vertex| vrm.model_from_file() * vertex).collect();
    assert!(furthest(&Played::own(&vrm, plain.clip).skin(0.3), &turned) < 1e-6 && turned[0] != plain.skin(0.3)[0]);
    assert!(furthest(&plain.lent_to(&vrm).skin(0.3), &turned) < 1e-6);
}

#[test]
fn a_file_of_clips_keeps_the_bind_pose_of_a_skin_that_has_no_mesh() {
    let source = edited("target-saved-in-a-pose", "target.gltf", |json| json["nodes"][22] = json!({}));
    assert_eq!((source.parts().len(), source.skins().len()), (0, 1));
    let reach = first_clip("target-saved-in-a-pose", "source.gltf").lent_to(&source);
    let target = load(input("names-with-armature-suffix", "target.gltf")).unwrap();
    assert_reaches_with_foot_lifted(&reach.on(&target), 0.02, "a skin without a mesh");
}
