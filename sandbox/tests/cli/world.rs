//! Scenes that are far away, bright, bouncy or full of emitters.

use image::RgbImage;
use tempfile::TempDir;

use super::pixels::{find, middle, shoot};
use super::{folder, write};

/// The text of one of the scenes that stand for a kind of fault.
fn input(name: &str) -> String {
    let path = format!("{}/../engine/tests/inputs/scenes/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn picture_of(folder: &TempDir, scene: &str, flags: &str) -> RgbImage {
    write(folder, "scene.toml", scene);
    shoot(folder, &format!("run scene.toml {flags}")).0
}

/// The height in metres that an orthographic camera sees, which is its field of view at its target.
fn seen_height_m(fov_y_rad: f32, distance_m: f32) -> f32 {
    2.0 * distance_m * (0.5 * fov_y_rad).tan()
}

const GLOWING: super::pixels::Color = |[red, ..]| red > 128.0;

#[test]
fn far_from_the_origin_a_crowd_gives_the_picture_that_it_gives_there() {
    let (folder, far) = (folder(), input("far-from-origin"));
    let near =
        far.replace("10002.0", "2.0").replace("10004.0", "4.0").replace("10000.0", "0.0").replace("9998.0", "-2.0");
    let [near, far] = [near, far].map(|scene| picture_of(&folder, &scene, "--size 320x180 --quality plain"));
    let differs = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 16);
    let differing = near.pixels().zip(far.pixels()).filter(differs).count();
    assert!(differing < 320 * 180 / 100, "{differing} pixels");
    let [red, _, blue] = far.get_pixel(2, 177).0;
    assert!(red > blue, "the sky shows where the ground should be");
}

#[test]
fn a_slow_body_slides_as_far_at_10_and_100_km() {
    for place in ["10000.0", "100000.0"] {
        let scene = input("slide-at-10-km").replace("10000.0", place);
        let picture = picture_of(&folder(), &scene, "--size 240x40 --frames 121");
        let slid_m = (middle(&find(&picture, GLOWING)).x - 119.5) / 40.0 * seen_height_m(0.02, 10.0);
        assert!((slid_m - 0.4).abs() < 0.01, "{slid_m} m at {place}");
    }
}

#[test]
fn with_restitution_1_the_eighth_bounce_reaches_2_m() {
    let folder = folder();
    write(&folder, "scene.toml", &input("bounce"));
    super::succeed(super::sandbox(&folder, "run scene.toml --size 16x152 --frames 640 --record frames"));
    let height_m = |frame: u32| {
        let picture = image::open(folder.path().join(format!("frames/{frame:05}.png"))).unwrap().to_rgb8();
        1.5 + (75.5 - middle(&find(&picture, GLOWING)).y) / 152.0 * seen_height_m(0.3, 10.0) - 0.1
    };
    let top_m = (590..640).map(height_m).max_by(f32::total_cmp).unwrap();
    assert!((top_m - 2.0).abs() < 0.03, "{top_m}");
}

#[test]
fn a_bright_orange_glow_has_the_same_halo_with_anti_aliasing() {
    let [with, without] = ["temporal", "off"].map(|antialiasing| {
        let flags = format!("--size 320x180 --quality medium --frames 20 --antialiasing {antialiasing}");
        picture_of(&folder(), &input("bright-glow"), &flags).get_pixel(168, 90).0.map(f32::from)
    });
    assert!(without[0] > 40.0 && without[0] > 1.8 * without[1], "{without:?}");
    assert!((with[1] / with[0] - without[1] / without[0]).abs() < 0.05, "{with:?} instead of {without:?}");
}

#[test]
fn all_of_a_thousand_prewarmed_emitters_emit() {
    let folder = folder();
    write(&folder, "scene.toml", &input("prewarmed-emitters"));
    let said = shoot(&folder, "run scene.toml --size 64x36 --quality plain --frames 2").1;
    // Each has 500 a second, for 1.65 s on average.
    let count: f32 =
        said.split(" particles").next().unwrap().rsplit(' ').next().unwrap().replace(',', "").parse().unwrap();
    assert!((count / 825_000.0 - 1.0).abs() < 0.02 && !said.contains("thinned"), "{said}");

    let said = shoot(&folder, "run scene.toml --size 64x36 --quality plain --frames 2 --max-particles 5000").1;
    assert!(said.contains("thinned out") && said.contains("--max-particles"), "{said}");

    write(&folder, "scene.toml", "version = 1\nemitters.once = { rate_per_s = 0, burst = 5000, lifetime_s = 3 }");
    let said = shoot(&folder, "run scene.toml --size 64x36 --quality plain --frames 5 --max-particles 300").1;
    assert!(said.contains("4,700 particles thinned out so far, with 300 alive"), "{said}");
}

#[test]
fn particles_that_markers_lose_name_the_flag_that_keeps_them() {
    let folder = folder();
    let scene = "version = 1\nemitters.dust = { rate_per_s = 0, burst = 5 }\n\
                 crowds.a = { count = 100, graph = 'builtin:hero', carries = [{ emitter = 'dust', marker = 'step' }] }";
    write(&folder, "scene.toml", scene);
    let said_with =
        |flags| shoot(&folder, &format!("run scene.toml --size 32x18 --quality plain --frames 30 {flags}")).1;
    let said = said_with("--max-events 1");
    assert!(said.contains("particles thinned out") && said.contains("--max-events"), "{said}");
    let said = said_with("--max-events 1000");
    assert!(said.contains(" particles") && !said.contains("thinned"), "{said}");
}

#[test]
fn two_runs_with_particles_give_the_same_picture() {
    let [first, second] = [(); 2].map(|()| shoot(&folder(), "demo particles --size 160x90 --frames 12").0);
    assert!(first == second);
}
