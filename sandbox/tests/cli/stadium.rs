//! `demo stadium`, and the level `builtin:stadium`.

use std::collections::BTreeMap;

use throng::glam::{Vec3, Vec3Swizzles};

use super::pixels::{BLUE, GREEN, RED, find, middle, shoot};
use super::{assert_fails, folder, sandbox, succeed, write};

const LEAVING: &str = r#"version = 1
level.file = "builtin:stadium"
crowds.home = { count = 300, places = "builtin:home-seats", go_to = "exits", speed_m_s = 2.5, time_gap_s = 0.4 }
"#;

#[test]
fn the_demo_seats_each_team_at_its_own_end_of_a_green_pitch() {
    let folder = folder();
    succeed(sandbox(&folder, "demo stadium --count 2000 --frames 1 --size 16x9 --headless --save a.toml"));
    let text = super::read(&folder, "a.toml");
    let (before, path) = text.split_once("path = [").unwrap();
    let after = path.split_once("\n]").unwrap().1;
    write(&folder, "a.toml", &format!("{before}eye = [0, 12, 15]\ntarget = [0, 0, -42]{after}"));
    let (picture, said) = shoot(&folder, "run a.toml --frames 2 --size 320x180");
    assert!(said.contains("of 2022 characters") && !said.contains("warning"), "{said}");
    // The advertising boards are lower than this.
    let in_stands = |color| middle(&Vec::from_iter(find(&picture, color).into_iter().filter(|at| at.y < 86.0)));
    assert!(in_stands(RED).x < 130.0 && in_stands(BLUE).x > 160.0, "{} {}", in_stands(RED), in_stands(BLUE));
    assert!(find(&picture, GREEN).len() > 10_000);
}

#[test]
fn everyone_leaves_by_the_steps_and_keeps_to_the_stands() {
    let folder = folder();
    write(&folder, "a.toml", LEAVING);
    let output = succeed(sandbox(&folder, "simulate a.toml --seconds 40 --every 0.5"));
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("0 still there, 300 left") && !said.contains("warning"), "{said}");

    let mut paths = BTreeMap::<_, Vec<Vec3>>::new();
    for row in std::str::from_utf8(&output.stdout).unwrap().lines().skip(1) {
        let cells = Vec::from_iter(row.split(','));
        paths.entry(cells[1]).or_default().push([3, 4, 5].map(|cell| cells[cell].parse().unwrap()).into());
    }
    let is_off_the_pitch = |place: &Vec3| place.y > 1.3 && (place.x.abs() > 52.5 || place.z.abs() > 34.0);
    assert!(paths.len() == 300 && paths.values().flatten().all(is_off_the_pitch));
    // The smallest bowl has its tunnels 0.8 m above the front row, and they lead more than 5 m into the stand.
    for path in paths.values() {
        let (seat, exit) = (path[0], path[path.len() - 1]);
        assert!((exit.y - 2.2).abs() < 0.05 && exit.xz().distance(seat.xz()) > 5.0, "from {seat} to {exit}");
    }
}

#[test]
fn crowds_that_would_share_seats_are_refused() {
    let folder = folder();
    for (more, message) in [
        ("crowds.more = { count = 1, places = 'builtin:home-seats' }", "another crowd has these places"),
        (
            "level.capacity = 1\ncrowds.more = { count = 9000, places = 'builtin:away-seats' }",
            "raise the level's `capacity`",
        ),
    ] {
        write(&folder, "a.toml", &format!("{LEAVING}{more}"));
        assert_fails(&mut sandbox(&folder, "simulate a.toml"), 1, message);
    }
}
