//! The output of real encoders, from `encoded/make.mjs`.

use serde_json::json;
use throng::glam::{Affine3A, Vec3};
use throng::model::{Model, Track};

use crate::fixture::{Gltf, assert_refused, load};

pub fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/import/encoded/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Each vertex's attributes, with quantisation undone as the file says.
fn vertices(model: &Model) -> Vec<Vec<f32>> {
    let (mesh, skin) = (&model.meshes()[0], &model.skins()[0]);
    let base = skin.joints.iter().position(|&joint| joint == model.joint("base").unwrap()).unwrap();
    let model_from_bind: Affine3A = skin.joint_from_bind[base];
    let vertex = |at: usize| {
        let position = model_from_bind.transform_point3(mesh.positions[at]);
        let offset: Vec3 = model_from_bind.transform_vector3(mesh.morph_targets[0].positions[at]);
        let uv = model.materials()[0].base_color_texture.unwrap().uv_transform.transform_point2(mesh.uvs[0][at]);
        let influences = mesh.influences[4 * at..][..4].iter().filter(|influence| usize::from(influence.joint) == base);
        let weight = [influences.map(|influence| influence.weight).sum()];
        [
            position.as_ref(),
            offset.as_ref(),
            mesh.normals[at].as_ref(),
            &uv.to_array()[..],
            mesh.colors[at].as_ref(),
            &weight,
        ]
        .concat()
    };
    (0..mesh.positions.len()).map(vertex).collect()
}

/// Encoders reorder vertices, triangles and corners, so triangles are compared as the original's vertex numbers.
fn assert_matches_the_original(name: &str) {
    let (original, model) = (load(file("plain.glb")).unwrap(), load(file(name)).unwrap());
    let triangles = |model: &Model| {
        let near = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.015);
        let number = |vertex: &Vec<f32>| vertices(&original).iter().position(|it| near(it, vertex));
        let numbers: Vec<_> =
            vertices(model).iter().map(|it| number(it).unwrap_or_else(|| panic!("{name}: {it:?}"))).collect();
        let edges = model.meshes()[0].indices.chunks(3).flat_map(|it| [[it[0], it[1]], [it[1], it[2]], [it[2], it[0]]]);
        edges.map(|edge| edge.map(|vertex| numbers[vertex as usize])).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(triangles(&model), triangles(&original), "{name}");
    let Track::Rotation(_, keys) = &model.clips()[0].tracks[0] else { panic!("{name}") };
    assert!((keys.values.last().unwrap().z - 0.6).abs() < 1e-3, "{name}: {keys:?}");
    assert_eq!(model.warnings(), [""; 0], "{name}");
}

#[test]
fn quantised_and_meshopt_files_hold_the_original() {
    ["gltfpack.glb", "gltfpack-ext.glb", "gltfpack-khr.glb", "meshopt.glb"]
        .into_iter()
        .for_each(assert_matches_the_original);
}

#[test]
fn a_draco_file_holds_the_original_or_names_its_feature() {
    if cfg!(feature = "draco") {
        assert_matches_the_original("draco.glb");
    } else {
        assert_refused(load(file("draco.glb")), &["KHR_draco_mesh_compression", "feature `draco`"]);
    }
}

/// A triangle whose one texture is `image`, through a required `extension`.
pub fn textured(extension: &str, image: &[u8]) -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.texture(image);
    gltf.material(json!({"emissiveTexture": {"index": 0}}));
    gltf.with("/textures/0", json!({"extensions": {extension: {"source": 0}}}))
        .with("/extensionsRequired", json!([extension]))
}

#[test]
fn compressed_images_hold_the_original_or_name_their_feature() {
    let cases = [
        ("quadrants-etc1s.ktx2", "KHR_texture_basisu", "`ktx2`", cfg!(feature = "ktx2")),
        ("quadrants-uastc.ktx2", "KHR_texture_basisu", "`ktx2`", cfg!(feature = "ktx2")),
        ("quadrants.webp", "EXT_texture_webp", "`webp`", cfg!(feature = "webp")),
    ];
    for (name, extension, feature, is_built) in cases {
        let loaded = textured(extension, &file(name)).load();
        if !is_built {
            assert_refused(loaded, &[extension, feature]);
            continue;
        }
        let image = loaded.unwrap().images()[0].clone();
        assert_eq!((image.width, image.height), (32, 16));
        for (x, y, expected) in [
            (8, 4, [255, 0, 0, 255]),
            (24, 4, [0, 255, 0, 255]),
            (8, 12, [0, 0, 255, 255]),
            (24, 12, [255, 255, 255, 128]),
        ] {
            let pixel = &image.rgba[4 * (32 * y + x)..][..4];
            assert!(
                pixel.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 12),
                "{name}: {pixel:?}"
            );
        }
    }
}

#[test]
fn meshopt_parameters_that_its_decoder_asserts_are_refused() {
    let cases = [
        (json!({"mode": "ATTRIBUTES", "byteStride": 6}), "byteStride of 6"),
        (json!({"mode": "ATTRIBUTES", "byteStride": 260}), "byteStride of 260"),
        (json!({"mode": "ATTRIBUTES", "byteStride": 12}), "damaged"),
        (json!({"mode": "TRIANGLES", "byteStride": 2}), "4 elements"),
        (json!({"mode": "INDICES", "byteStride": 1}), "byteStride of 1"),
    ];
    for (mut extension, words) in cases {
        (extension["buffer"], extension["byteLength"], extension["count"]) = (json!(0), json!(36), json!(4));
        let gltf = Gltf::triangle().with("/bufferViews/0/extensions/EXT_meshopt_compression", extension);
        assert_refused(gltf.load(), &["buffer view 0", words]);
    }
}

#[cfg(feature = "ktx2")]
#[test]
fn sizes_inside_a_ktx2_image_are_held_to_its_pixels() {
    let image = file("quadrants-uastc.ktx2");
    let first_level = u64::from_le_bytes(image[80..88].try_into().unwrap()) as usize;
    // The level's length, a Zstandard window, and the size of a Zstandard frame of one segment.
    for (offset, bytes) in [(100, &[1][..]), (first_level + 4, &[0, 0xf0]), (first_level + 4, &[0xa0, 0, 0, 0, 0xf0])] {
        let mut image = image.clone();
        image[offset..][..bytes.len()].copy_from_slice(bytes);
        crate::fixture::assert_warns(&textured("KHR_texture_basisu", &image).model(), "bytes for 32 x 16 pixels");
    }
}
