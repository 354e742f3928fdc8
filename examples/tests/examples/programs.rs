//! Each example as a user runs it.

use std::process::Command;

use image::RgbImage;

/// Returns what it printed, and the picture that it wrote.
fn run(program: &str, arguments: &[&str], picture: &str) -> (String, Option<RgbImage>) {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(program));
    command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("VK_LOADER_DEBUG", "layer");
    command.env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT");
    let output = command.args(arguments).current_dir(&folder).output().unwrap();
    let said = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    let has_layer = said.lines().any(|line| line.contains("Insert instance layer") && line.contains("validation"));
    assert!(output.status.success() && has_layer && !said.contains("VUID") && !said.contains("SYNC-"), "{said}");
    (said, image::open(folder.path().join(picture)).ok().map(|picture| picture.to_rgb8()))
}

fn count(picture: &RgbImage, is: impl Fn(u32, [u8; 3]) -> bool) -> usize {
    picture.enumerate_pixels().filter(|(x, _, pixel)| is(*x, pixel.0)).count()
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 150 && green < 60 && blue < 60
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green.saturating_sub(red.max(blue)) > 30
}

#[test]
fn the_short_example_draws_its_crowd() {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/character.glb");
    let picture = run(env!("CARGO_BIN_EXE_crowd"), &[model], "crowd.png").1.unwrap();
    // Skin is the only warm colour.
    assert!(count(&picture, |_, [red, _, blue]| red.saturating_sub(blue) > 30) > 10_000);
}

#[cfg(target_os = "linux")]
#[test]
fn the_window_draws_its_crowd() {
    let (said, _) = run("xvfb-run", &["-a", env!("CARGO_BIN_EXE_window"), "5"], "");
    let visible = said.lines().find_map(|line| line.strip_suffix(" characters were in view"));
    assert!(visible.unwrap().parse::<u32>().unwrap() > 900, "{visible:?}");
}

#[test]
fn both_halves_of_the_picture_have_the_crowd() {
    let picture = run(env!("CARGO_BIN_EXE_picture"), &[], "picture.png").1.unwrap();
    let halves = [0, 1].map(|half| count(&picture, |x, pixel| x / 320 == half && is_green(pixel)));
    assert!(halves.iter().all(|&green| green > 500) && halves[0] != halves[1], "{halves:?}");
}

#[test]
fn the_wall_hides_a_part_of_the_crowd_and_the_crowd_a_part_of_the_wall() {
    let draw = |flags: &[&str]| run(env!("CARGO_BIN_EXE_composed"), flags, "composed.png").1.unwrap();
    let [both, reversed, wall, crowd, neither] =
        [&[][..], &["--reversed"], &["--no-crowd"], &["--no-wall"], &["--no-crowd", "--no-wall"]].map(draw);
    let is_shared = |&(x, y): &(u32, u32)| wall[(x, y)] != neither[(x, y)] && crowd[(x, y)] != neither[(x, y)];
    let shared = Vec::from_iter(both.enumerate_pixels().map(|(x, y, _)| (x, y)).filter(is_shared));
    let [of_wall, of_crowd] = [&wall, &crowd].map(|alone| shared.iter().filter(|&&at| both[at] == alone[at]).count());
    assert!(
        of_wall > 1000 && of_crowd > 1000 && of_wall + of_crowd == shared.len(),
        "{of_wall} and {of_crowd} of {}",
        shared.len()
    );
    assert!(both.pixels().zip(reversed.pixels()).filter(|(a, b)| a != b).count() < 20);
}

#[test]
fn the_application_s_pipeline_sees_colours_materials_and_motion() {
    let picture = run(env!("CARGO_BIN_EXE_skinned"), &[], "skinned.png").1.unwrap();
    let [moving, still] = [is_red, is_green].map(|is| count(&picture, |_, pixel| is(pixel)));
    let hair = count(&picture, |_, [red, green, blue]| red > 180 && green > 160 && blue < 20);
    assert!(moving > 100 && still > 1000 && (500..3000).contains(&hair), "{moving}, {still}, {hair}");
}

#[test]
fn two_armies_meet_and_both_lose_soldiers() {
    let (said, picture) = run(env!("CARGO_BIN_EXE_armies"), &["90", "16"], "armies.png");
    let line = said.lines().find(|line| line.starts_with("after 16 s")).unwrap();
    let standing: Vec<u32> = line.split(' ').filter_map(|word| word.parse().ok()).skip(1).collect();
    assert!(matches!(standing[..], [1..85, 1..85]), "{line}");
    assert!(count(&picture.unwrap(), |_, [red, green, _]| red.saturating_sub(green) > 70) > 500);
    assert!(include_str!("../../src/bin/armies.rs").lines().count() < 150);
}
