//! Limits, progress and cancellation.

use serde_json::{Value, json};
use throng::Progress;
use throng::import::{ImportError, Importer, Limits};

use crate::fixture::{BVH, Gltf, Loaded, OBJ, assert_warns, load_with, png};

#[track_caller]
fn assert_past(loaded: Loaded, expected: &str) {
    match loaded.map(|model| model.warnings().to_vec()) {
        Err(ImportError::TooLarge { limit, .. }) => assert_eq!(limit, expected),
        other => panic!("{expected}: {other:?}"),
    }
}

fn many(count: usize, item: Value) -> Value {
    vec![item; count].into()
}

#[test]
fn each_limit_admits_its_value_and_refuses_more() {
    type Set = fn(&mut Limits, usize);
    let glb = Gltf::character().glb();
    let cases: [(&str, Set, &[u8], usize); 10] = [
        ("file_bytes", |it, to| it.file_bytes = to as u64, &glb, glb.len()),
        ("vertices", |it, to| it.vertices = to, &glb, 3),
        ("vertices", |it, to| it.vertices = to, OBJ.as_bytes(), 6),
        ("joints", |it, to| it.joints = to, &glb, 3),
        ("joints", |it, to| it.joints = to, BVH.as_bytes(), 2),
        ("parts", |it, to| it.parts = to, &glb, 1),
        ("parts", |it, to| it.parts = to, OBJ.as_bytes(), 1),
        ("influences", |it, to| it.influences = to, &glb, 4),
        ("morph_targets", |it, to| it.morph_targets = to, &glb, 1),
        ("image_side", |it, to| it.image_side = to as u32, &glb, 1),
    ];
    for (name, set, bytes, needed) in cases {
        let load = |value| {
            let mut limits = Limits::default();
            set(&mut limits, value);
            load_with(&Importer::new().limits(limits), bytes, &[])
        };
        load(needed).expect(name);
        assert_past(load(needed - 1), name);
    }
}

#[test]
fn the_defaults_admit_large_models() {
    let mut gltf =
        Gltf::triangle().with("/accessors/0", json!({"type": "VEC3", "componentType": 5126, "count": 4_000_002}));
    gltf.texture(&png(16_384, &[[0; 4]; 16_384]));
    gltf.material(json!({"emissiveTexture": {"index": 0}}));
    gltf.primitive()["targets"] = many(512, json!({}));
    let model = gltf.model();
    assert_eq!(
        (model.meshes()[0].positions.len(), model.morphs().len(), model.images()[0].width),
        (4_000_002, 512, 16_384)
    );
}

#[test]
fn a_count_alone_allocates_nothing() {
    let mut gltf = Gltf::character();
    let huge = gltf.push("accessors", json!({"type": "SCALAR", "componentType": 5126, "count": 1u64 << 30}));
    assert_past(gltf.with("/accessors/0/count", json!(u64::MAX)).load(), "vertices");
    assert_past(gltf.with("/meshes/0/primitives/0/indices", huge.into()).load(), "expansion");
    assert_past(gltf.with("/animations/0/samplers/0/input", huge.into()).load(), "expansion");
    let instances = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": huge}}});
    assert_past(gltf.with("/nodes/0", json!({"mesh": 0, "extensions": instances})).load(), "joints");
    let bomb = json!({"buffer": 0, "byteLength": 4, "byteStride": 256, "count": 1u64 << 60, "mode": "ATTRIBUTES"});
    assert_past(gltf.with("/bufferViews/0/extensions/EXT_meshopt_compression", bomb).load(), "decoded_bytes");
}

#[test]
fn reuse_counts_each_time() {
    let gltf = Gltf::triangle().with("/accessors/0", json!({"type": "VEC3", "componentType": 5126, "count": 30_000}));
    let on_nodes = |gltf: &Gltf| gltf.with("/nodes", many(1000, json!({"mesh": 0}))).with("/scenes", json!([]));
    assert_past(on_nodes(&gltf).load(), "vertices");
    let mut dense = gltf.clone();
    let offsets = dense.accessor("VEC3", &[0.0f32; 3 * 30_000]);
    assert_past(
        on_nodes(&dense.with("/meshes/0/primitives/0/targets", many(50, json!({"POSITION": offsets})))).load(),
        "expansion",
    );
    let mut limits = Limits::default();
    limits.decoded_bytes = 8 << 20;
    let load = |gltf: Gltf| load_with(&Importer::new().limits(limits), &gltf.glb(), &[]);
    let primitives = many(1000, json!({"attributes": {"POSITION": 0}}));
    assert_past(load(gltf.with("/meshes/0/primitives", primitives.clone())), "decoded_bytes");
    let long_name = json!({"name": "x".repeat(100_000), "primitives": primitives});
    assert_past(load(Gltf::triangle().with("/meshes/0", long_name)), "decoded_bytes");
}

