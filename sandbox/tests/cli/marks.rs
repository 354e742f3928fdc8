//! `[marks.NAME]`.

use super::pixels::{BLUE, GREEN, RED, find, middle, shoot};
use super::{assert_fails, folder, sandbox, write};

const GRAPH: &str = r#"version = 1
parameters = [{ name = "selected", kind = "bool" }, { name = "health", initial = 1 }]
layers = [{ name = "body", states = [{ name = "idle", clip = "Idle" }] }]
"#;

/// Two black figures, of which the left one is selected and hurt.
const SCENE: &str = r#"version = 1
camera = { eye = [0, 3, 4], target = [0, 0.8, 0] }
background = { color = [0.1, 0.1, 0.1], shadows_m = 0, sun_lux = 0 }
crowds.a = { count = 2, vary = false, tint = [0, 0, 0], graph = "graph.toml", formation = { kind = "grid", columns = 2, spacing_m = 3 } }
regions.left = { sphere = { center = [-1.5, 0, 0], radius_m = 1 }, changes = [{ bools = { selected = true }, floats = { health = 0.9 } }] }
[marks]
"#;

#[test]
fn a_scene_file_marks_those_whose_parameters_say_so() {
    let folder = folder();
    write(&folder, "graph.toml", GRAPH);
    let marks = r#"line = { kind = "outline", when = "selected", color = [1, 0, 0] }
ring = { kind = "ring", when = ["selected", "health > 0"], color = [0, 1, 0] }
health = { kind = "bar", value = "health", when = "health < 1", color = [0, 0, 1] }"#;
    write(&folder, "a.toml", &format!("{SCENE}{marks}"));
    let (picture, _) = shoot(&folder, "run a.toml --size 240x135 --quality plain --frames 2");
    let [line, ring, bar] = [RED, GREEN, BLUE].map(|color| find(&picture, color));
    assert!([&line, &ring, &bar].iter().all(|found| found.len() > 30 && found.iter().all(|pixel| pixel.x < 120.0)));
    assert!(middle(&bar).y + 10.0 < middle(&line).y && middle(&line).y + 10.0 < middle(&ring).y);
}

#[test]
fn a_mistake_in_a_mark_has_its_line_and_its_key() {
    let folder = folder();
    write(&folder, "graph.toml", GRAPH);
    for (mark, message) in [
        ("kind = 'bar'", "line 7: marks.a: a bar needs a `value`"),
        ("kind = 'ring', when = 'selected', full = 9", "line 7: marks.a.full: this is for a bar"),
        ("kind = 'outline', when = 'selected', width_px = 9", "line 7: marks.a.width_px: width_px must be"),
        (
            "kind = 'ring', when = 'selcted'",
            r#"line 7: marks.a.when: a mark cannot use "selcted": there is no parameter"#,
        ),
    ] {
        write(&folder, "a.toml", &format!("{SCENE}a = {{ {mark} }}"));
        assert_fails(&mut sandbox(&folder, "run a.toml --headless"), 1, message);
    }
}
