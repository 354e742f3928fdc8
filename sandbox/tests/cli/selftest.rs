//! `selftest`. The whole of it runs in `.ci/run`.
#![cfg(feature = "selftest")]

use serde_json::Value;

use super::{assert_fails, folder, read, sandbox, succeed};

fn holding(report: &Value) -> Vec<(&str, bool)> {
    let checks = report["checks"].as_array().unwrap().iter();
    checks.map(|check| (check["name"].as_str().unwrap(), check["holds"].as_bool().unwrap())).collect()
}

#[test]
fn a_report_has_the_device_each_check_on_both_paths_and_the_times_of_passes() {
    let folder = folder();
    succeed(sandbox(&folder, "selftest --only Steering --only torches --validate"));
    let report: Value = serde_json::from_str(&read(&folder, "selftest.json")).unwrap();
    assert!(report["device"].is_string() && report["driver"].is_string() && report["version"] == 1);
    assert_eq!(holding(&report), [("steering", true), ("steering, without optional features", true)]);
    let timing = &report["benchmarks"][0];
    assert!(timing["frame_ms_median"].as_f64().unwrap() > 0.0 && timing["lights"].as_u64().unwrap() > 100, "{timing}");
    assert!(timing["passes"].as_array().unwrap().iter().any(|pass| pass["name"] == "lighting"));
    assert_fails(&mut sandbox(&folder, "selftest --only nothing"), 1, "matches none of: pose and skin; ");
}

#[test]
fn a_run_that_is_killed_leaves_a_report_that_names_the_step_it_was_in() {
    let folder = folder();
    let mut running = sandbox(&folder, "selftest --output r.json").stderr(std::process::Stdio::null()).spawn().unwrap();
    let report = || serde_json::from_str::<Value>(&read(&folder, "r.json")).ok();
    super::eventually("the first check", || report().filter(|report| holding(report).len() >= 2));
    running.kill().and_then(|()| running.wait()).unwrap();
    assert!(report().unwrap()["unfinished"].is_string());
}

#[cfg(feature = "hot-reload")]
#[test]
fn a_broken_kernel_fails_its_check_and_a_changed_picture_is_in_the_report() {
    let folder = folder();
    let mut copy = std::process::Command::new("cp");
    copy.args(["-r", concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders/glsl"), "glsl"]).current_dir(&folder);
    succeed(copy);
    let edit = |file: &str, from: &str, to: &str| {
        let text = read(&folder, file);
        assert!(text.contains(from));
        super::write(&folder, file, &text.replace(from, to));
    };
    edit("glsl/simulate/actors/steer.comp", "heading * (speed * TICK_S)", "heading * (1.1 * speed * TICK_S)");
    // Only a device without 64-bit atomics runs this one.
    edit("glsl/raster/software/camera_32.comp", "1u], packed.y)", "1u], 0u)");
    let mut command = sandbox(&folder, "selftest --shaders glsl --only steering --only night --output r.json");
    assert_fails(&mut command, 1, "3 of 4 checks failed; please attach r.json");
    let report: Value = serde_json::from_str(&read(&folder, "r.json")).unwrap();
    assert_eq!(Vec::from_iter(holding(&report).iter().map(|(_, holds)| *holds)), [false, false, true, false]);
    let steering = &report["checks"][0];
    assert!(steering["notes"][0].as_str().unwrap().contains("steering.rs:"), "{steering}");
    assert!(steering["shaders"].as_array().unwrap().contains(&"simulate/actors/steer.comp".into()), "{steering}");
    assert!(report["checks"][3]["picture"].as_str().unwrap().starts_with("data:image/png;base64,iVBOR"));
}
