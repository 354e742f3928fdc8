//! `demo battle`, and the weapons and the player that it is made of.

use std::collections::BTreeMap;

use throng::glam::{Vec3, Vec3Swizzles, vec2};

use super::pixels::{Color, RED, find, shoot};
use super::{assert_fails, folder, sandbox, succeed, write};

/// Archers of team 1 face three of team 2, who are out of a sword's reach.
const BUTTS: &str = r#"version = 1
level.ground_m = [20, 40]
models.soldier = { file = "builtin:soldiers", scale = 1 }
models.arrow = { file = "builtin:arrow", scale = 1 }
player = { crowds = ["archers"], autoplay = [
    { at_s = 6, select = { min = [-9, -1, -9], max = [9, 1, -6.5] } },
    { at_s = 6, press = "charge" },
    { at_s = 99, go_to = [0, 0, 0] },
] }

[weapons.bow]
marker = "loose"
damage = [1, 1]
missile = { model = "arrow", crowds = ["archers"], range_m = [5, 30], reload_s = 3 }

[crowds.archers]
models = ["soldier"]
graph = "builtin:soldier"
team = 1
count = 24
position = [0, 0, -6]
formation = { kind = "companies", files = 8, ranks = 3, spacing_m = 1 }

[crowds.targets]
models = ["soldier"]
graph = "builtin:soldier"
team = 2
count = 3
position = [0, 0, 6]
formation = { kind = "grid", spacing_m = 2 }
"#;

#[test]
fn the_demo_draws_an_army_on_the_field_clean_under_validation() {
    let (picture, _) = shoot(&folder(), "demo battle --count 400 --frames 2 --size 240x135 --quality plain");
    let grass: Color = |[r, g, b]| g > 1.1 * r && g > 1.5 * b;
    let [coats, grass] = [RED, grass].map(|color| find(&picture, color).len());
    assert!(coats > 30 && grass > 1000, "{coats} {grass}");
}

