//! Release 0.1.0's files still open, and the programs of its manual still compile.
//!
//! The files beside this one are as that release had them, and must not be edited. `scripts/check-release` does the same for
//! its examples and demos, which it takes from git.

mod manual;

use throng::effect::Effects;

use super::pixels::shoot;
use super::{folder, sandbox, succeed, write};

#[test]
fn its_scene_file_runs() {
    let folder = folder();
    std::fs::rename(folder.path().join("hero.glb"), folder.path().join("Knight.glb")).unwrap();
    write(&folder, "scene.toml", include_str!("scene.toml"));
    let (_, said) = shoot(&folder, "run scene.toml --size 64x36");
    assert!(said.contains("of 432 characters"), "{said}");
}

#[test]
fn its_graph_file_drives_a_crowd() {
    let folder = folder();
    write(&folder, "graph.toml", include_str!("graph.toml"));
    let (_, said) = shoot(&folder, "crowd --graph graph.toml --count 4 --frames 2 --size 64x36");
    assert!(said.contains("of 4 characters"), "{said}");
}

#[test]
fn its_effects_file_has_what_the_manual_takes_from_it() {
    let effects = Effects::from_toml(include_str!("effects.toml")).unwrap();
    assert!(effects.emitter("sparks").is_ok() && effects.body("crate").is_ok() && effects.cloth("cape").is_ok());
    assert_eq!(effects.physics.colliders.len(), 1);
}

#[test]
fn its_stress_report_can_be_compared() {
    let folder = folder();
    write(&folder, "report.json", include_str!("report.json"));
    let printed =
        String::from_utf8(succeed(sandbox(&folder, "compare report.json report.json --check")).stdout).unwrap();
    assert!(printed.contains("largest crowd") && printed.contains("0 worse, 0 better"), "{printed}");
}
