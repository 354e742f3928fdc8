//! The crowd's graph and its errands.

use super::pixels::{SKIN, find, middle, shoot};
use super::{assert_fails, folder, sandbox};

const ONE: &str = "crowd --count 1 --no-particles --size 240x135";
const STILL: &str = r#"version = 1
layers = [{ name = "body", states = [{ name = "only", clip = "Walk" }] }]
"#;

#[test]
fn a_character_goes_somewhere_unless_its_graph_has_no_speed() {
    let folder = folder();
    std::fs::write(folder.path().join("still.toml"), STILL).unwrap();
    let [start, steered, still] = ["--frames 1", "--frames 30", "--frames 30 --graph still.toml --dual-quaternion"]
        .map(|flags| find(&shoot(&folder, &format!("{ONE} {flags}")).0, SKIN))
        .map(|skin| middle(&skin[..5]));
    assert!(start.distance(steered) > 7.0 && start.distance(still) < 3.5, "heads at {start}, {steered} and {still}");
}

#[test]
fn a_wrong_graph_names_its_file_and_the_right_clips() {
    let folder = folder();
    std::fs::write(folder.path().join("wrong.toml"), STILL.replace("Walk", "Fly")).unwrap();
    let message =
        r#"wrong.toml: layer "body": state "only": built-in character has no clip named "Fly"; it has ["Idle""#;
    assert_fails(&mut sandbox(&folder, &format!("{ONE} --graph wrong.toml")), 1, message);
}
