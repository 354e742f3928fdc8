//! `stress` and `compare`. No test depends on how long a frame takes: a budget is either never met or always.

use serde_json::Value;

use super::{TETRAHEDRON, assert_fails, eventually, folder, read, sandbox, succeed, write};

const QUICK: &str = "--no-particles --size 32x18 --quality plain --warmup 0 --sun 0";

#[test]
fn the_search_stops_at_the_memory_limit_and_names_stay_plain() {
    let folder = folder();
    let name = "=1+1,<b>&\"\u{1b}[2J";
    write(&folder, &format!("{name}.obj"), TETRAHEDRON);
    let output = succeed(sandbox(
        &folder,
        &format!("stress --model {name}.obj --budget-ms 1e6 --memory-budget 1 --frames 2 {QUICK} --validate"),
    ));
    let report: Value = serde_json::from_str(&read(&folder, "stress.json")).unwrap();
    // Seven eighths of a MiB, at 248 bytes each.
    assert!((3699 * 100 / 103..=3699).contains(&report["largest"].as_u64().unwrap()), "{report}");
    assert!(report["stopped_by"] == "memory" && report["scene"] == name && report["limiting_pass"].is_string());
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("more do not fit the memory") && !said.contains('\u{1b}'), "{said}");

    let (table, plot) = (read(&folder, "stress.csv"), read(&folder, "stress.svg"));
    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(
        (rows.len(), &rows[1][0], &rows[1][2]),
        (report["trials"].as_array().unwrap().len(), "'=1+1,<b>&\"\\u{1b}[2J", "16")
    );
    assert!(
        plot.contains("=1+1,&lt;b&gt;&amp;") && plot.matches("<circle").count() == rows.len() && !plot.contains("NaN")
    );
}

#[test]
fn compare_fails_a_check_only_for_what_is_worse_beyond_the_noise() {
    let folder = folder();
    write(&folder, "tetra.obj", TETRAHEDRON);
    succeed(sandbox(&folder, &format!("stress --model tetra.obj --budget-ms 1e-6 --frames 1 {QUICK} --output a.json")));
    let report: Value = serde_json::from_str(&read(&folder, "a.json")).unwrap();
    assert!(report["largest"].is_null() && report["stopped_by"] == "budget");
    for (name, factor) in [("near.json", 1.05), ("slow.json", 1.5)] {
        let mut other = report.clone();
        other["trials"][0]["frame_ms"]
            .as_object_mut()
            .unwrap()
            .values_mut()
            .for_each(|ms| *ms = (ms.as_f64().unwrap() * factor).into());
        write(&folder, name, &other.to_string());
    }
    let compare = |arguments: &str| {
        let output = sandbox(&folder, &format!("compare {arguments}")).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap().lines().last().unwrap()[18..].to_owned(),
        )
    };
    let cases = [
        ("a.json near.json --check", 0, "0 worse, 0 better"),
        ("a.json near.json --check --tolerance 2", 1, "1 worse, 0 better"),
        ("a.json slow.json --check", 1, "1 worse, 0 better"),
        ("a.json slow.json", 0, "1 worse, 0 better"),
        ("slow.json a.json --check", 0, "0 worse, 1 better"),
    ];
    cases
        .into_iter()
        .for_each(|(arguments, status, end)| assert_eq!(compare(arguments), (status, end.to_owned()), "{arguments}"));
    write(&folder, "other.json", "{}");
    assert_fails(&mut sandbox(&folder, "compare a.json other.json"), 1, "other.json: it has no `version`");
}

