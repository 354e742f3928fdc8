//! Levels in scene files, and `simulate`.

use tempfile::TempDir;

use super::{assert_fails, folder, read, sandbox, succeed, write};

/// A yard with a wall along x = 0, whose only door has a gate.
const YARD: &str = r#"version = 1

[level]
ground_m = [20, 12]
pieces = [
    { kind = "box", center = [0, 1.5, -3.4], size_m = [1, 3, 5.2] },
    { kind = "box", center = [0, 1.5, 3.4], size_m = [1, 3, 5.2] },
]

[gates.door]
box = { min = [-0.1, 0, -0.8], max = [0.1, 2, 0.8] }

[destinations.out]
boxes = [{ min = [7, 0, -1], max = [9, 2, 1] }]
leave = true

[crowds."=people"]
places = "people.csv"
go_to = "out"
"#;

fn yard(edit: impl FnOnce(&str) -> String) -> TempDir {
    let folder = folder();
    write(&folder, "yard.toml", &edit(YARD));
    write(&folder, "people.csv", "Start\r\nX;Z;Speed\r\n-4;3;1,0\r\n\r\n-6;0;2,0\r\n");
    folder
}

/// Returns the paths, and what it said.
fn simulate(folder: &TempDir, flags: &str) -> (String, String) {
    let output = succeed(sandbox(folder, &format!("simulate yard.toml --validate {flags}")));
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).into()
}

/// The time and the x of each row of one character.
fn path_of(paths: &str, crowd: &str, id: usize) -> Vec<[f32; 2]> {
    let rows = paths.lines().filter_map(|line| line.strip_prefix(&format!("{crowd},{id},")));
    rows.map(|row| [0, 1].map(|cell| row.split(',').nth(cell).unwrap().parse().unwrap())).collect()
}

#[test]
fn paths_start_at_the_places_go_at_their_speeds_and_end_when_everyone_has_left() {
    let (paths, said) = simulate(&yard(str::to_owned), "--seconds 60");
    assert!(
        paths.starts_with("crowd,id,time_s,x,y,z\n'=people,0,0,-4.0000,0.0000,3.0000\n'=people,1,0,-6.0000,"),
        "{paths}"
    );
    let [slow, fast] = [0, 1].map(|id| *path_of(&paths, "'=people", id).last().unwrap());
    assert!((12.0..13.5).contains(&slow[0]) && (6.5..7.5).contains(&fast[0]) && fast[1] > 6.5, "{slow:?} {fast:?}");
    assert!(said.contains("0 still there, 2 left"), "{said}");
}

#[test]
fn gates_orders_sources_and_regions_keep_their_times_and_a_restored_run_goes_on_alike() {
    let more = r#"
[crowds.late]
source = { box = { min = [-9, 0, -5], max = [-7, 1, -3] }, per_s = 2, total = 12 }
orders = [{ at_s = 1, go_to = "out", pace = 1.5 }]

[obstacles.cart]
box = { min = [3, 0, -1], max = [4, 1, 1] }
toggle_s = [9]

[regions.west]
sphere = { center = [-6, 0, 0], radius_m = 6 }
changes = [{ at_s = 5, outwards = 50 }]
"#;
    let folder = yard(|text| text.replace("0.8] }", "0.8] }\nclosed = true\ntoggle_s = [3]") + more);
    let (whole, said) = simulate(&folder, "--seconds 12");
    assert_eq!(path_of(&whole, "'=people", 1)[30], [3.0, -6.0]);
    assert!(!path_of(&whole, "late", 11).is_empty() && path_of(&whole, "late", 12).is_empty());
    assert!(
        said.contains("number 0 of \"=people\", near [-4.0, 0.0, 3.0]") && said.contains("in west (at most"),
        "{said}"
    );

    simulate(&folder, "--seconds 4 --output first.csv --snapshot four.snapshot");
    let (second, _) = simulate(&folder, "--seconds 8 --restore four.snapshot");
    assert!(read(&folder, "first.csv") + second.split_once('\n').unwrap().1 == whole);
    assert_fails(
        &mut sandbox(&folder, "simulate yard.toml --restore people.csv"),
        1,
        "people.csv: this is not a snapshot",
    );
    write(&folder, "yard.toml", &read(&folder, "yard.toml").replace("pace = 1.5", "pace = 1"));
    assert_fails(&mut sandbox(&folder, "simulate yard.toml --restore four.snapshot"), 1, "have changed since");
}

