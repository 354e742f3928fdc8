//! Prepared files, and the cache.

use std::path::{Path, PathBuf};

use throng::glam::vec3;
use throng::import::{ImportError, Importer, Limits, UnsupportedKind};
use throng::model::Image;
use throng::{Model, PreparedModel, Preparer};

use crate::fixture::{Gltf, assert_refused, load, load_with};

/// The small character in a picture of one grey, which is large enough to be compressed.
fn dressed(grey: u8) -> Model {
    Gltf::character().model().with_texture(Image::new("grey", 128, 128, vec![grey; 4 * 128 * 128]), None).unwrap()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_prepared_file_holds_the_whole_model_and_its_lods() {
    let folder = tempfile::tempdir().unwrap();
    let (model, path) = (load(throng_assets::CHARACTER_GLB).unwrap(), folder.path().join("hero.throng"));
    let preparer = Preparer::new().cache(folder.path().join("cache"), u64::MAX);
    preparer.save(&model, &path).unwrap();
    let (made, read) = (preparer.prepare(&model).unwrap(), PreparedModel::load(&path).unwrap());
    assert!(made.levels().len() > 5 && read.levels() == made.levels() && read.memory() == made.memory());
    let stored = read.model();
    assert!(stored.joints() == model.joints() && stored.meshes() == model.meshes() && stored.clips() == model.clips());
    assert!(Preparer::new().to_bytes(stored).unwrap() == std::fs::read(&path).unwrap());
}

#[test]
fn a_model_that_is_changed_after_it_was_read_is_prepared_again() {
    let stored = load(Preparer::new().compress_textures(false).to_bytes(&dressed(1)).unwrap()).unwrap();
    let texture_bytes = |model: &Model| PreparedModel::new(model).unwrap().memory().texture_bytes;
    assert!(texture_bytes(&stored) > 3 * texture_bytes(&stored.without_parts(&[])));
}

#[test]
fn any_damage_is_a_clear_error() {
    let bytes = Preparer::new().to_bytes(&Gltf::character().model()).unwrap();
    for at in 8..bytes.len() {
        assert_refused(load(&bytes[..at]), &["prepared model is truncated"]);
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        assert_refused(load(changed), &["the prepared model is", "prepare it again"]);
    }
    let mut later = bytes.clone();
    later[12] = 2;
    let checksum = crc32fast::hash(&later[12..]);
    later[8..12].copy_from_slice(&checksum.to_le_bytes());
    assert!(matches!(load(later), Err(ImportError::Unsupported { kind: UnsupportedKind::Version, .. })));

    let mut limits = Limits::default();
    limits.vertices = 2;
    assert_refused(load_with(&Importer::new().limits(limits), &bytes, &[]), &["`vertices`"]);
}

/// The file is `inputs/fbx-arm/arm.fbx` in a texture, as version 1 stores it. If this fails, the format has changed.
#[test]
fn a_file_of_version_1_opens_whole() {
    let prepared =
        PreparedModel::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/prepared-1/arm.throng")).unwrap();
    let model = prepared.model();
    assert_eq!(
        (prepared.levels()[0].triangles, model.images()[0].width, model.materials()[1].name.as_str()),
        (4, 128, "lace")
    );
    let pose = model.pose(model.clip("bend").unwrap(), 0.75).unwrap();
    assert!(pose.parts[0].positions.iter().any(|point| point.distance(vec3(0.15, 0.0, 0.1)) < 1e-4));
}

#[test]
fn the_cache_follows_contents_and_options_and_makes_a_damaged_entry_again() {
    let folder = tempfile::tempdir().unwrap();
    let preparer = Preparer::new().cache(folder.path(), u64::MAX);
    let expected = Preparer::new().to_bytes(&dressed(1)).unwrap();
    assert!(preparer.to_bytes(&dressed(1)).unwrap() == expected);
    let [entry] = &entries(folder.path())[..] else { panic!("there should be one entry") };
    let sound = std::fs::read(entry).unwrap();

    // A hit leaves the file as it is, so a second name for it stays the same file.
    let elsewhere = tempfile::tempdir().unwrap();
    let link = elsewhere.path().join("link");
    std::fs::hard_link(entry, &link).unwrap();
    assert!(preparer.to_bytes(&dressed(1)).unwrap() == expected);
    std::fs::write(&link, "damaged").unwrap();
    assert_eq!(std::fs::read(entry).unwrap(), b"damaged");
    assert!(preparer.to_bytes(&dressed(1)).unwrap() == expected && std::fs::read(entry).unwrap() == sound);

    assert!(preparer.to_bytes(&dressed(2)).unwrap() == Preparer::new().to_bytes(&dressed(2)).unwrap());
    preparer.clone().compress_textures(false).prepare(&dressed(1)).unwrap();
    assert_eq!(entries(folder.path()).len(), 3);

    // A sound entry of another model, under this one's name.
    entries(folder.path()).iter().for_each(|other| std::fs::write(other, &sound).unwrap());
    assert!(preparer.to_bytes(&dressed(2)).unwrap() == Preparer::new().to_bytes(&dressed(2)).unwrap());
}

#[test]
fn the_cache_stays_within_its_size_and_touches_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    Preparer::new().cache(folder.path(), u64::MAX).prepare(&dressed(0)).unwrap();
    let each = entries(folder.path())[0].metadata().unwrap().len();
    std::fs::write(folder.path().join("notes.lods"), vec![0; 4 * each as usize]).unwrap();
    let preparer = Preparer::new().cache(folder.path(), 5 * each / 2);
    (1..6).for_each(|grey| drop(preparer.prepare(&dressed(grey)).unwrap()));
    assert!(entries(folder.path()).len() == 3 && folder.path().join("notes.lods").exists());

    let unusable = Preparer::new().cache(folder.path().join("notes.lods/below"), u64::MAX);
    assert!(unusable.prepare(&dressed(0)).is_ok());
}

#[test]
fn a_new_texture_replaces_vertex_colours_and_the_old_image() {
    let mut gltf = Gltf::character();
    gltf.attribute("COLOR_0", "VEC3", &[1.0f32, 0.0, 0.0].repeat(3));
    let dress = |model: &Model| model.with_texture(Image::new("plain", 8, 8, vec![9; 256]), None).unwrap();
    let model = dress(&dress(&gltf.model()));
    assert_eq!(model.meshes()[0].colors, [throng::glam::Vec4::ONE; 3]);
    assert_eq!(Vec::from_iter(model.images().iter().map(|image| image.width)), [1, 1, 8]);
}

#[test]
fn compressed_textures_are_not_used_where_plain_ones_are_asked_for() {
    let stored = load(Preparer::new().to_bytes(&dressed(1)).unwrap()).unwrap();
    let plain = Preparer::new().compress_textures(false);
    assert_eq!(plain.prepare(&stored).unwrap().memory(), plain.prepare(&dressed(1)).unwrap().memory());
}
