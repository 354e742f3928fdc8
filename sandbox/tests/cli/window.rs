//! The real window, driven by xdotool.
#![cfg(target_os = "linux")]

use throng::glam::Vec2;

use super::pixels::{BLUE, GREEN, RED, YELLOW, find, middle, shoot};
use super::screen::Screen;
use super::{TETRAHEDRON, colors, folder, read, write};

/// Seen from above, so that the picture's middle is always on a character.
const CROWD: &str = r#"version = 1
camera = { eye = [0, 6, 0.1], target = [0, 0, 0] }
look = { quality = "plain" }
background = { color = [0, 0, 0], ground = false, shadows_m = 0 }
models.slab.pieces = [{ kind = "box", center = [0, 0, 0], size_m = [1, 0.1, 1], color = [1, 0, 0] }]

[crowds.main]
models = ["slab"]
count = 9 # a remark
formation = { kind = "grid" }
vary = false
"#;

fn last_picture(folder: &tempfile::TempDir) -> image::RgbImage {
    image::open(folder.path().join("last.png")).unwrap().to_rgb8()
}

#[test]
fn the_panel_changes_the_count_and_the_window_picks_resizes_saves_and_quits() {
    let folder = folder();
    write(&folder, "a.toml", CROWD);
    let mut screen =
        Screen::start(&folder, "run a.toml --size 900x400 --vsync off --renderdoc --validate --screenshot last.png");
    screen.shown("of.9.characters");
    screen.click_number_of("count");
    screen.settle([900, 400]);
    screen.xdotool("key ctrl+a 2 5 Return");
    screen.shown("of.25.characters");
    screen.xdotool("mousemove 450 200 click 1");
    screen.shown("picked.slab");
    screen.click_along("time", 0.0);
    screen.shown("paused.at.0.000");
    screen.click("Step");
    let window = screen.shown("paused.at.0.017");

    screen.xdotool(&format!("windowunmap --sync {window} windowmap --sync {window}"));
    for size in ["97 411", "1 1", "640 300"] {
        screen.xdotool(&format!("windowsize {window} {size}"));
        screen.shown(&format!("[^0-9]{}[^0-9]", size.replace(' ', "x")));
    }
    screen.xdotool("mousemove 500 100 mousedown 1 mousemove 560 60 mouseup 1");
    screen.click("Save scene");
    screen.said("saved a.toml");
    screen.xdotool("key F12");
    screen.said("throng.rdc");
    screen.xdotool("key p");
    screen.settle([640, 300]);
    screen.close();

    assert!(read(&folder, "a.toml").contains("count = 25 # a remark") && folder.path().join("throng.rdc").exists());
    let (last, (reopened, _)) = (last_picture(&folder), shoot(&folder, "run a.toml --size 640x300"));
    // Above the notice.
    let differing = last.pixels().zip(reopened.pixels()).take(640 * 230).filter(|(a, b)| a[0].abs_diff(b[0]) > 8);
    assert!(differing.count() < 50 && find(&last, RED).len() > 10_000);
}

#[test]
fn the_panel_rerolls_a_crowd_and_the_character_that_was_clicked() {
    let folder = folder();
    super::wardrobes::write_dyes(&folder);
    write(&folder, "a.toml", &super::wardrobes::scene(""));
    let mut screen = Screen::start(&folder, "run a.toml --size 900x700 --vsync off --validate --screenshot last.png");
    screen.shown("of.25.characters");
    screen.click("reroll");
    screen.settle([900, 700]);
    screen.xdotool("mousemove 450 350 click 1");
    screen.shown("picked.slab");
    screen.click("reroll one");
    screen.click("Save scene");
    screen.said("saved a.toml");
    screen.close();
    assert!(read(&folder, "a.toml").contains("look_seed = 1"));
}

#[test]
fn a_target_follows_the_pointer_and_a_key_reaches_the_demo() {
    let folder = folder();
    let mut screen = Screen::start(&folder, "demo ik --size 480x270 --validate --screenshot last.png");
    screen.shown("limits.on");
    screen.xdotool("key l");
    screen.shown("limits.off");
    // The pole circles this pixel, always within the pointer's reach.
    screen.xdotool("mousemove 78 157 mousedown 1 mousemove 40 100 mouseup 1 key l");
    screen.shown("limits.on");
    screen.close();
    let target = middle(&find(&last_picture(&folder), YELLOW));
    assert!(target.distance(Vec2::new(40.0, 100.0)) < 2.0 && colors(&folder.path().join("last.png")) > 100, "{target}");
}