#[test]
fn the_attackers_fall_and_the_reserve_leaves_by_the_gate_once_that_is_open() {
    // The sally comes forward from 39 s to 5, in place of the moves before it.
    let demo = include_str!("../../scenes/battle.toml");
    let (first, sally) = (demo.find("autoplay = [").unwrap(), demo.find("{ at_s = 39, press").unwrap());
    let folder = folder();
    write(&folder, "a.toml", &format!("{}autoplay = [{}", &demo[..first], demo[sally..].replace("= 39,", "= 5,")));
    let output = succeed(sandbox(&folder, "simulate a.toml --count 40 --seconds 13 --every 0.2"));
    let [table, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let mut paths = BTreeMap::<_, Vec<(f32, Vec3)>>::new();
    for row in table.lines().skip(1).map(|row| Vec::from_iter(row.split(','))) {
        let [time_s, x, y, z] = [2, 3, 4, 5].map(|cell| row[cell].parse().unwrap());
        paths.entry((row[0], row[1])).or_default().push((time_s, Vec3::new(x, y, z)));
    }
    for (who, path) in &paths {
        for &(time_s, place) in path {
            let is_in_wall = (-66.6..-62.5).contains(&place.z) && place.x.abs() > 4.0 && place.y < 11.5;
            let is_in_tower = place.xz().abs().distance(vec2(8.0, 60.5)) < 3.8 && place.z < 0.0 && place.y < 11.5;
            assert!(!is_in_wall && !is_in_tower, "{who:?} is at {place} at {time_s} s");
        }
    }
    let reserve = Vec::from_iter(paths.iter().filter(|((crowd, _), _)| *crowd == "blue-reserve"));
    assert_eq!(reserve.len(), 6);
    for (who, path) in reserve {
        let out_s = path.iter().find(|(_, place)| place.z > -61.0).map(|&(time_s, _)| time_s);
        assert!(out_s.is_some_and(|out_s| out_s > 5.0), "{who:?} came out at {out_s:?}");
    }
    let red_standing: usize = said.split(" of team 2").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(red_standing < 20 && !said.contains("warning"), "{said}");
}

#[test]
fn arrows_fell_the_enemies_within_range_and_nobody_charges_the_fallen() {
    for (range, order, standing) in [("[5, 30]", "", 0), ("[5, 9]", ", last order: attack team 2", 3)] {
        let folder = folder();
        write(&folder, "a.toml", &BUTTS.replace("[5, 30]", range));
        let said =
            String::from_utf8(succeed(sandbox(&folder, "simulate a.toml --seconds 7 --every 7")).stderr).unwrap();
        assert!(said.contains(&format!("16 selected{order} | 24 of team 1 and {standing} of team 2 stand")), "{said}");
    }
}

#[test]
fn stress_times_a_scene_from_its_timed_part() {
    // The targets walk out of the level within 4 s.
    let leaving = "count = 3\ngo_to = \"away\"";
    let away = "destinations.away = { boxes = [{ min = [-9, -1, 8], max = [9, 1, 12] }], leave = true }";
    let visible = ["", "timed_from_s = 5"].map(|timed| {
        let folder = folder();
        let camera = "camera = { eye = [0, 3, 0], target = [0, 0, 7] }";
        let scene = BUTTS.replace("count = 3", leaving).replace("[5, 30]", "[1, 2]");
        write(&folder, "a.toml", &scene.replace("version = 1", &format!("version = 1\n{timed}\n{away}\n{camera}")));
        let flags = "--crowd archers --most 0 --frames 1 --warmup 0 --budget-ms 60000 --size 160x90 --quality plain";
        let said = succeed(sandbox(&folder, &format!("stress a.toml {flags}"))).stdout;
        String::from_utf8(said).unwrap().split(" visible").next().unwrap().rsplit(' ').next().unwrap().to_owned()
    });
    assert_eq!(visible, ["3", "0"]);
}

#[test]
fn mistakes_in_weapons_and_the_player_are_named() {
    for (right, wrong, message) in [
        ("\"loose\"", "\"lose\"", "weapons.bow.marker: no team's graph has a marker named \"lose\"; did you mean"),
        ("damage = [1, 1]", "damage = [2, 1]", "damage must be two numbers"),
        ("graph = \"builtin:soldier\"\nteam = 2", "team = 2", "a team needs a `graph` with a float `health`"),
        ("{ crowds = [\"archers\"]", "{ crowds = [\"archers\", \"targets\"]", "is not on the first one's team"),
        ("level.ground_m", "cues.halt.key = \"h\"\nlevel.ground_m", "none of the window's"),
        (
            "models = [\"soldier\"]\ngraph = \"builtin:soldier\"\nteam = 2\ncount = 3",
            "graph = \"builtin:hero\"\nteam = 2\nsource = { box = { min = [-1, 0, 5], max = [1, 1, 7] }, per_s = 1 }",
            "crowds.targets.graph: among weapons",
        ),
        ("go_to = [0, 0, 0]", "go_to = [50, 0, 0]", "player.autoplay.2: there is no floor"),
    ] {
        let folder = folder();
        write(&folder, "a.toml", &BUTTS.replace(right, wrong));
        assert_fails(&mut sandbox(&folder, "simulate a.toml --seconds 0.1"), 1, message);
    }
}

/// From above, at 20 pixels to a metre in a window of 400 by 400. Four stand on the left, and four on the right.
#[cfg(target_os = "linux")]
#[test]
fn a_box_selects_and_a_right_click_sends_those_there_or_against_an_enemy() {
    let scene = r#"version = 1
        camera = { eye = [0, 50, 0.01], target = [0, 0, 0], fov_y_rad = 0.3948 }
        look = { quality = "plain" }
        background = { color = [0, 0, 0], ground = false, shadows_m = 0 }
        level.ground_m = [20, 20]
        models.peg.pieces = [{ kind = "box", center = [0, 0.5, 0], size_m = [0.4, 1, 0.4] }]
        player.crowds = ["left", "right"]
        regions.far.sphere = { center = [-5, 0, -2], radius_m = 3 }
        regions.melee.sphere = { center = [4, 0, -4], radius_m = 3 }
        [crowds]
        left = { models = ["peg"], count = 4, team = 1, speed_m_s = 4, position = [-5, 0, 5], formation = { kind = "grid" } }
        right = { models = ["peg"], count = 4, team = 1, speed_m_s = 4, position = [5, 0, 5], formation = { kind = "grid" } }
        enemy = { models = ["peg"], count = 1, team = 2, position = [4, 0, -4], formation = { kind = "grid" } }
    "#;
    let folder = folder();
    write(&folder, "a.toml", scene);
    let mut screen = super::screen::Screen::start(&folder, "run a.toml --size 400x400 --vsync off");
    screen.shown("0.selected");
    screen.xdotool("mousemove 60 260 mousedown 1 mousemove 140 340 mouseup 1");
    screen.shown("4.selected");
    screen.xdotool("mousemove 100 150 click 3");
    screen.shown("4.in.far.*last.order..go.to");
    screen.xdotool("keydown shift mousemove 260 260 mousedown 1 mousemove 340 340 mouseup 1 keyup shift");
    screen.shown("8.selected");
    screen.xdotool("mousemove 280 120 click 3");
    screen.shown("[5-9].in.melee.*last.order..attack.team.2");
    screen.xdotool("key h");
    screen.shown("last.order..halt");
    screen.close();
}
