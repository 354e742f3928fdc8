//! `demo town`, and the keys of scene files that it is made of.

use std::collections::BTreeMap;

use throng::glam::{Vec2, Vec3, Vec3Swizzles};

use super::pixels::shoot;
use super::screen::Screen;
use super::{assert_fails, folder, read, sandbox, succeed, write};

/// From above, the box covers the middle of the picture.
const YARD: &str = r#"version = 1
camera = { eye = [0, 20, 0.1], target = [0, 0, 0] }
background.color = [0, 0, 0]
level.ground_m = [40, 40]
obstacles.crate = { box = { min = [-2, 0, -2], max = [2, 1, 2] }, draggable = true }
"#;

#[test]
fn the_demo_is_validation_clean_and_its_lamps_are_lit_only_by_night() {
    let [(day, by_day), (night, by_night)] =
        ["", "--night"].map(|flag| shoot(&folder(), &format!("demo town --count 400 --size 160x90 {flag}")));
    assert!(!by_day.contains("lights") && by_night.contains("lights"), "{by_day}{by_night}");
    assert!(!by_day.contains("warning") && !by_night.contains("warning"), "{by_day}{by_night}");
    let [sky_by_day, sky_by_night] = [&day, &night].map(|picture| picture.get_pixel(70, 2)[2]);
    assert!(sky_by_night < sky_by_day / 2, "{sky_by_day}, {sky_by_night}");
    // Only what is lit, such as a window, is much brighter by night.
    let lit = day.pixels().zip(night.pixels()).filter(|(day, night)| night[0].saturating_sub(day[0]) > 80).count();
    assert!(lit > 100, "{lit}");
}

#[test]
fn people_keep_out_of_the_houses_wait_for_the_signal_and_use_the_stair() {
    let output = succeed(sandbox(&folder(), "simulate builtin:town --count 200 --seconds 20 --every 1"));
    assert!(!String::from_utf8(output.stderr).unwrap().contains("warning"));
    let mut paths = BTreeMap::<_, Vec<Vec3>>::new();
    for row in std::str::from_utf8(&output.stdout).unwrap().lines().filter(|row| row.starts_with("people,")) {
        let cells = Vec::from_iter(row.split(','));
        paths.entry(cells[1]).or_default().push([3, 4, 5].map(|cell| cells[cell].parse().unwrap()).into());
    }
    assert_eq!(paths.len(), 200);
    // Blocks are 72 m apart. Their houses reach 24 m from their middles, and their kerbs 32 m.
    let block_of = |place: &Vec3| (place.xz() / 72.0).round();
    let out_m = |place: &Vec3| (place.xz() - 72.0 * block_of(place)).abs().max_element();
    let is_open =
        |place: &Vec3| block_of(place) == Vec2::ZERO || (place.x.abs() < 24.0 && (-63.0..0.0).contains(&place.z));
    assert!(paths.values().flatten().all(|place| is_open(place) || out_m(place) > 24.2));

    // The crossings open at 14.5 s.
    let on_road =
        |second: usize| paths.values().filter(|path| out_m(&path[second]) > 32.3 && path[second].y < 1.0).count();
    assert!((0..=14).all(|second| on_road(second) == 0) && on_road(20) > 10, "{}", on_road(20));
    assert!(paths.values().filter(|path| (path[20].y - path[0].y).abs() > 2.0).count() >= 3);
    assert!(paths.values().filter(|path| path[20].distance(path[0]) < 1.0).count() < 10);
}

#[test]
fn an_obstacle_follows_the_pointer_and_a_key_brings_the_night() {
    let folder = folder();
    write(&folder, "a.toml", YARD);
    let mut screen = Screen::start(&folder, "run a.toml --size 320x200 --validate");
    screen.shown("characters");
    screen.xdotool("mousemove 160 100 mousedown 1 mousemove 220 100 mouseup 1");
    screen.shown("obstacle.at.[5-7],.-?0");
    screen.xdotool("key n key ctrl+s");
    screen.said("saved a.toml");
    screen.close();
    assert!(read(&folder, "a.toml").contains("night = true"));
}

#[test]
fn mistakes_in_tours_crossings_and_obstacles_name_their_keys() {
    let folder = folder();
    for (more, message) in [
        ("crowds.a.orders = [{ stay_s = 1 }]", "are for an order with a `tour`"),
        ("crowds.a.orders = [{ tour = [] }]", "from 1 to 16 stops long"),
        ("crossings.a = { open_s = 5 }", "crossings.a: a crossing needs `boxes`"),
        ("gates.a = { box = { min = [0, 0, 0], max = [1, 1, 1] }, draggable = true }", "are for an obstacle"),
        (
            "lights.a.places = 'builtin:lamps'",
            "lights.a.places: built-in places need a [level] whose `file` is built in",
        ),
    ] {
        write(&folder, "a.toml", &format!("{YARD}{more}"));
        assert_fails(&mut sandbox(&folder, "simulate a.toml"), 1, message);
    }
}
