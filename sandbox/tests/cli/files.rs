//! No command destroys a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{TETRAHEDRON, assert_fails, folder, read, sandbox, succeed, write};

const SMALL: &str = "--size 32x18 --quality plain --sun 0";

const SCENE: &str = r#"version = 1
background = { color = [0, 0, 0] }
models.card.file = "card.obj"
emitters.puffs.sprite = "sprite.png"
cloths.flag = {}
crowds.a = { models = ["card"], count = 1, graph = "graph", carries = [{ cloth = "flag", picture = "banner.png" }] }
"#;

/// Its buffer has a name that a trace or a report could have too.
const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "corners.json", "byteLength": 36}]}"#;

/// A user's folder of models, their side files and a scene. Some have no ending, so that any flag can name them.
fn work() -> TempDir {
    let folder = folder();
    write(&folder, "card.obj", "mtllib materials\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write(&folder, "materials", "newmtl a\nmap_Kd skin.png\n");
    write(&folder, "triangle.gltf", GLTF);
    write(&folder, "scene", SCENE);
    write(&folder, "graph", "version = 1\nlayers = [{ states = [{ name = 'still' }] }]");
    write(&folder, "sky", "#?RADIANCE\n");
    let corners = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    std::fs::write(folder.path().join("corners.json"), corners.as_flattened()).unwrap();
    std::fs::create_dir(folder.path().join("old")).unwrap();
    for name in ["skin.png", "sprite.png", "banner.png", "old/00002.png"] {
        image::RgbImage::new(2, 2).save(folder.path().join(name)).unwrap();
    }
    folder
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(contents(&path));
        } else if let Ok(bytes) = std::fs::read(&path) {
            all.insert(path, bytes);
        }
    }
    all
}

#[track_caller]
fn assert_refused_with_nothing_changed(folder: &TempDir, cases: &[(&str, &str)]) {
    let before = contents(folder.path());
    for (arguments, message) in cases {
        let flags = if arguments.starts_with("pose") { "--cpu" } else { SMALL };
        assert_fails(&mut sandbox(folder, &format!("{arguments} {flags}")), 1, message);
        assert!(contents(folder.path()) == before, "`{arguments}` changed a file");
    }
}

#[test]
fn no_output_replaces_an_input() {
    let cases = [
        ("pose card.obj --output card.obj", "--output card.obj would replace the input card.obj"),
        ("pose card.obj --output old/../card.obj", "would replace the input card.obj"),
        ("pose card.obj --output materials", "would replace the input"),
        ("view card.obj --screenshot skin.png", "--screenshot skin.png would replace the input"),
        ("view hero.glb --motion card.obj --screenshot skin.png", "would replace the input"),
        ("view triangle.gltf --trace corners.json", "--trace corners.json would replace the input"),
        ("view card.obj --sky sky --capture sky", "--capture sky would replace the input sky"),
        ("bench --model card.obj --mask skin.png", "--mask skin.png would replace the input"),
        ("crowd --graph graph --save graph", "--save graph would replace the input graph"),
        ("run scene --trace scene", "--trace scene would replace the input scene"),
        ("run scene --trace graph", "would replace the input graph"),
        ("run scene --screenshot sprite.png", "would replace the input sprite.png"),
        ("run scene --screenshot banner.png", "would replace the input banner.png"),
        ("run scene --record old", "old/00002.png"),
        ("run scene --record graph", "--record graph is a file"),
        ("stress --model triangle.gltf --output corners", "--output corners.json would replace the input"),
    ];
    assert_refused_with_nothing_changed(&work(), &cases);
}

#[test]
fn a_run_that_fails_before_it_knows_its_side_files_replaces_nothing() {
    let cases = [("view triangle.gltf --trace corners.json --device nonesuch", "no device matches")];
    assert_refused_with_nothing_changed(&work(), &cases);
}

#[test]
fn no_two_outputs_share_a_file() {
    let folder = work();
    std::fs::create_dir(folder.path().join("empty")).unwrap();
    let cases = [
        ("stress --output a --trace a.json", "--output and --trace would both write a.json"),
        ("stress --trace ./stress.json", "the report and --trace would both write"),
        ("bench --mask a.png --screenshot old/../a.png", "--mask and --screenshot would both write"),
        ("crowd --save a --trace a", "--save and --trace would both write a"),
        ("crowd --screenshot a --capture a", "--screenshot and --capture would both write a"),
        ("crowd --record empty --screenshot empty/00001.png", "--record and --screenshot would both write"),
        ("crowd --record new --trace new", "--record and --trace would both write new"),
        ("crowd --screenshot old", "old is a folder"),
    ];
    assert_refused_with_nothing_changed(&folder, &cases);
}

