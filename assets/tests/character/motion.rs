//! The clips, judged where it shows: on the skinned soles.

use std::sync::LazyLock;

use glam::Vec3;
use serde_json::Value;

use crate::file::{File, Vertex, list};

const FRAME_S: f32 = 1.0 / 30.0;
/// A point of a sole that is lower than this bears weight.
const TOUCHING_M: f32 = 0.0005;

/// The soles of the character and of all the population's shoes, which share a skeleton.
static SOLES: LazyLock<Vec<Vertex>> = LazyLock::new(|| {
    let vertices = [File::committed(), File::of_population("shoes.glb")].into_iter().flat_map(|file| file.vertices());
    vertices.filter(|vertex| vertex.position.y == 0.0).collect()
});

/// The file with every clip: the character's, then the population's own.
fn animated() -> File {
    File::of_population("body.glb")
}

/// The left and the right sole's points at a frame.
fn soles(file: &File, clip: &Value, frame: f32) -> [Vec<Vec3>; 2] {
    let pose = file.pose(clip, frame);
    [1.0, -1.0].map(|side| {
        let sole = SOLES.iter().filter(|vertex| vertex.position.x * side > 0.0);
        sole.map(|vertex| vertex.skinned(&pose)).collect()
    })
}

fn lowest(points: &[Vec3]) -> Vec3 {
    *points.iter().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap()
}

/// Whether the left and the right foot are down, at each key.
fn contacts(file: &File, clip: &Value) -> Vec<[bool; 2]> {
    (0..file.frame_count(clip))
        .map(|key| soles(file, clip, key as f32).map(|sole| lowest(&sole).y < TOUCHING_M))
        .collect()
}

#[test]
fn clips_have_their_names_and_thirty_linear_keys_a_second() {
    let file = animated();
    let names: Vec<_> = file.clips().iter().map(|clip| &clip["name"]).collect();
    assert_eq!(names, ["Idle", "Walk", "Run", "Sprint", "Jump", "Wave", "Walk2", "Walk3", "Idle2", "Idle3"]);
    for clip in file.clips() {
        let input = &clip["samplers"][0]["input"];
        assert!(
            list(&clip["samplers"]).iter().all(|each| each["input"] == *input && each["interpolation"] == "LINEAR")
        );
        assert!(file.numbers(input).iter().enumerate().all(|(key, time)| (time - key as f32 * FRAME_S).abs() < 1e-5));
    }
}

#[test]
fn the_character_has_the_first_six_clips() {
    let (character, body) = (File::committed(), animated());
    assert_eq!(character.clips().len(), 6);
    for (own, shared) in character.clips().iter().zip(body.clips()) {
        for key in ["name", "extras", "channels"] {
            assert_eq!(own[key], shared[key]);
        }
        for (a, b) in list(&own["samplers"]).iter().zip(list(&shared["samplers"])) {
            for key in ["input", "output"] {
                assert_eq!(character.numbers(&a[key]), body.numbers(&b[key]), "{}", own["name"]);
            }
        }
    }
}

#[test]
fn loops_close_without_a_jolt() {
    let file = animated();
    for clip in file.clips() {
        for (channel, sampler) in list(&clip["samplers"]).iter().enumerate() {
            let (values, frames) = (file.numbers(&sampler["output"]), file.frame_count(clip));
            let keys: Vec<_> = values.chunks(values.len() / (frames + 1)).collect();
            assert_eq!(keys[0], keys[frames], "{}, channel {channel}", clip["name"]);

            let step = |key: usize| keys[key].iter().zip(keys[key + 1]).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            let largest_elsewhere = (0..frames - 1).map(step).fold(1e-6, f32::max);
            assert!(step(frames - 1) < 1.25 * largest_elsewhere, "{}, channel {channel}", clip["name"]);
        }
    }
}

#[test]
fn a_planted_foot_moves_with_the_ground() {
    let file = animated();
    for clip in file.clips() {
        let ground_step = Vec3::NEG_Z * clip["extras"]["speed_m_s"].as_f64().unwrap_or(0.0) as f32 * FRAME_S;
        let mut planted_frames = 0;
        for key in 0..file.frame_count(clip) {
            let [before, after] = [key, key + 1].map(|key| soles(&file, clip, key as f32).concat());
            let planted = before.iter().zip(&after).filter(|(a, b)| a.y.max(b.y) < TOUCHING_M);
            if let Some(slip_m) = planted.map(|(a, b)| (a + ground_step).distance(*b)).reduce(f32::max) {
                assert!(slip_m < 0.003, "{} slides {slip_m} m after key {key}", clip["name"]);
                planted_frames += 1;
            }
        }
        assert!(planted_frames * 5 > file.frame_count(clip), "{} hardly touches the ground", clip["name"]);
    }
}

#[test]
fn feet_do_not_sink() {
    let file = animated();
    for clip in file.clips() {
        for half_frames in 0..2 * file.frame_count(clip) {
            // Only the keys are solved. Between them a fast leg's joints turn evenly, and its foot dips along an arc.
            let limit_m = if half_frames % 2 == 0 { 0.001 } else { 0.012 };
            let depth_m = -lowest(&soles(&file, clip, half_frames as f32 / 2.0).concat()).y;
            assert!(depth_m < limit_m, "{} sinks {depth_m} m at half-frame {half_frames}", clip["name"]);
        }
    }
}

#[test]
fn gaits_start_on_the_left_heel_and_only_the_fast_ones_fly() {
    let file = animated();
    for (name, flies) in [("Walk", false), ("Walk2", false), ("Walk3", false), ("Run", true), ("Sprint", true)] {
        let contacts = contacts(&file, file.clip(name));
        let (half, last) = (contacts.len() / 2, contacts.len() - 1);
        assert!(contacts[0][0] && !contacts[last][0], "{name}: the left foot lands at the start");
        assert!(contacts[half][1] && !contacts[half - 1][1], "{name}: the right foot lands half way");
        assert_eq!(contacts.contains(&[false, false]), flies, "{name}");

        let [left, _] = soles(&file, file.clip(name), 0.0);
        assert!(left.iter().all(|point| point.z > lowest(&left).z - 0.01), "{name}: the heel lands first");
    }
}

#[test]
fn the_jump_falls_under_gravity() {
    let file = animated();
    let clip = file.clip("Jump");
    let hips_y = |key: usize| file.pose(clip, key as f32)[0].transform_point3(Vec3::Y * 0.95).y;
    let contacts = contacts(&file, clip);
    let airborne: Vec<_> = (0..contacts.len()).filter(|&key| contacts[key] == [false, false]).collect();
    assert!(airborne.len() > 10);
    for key in airborne {
        let acceleration = (hips_y(key - 1) - 2.0 * hips_y(key) + hips_y(key + 1)) / (FRAME_S * FRAME_S);
        assert!((acceleration + 9.81).abs() < 0.01, "{acceleration} m/s² at key {key}");
    }
}
