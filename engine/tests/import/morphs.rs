//! Sparse morph targets.

use serde_json::json;
use throng::PreparedModel;
use throng::glam::Vec3;

use crate::fixture::Gltf;

/// An accessor of `count` zeros, but for these vertices.
fn sparse(gltf: &mut Gltf, count: usize, vertices: &[u32], offset: Vec3) -> usize {
    let indices = gltf.view(bytemuck::cast_slice(vertices));
    let values = gltf.view(bytemuck::cast_slice(&vec![offset; vertices.len()]));
    let sparse = json!({"count": vertices.len(), "indices": {"bufferView": indices, "componentType": 5125}, "values": {"bufferView": values}});
    gltf.push("accessors", json!({"type": "VEC3", "componentType": 5126, "count": count, "sparse": sparse}))
}

#[test]
fn a_sparse_target_lists_the_vertices_of_all_its_attributes() {
    let mut gltf = Gltf::character();
    gltf.primitive()["targets"] =
        json!([{"POSITION": sparse(&mut gltf, 3, &[2], Vec3::X), "NORMAL": sparse(&mut gltf, 3, &[0], Vec3::Y)}]);
    let model = gltf.model();
    let target = &model.meshes()[0].morph_targets[0];
    assert_eq!(target.vertices, [0, 2]);
    assert_eq!([&target.positions, &target.normals], [&[Vec3::ZERO, Vec3::X], &[Vec3::Y, Vec3::ZERO]]);
}

#[test]
fn a_thousand_small_targets_take_under_ten_megabytes() {
    const COLUMNS: u32 = 200;
    const VERTICES: u32 = 20_000;
    let place = |at: u32| {
        [(at % COLUMNS) as f32, (at / COLUMNS) as f32, 9.0 * (0.05 * (at % COLUMNS) as f32).sin()].map(|it| 0.01 * it)
    };
    let corners = (0..VERTICES - COLUMNS).filter(|at| at % COLUMNS < COLUMNS - 1);
    let indices: Vec<_> =
        corners.flat_map(|at| [at, at + 1, at + COLUMNS, at + 1, at + COLUMNS + 1, at + COLUMNS]).collect();
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", "VEC3", &Vec::from_iter((0..VERTICES).flat_map(place)));
    gltf.attribute("NORMAL", "VEC3", &[0.0f32, 0.0, 1.0].repeat(VERTICES as usize));
    gltf.primitive()["indices"] = gltf.accessor("SCALAR", &indices).into();
    let bare = PreparedModel::new(&gltf.model()).unwrap().memory();
    let target = |index: u32| {
        let first = index * 37 % 90 * COLUMNS + index * 53 % (COLUMNS - 10);
        let patch = Vec::from_iter((0..100).map(|at| first + at / 10 * COLUMNS + at % 10));
        let [positions, normals] =
            [Vec3::Z * 0.02, Vec3::X * 0.1].map(|offset| sparse(&mut gltf, VERTICES as usize, &patch, offset));
        json!({"POSITION": positions, "NORMAL": normals})
    };
    let targets: Vec<_> = (0..1000).map(target).collect();
    gltf.primitive()["targets"] = targets.into();
    let memory = PreparedModel::new(&gltf.model()).unwrap().memory();
    let added = memory.total_bytes() - bare.total_bytes();
    println!("the targets add {added} bytes: {memory:?}");
    assert!(memory.morph_bytes > 1000 * 100 * 12 && added < 10_000_000, "{memory:?}");
}
