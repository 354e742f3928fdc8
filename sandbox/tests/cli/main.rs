//! The sandbox as users run it.

mod battle;
mod capture;
mod clips;
mod counts;
mod crowd;
mod cues;
mod demo;
mod devices;
mod files;
mod films;
mod levels;
mod look;
mod marks;
mod mistakes;
mod models;
mod motion;
mod packs;
mod parts;
mod pixels;
mod prepare;
mod release;
mod scene;
mod screen;
mod selftest;
mod stadium;
mod standing;
mod stress;
mod town;
mod wardrobes;
mod window;
mod world;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run in, which holds the built-in character as `hero.glb`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hero.glb"), throng_assets::CHARACTER_GLB).unwrap();
    folder
}

/// Without a display.
fn sandbox(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_throng-sandbox"));
    command.args(arguments.split_whitespace()).current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    // Not the cache of whoever runs the tests. Mesa's own is shared between them, which saves most of their time.
    let caches = Path::new(env!("CARGO_TARGET_TMPDIR")).join("caches");
    command.env("XDG_CACHE_HOME", caches);
    command
}

#[track_caller]
fn succeed(mut command: Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

#[track_caller]
fn json(folder: &TempDir, arguments: &str) -> Value {
    serde_json::from_slice(&succeed(sandbox(folder, arguments)).stdout).unwrap()
}

#[track_caller]
fn assert_fails(command: &mut Command, status: i32, message: &str) {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && said.contains(message) && output.stdout.is_empty(),
        "{:?}: {said}",
        output.status
    );
}

fn read(folder: &TempDir, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap_or_default()
}

fn write(folder: &TempDir, name: &str, text: &str) {
    std::fs::write(folder.path().join(name), text).unwrap();
}

/// One of the inputs that the engine's tests keep.
fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine/tests/inputs").join(name)
}

/// The text of one of their scenes, with the way to the corpus from any folder.
fn corpus_scene(name: &str) -> String {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    assert!(corpus.is_dir(), "there is no corpus at {}", corpus.display());
    let text = std::fs::read_to_string(input("scenes").join(name)).unwrap();
    text.replace("../../corpus", &corpus.to_string_lossy().replace('\\', "/"))
}

/// Presses Ctrl-C, and waits for the status that says so.
#[cfg(unix)]
#[track_caller]
fn interrupt(running: &mut std::process::Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", running.id())]).status().unwrap().success());
    assert_eq!(running.wait().unwrap().code(), Some(130));
}

/// The limit only keeps a broken sandbox from hanging the tests.
#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut pause_and_try = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        attempt()
    };
    (0..1200).find_map(&mut pause_and_try).unwrap_or_else(|| panic!("{what} never happened"))
}

/// A model that is quick to load and to draw.
const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 2 3 4\nf 1 3 2\nf 1 4 3\nf 1 2 4\n";

