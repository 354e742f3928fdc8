//! `demo stadium`, and the level `builtin:stadium`.

use std::collections::BTreeMap;

use throng::glam::{Vec3, Vec3Swizzles, vec2};

use super::pixels::{find, middle, shoot};
use super::{assert_fails, folder, sandbox, succeed, write};

const LEAVING: &str = r#"version = 1
level.file = "builtin:stadium"
crowds.home = { count = 300, places = "builtin:home-seats", go_to = "exits", speed_m_s = 2.5, time_gap_s = 0.4 }
"#;

#[test]
fn the_demo_is_validation_clean_and_opens_on_a_floodlit_pitch() {
    let (picture, said) = shoot(&folder(), "demo stadium --count 500 --frames 2 --size 160x90");
    assert!(said.contains("of 522 characters") && said.contains("4 lights") && !said.contains("warning"), "{said}");
    let pitch = find(&picture, |[r, g, b]| g > 70.0 && g > 1.4 * r.max(b));
    assert!(pitch.len() > 150 && middle(&pitch).distance(vec2(77.0, 55.0)) < 6.0, "{} {}", pitch.len(), middle(&pitch));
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