#[test]
fn files_reload_and_a_bad_one_leaves_the_scene_running_and_is_not_saved_over() {
    let folder = folder();
    // By a rename, or the sandbox might reload the file while it is still empty.
    let paint = |color: &str| {
        write(&folder, "draft", &format!("newmtl paint\nKd {color}\n"));
        std::fs::rename(folder.path().join("draft"), folder.path().join("a.mtl")).unwrap();
    };
    let scene = CROWD.replace("models.slab.pieces = [", "models.slab.file = 'a.obj' # ");
    paint("0 1 0");
    write(&folder, "a.obj", &format!("mtllib a.mtl\nusemtl paint\n{TETRAHEDRON}"));
    write(&folder, "a.toml", &scene);
    let mut screen = Screen::start(&folder, "run a.toml --size 320x200 --validate --screenshot last.png");
    screen.shown("of.9.characters");
    let broken = scene.replace("count = 9", "cuont = 4");
    write(&folder, "a.toml", &broken);
    screen.said("error: a.toml: line 9: unknown field");
    screen.xdotool("key ctrl+s");
    screen.said("a.toml holds something else");
    assert_eq!(read(&folder, "a.toml"), broken);

    write(&folder, "a.toml", &scene.replace("count = 9", "count = 4").replace("a.obj", "b.obj"));
    screen.said("line 5: models.slab.file: b.obj");
    screen.shown("of.9.characters");
    write(&folder, "b.obj", &read(&folder, "a.obj"));
    screen.shown("of.4.characters");
    paint("0 0 1");
    screen.said("reloaded ");
    screen.said("a.mtl");
    screen.close();
    let last = last_picture(&folder);
    assert!(find(&last, BLUE).len() > 500 && !last.pixels().any(|pixel| GREEN(pixel.0.map(f32::from))));
}

#[test]
fn edits_outlast_a_failed_opening_a_reload_and_a_first_escape() {
    let folder = folder();
    let scene = CROWD.replace("models.slab.pieces = [", "models.slab.file = 'a.obj' # ");
    write(&folder, "a.obj", TETRAHEDRON);
    write(&folder, "a.toml", &scene);
    write(&folder, "b.toml", &scene.replace("[\"slab\"]", "[\"slob\"]"));
    let mut screen = Screen::start(&folder, "run a.toml --size 900x400 --validate");
    screen.shown("of.9.characters");
    screen.click("file to open");
    screen.settle([900, 400]);
    screen.xdotool("key b period t o m l Return");
    screen.said("error: b.toml: line 8");
    write(&folder, "a.obj", &format!("# new\n{TETRAHEDRON}"));
    screen.said("reloaded a.obj");

    screen.xdotool("key plus");
    screen.shown("of.18.characters");
    write(&folder, "a.toml", &format!("seed = 5\n{scene}"));
    screen.said("read a.toml");
    screen.xdotool("key Escape");
    screen.said("the scene has changes");
    // The time is typed while the scene runs.
    screen.click_number_of("time");
    screen.settle([900, 400]);
    screen.xdotool("key ctrl+a 5 0 Return");
    screen.shown("paused.at.50.000");
    screen.click("file to save");
    screen.settle([900, 400]);
    screen.xdotool("key ctrl+s");
    screen.said("saved a.toml");
    screen.xdotool("key Escape");
    screen.settle([900, 400]);
    screen.close();
    assert_eq!(read(&folder, "a.toml"), format!("seed = 5\n{}", scene.replace("count = 9", "count = 18")));
}

#[test]
#[cfg_attr(not(feature = "hot-reload"), ignore = "needs the feature hot-reload")]
fn a_shader_reloads_and_an_error_names_its_line_and_keeps_the_last_good_one() {
    let (folder, file) = (folder(), "glsl/post/tone_map.glsl");
    let mut copy = std::process::Command::new("cp");
    copy.args(["-r", concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders/glsl"), "."]).current_dir(&folder);
    super::succeed(copy);
    write(&folder, "a.toml", CROWD);
    let (source, mut screen) = (
        read(&folder, file),
        Screen::start(&folder, "run a.toml --size 320x200 --shaders glsl --validate --screenshot last.png"),
    );
    screen.shown("of.9.characters");
    write(&folder, file, &source.replace(": color, 1.0);", ": color, 1.0).brga;"));
    screen.said("reloaded the shaders");
    write(&folder, file, &format!("\n\nnonsense\n{source}"));
    screen.said("error: post/tone_map.glsl:3:");
    write(&folder, file, &source);
    write(
        &folder,
        "glsl/deform/skin/skin.comp",
        &(read(&folder, "glsl/deform/skin/skin.comp") + "layout(binding = 29) buffer B { uint b; };"),
    );
    screen.said("deform/skin/skin.comp: its bindings");
    screen.close();
    assert!(find(&last_picture(&folder), GREEN).len() > 2000);
}
