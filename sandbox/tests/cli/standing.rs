//! Where a model meets the floor.

use super::pixels::shoot;
use super::{folder, input, write};

/// The input's camera is level and orthographic, and sees from 0.4 m below the floor to 4 m above it.
#[test]
fn a_model_stands_on_the_floor_though_its_clip_later_sinks() {
    let folder = folder();
    std::fs::copy(input("clip-goes-underground/sinks.gltf"), folder.path().join("sinks.gltf")).unwrap();
    let scene = std::fs::read_to_string(input("clip-goes-underground/scene.toml")).unwrap();
    for formation in ["grid", "showcase"] {
        write(&folder, "a.toml", &scene.replace("grid", formation));
        let height_m = |row: u32| 4.0 - 0.02 * row as f32;
        let rows = |frames: u32| {
            let (picture, _) = shoot(&folder, &format!("run a.toml --size 220x220 --frames {frames}"));
            Vec::from_iter(picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]).map(|(_, row, _)| row))
        };
        let standing = rows(1);
        let soles_m = height_m(standing[standing.len() - 1] + 1);
        assert!(soles_m.abs() < 0.021, "{formation}: its soles are at {soles_m} m");
        if formation == "grid" {
            let (before_m, after_m) = (height_m(standing[0]), height_m(rows(118)[0]));
            assert!(before_m > 1.7 && after_m < 0.4, "its head goes from {before_m} m to {after_m} m");
        }
    }
}