fn colors(path: &Path) -> usize {
    image::open(path).unwrap().to_rgb8().pixels().map(|pixel| pixel.0).collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn without_a_display_the_default_crowd_says_so_and_is_validation_clean() {
    let folder = folder();
    let output = succeed(sandbox(&folder, "--count 500 --frames 3 --size 320x180 --validate --screenshot crowd.png"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no display"));
    assert!(colors(&folder.path().join("crowd.png")) > 3000);
}

#[test]
fn view_frames_a_model_of_any_size_and_a_bare_skeleton() {
    let folder = folder();
    let tetrahedron =
        |size: f32| format!("v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nv 0 0 {size}\nf 2 3 4\nf 1 3 2\nf 1 4 3\nf 1 2 4\n");
    let joint = "OFFSET 0 9 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n";
    let bvh = format!(
        "HIERARCHY\nROOT a\n{{\n{joint}JOINT b\n{{\n{joint}}}\n}}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0 0 0 0 0 0\n"
    );
    let [small, large, bones] = [tetrahedron(1e-4), tetrahedron(1e5), bvh].map(|text| {
        std::fs::write(folder.path().join("model"), text).unwrap();
        let (picture, said) = pixels::shoot(&folder, "view model --size 160x90 --pick 80,50");
        assert!(said.contains("picked model"), "{said}");
        picture
    });
    let differing = |other: &image::RgbImage| {
        small.pixels().zip(other.pixels()).filter(|(a, b)| a.0[0].abs_diff(b.0[0]) > 4).count()
    };
    assert!(differing(&large) < 10 && differing(&bones) > 500);
}

#[test]
fn bench_prints_its_fields_and_saves_a_mask() {
    let folder = folder();
    let report = json(
        &folder,
        "bench --model hero.glb --clip 1 --count 100 --shadows --frames 2 --warmup 1 --size 320x180 --mask mask.png --validate",
    );
    let positive = "frame_ms_median frame_ms_p95 host_ms upload_bytes draw_calls dispatches posed_joints skinned_vertices triangles device_memory_mib setup_s";
    positive.split(' ').for_each(|field| assert!(report[field].as_f64().unwrap() > 0.0, "{field}"));
    assert_eq!([&report["count"], &report["visible"], &report["degraded"]], [100, 100, 0]);
    assert!(report["device"].is_string() && report["driver"].is_string());
    assert!(report["passes"].as_array().unwrap().iter().any(|pass| pass["name"] == "skin"));
    assert_eq!(colors(&folder.path().join("mask.png")), 2);
}

#[test]
fn plot_draws_runs_of_bench_and_refuses_what_it_cannot_place() {
    let folder = folder();
    write(&folder, "a.obj", TETRAHEDRON);
    let run = |count| json(&folder, &format!("bench --model a.obj --count {count} --frames 1 --warmup 0 --size 32x18"));
    write(&folder, "runs.jsonl", &format!("{}\r\n{}\r\n", run(2000), run(10)));
    let svg = String::from_utf8(succeed(sandbox(&folder, "plot runs.jsonl")).stdout).unwrap();
    assert!(svg.matches("<circle").count() == 4 && svg.contains(">10,000<") && svg.contains(">host<"), "{svg}");

    for (text, message) in
        [(run(0).to_string(), "run 1 needs a count"), (String::new(), "no run"), ("\n{}".into(), "line 2")]
    {
        write(&folder, "runs.jsonl", &text);
        assert_fails(&mut sandbox(&folder, "plot runs.jsonl"), 1, message);
    }
}

fn positions(pose: &Value) -> Vec<f64> {
    let primitives = pose["primitives"].as_array().unwrap().iter();
    let points = primitives.flat_map(|primitive| primitive["positions"].as_array().unwrap());
    points.flat_map(|point| point.as_array().unwrap()).map(|number| number.as_f64().unwrap()).collect()
}

#[test]
fn pose_agrees_between_the_device_the_cpu_and_an_exported_obj() {
    let folder = folder();
    let [device, cpu] = ["--validate", "--cpu"]
        .map(|flag| json(&folder, &format!("pose hero.glb --at rest --at Run:0.2 --at 2:99 {flag}")));
    let worst = |a: &Value, b: &Value| {
        let (a, b) = (positions(a), positions(b));
        assert_eq!(a.len(), b.len());
        a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
    };
    (0..3).for_each(|at| assert!(worst(&device["poses"][at], &cpu["poses"][at]) < 1e-4));
    assert!(worst(&cpu["poses"][0], &cpu["poses"][1]) > 0.2);

    succeed(sandbox(&folder, "pose hero.glb --at Run:0.2 --cpu --output run.obj"));
    let exported = json(&folder, "pose run.obj --cpu");
    let highest = |pose: &Value| positions(pose).chunks(3).map(|point| point[1] + point[2]).fold(0.0, f64::max);
    assert_eq!(highest(&exported["poses"][0]), highest(&cpu["poses"][1]));
}

#[test]
fn inspect_needs_no_vulkan_and_keeps_names_plain() {
    let folder = folder();
    let report = json(&folder, "inspect hero.glb --json");
    assert_eq!((&report["clips"][1]["name"], &report["warnings"]), (&Value::from("Walk"), &serde_json::json!([])));

    std::fs::write(folder.path().join("odd.obj"), "usemtl \u{1b}[2Jred\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let mut command = sandbox(&folder, "inspect odd.obj");
    command.env("VK_DRIVER_FILES", "none.json");
    let text = String::from_utf8(succeed(command).stdout).unwrap();
    assert!(text.contains("[2Jred") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn errors_name_their_cause_and_set_the_status() {
    let folder = folder();
    assert_fails(&mut sandbox(&folder, "view absent.glb"), 1, "absent.glb");
    assert_fails(
        &mut sandbox(&folder, "pose hero.glb --cpu --at Fly:1"),
        1,
        r#"no clip named "Fly"; it has ["Idle", "Walk""#,
    );
    assert_fails(&mut sandbox(&folder, "crowd --count 99999999999"), 1, "characters do not fit");
    assert_fails(&mut sandbox(&folder, "crowd --device nonesuch"), 1, "no device matches");
    assert_fails(sandbox(&folder, "crowd").env("VK_DRIVER_FILES", "none.json"), 1, "mesa-vulkan-drivers");
    assert_fails(
        sandbox(&folder, "crowd --validate").env("VK_LAYER_PATH", folder.path()),
        1,
        "vulkan-validationlayers",
    );
    assert_fails(&mut sandbox(&folder, "crowd --size 0x5"), 2, "as in 1280x720");
    assert_fails(&mut sandbox(&folder, "pose hero.glb --at 3"), 2, "CLIP:SECONDS");
}

#[test]
fn devices_lists_each_with_what_it_lacks() {
    let (folder, text) = (folder(), |output: Output| String::from_utf8(output.stdout).unwrap());
    let first = &json(&folder, "devices --json")[0];
    assert!(first["lacks"] == serde_json::json!([]) && first["memory_mib"].as_u64() > Some(0), "{first}");
    assert!(text(succeed(sandbox(&folder, "devices"))).starts_with(&format!("0: {}", first["name"].as_str().unwrap())));
}