#[test]
fn a_mistake_in_a_level_gets_a_message_that_says_where() {
    let floorless = "version = 1\n[level]\npieces = [{ kind = \"box\", center = [0, 1, 0], size_m = [0.2, 2, 9] }]\n";
    for (from, to, message) in [
        (YARD, floorless, "yard.toml: line 2: level: the level has no floor between [-0.10, 0.00, -4.50] and"),
        (
            "go_to =",
            "position = [4, 0, 0]\ngo_to =",
            "people.csv: line 3: [0.00, 0.00, 3.00] is inside a wall; the nearest place",
        ),
        (
            "pieces = [",
            "pieces = [{ kind = \"box\", center = [4, 1, 0], size_m = [0.2, 2, 12] },",
            "\"out\" at [8.00, 1.00, 0.00] is out of reach of 2 of the 2",
        ),
        (
            "[7, 0, -1], max = [9, 2, 1]",
            "[7, 5, -1], max = [9, 7, 1]",
            "line 14: destinations.out.boxes: the box from [7.00, 5.00, -1.00]",
        ),
        ("go_to = \"out\"", "go_to = \"outt\"", "no destination named \"outt\"; did you mean \"out\"?"),
        ("go_to = \"out\"", "time_gap_s = 1", "this is for a crowd that has `go_to`"),
        ("leave = true", "team = 1", "just one of `boxes`"),
        ("leave = true", "within_m = 6", "this is not for `boxes`"),
        (
            "[gates.door]",
            "[regions.all]\nsphere = { center = [0, 0, 0], radius_m = 9 }\nchanges = [{ at_s = 900, trigger = \"duck\" }]\n[gates.door]",
            "\"duck\"",
        ),
    ] {
        let folder = yard(|text| text.replace(from, to));
        assert_fails(&mut sandbox(&folder, "simulate yard.toml --output paths.csv"), 1, message);
        assert!(!folder.path().join("paths.csv").exists());
    }
    assert_fails(&mut sandbox(&yard(str::to_owned), "simulate yard.toml --output people.csv"), 1, "people.csv");
}

#[test]
fn a_height_map_is_walked_over_by_those_who_plant_their_feet_and_watch_their_enemy() {
    let folder = folder();
    let ridge = image::ImageBuffer::from_fn(21, 9, |x, _| image::Luma([u16::MAX / 10 * (10 - x.abs_diff(10) as u16)]));
    ridge.save(folder.path().join("ridge.png")).unwrap();
    let scene = r#"version = 1
level.terrain = { file = "ridge.png", spacing_m = 1, height_m = 2 }
destinations.top.point = [0, 2, 0]

[crowds.watchers]
count = 1
position = [1, 0, 3]
team = 1

[crowds.climbers]
source = { box = { min = [-9, 0, -1], max = [-8, 1, 1] }, per_s = 5, total = 1 }
go_to = "top"
team = 1
plants_feet = true
watches_enemy = true
"#;
    write(&folder, "yard.toml", scene);
    simulate(&folder, "--seconds 1 --snapshot one.snapshot");
    let (paths, _) = simulate(&folder, "--seconds 10 --restore one.snapshot");
    let height_m: f32 =
        paths.lines().rfind(|line| line.starts_with("climbers")).unwrap().split(',').nth(4).unwrap().parse().unwrap();
    assert!((1.9..2.01).contains(&height_m), "{paths}");

    let post = "[models.post]\npieces = [{ kind = \"box\", center = [0, 1, 0], size_m = [1, 2, 1] }]\n";
    write(&folder, "yard.toml", &format!("{scene}models = [\"post\"]\n{post}"));
    assert_fails(
        &mut sandbox(&folder, "simulate yard.toml"),
        1,
        "line 14: crowds.climbers.plants_feet: this is for humanoids",
    );
}

#[test]
fn nobody_is_placed_in_a_closed_room_and_a_run_ends_once_its_source_is_spent() {
    let walled = "pieces = [{ kind = \"box\", center = [-5, 1, 0], size_m = [0.2, 2, 12] },";
    let crowd = "count = 8\nwithin = { min = [-9, 0, -5], max = [-1, 1, 5] }\n\
                 source = { box = { min = [2, 0, 0], max = [3, 1, 1] }, per_s = 2, total = 2 }";
    let folder = yard(|text| text.replace("pieces = [", walled).replace("places = \"people.csv\"", crowd));
    let (_, said) = simulate(&folder, "--seconds 900 --every 900");
    assert!(said.contains("0 still there, 10 left") && !said.contains("reached 900"), "{said}");
    write(&folder, "yard.toml", &read(&folder, "yard.toml").replace("[2, 0, 0], max = [3,", "[-8, 0, 0], max = [-7,"));
    assert_fails(&mut sandbox(&folder, "simulate yard.toml"), 1, "is out of reach of the source at [-7.50,");
}

#[test]
fn the_demo_is_saved_and_opened_again_with_its_level() {
    let folder = folder();
    let flags = "--headless --size 96x54 --quality plain --frames 3 --navigation-mesh --validate";
    succeed(sandbox(&folder, &format!("demo routes {flags} --save routes.toml --screenshot demo.png")));
    succeed(sandbox(&folder, &format!("run routes.toml {flags} --screenshot saved.png")));
    let [demo, saved] =
        ["demo.png", "saved.png"].map(|name| image::open(folder.path().join(name)).unwrap().into_rgb8());
    assert!(demo == saved && demo.pixels().filter(|pixel| pixel[0] > 200 && pixel[1] < 60).count() > 20);
}
