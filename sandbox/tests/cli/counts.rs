//! `--count` for a whole scene, and demos in place of scene files.

use serde_json::Value;

use super::{assert_fails, folder, read, sandbox, succeed};

#[test]
fn simulate_takes_a_demo_and_shares_the_count_among_its_crowds() {
    let folder = folder();
    let table = succeed(sandbox(&folder, "simulate builtin:routes --count 26 --seconds 0.1 --every 1")).stdout;
    let table = String::from_utf8(table).unwrap();
    let crowds = Vec::from_iter(table.lines().skip(1).map(|row| row.split(',').next().unwrap()));
    let mut counts = Vec::from_iter(crowds.chunk_by(|a, b| a == b).map(<[_]>::len));
    counts.sort_unstable();
    // The file has 20, 20 and 90.
    assert_eq!(counts, [4, 4, 18]);
}

#[test]
fn a_script_gets_its_events_under_simulate() {
    let said = succeed(sandbox(&folder(), "simulate builtin:states --seconds 0.5")).stderr;
    let said = String::from_utf8(said).unwrap();
    assert!(said.contains(" s: walk") && said.contains("reached 0.5 s"), "{said}");
}

#[test]
fn stress_varies_all_the_crowds_of_a_demo_but_the_fixed_ones() {
    let folder = folder();
    let flags = "--budget-ms 1e6 --most 2 --frames 1 --warmup 0 --size 32x18 --quality plain";
    succeed(sandbox(&folder, &format!("stress builtin:lights {flags}")));
    let report: Value = serde_json::from_str(&read(&folder, "stress.json")).unwrap();
    assert!(report["scene"] == "builtin:lights" && report["conditions"]["--crowd"].is_null(), "{report}");
    // The nine stones, and then each bearer with a torch too.
    assert_eq!([&report["trials"][0]["visible"], &report["trials"][1]["visible"]], [9, 13]);
}

#[test]
fn stress_searches_the_town_unless_it_is_given_a_scene_or_a_model() {
    let folder = folder();
    succeed(sandbox(&folder, "stress --budget-ms 1e-6 --frames 1 --warmup 0 --size 32x18 --quality plain --sun 0"));
    let report: Value = serde_json::from_str(&read(&folder, "stress.json")).unwrap();
    assert!(report["scene"] == "builtin:town" && report["conditions"]["level"]["file"] == "builtin:town", "{report}");
    assert!(report["trials"][0]["triangles"].as_u64() > Some(0), "{report}");
}

#[test]
fn a_wrong_demo_or_one_without_crowds_is_refused() {
    let folder = folder();
    assert_fails(
        &mut sandbox(&folder, "simulate builtin:route"),
        1,
        "no demo named \"route\"; did you mean \"routes\"",
    );
    assert_fails(&mut sandbox(&folder, "demo ik --count 5"), 1, "no crowd whose count can be varied");
    assert_fails(&mut sandbox(&folder, "stress builtin:ik"), 1, "no crowd whose count can be varied");
}
