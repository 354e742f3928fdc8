//! Seeded properties of every reader: no cut or mutation panics, and no respelling changes the model.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde_json::{Value, json};
use throng::import::Importer;
use throng::model::ModelBuilder;

use crate::encoded;
use crate::fixture::{BVH, Gltf, Loaded, MTL, OBJ, content, load, load_with};

/// The outcome is a model that needs no further repair, or one printable line that names the file.
#[track_caller]
fn assert_sound(loaded: Loaded) {
    match loaded {
        Ok(model) => assert_eq!(ModelBuilder::from(&model).build().unwrap().warnings(), model.warnings()),
        Err(error) => {
            let message = error.to_string();
            assert!(message.starts_with("model: ") && !message.contains(char::is_control), "{message}");
        }
    }
}

fn with_library(obj: &[u8], mtl: &[u8]) -> Loaded {
    load_with(&Importer::new(), obj, &[("side.mtl", mtl)])
}

#[test]
fn a_cut_file_is_refused_wherever_its_format_can_tell() {
    let gltf = Gltf::character();
    // A BVH file cut inside its last number is still whole.
    for file in [&gltf.glb()[..], gltf.text().as_bytes(), BVH.strip_suffix("0\n").unwrap().as_bytes()] {
        for length in 0..file.len() {
            let loaded = load(&file[..length]);
            // So is one cut between its sections, which loads with a warning.
            let is_skeleton = file[length..].trim_ascii_start().starts_with(b"MOTION");
            assert_eq!(loaded.is_ok(), is_skeleton, "{length} of {} bytes", file.len());
            assert_sound(loaded);
        }
    }
    (0..OBJ.len()).for_each(|length| assert_sound(load(&OBJ.as_bytes()[..length])));
    (0..MTL.len()).for_each(|length| assert_sound(with_library(OBJ.as_bytes(), &MTL.as_bytes()[..length])));
}

/// Changes a few bytes from `start` on, keeping the length.
fn mutated(bytes: &[u8], start: usize, rng: &mut SplitMix64) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let (at, other) = (rng.random_range(start..bytes.len()), bytes[rng.random_range(start..bytes.len())]);
        bytes[at] = [
            rng.random::<u8>(),
            other,
            bytes[at] ^ (1 << rng.random_range(0..8)),
            *b"\0\xff\x7f09-.e \n".choose(rng).unwrap(),
        ][rng.random_range(0..4)];
    }
    bytes
}

#[test]
fn mutated_bytes_give_a_model_or_an_error() {
    let rng = &mut SplitMix64::seed_from_u64(1);
    let glb = Gltf::character().glb();
    for _ in 0..3000 {
        [&glb, OBJ.as_bytes(), BVH.as_bytes()].into_iter().for_each(|file| assert_sound(load(mutated(file, 0, rng))));
        assert_sound(with_library(OBJ.as_bytes(), &mutated(MTL.as_bytes(), 0, rng)));
    }
}

#[test]
fn mutated_compressed_data_gives_a_model_or_an_error() {
    let rng = &mut SplitMix64::seed_from_u64(2);
    for glb in ["draco.glb", "gltfpack-ext.glb", "gltfpack-khr.glb"].map(encoded::file) {
        let binary = glb.windows(4).position(|it| it == b"BIN\0").unwrap();
        (0..500).for_each(|_| assert_sound(load(mutated(&glb, binary, rng))));
    }
    for image in ["quadrants-etc1s.ktx2", "quadrants-uastc.ktx2", "quadrants.webp"].map(encoded::file) {
        (0..300).for_each(|_| assert_sound(encoded::textured("KHR_texture_basisu", &mutated(&image, 28, rng)).load()));
    }
}

fn pointers(value: &Value, at: String) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(members) => members.iter().map(|(name, member)| (name.clone(), member)).collect(),
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|(step, value)| pointers(value, format!("{at}/{step}"))).chain([at.clone()]).collect()
}

#[test]
fn any_value_anywhere_in_a_document_gives_a_model_or_an_error() {
    let gltf = Gltf::character();
    let values = json!([null, 0, 1, 2, 7, -1, 0.5, 1e38, 1e300, u32::MAX, u64::MAX, "", "MAT4", true, [], [0], {}]);
    for pointer in pointers(&gltf.json, String::new()) {
        values.as_array().unwrap().iter().for_each(|value| assert_sound(gltf.with(&pointer, value.clone()).load()));
    }
}

/// The same text with other line ends, spacing, letter case and encoding.
fn respelt(text: &str, rng: &mut SplitMix64) -> Vec<u8> {
    let (end, upper) = (*["\n", "\r\n", "\r", "\r\r\n"].choose(rng).unwrap(), rng.random::<bool>());
    let mut respell = |line: &str| {
        let space = *[" ", "\t", "  \t "].choose(rng).unwrap();
        let (keyword, rest) = line.trim().split_once(' ').unwrap_or((line, ""));
        let keyword = match keyword.contains('"') || text.starts_with('{') {
            true => keyword.to_owned(),
            false if upper => keyword.to_uppercase(),
            false => keyword.to_lowercase(),
        };
        let rest = if rest.contains(char::is_alphabetic) { rest.to_owned() } else { rest.replace(' ', space) };
        format!("{}{keyword}{space}{rest}{}{}", &space[1..], &space[1..], end.repeat(rng.random_range(1..3)))
    };
    let text: String = text.lines().map(&mut respell).collect();
    let marked = format!("\u{feff}{text}");
    match rng.random_range(0..5) {
        0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => text.into_bytes(),
        3 => text.chars().map(|c| c as u8).collect(),
        _ => marked.into_bytes(),
    }
}

#[test]
fn utf_32_and_unmarked_utf_16_are_refused_with_the_encodings_to_use() {
    let utf_32 = format!("\u{feff}{OBJ}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    let unmarked_utf_16 = OBJ.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf_32, unmarked_utf_16] as [Vec<u8>; 2] {
        let message = with_library(&bytes, MTL.as_bytes()).unwrap_err().to_string();
        assert!(message.contains("must be saved as UTF-8"), "{message}");
    }
}

#[test]
fn a_respelt_file_gives_the_same_model() {
    let rng = &mut SplitMix64::seed_from_u64(3);
    for text in [&Gltf::character().text(), OBJ, BVH] {
        let expected = content(&load(text).unwrap());
        for _ in 0..200 {
            assert_eq!(content(&with_library(&respelt(text, rng), &respelt(MTL, rng)).unwrap()), expected);
        }
    }
}
