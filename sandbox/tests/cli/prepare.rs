//! `prepare`, the cache of prepared models, and what `inspect` says of a model's cost.

use super::pixels::shoot;
use super::{TETRAHEDRON, assert_fails, folder, input, json, sandbox, succeed, write};

#[test]
fn a_prepared_file_draws_as_its_source_does_and_a_damaged_one_is_refused() {
    let folder = folder();
    succeed(sandbox(&folder, "prepare hero.glb"));
    let [source, prepared] = ["hero.glb", "hero.throng"]
        .map(|model| shoot(&folder, &format!("crowd --model {model} --count 200 --size 160x90")).0);
    assert!(source == prepared);

    assert_fails(&mut sandbox(&folder, "prepare hero.throng"), 1, "would replace the input");
    let path = folder.path().join("hero.throng");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[5000] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert_fails(&mut sandbox(&folder, "view hero.throng"), 1, "hero.throng: the prepared model is damaged");
}

#[test]
fn processes_share_the_cache_and_it_can_be_turned_off() {
    let folder = folder();
    write(&folder, "a.obj", TETRAHEDRON);
    let cache = folder.path().join("caches");
    let start = |arguments: String| sandbox(&folder, &arguments).env("XDG_CACHE_HOME", &cache).spawn().unwrap();
    assert!(start("prepare a.obj --cache-size 0".to_owned()).wait().unwrap().success() && !cache.exists());
    let running: Vec<_> = (0..4).map(|index| start(format!("prepare a.obj --output {index}.throng"))).collect();
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    for (index, mut process) in running.into_iter().enumerate() {
        assert!(process.wait().unwrap().success() && read(&format!("{index}.throng")) == read("a.throng"));
    }
    assert_eq!(cache.join("throng/models").read_dir().unwrap().count(), 1);
}

#[test]
fn inspect_pose_and_prepare_take_built_in_models_and_clips() {
    let folder = folder();
    let clip_count = |command: &str| json(&folder, command)["clips"].as_array().unwrap().len();
    let own = clip_count("inspect builtin:person --json");
    assert_eq!(own, clip_count("inspect hero.glb --json"));
    assert!(clip_count("inspect builtin:person --clips builtin:actions --json") > own);
    let posed = |model: &str| json(&folder, &format!("pose {model} --cpu --at Walk:0.3"))["poses"].take();
    assert_eq!(posed("builtin:person"), posed("hero.glb"));
    succeed(sandbox(&folder, "prepare builtin:person"));
    assert_eq!(own, clip_count("inspect person.throng --json"));
}

#[test]
fn inspect_gives_the_lods_the_memory_and_what_is_slow() {
    let folder = folder();
    let hero = json(&folder, "inspect hero.glb --json");
    assert!(hero["levels"][3]["error"].as_f64() > Some(0.0) && hero["device_bytes"]["clips"].as_u64() > Some(1000));
    assert_eq!(hero["slow_paths"], serde_json::json!([]));

    std::fs::copy(input("fbx-arm/arm.fbx"), folder.path().join("arm.fbx")).unwrap();
    let text = String::from_utf8(succeed(sandbox(&folder, "inspect arm.fbx")).stdout).unwrap();
    assert!(text.contains(r#"blended surfaces ("lace")"#) && text.contains("mend: make them opaque"), "{text}");
}