#[cfg(unix)]
#[test]
fn links_do_not_hide_a_clash() {
    let folder = work();
    let at = |name: &str| folder.path().join(name);
    std::fs::hard_link(at("skin.png"), at("hard.png")).unwrap();
    for (target, link) in [("card.obj", "soft.obj"), ("new.png", "ahead.png")] {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    let elsewhere = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(folder.path(), elsewhere.path().join("work")).unwrap();
    let through_a_folder = format!("pose card.obj --output {}/work/card.obj", elsewhere.path().display());
    let cases = [
        ("pose card.obj --output soft.obj", "would replace the input card.obj"),
        ("pose soft.obj --output card.obj", "would replace the input soft.obj"),
        (&through_a_folder, "would replace the input card.obj"),
        ("view card.obj --screenshot hard.png", "would replace the input"),
        ("bench --mask new.png --screenshot ahead.png", "would both write"),
    ];
    assert_refused_with_nothing_changed(&folder, &cases);
}

/// A file that is written in place changes under its other name too, and one that is renamed into place does not.
#[test]
fn earlier_outputs_are_replaced_by_rename_and_a_scene_is_saved_over_itself() {
    let folder = work();
    write(&folder, "witness", "old");
    let outputs = ["out.obj", "shot.png", "mask.png", "trace.json"];
    for name in outputs {
        std::fs::hard_link(folder.path().join("witness"), folder.path().join(name)).unwrap();
    }
    succeed(sandbox(&folder, "pose card.obj --cpu --output out.obj"));
    let bench = format!("bench --model card.obj --count 1 --frames 1 --warmup 0 {SMALL}");
    succeed(sandbox(&folder, &format!("{bench} --mask mask.png")));
    succeed(sandbox(&folder, &format!("{bench} --screenshot shot.png")));
    succeed(sandbox(&folder, &format!("run scene --save scene --tone linear --trace trace.json {SMALL}")));
    assert_eq!(read(&folder, "witness"), "old");
    assert!(outputs.iter().all(|name| std::fs::read(folder.path().join(name)).unwrap().len() > 20));
    assert!(read(&folder, "scene").contains("tone = \"linear\""));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_to_and_stays_a_pipe() {
    let folder = work();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
    succeed(sandbox(&folder, "pose card.obj --cpu --output pipe"));
    assert!(!folder.path().join("pipe").is_file());
    assert!(reader.join().unwrap().contains("\nf 1/1 2/2 3/3"));
}

#[cfg(unix)]
#[test]
fn only_a_finished_search_replaces_an_earlier_report() {
    let folder = folder();
    write(&folder, "tetra.obj", TETRAHEDRON);
    write(&folder, "stress.csv", "the user's own");
    let stress = format!("stress --model tetra.obj --budget-ms 1e6 --no-particles --warmup 0 {SMALL}");
    succeed(sandbox(&folder, &format!("{stress} --frames 1 --most 1")));
    let report = || ["json", "csv", "svg"].map(|ending| read(&folder, &format!("stress-2.{ending}")));
    let finished = report();
    assert!(read(&folder, "stress.csv") == "the user's own" && finished[0].contains("\"most\""));

    let mut running = sandbox(&folder, &format!("{stress} --frames 30 --output stress-2")).spawn().unwrap();
    super::eventually("a trial", || read(&folder, "stress-2-unfinished.svg").contains("At least").then_some(()));
    super::interrupt(&mut running);
    assert!(report() == finished && read(&folder, "stress-2-unfinished.json").contains("\"unfinished\""));

    let files = || Vec::from_iter(contents(folder.path()).into_keys());
    let before = files();
    succeed(sandbox(&folder, &format!("{stress} --frames 1 --most 2 --output stress-2")));
    assert!(report()[0].contains("\"largest\": 2") && files() == before);
}

#[test]
fn a_file_that_a_model_names_is_an_input_even_if_it_is_never_read() {
    let folder = work();
    write(&folder, "materials", "newmtl a\nmap_Ks -s 2 2 sprite.png\nnewmtl unused\nmap_Kd banner.png\n");
    write(&folder, "triangle.gltf", &GLTF.replacen('{', r#"{"images": [{"uri": "skin.png"}],"#, 1));
    let before = contents(folder.path());
    for (model, texture) in [("card.obj", "sprite.png"), ("card.obj", "banner.png"), ("triangle.gltf", "skin.png")] {
        let mut command = sandbox(&folder, &format!("view {model} {SMALL} --screenshot {texture}"));
        assert_fails(&mut command, 1, "would replace the input");
    }
    assert!(contents(folder.path()) == before);
}
