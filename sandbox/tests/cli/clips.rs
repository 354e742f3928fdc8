//! Clips from another file: `--clips`, and a model's `clips` and `motion`.

use std::path::{Path, PathBuf};

use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;
use throng::glam::{Vec2, vec2};

use super::pixels::{Color, RED, find, gap, middle, shoot};
use super::{assert_fails, corpus_scene, folder, input, json, read, sandbox, succeed, write};

const LIT: Color = |[r, g, b]| r.max(g).max(b) > 12.0;
/// Nothing but the characters shows in a scene with this background.
const VOID: &str = "[background]\ncolor = [0, 0, 0]\nground = false\nfog_m = 0\n";

/// A folder to run in, with the files of one of the inputs.
fn folder_with(name: &str) -> TempDir {
    let folder = folder();
    for entry in input(name).read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

fn corpus(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus").join(path)
}

fn joint(pose: &Value, name: &str) -> Vec2 {
    let joint = pose["joints"].as_array().unwrap().iter().find(|joint| joint["name"] == name).unwrap();
    Vec2::from_array([0, 1].map(|axis| joint["position"][axis].as_f64().unwrap() as f32))
}

fn differing_pixels(one: &RgbImage, other: &RgbImage) -> usize {
    one.pixels().zip(other.pixels()).filter(|(a, b)| (0..3).any(|at| a.0[at].abs_diff(b.0[at]) > 30)).count()
}

#[test]
fn each_input_s_scene_shows_the_figure_as_its_own_clip_does() {
    const RUN: &str = "run scene.toml --frames 37 --size 104x104";
    let own = folder_with("target-saved-in-a-pose");
    let scene = read(&own, "scene.toml");
    write(&own, "scene.toml", &scene.replace("motion = ", "# ").replace("target.gltf", "source.gltf"));
    let expected = shoot(&own, RUN).0;
    // The picture is 2.6 m high, around a point at 1 m. This is the left hand.
    assert!(gap(vec2(52.0 + 0.29 * 40.0, 52.0 - 1.04 * 40.0), &find(&expected, LIT)) < 1.5);
    for name in [
        "clip-file-saved-in-a-pose",
        "target-saved-in-a-pose",
        "clip-on-second-armature",
        "names-with-armature-suffix",
        "names-from-vrm-table",
        "bvh-zero-offsets",
    ] {
        let differing = differing_pixels(&shoot(&folder_with(name), RUN).0, &expected);
        assert!(differing < 20, "{name}: {differing} pixels differ");
    }
}

#[test]
fn an_animal_plays_a_scene_s_motion_and_its_clips_alike() {
    let folder = folder_with("clip-for-an-animal");
    let with_clips =
        read(&folder, "scene.toml").replace(r#"motion = { file = "source.gltf" }"#, r#"clips = ["source.gltf"]"#);
    write(&folder, "clips.toml", &with_clips);
    for scene in ["scene.toml", "clips.toml"] {
        // The picture is 2 m high, so the fin at (0, 0.6) is 30 pixels above its middle.
        let fin = middle(&find(&shoot(&folder, &format!("run {scene} --frames 37 --size 100x100")).0, RED));
        assert!(fin.distance(vec2(49.5, 19.5)) < 1.0, "{scene}: {fin}");
    }
}

#[test]
fn every_command_that_takes_a_model_takes_clips() {
    let folder = folder_with("bvh-zero-offsets");
    let listed = json(&folder, "inspect target.gltf --json --clips take.bvh --clips hero.glb");
    assert_eq!([0, 1, 2].map(|clip| &listed["clips"][clip]["name"]), ["take", "Idle", "Walk"]);
    let posed = json(&folder, "pose target.gltf --clips take.bvh --at take:0.6 --validate");
    assert!(joint(&posed["poses"][0], "mixamorig:LeftHand").distance(vec2(0.29, 2.04)) < 0.01);
    let report =
        json(&folder, "bench --model target.gltf --clips take.bvh --count 4 --frames 1 --warmup 0 --size 64x64");
    assert!(report["posed_joints"].as_u64() > Some(0), "{report}");
    // The added clip is what plays, though the model has others.
    for command in ["view hero.glb", "crowd --model hero.glb --count 1 --no-particles"] {
        let picture =
            |flags: &str| shoot(&folder, &format!("{command} --frames 20 --size 96x96 --quality plain {flags}")).0;
        assert_eq!(differing_pixels(&picture("--clips take.bvh"), &picture("--clips take.bvh --clip take")), 0);
    }
    assert_fails(&mut sandbox(&folder, "stress --clips absent.bvh"), 1, "absent.bvh");
}

#[test]
fn a_model_s_own_file_adds_the_same_poses_and_takes_their_names() {
    let folder = folder();
    let names = json(&folder, "inspect hero.glb --json --clips hero.glb")["clips"].take();
    let own_count = names.as_array().unwrap().len() / 2;
    assert_eq!([&names[1]["name"], &names[own_count + 1]["name"]], ["Walk.001", "Walk"]);
    let poses =
        json(&folder, "pose hero.glb --cpu --clips hero.glb --at 1:0.3 --at Walk:0.3 --at rest")["poses"].take();
    assert!(poses[0] == poses[1] && poses[0] != poses[2]);
}

#[test]
fn clips_that_do_not_fit_and_outputs_that_would_replace_them_are_refused() {
    let folder = folder_with("clip-for-an-animal");
    assert_fails(&mut sandbox(&folder, "pose hero.glb --cpu --clips source.gltf"), 1, r#"source.gltf moves "Tail""#);
    assert_fails(&mut sandbox(&folder, "inspect hero.glb --clips target.gltf"), 1, "target.gltf has no clip");
    std::fs::copy(folder.path().join("source.gltf"), folder.path().join("swim.obj")).unwrap();
    assert_fails(&mut sandbox(&folder, "pose target.gltf --cpu --clips swim.obj --output swim.obj"), 1, "swim.obj");
    assert_eq!(read(&folder, "swim.obj"), read(&folder, "source.gltf"));
}

#[test]
fn an_old_vrm_character_is_posed_in_its_file_s_space() {
    let folder = folder_with("names-from-vrm-table");
    let mut vrm: Value = serde_json::from_str(&read(&folder, "target.gltf")).unwrap();
    vrm["extensions"] = json!({"VRM": {}});
    write(&folder, "old.vrm", &vrm.to_string());
    let [old, plain] =
        ["old.vrm", "target.gltf"].map(|file| json(&folder, &format!("pose {file} --cpu"))["poses"][0].take());
    assert!(joint(&old, "左肩").distance(joint(&plain, "左肩")) < 1e-6 && joint(&old, "左肩").x > 0.04);
    assert_eq!(old["primitives"], plain["primitives"]);
}

/// How many pixels a scene's characters are, on average, from where any was a second earlier.
fn wandered_px(folder: &TempDir, scene: &str) -> f32 {
    write(folder, "scene.toml", scene);
    let frames = tempfile::tempdir_in(folder).unwrap();
    let mut command = sandbox(folder, "run scene.toml --frames 61 --size 160x120 --quality plain --validate --record");
    command.arg(frames.path());
    succeed(command);
    let [first, last] =
        ["00000.png", "00060.png"].map(|name| find(&image::open(frames.path().join(name)).unwrap().to_rgb8(), LIT));
    last.iter().map(|&at| gap(at, &first)).sum::<f32>() / last.len() as f32
}

/// A few characters of the model `it`, seen from above.
fn scene_of(model: &str, crowd: &str) -> String {
    let camera = "camera = { eye = [0, 9, 2], target = [0, 0, -1] }";
    format!("version = 1\n{camera}\n{VOID}[models.it]\n{model}\n[crowds.it]\nmodels = [\"it\"]\ncount = 6\n{crowd}\n")
}

#[test]
fn a_crowd_wanders_by_a_borrowed_walk_unless_it_is_kept_in_place() {
    let folder = folder();
    let [wandering_px, still_px] = ["false", "true"].map(|in_place| {
        let model =
            format!("file = 'builtin:brute'\nmotion = {{ file = 'hero.glb', clip = 'Walk', in_place = {in_place} }}");
        wandered_px(&folder, &scene_of(&model, ""))
    });
    assert!(wandering_px > 1.5 && still_px < 0.7, "{wandering_px} and {still_px}");
}

#[test]
fn a_crowd_whose_graph_has_root_motion_travels() {
    let folder = folder();
    std::fs::copy(input("scenes/root-motion-graph.toml"), folder.path().join("graph.toml")).unwrap();
    shoot(&folder, "crowd --graph graph.toml --count 4 --no-particles --frames 2 --size 64x64");
    let moved_px = wandered_px(&folder, &scene_of("file = 'hero.glb'", "graph = 'graph.toml'"));
    assert!(moved_px > 1.5, "{moved_px}");
}

#[test]
#[ignore = "needs the corpus"]
fn sintel_wanders_by_the_mannequin_s_walk() {
    let scene = corpus_scene("borrowed-walk.toml").replace("[background]\n", VOID);
    let moved_px = wandered_px(&folder(), &scene);
    assert!(moved_px > 1.0, "{moved_px}");
}

#[test]
#[ignore = "needs the corpus"]
fn a_crowd_of_knights_plays_a_recorded_dance() {
    let folder = folder();
    std::fs::copy(corpus("gltf/Knight.glb"), folder.path().join("Knight.glb")).unwrap();
    std::fs::copy(corpus("bvh/rokoko_dance.bvh"), folder.path().join("dance.bvh")).unwrap();
    let crowd = "crowd --model Knight.glb --clips dance.bvh --count 20 --frames 2 --size 160x90 --quality plain";
    let [usual, chosen] = ["", "--clip dance"].map(|flag| shoot(&folder, &format!("{crowd} {flag}")).0);
    assert_eq!(differing_pixels(&usual, &chosen), 0);
}
