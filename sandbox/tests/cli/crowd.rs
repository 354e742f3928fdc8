//! The crowd's graph and its errands.

use super::pixels::{SKIN, find, gap, shoot};
use super::{assert_fails, folder, sandbox};

const FEW: &str = "crowd --count 9 --no-particles --size 240x135";
const STILL: &str = r#"version = 1
layers = [{ name = "body", states = [{ name = "only", clip = "Walk" }] }]
"#;

#[test]
fn the_crowd_goes_somewhere_unless_its_graph_has_no_speed() {
    let folder = folder();
    std::fs::write(folder.path().join("still.toml"), STILL).unwrap();
    let [start, steered, still] = ["--frames 1", "--frames 40", "--frames 40 --graph still.toml --dual-quaternion"]
        .map(|flags| find(&shoot(&folder, &format!("{FEW} {flags}")).0, SKIN));
    // How far faces and hands are from where any was at the start.
    let [steered_px, still_px] =
        [steered, still].map(|skin| skin.iter().map(|&at| gap(at, &start)).sum::<f32>() / skin.len() as f32);
    assert!(steered_px > 3.0 && still_px < 2.0, "{steered_px} and {still_px}");
}

#[test]
fn a_wrong_graph_names_its_file_and_the_right_clips() {
    let folder = folder();
    std::fs::write(folder.path().join("wrong.toml"), STILL.replace("Walk", "Fly")).unwrap();
    let message =
        r#"wrong.toml: layer "body": state "only": built-in population has no clip named "Fly"; it has ["Idle""#;
    assert_fails(&mut sandbox(&folder, &format!("{FEW} --graph wrong.toml")), 1, message);
}
