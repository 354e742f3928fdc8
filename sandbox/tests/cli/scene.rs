//! Scene files, recordings and traces.

use serde_json::Value;

use super::pixels::{RED, find, middle, shoot};
use super::{TETRAHEDRON, assert_fails, folder, read, sandbox, succeed, write};

/// A red box in the dark.
const BOX: &str = r#"version = 1
background = { color = [0, 0, 0], ground = false, shadows_m = 0 }
look = { quality = "plain" }
models.box.pieces = [{ kind = "box", center = [0, 0, 0], size_m = [1, 1, 1], color = [1, 0, 0] }]

[crowds.boxes]
models = ["box"]
count = 1
formation = { kind = "grid" }
vary = false
"#;

#[test]
fn a_saved_scene_reopens_the_same_from_another_folder_and_its_seed_matters() {
    let folder = folder();
    std::fs::create_dir(folder.path().join("scenes")).unwrap();
    write(&folder, "tetra.obj", TETRAHEDRON);
    let flags = "--model tetra.obj --count 40 --seed 3 --no-particles --tone filmic --fog 90 --quality plain";
    let (first, _) = shoot(&folder, &format!("crowd {flags} --size 160x90 --save scenes/a.toml"));
    let (second, _) = shoot(&folder, "run scenes/a.toml --size 160x90 --save scenes/b.toml");
    assert!(first == second && read(&folder, "scenes/a.toml") == read(&folder, "scenes/b.toml"));
    write(&folder, "scenes/b.toml", &read(&folder, "scenes/a.toml").replace("seed = 3", "seed = 4"));
    assert!(first != shoot(&folder, "run scenes/b.toml --size 160x90").0);
    assert_fails(
        &mut sandbox(&folder, "run scenes/a.toml --headless --save scenes/b.toml"),
        1,
        "b.toml holds something else",
    );
    assert_fails(&mut sandbox(&folder, "crowd --model none.glb --headless --save c.toml"), 1, "none.glb");
    assert!(read(&folder, "scenes/b.toml").contains("seed = 4") && !folder.path().join("c.toml").exists());
}

#[test]
fn the_manual_s_scene_runs() {
    let (folder, manual) = (folder(), include_str!("../../../docs/scenes.md"));
    write(
        &folder,
        "manual.toml",
        &manual.split("```toml").nth(1).unwrap().split("```").next().unwrap().replace("Knight.glb", "hero.glb"),
    );
    let (_, said) = shoot(&folder, "run manual.toml --size 160x90");
    assert!(said.contains("of 432 characters"), "{said}");
}

#[test]
fn a_mistake_gets_its_line_and_a_suggestion() {
    let folder = folder();
    let cases = [
        ("count =", "cuont =", r#"a.toml: line 8: unknown field `cuont`; did you mean "count"?"#),
        ("\"grid\"", "\"gird\"", r#"line 9: unknown variant `gird`, for "kind"; did you mean "grid"?"#),
        (
            "[\"box\"]",
            "[\"boxx\"]",
            r#"line 7: crowds.boxes.models: there is no model named "boxx"; did you mean "box"?"#,
        ),
        ("count = 1", "count = 99999999", "line 8: crowds.boxes.count: 99999999 characters do not fit"),
        ("vary = false", "position = [1, 2, 3, 4]", "line 10: \"crowds.boxes.position\" has too many values"),
        ("vary = false", "[emitters.a]\n\nrate_per_s = -1", "line 12: emitters.a.rate_per_s: rate_per_s must be"),
        ("size_m = [1,", "size_m = [-1,", "line 4: models.box.pieces.0.size_m: size_m must be positive"),
        ("quality = \"plain\"", "bloom = 2", "line 3: look.bloom: bloom must be from 0 to 1"),
        (
            "formation = { kind = \"grid\" }\nvary = false",
            "[crowds.boxes.formation]\n\nspacng_m = 1",
            "line 11: unknown field `spacng_m`",
        ),
        ("kind = \"grid\"", "lane_m = 2", "line 9: this kind of formation takes no `lane_m`"),
        ("[\"box\"]", "[\"Fox.glb\"]", "make it the `file` of a table [models.NAME]"),
        ("\n\n[crowds", "\nmodels.box.scale = 0\n[crowds", "line 5: models.box.scale: scale must be positive"),
        ("vary = false", "body = 'b'\n[bodies.b]\nmass_kg = 0", "line 12: bodies.b.mass_kg"),
        ("vary = false", "[camera]\neye = [1, 1, 1]\ntarget = [1, 1, 1]", "line 12: camera.target"),
        ("version = 1", "version = 2", "it is of version 2"),
    ];
    for (right, wrong, message) in cases {
        write(&folder, "a.toml", &BOX.replace(right, wrong));
        assert_fails(&mut sandbox(&folder, "run a.toml --headless"), 1, message);
    }
}

#[test]
fn a_recording_follows_the_camera_s_path_and_its_trace_has_host_and_device_on_one_line() {
    let folder = folder();
    let key = |at_s, x| format!("[[camera.path]]\nat_s = {at_s}\neye = [{x}, 0, 6]\ntarget = [{x}, 0, 0]\n");
    write(&folder, "a.toml", &[BOX.to_owned(), key(0.0, -3), key(0.1, 3)].concat());
    succeed(sandbox(&folder, "run a.toml --size 160x90 --record frames --trace trace.json --validate"));
    let frame = |number| {
        image::open(folder.path().join(format!("frames/0000{number}.png")))
            .map(|it| middle(&find(&it.to_rgb8(), RED)).x)
    };
    let places = [0, 3, 5].map(|number| frame(number).unwrap());
    assert!(places[0] > 115.0 && (places[1] - 79.5).abs() < 1.0 && places[2] < 60.0 && frame(6).is_err(), "{places:?}");
    assert_fails(&mut sandbox(&folder, "run a.toml --record frames"), 1, "holds a recording already");

    let trace: Value = serde_json::from_str(&read(&folder, "trace.json")).unwrap();
    let slices = |track: u32, name: &str| {
        let events = trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| event["tid"] == track && event["name"] == name);
        let span = |event: &Value| {
            event["ts"].as_f64().zip(event["dur"].as_f64()).map(|(start, lasts)| start..start + lasts).unwrap()
        };
        Vec::from_iter(events.map(span))
    };
    let (recorded, lit, updates) = (slices(1, "lighting"), slices(2, "lighting"), slices(1, "update"));
    assert_eq!([recorded.len(), lit.len(), updates.len()], [6; 3]);
    // A recording waits for each frame.
    assert!((0..5).all(|at| recorded[at].end < lit[at].start && lit[at].end < updates[at + 1].start), "{lit:?}");
}
