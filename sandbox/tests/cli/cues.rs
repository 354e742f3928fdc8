//! Cues, changes that last and move, and a crowd's own colours.

use super::pixels::{GREEN, find};
use super::{assert_fails, folder, sandbox, succeed, write};

/// Three people in a row, 2 m apart, and a region that passes each in turn from 1 s.
const ROW: &str = r#"version = 1
camera = { eye = [0, 1, 7], target = [0, 1, 0] }
look = { quality = "plain" }
background = { color = [0, 0, 0], ground = false, shadows_m = 0 }
level.ground_m = [12, 4]
models.person = { file = "builtin:person", clips = ["builtin:actions"] }
destinations.out = { boxes = [{ min = [3, 0, -2], max = [6, 1, 2] }], leave = true }
cues.sweep = { at_s = [0.75] }
cues.leave = { key = "L" }

[crowds.row]
models = ["person"]
places = "row.csv"
graph = "graph.toml"
tint = [1, 1, 1]
colors = { Top = [[0, 1, 0]] }
orders = [{ cue = "leave", go_to = "out", pace = 3 }]

[regions.spot]
sphere = { center = [-2, 0, 0], radius_m = 1.4 }
changes = [{ cue = "sweep", at_s = 0.25, for_s = 1.6, velocity_m_s = [2, 0, 0], bools = { seated = true } }]

[regions.all]
sphere = { center = [0, 0, 0], radius_m = 9 }
"#;

const GRAPH: &str = r#"version = 1
parameters = [{ name = "seated", kind = "bool" }]
[[layers]]
name = "body"
states = [{ name = "up", clip = "Idle" }, { name = "down", clip = "Sit" }]
transitions = [{ to = "down", when = "seated", fade_s = 0.05 }, { to = "up", when = "!seated", fade_s = 0.05 }]
"#;

fn row(text: &str) -> tempfile::TempDir {
    let folder = folder();
    write(&folder, "a.toml", text);
    write(&folder, "graph.toml", GRAPH);
    write(&folder, "row.csv", "x,z,facing_rad\n-2,0,0\n0,0,0\n2,0,0\n");
    folder
}

#[test]
fn a_lasting_change_holds_its_bool_only_where_and_while_its_region_is() {
    // The turn is about a point so far behind the row that it too passes along it at about 2 m/s.
    for motion in ["velocity_m_s = [2, 0, 0]", "turn_rad_s = 0.02, pivot = [0, 0, -100]"] {
        let folder = row(&ROW.replace("velocity_m_s = [2, 0, 0]", motion));
        succeed(sandbox(&folder, "run a.toml --fps 2 --frames 7 --size 160x90 --record film --validate"));
        let seated = |frame: u32| {
            let picture = image::open(folder.path().join(format!("film/{frame:05}.png"))).unwrap().to_rgb8();
            let tops = find(&picture, GREEN);
            let highest =
                |third: u32| tops.iter().find(|at| u32::from(at.x > 66.0) + u32::from(at.x > 94.0) == third).unwrap().y;
            [0, 1, 2].map(|third| u8::from(highest(third) > 42.0))
        };
        assert_eq!([1, 3, 4, 5, 6].map(seated), [[0, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 0]], "{motion}");
    }
}

#[test]
fn a_change_is_no_mistake_when_nobody_with_its_parameter_is_there() {
    let stays = "[crowds.stays]\ncount = 1\nposition = [-5, 0, 0]\norders = [{}]\n";
    let have_left = ROW.replace("key = \"L\"", "at_s = [0]").replace("[0.75]", "[6]");
    for (text, said) in
        [(have_left, "1 still there, 3 left"), (ROW.replace("places =", "count = 0\nplaces ="), "1 still")]
    {
        let output = succeed(sandbox(&row(&(text + stays)), "simulate a.toml --seconds 7 --every 7"));
        assert!(String::from_utf8_lossy(&output.stderr).contains(said), "{output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_key_gives_its_cue() {
    let folder = row(ROW);
    let mut screen = super::screen::Screen::start(&folder, "run a.toml --size 160x90 --vsync off");
    screen.shown("3.in.all");
    screen.xdotool("key l");
    screen.shown("0.in.all");
    screen.close();
}

#[test]
fn a_mistake_in_a_cue_a_lasting_change_or_a_colour_gets_a_message() {
    for (from, to, message) in [
        ("cue = \"leave\"", "cue = \"leaves\"", "no cue named \"leaves\"; did you mean \"leave\"?"),
        ("key = \"L\"", "key = \"w\"", "none of the window's"),
        ("for_s = 1.6, ", "", "for a change that lasts"),
        ("for_s = 1.6", "for_s = 0", "for_s must be over 0"),
        (", bools = { seated = true }", "", "only `bools` last"),
        ("[[0, 1, 0]]", "[]", "one or more colours"),
        ("Top =", "Tops =", "no palette or material named \"Tops\"; did you mean \"Top\"?"),
    ] {
        assert_fails(&mut sandbox(&row(&ROW.replace(from, to)), "simulate a.toml"), 1, message);
    }
}
