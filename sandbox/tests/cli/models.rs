//! Models whose materials are easy to get wrong.

use image::RgbImage;

use super::folder;
use super::pixels::shoot;

/// Runs the scene in a folder of `engine/tests/inputs`, whose card fills a square picture of `side` pixels.
fn picture_of(input: &str, side: u32) -> RgbImage {
    let folder = folder();
    let inputs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine/tests/inputs");
    for file in inputs.join(input).read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    shoot(&folder, &format!("run scene.toml --frames 1 --size {side}x{side}")).0
}

#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3]) {
    assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2), "{found:?}");
}

#[test]
fn hair_covers_as_much_at_a_distance() {
    for side in [256, 64, 32, 16] {
        let strands = picture_of("hair-at-a-distance", side).pixels().filter(|pixel| pixel[0] > 127).count();
        let share = strands as f32 / (side * side) as f32;
        assert!((share - 0.3).abs() < 0.02, "{share} at {side} pixels");
    }
}

#[test]
fn a_turned_normal_map_turns_its_normals() {
    // The view shows (0, -0.6, 0.8) with each axis taken from -1..1 to a byte.
    assert_near(picture_of("normal-map-turned", 32)[(16, 16)].0, [128, 51, 230]);
}

#[test]
fn a_toon_material_ignores_vertex_colours() {
    assert_near(picture_of("vrm-vertex-colours", 32)[(16, 16)].0, [200, 100, 50]);
}

#[test]
fn a_separate_opacity_map_cuts_half_the_card_away() {
    let picture = picture_of("obj-separate-alpha-map", 32);
    for (x, y, pixel) in picture.enumerate_pixels() {
        assert_eq!(pixel.0 != [0; 3], x >= 16, "{pixel:?} at {x}, {y}");
    }
}