#[test]
fn primitives_that_share_a_vertex_list_are_trimmed_before_they_are_refused() {
    let mut gltf = Gltf::character();
    let whole = gltf.model().meshes()[0].clone();
    gltf.primitive()["indices"] = gltf.accessor("SCALAR", &[2u8, 1]).into();
    gltf.primitive()["mode"] = 1.into();
    gltf.json["meshes"][0]["primitives"] = many(10, gltf.primitive().clone());
    let mut limits = Limits::default();
    limits.vertices = 25;
    let model = load_with(&Importer::new().limits(limits), &gltf.glb(), &[]).unwrap();
    let mesh = &model.meshes()[9];
    assert_eq!((&mesh.indices[..], &mesh.positions[..]), (&[1, 0][..], &whole.positions[1..]));
    assert_eq!((&mesh.uvs[0][..], &mesh.influences[..]), (&whole.uvs[0][1..], &whole.influences[4..]));
    assert_eq!(mesh.morph_targets[0].positions, whole.positions[1..]);
    assert_warns(&model, "keeps only those that it uses");
}

#[test]
fn one_image_under_many_names_is_decoded_once() {
    let mut gltf = Gltf::character();
    for _ in 0..1000 {
        let image = gltf.push("images", gltf.json["images"][0].clone());
        let texture = gltf.push("textures", json!({"source": image}));
        gltf.material(json!({"emissiveTexture": {"index": texture}}));
    }
    assert_eq!(gltf.model().images().len(), 1);
}

#[test]
fn images_are_refused_by_their_headers() {
    let tga = |side: u16| {
        [&[0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &side.to_le_bytes(), &side.to_le_bytes(), &[32, 8]].concat()
    };
    let with_images = |sides: &[u16]| {
        let mut gltf = Gltf::triangle();
        for &side in sides {
            let texture = gltf.texture(&tga(side));
            gltf.material(json!({"emissiveTexture": {"index": texture}}));
        }
        gltf.load()
    };
    assert_past(with_images(&[16_385]), "image_side");
    assert_past(with_images(&[16_384, 16_384]), "expansion");
}

#[test]
fn progress_ends_at_one_and_cancelling_stops_each_format() {
    fn on_any_thread<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let gltf = Gltf::character();
    for bytes in [gltf.text_with("side").as_bytes(), OBJ.as_bytes(), BVH.as_bytes()] {
        let progress = Progress::default();
        let importer = on_any_thread(Importer::new().progress(progress.clone()));
        load_with(&importer, bytes, &[("side", &gltf.buffer)]).unwrap();
        assert_eq!(progress.fraction(), 1.0);
        progress.cancel();
        assert!(matches!(on_any_thread(load_with(&importer, bytes, &[])), Err(ImportError::Cancelled)));
    }
}

#[test]
fn cancelling_part_way_stops_before_the_end() {
    let (gltf, progress) = (Gltf::character(), Progress::default());
    let loaded =
        Importer::new().progress(progress.clone()).load_bytes("model", gltf.text_with("side").as_bytes(), |_| {
            progress.cancel();
            Ok(gltf.buffer.clone())
        });
    assert!(matches!(loaded, Err(ImportError::Cancelled)));
    assert!((0.01..0.6).contains(&progress.fraction()), "{}", progress.fraction());
}

#[test]
fn a_mesh_that_is_not_drawn_trims_no_other() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["indices"] = gltf.accessor("SCALAR", &[2u8, 1, 1]).into();
    let huge = gltf.push("accessors", json!({"type": "VEC3", "componentType": 5126, "count": 9_000_000}));
    gltf.push("meshes", json!({"primitives": [{"attributes": {"POSITION": huge}}]}));
    let model = gltf.model();
    assert_eq!((&model.meshes()[0].indices[..], model.warnings()), (&[2, 1, 1][..], &[][..]));
}
