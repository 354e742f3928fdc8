//! The program that makes the files.

use std::process::{Command, Output};
use std::{fs, path::Path};

use serde_json::Value;
use throng_assets::{POPULATION_FILES, SOLDIER_GLB};

use crate::file::{File, list};

/// Sines and cosines differ in their last bits between systems, and a nearly straight knee magnifies that.
const TOLERANCE: f32 = 5e-4;
const STALE: &str = "the committed files are stale; run `cargo run -p throng-assets --bin make-character`";

fn run(path: &Path) -> Output {
    Command::new(env!("CARGO_BIN_EXE_make-character")).arg(path).output().unwrap()
}

/// Numbers are compared only within the tolerance, but everything else exactly.
fn same_json(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < TOLERANCE.into(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_json(a, b)),
        (Value::Object(a), Value::Object(b)) => a.keys().eq(b.keys()) && a.iter().all(|(key, a)| same_json(a, &b[key])),
        _ => a == b,
    }
}

fn assert_same_model(made: &File, committed: &File) {
    assert!(same_json(&made.json, &committed.json), "{STALE}");

    // Rounding may swap two equal influences or move a weight by a step, so bytes are compared by their meaning.
    for (a, b) in made.vertices().iter().zip(committed.vertices()) {
        assert!(a.weight_difference(&b) < 3.5 / 255.0, "weights at {}: {STALE}", a.position);
    }
    for (primitive, colours) in made.primitives().filter_map(|each| Some((each, each["attributes"].get("COLOR_0")?))) {
        let mut pairs = made.numbers(colours).into_iter().zip(committed.numbers(colours));
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1.5 / 255.0), "colours of {primitive}: {STALE}");
    }
    for (at, _) in list(&made.json["accessors"]).iter().enumerate().filter(|(_, each)| each["componentType"] != 5121) {
        let mut pairs = made.numbers(&at.into()).into_iter().zip(committed.numbers(&at.into()));
        assert!(pairs.all(|(a, b)| (a - b).abs() < TOLERANCE), "accessor {at}: {STALE}");
    }
}

fn assert_same_picture(made: &[u8], committed: &[u8]) {
    let [made, committed] = [made, committed].map(|png| image::load_from_memory(png).unwrap().into_rgba8());
    assert_eq!(made.dimensions(), committed.dimensions(), "{STALE}");
    assert!(made.iter().zip(committed.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{STALE}");
}

#[test]
fn the_committed_files_are_what_the_program_makes() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("character.glb");
    assert!(run(&path).status.success());
    assert_same_model(&File::parse(&fs::read(&path).unwrap()), &File::committed());
    let actions = fs::read(path.with_file_name("actions.glb")).unwrap();
    assert_same_model(&File::parse(&actions), &File::parse(throng_assets::ACTIONS_GLB));
    let soldier = fs::read(path.with_file_name("army").join("soldier.glb")).unwrap();
    assert_same_model(&File::parse(&soldier), &File::parse(SOLDIER_GLB));
    for (name, committed) in POPULATION_FILES {
        let made = fs::read(path.with_file_name("population").join(name)).unwrap();
        if name.ends_with(".glb") {
            assert_same_model(&File::parse(&made), &File::parse(committed));
        } else {
            assert_same_picture(&made, committed);
        }
    }
}

#[test]
fn a_path_that_cannot_be_written_is_named() {
    let output = run(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-such-folder/character.glb"));
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.starts_with("cannot write") && message.contains("no-such-folder"));
}
