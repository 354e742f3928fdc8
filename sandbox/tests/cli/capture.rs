//! A capture, as RenderDoc replays it.
#![cfg(target_os = "linux")]

use std::collections::HashMap;
use std::process::Command;

use serde::Deserialize;
use throng::glam::Vec3;

use super::pixels::shoot;
use super::{assert_fails, folder, json, positions, sandbox, succeed, write};

/// Two crowds, each in step with itself, so that every pose is one of two.
const SCENE: &str = r#"version = 1
look = { lod_error_px = 0, quality = "plain" }
background = { color = [0, 0, 0] }
camera = { eye = [0, 3, 9], target = [0, 1, 0] }
crowds.left = { count = 2, position = [-2, 0, 0], formation = { kind = "grid" }, clips = ["Run"], vary = false }
crowds.right = { count = 2, position = [2, 0, 0], formation = { kind = "grid" }, clips = ["Wave"], vary = false }
emitters.sparks = { prewarm = true }
"#;

#[derive(Deserialize)]
struct Replay {
    /// Around each draw and dispatch.
    labels: Vec<Vec<String>>,
    named: Vec<String>,
    unnamed: Vec<String>,
    /// Each shader's files.
    sources: Vec<Vec<String>>,
    skinned: Skinned,
    /// The fields of the structs that buffers show as.
    structs: HashMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Skinned {
    r#struct: String,
    positions: Vec<Vec3>,
}

/// Replays `a.rdc`, and reads so many of its skinned vertices.
fn replay(folder: &tempfile::TempDir, vertices: usize) -> Replay {
    let mut python = Command::new("/usr/bin/python3");
    python
        .args(["-c", include_str!("replay.py"), "a.rdc", &vertices.to_string()])
        .current_dir(folder)
        .env_remove("DISPLAY");
    serde_json::from_slice(&succeed(python).stdout).unwrap()
}

/// The farthest that any of `points` is from the nearest of `others`. Welding has changed their order.
fn gap(points: &[Vec3], others: &[Vec3]) -> f32 {
    points
        .iter()
        .map(|point| others.iter().map(|other| other.distance_squared(*point)).fold(f32::MAX, f32::min))
        .fold(0.0, f32::max)
        .sqrt()
}

#[test]
fn a_capture_names_everything_and_holds_the_vertices_of_the_cpu_reference() {
    let folder = folder();
    write(&folder, "a.toml", SCENE);
    let [plain, captured] =
        ["", "--capture a.rdc"].map(|flag| shoot(&folder, &format!("run a.toml --frames 7 --size 160x90 {flag}")).0);
    // Sparks are added up in any order, so no two runs round alike.
    assert!(plain.iter().zip(captured.iter()).all(|(a, b)| a.abs_diff(*b) <= 2), "capturing changes the picture");

    let vertices =
        json(&folder, "inspect hero.glb --json --levels")["levels"][0]["vertices"].as_u64().unwrap() as usize;
    let Replay { labels, named, unnamed, sources, skinned, .. } = replay(&folder, 4 * vertices);

    let passes = [
        "simulate physics/particles",
        "visibility/select",
        "deform/pose",
        "deform/skin",
        "raster/gbuffer",
        "raster/shadow view 0/shadows",
        "shade/lighting",
    ];
    let starts = passes.map(|pass| labels.iter().position(|labels| labels.join("/").starts_with(pass)).expect(pass));
    assert!(starts.is_sorted() && labels.iter().all(|labels| labels.len() >= 3), "{labels:?}");
    assert!(unnamed.is_empty() && named.len() > 50, "{unnamed:?}");
    assert!(sources.len() > 20 && sources.iter().all(|files| files.iter().any(|file| file.contains("void main()"))));

    let poses = json(&folder, "pose hero.glb --cpu --at Run:0.1 --at Wave:0.1");
    let references = [0, 1].map(|at| {
        Vec::from_iter(
            positions(&poses["poses"][at]).chunks(3).map(|it| Vec3::new(it[0] as f32, it[1] as f32, it[2] as f32)),
        )
    });
    let matches = |reference: &Vec<Vec3>| {
        skinned.positions.chunks(vertices).filter(|pose| gap(pose, reference).max(gap(reference, pose)) < 1e-4).count()
    };
    assert_eq!((skinned.r#struct.as_str(), references.each_ref().map(matches)), ("SkinnedVertex", [2, 2]));
}

#[test]
fn actors_graph_states_and_bodies_show_as_named_structs() {
    let folder = folder();
    let scene = "version = 1\ncrowds.walkers.count = 4\nbodies.balls = {}\n\
                 models.ball.pieces = [{ kind = 'box', center = [0, 0, 0], size_m = [1, 1, 1] }]\n\
                 crowds.props = { count = 2, models = ['ball'], body = 'balls' }\n";
    write(&folder, "a.toml", scene);
    shoot(&folder, "run a.toml --frames 2 --size 64x36 --quality plain --memory-budget 8 --capture a.rdc");
    let Replay { structs, named, .. } = replay(&folder, 0);
    let expected = [
        ("actors", "Actor", "deviation"),
        ("agents", "Agent", "heading"),
        ("graph layer states", "GraphLayerState", "tracks"),
        ("graph values", "GraphValue", "input_value"),
        ("bodies", "BodyRecord", "velocity"),
    ];
    for (buffer, name, field) in expected {
        assert!(named.iter().any(|it| it == buffer), "{buffer} is not among {named:?}");
        assert!(structs.get(name).is_some_and(|fields| fields.iter().any(|it| it == field)), "{name}: {structs:?}");
    }
}

#[test]
fn without_renderdoc_a_capture_says_how_to_get_it() {
    let folder = folder();
    let mut command = sandbox(&folder, "crowd --headless --capture a.rdc");
    // The loader then finds no implicit layer.
    command.env("XDG_DATA_DIRS", folder.path()).env("XDG_DATA_HOME", folder.path());
    assert_fails(&mut command, 1, "sudo apt-get install renderdoccmd");
}