/// The status of `compare --check`, under a tolerance that no timing passes, and its messages.
fn check(folder: &tempfile::TempDir, pair: &str) -> (i32, String) {
    let output = sandbox(folder, &format!("compare {pair} --check --tolerance 1e9")).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_check_refuses_another_scene_or_other_settings_and_says_how_they_differ() {
    let folder = folder();
    for (place, model) in [("here", TETRAHEDRON), ("there", TETRAHEDRON), ("other", &TETRAHEDRON.replace("v 1", "v 2"))]
    {
        std::fs::create_dir(folder.path().join(place)).unwrap();
        write(&folder, &format!("{place}/a.obj"), model);
    }
    let stress = |name: &str, flags: &str| {
        succeed(sandbox(&folder, &format!("stress --most 0 --frames 1 {QUICK} --output {name} {flags}")));
    };
    stress("a", "--model here/a.obj --budget-ms 1e6");
    stress("moved", "--model there/a.obj --budget-ms 1e6");
    assert_eq!(check(&folder, "a moved"), (0, String::new()));

    stress("b", "--model other/a.obj --budget-ms 2e6 --lod-error 2 --fog 9 --dual-quaternion");
    let (status, said) = check(&folder, "a b");
    let differences = [
        "different scenes or settings",
        "budget_ms: 1000000.0 -> 2000000.0",
        "look.lod_error_px: not set -> 2.0",
        "background.fog_m: not set -> 9.0",
        "models.a.dual_quaternion: not set -> true",
        "models.a.file: a.obj (CRC-32 ",
    ];
    assert!(status == 1 && differences.iter().all(|line| said.contains(line)), "{said}");
    succeed(sandbox(&folder, "compare a b"));
}

#[test]
fn a_report_without_conditions_opens_and_is_held_to_what_it_has() {
    let (folder, report) = (folder(), include_str!("release/report.json"));
    write(&folder, "a.json", report);
    write(&folder, "larger.json", &report.replacen("32,", "64,", 1));
    write(&folder, "broken.json", &report.replacen("32,", "-1,", 1));
    assert_eq!(check(&folder, "a a"), (0, String::new()));
    let (status, said) = check(&folder, "a larger");
    assert!(status == 1 && said.contains("size: 32x18 -> 64x18"), "{said}");
    assert_fails(
        &mut sandbox(&folder, "compare a broken"),
        1,
        "expected a whole number from 0 to 4294967295 at line 7",
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_measured() {
    let folder = folder();
    write(&folder, "tetra.obj", TETRAHEDRON);
    let mut running =
        sandbox(&folder, &format!("stress --model tetra.obj --budget-ms 1e6 --frames 30 {QUICK}")).spawn().unwrap();
    eventually("a trial", || read(&folder, "stress.svg").contains("At least").then_some(()));
    super::interrupt(&mut running);
    let report: Value = serde_json::from_str(&read(&folder, "stress.json")).unwrap();
    assert!(report["stopped_by"] == "unfinished" && report["trials"][0]["frames"] == 30, "{report}");
    write(&folder, "whole.json", &report.to_string().replace("unfinished", "budget"));
    for pair in ["stress whole", "whole stress"] {
        let checked = sandbox(&folder, &format!("compare {pair} --check")).output().unwrap();
        assert!(String::from_utf8_lossy(&checked.stderr).contains("a search was not finished"));
    }
}

#[test]
fn the_timed_frames_are_spread_along_the_camera_s_path() {
    let folder = folder();
    let key = |at_s, z| format!("{{ at_s = {at_s}, eye = [0, 1, 9], target = [1, 1, {z}] }}");
    write(
        &folder,
        "a.toml",
        &format!("version = 1\ncamera.path = [{}, {}]\n[crowds.a]\nclips = [0]", key(0, 20), key(20, -20)),
    );
    succeed(sandbox(
        &folder,
        "stress a.toml --budget-ms 1e6 --most 4 --frames 4 --size 32x18 --quality plain --warmup 0",
    ));
    let report: Value = serde_json::from_str(&read(&folder, "stress.json")).unwrap();
    assert_eq!(report["trials"][1]["visible"], 4, "{report}");
}

#[test]
fn a_scene_that_runs_out_of_places_ends_the_search_with_an_answer() {
    let folder = folder();
    write(&folder, "a.obj", TETRAHEDRON);
    write(&folder, "a.csv", &format!("x,y,z\n{}", "0,0,0\n".repeat(20)));
    write(&folder, "a.toml", "version = 1\nmodels.a.file = 'a.obj'\ncrowds.a = { models = ['a'], places = 'a.csv' }");
    let said =
        succeed(sandbox(&folder, "stress a.toml --budget-ms 1e6 --frames 1 --warmup 0 --size 32x18 --quality plain"));
    let report: Value = serde_json::from_str(&read(&folder, "stress.json")).unwrap();
    assert!(report["largest"] == 20 && report["stopped_by"] == "scene", "{report}");
    assert!(String::from_utf8_lossy(&said.stdout).contains("the scene has no room for more"));
}
