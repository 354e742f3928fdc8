//! Devices that are small, slow to compile or lost.

use super::pixels::shoot;
use super::{TETRAHEDRON, assert_fails, colors, folder, json, sandbox, succeed, write};

const BRIEFLY: &str = "--size 320x180 --frames 1 --warmup 0 --validate";

#[test]
fn a_million_run_on_a_card_of_one_gibibyte() {
    let report = json(&folder(), &format!("bench --count 1000000 --shadows --pretend discrete=1024 {BRIEFLY}"));
    assert!(report["visible"] == 1_000_000 && report["degraded"] == 0, "{report}");
    assert!(report["device_memory_mib"].as_f64() < report["memory_budget_mib"].as_f64(), "{report}");
    assert_eq!(report["memory_budget_mib"], 800.0);
}

#[test]
fn four_million_run_on_the_least_binding_range() {
    let folder = folder();
    let flags = format!("--count 4000000 --camera street --shadows --pretend minimum-limits --mask m.png {BRIEFLY}");
    let report = json(&folder, &format!("bench {flags}"));
    assert!(report["visible"].as_u64().unwrap() + report["occluded"].as_u64().unwrap() > 2_000_000, "{report}");
    assert!(report["submissions"].as_u64().unwrap() > 1, "{report}");
    // The rows nearest to the camera are the last to be spawned, so their transforms are in the last page.
    let mask = image::open(folder.path().join("m.png")).unwrap().to_luma8();
    assert!(mask.rows().skip(120).flatten().filter(|pixel| pixel[0] != 0).count() > 500);
}

#[test]
fn after_a_warm_up_no_demo_makes_a_pipeline() {
    let folder = folder();
    for demo in ["states", "ik", "easing", "retarget", "lights", "particles", "bodies", "cloth", "routes"] {
        let output = succeed(sandbox(
            &folder,
            &format!("demo {demo} --headless --warm-up --frames 70 --size 32x18 --shadow-map-size 256"),
        ));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains("made ahead, 0 by frames"), "{demo}: {said}");
    }
}

#[test]
fn the_pipeline_cache_is_kept_in_the_user_s_cache_folder_and_a_broken_one_is_replaced() {
    let folder = folder();
    write(&folder, "a.obj", TETRAHEDRON);
    let draw = || {
        let mut command = sandbox(&folder, "view a.obj --headless --size 32x18 --validate");
        command.env("XDG_CACHE_HOME", folder.path());
        succeed(command);
        let file = std::fs::read_dir(folder.path().join("throng")).unwrap().next().unwrap().unwrap().path();
        (std::fs::read(&file).unwrap(), file)
    };
    let (good, file) = draw();
    assert!(good.starts_with(b"Throng pipelines 1"));
    std::fs::write(file, &good[..good.len() - 1]).unwrap();
    assert_eq!(draw().0.len(), good.len());
}

#[test]
fn a_headless_run_that_loses_its_device_ends_with_the_same_picture() {
    let folder = folder();
    let flags = "crowd --count 30 --clip Walk --no-particles --frames 6 --size 160x90";
    let (steady, _) = shoot(&folder, flags);
    let (recovered, said) = shoot(&folder, &format!("{flags} --pretend lost-after=3"));
    assert!(said.contains("the device was lost; the scene goes on") && steady == recovered, "{said}");
    assert_fails(&mut sandbox(&folder, "crowd --pretend fast"), 2, "is not one of no-optional-features");
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_outlasts_a_lost_device_and_every_result_of_acquiring_and_presenting() {
    let folder = folder();
    write(&folder, "a.obj", TETRAHEDRON);
    let flags = "--size 320x200 --vsync off --validate --screenshot last.png --pretend unsteady-window,lost-after=40";
    let mut screen = super::screen::Screen::start(&folder, &format!("crowd --model a.obj --count 9 {flags}"));
    screen.shown("of.9.characters");
    screen.said("the device was lost; the scene goes on");
    screen.settle([300, 200]);
    screen.xdotool("key plus");
    screen.shown("of.18.characters");
    // The count has been edited, so the first Escape only warns.
    screen.xdotool("key Escape");
    screen.said("quit again");
    screen.close();
    assert!(colors(&folder.path().join("last.png")) > 100);
}
