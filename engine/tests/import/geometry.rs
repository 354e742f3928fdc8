//! glTF accessors and primitives.

use serde_json::json;
use throng::glam::{Vec2, Vec3, Vec4};
use throng::model::{Mesh, Topology};

use crate::fixture::{Component, Gltf, TRIANGLE, assert_warns};

fn mesh(gltf: &Gltf) -> Mesh {
    gltf.model().meshes()[0].clone()
}

#[test]
fn a_bare_triangle_gets_indices_and_nothing_else() {
    let expected = Mesh::triangles("Body", vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]);
    assert_eq!(mesh(&Gltf::triangle()), expected);
}

#[test]
fn every_component_type_reads_plain_and_normalised() {
    fn position<T: Component>(value: [T; 3], normalized: bool) -> [f32; 3] {
        let mut gltf = Gltf::triangle();
        gltf.attribute("POSITION", "VEC3", &value.repeat(3));
        mesh(&gltf.with("/accessors/1/normalized", normalized.into())).positions[2].into()
    }
    assert_eq!(position([-128i8, -127, 127], true), [-1.0, -1.0, 1.0]);
    assert_eq!(position([0u8, 51, 255], true), [0.0, 0.2, 1.0]);
    assert_eq!(position([-32768i16, 0, 32767], true), [-1.0, 0.0, 1.0]);
    assert_eq!(position([0u16, 13107, 65535], true), [0.0, 0.2, 1.0]);
    assert_eq!(position([-5i8, 0, 5], false), [-5.0, 0.0, 5.0]);
    assert_eq!(position([0u16, 300, 65535], false), [0.0, 300.0, 65535.0]);
    assert_eq!(position([0u32, 1, 1 << 20], false), [0.0, 1.0, 1048576.0]);
}

#[test]
fn strided_data_need_not_pad_its_last_element() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", "VEC3", &[9u8, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9]);
    let gltf = gltf.with("/bufferViews/1/byteStride", json!(4)).with("/accessors/1/byteOffset", json!(1));
    let positions = mesh(&gltf.with("/accessors/1/count", json!(3))).positions;
    assert_eq!(positions, [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]].map(Vec3::from));
}

#[test]
fn sparse_values_replace_a_view_or_zeros() {
    let mut gltf = Gltf::triangle();
    let (indices, values) = (gltf.view(&[2]), gltf.view(bytemuck::cast_slice(&[5.0f32; 3])));
    gltf.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    assert_eq!(mesh(&gltf).positions, [Vec3::ZERO, Vec3::X, Vec3::splat(5.0)]);
    assert_eq!(
        mesh(&gltf.with("/accessors/0/bufferView", json!(null))).positions,
        [Vec3::ZERO, Vec3::ZERO, Vec3::splat(5.0)]
    );
}

#[test]
fn indices_of_every_width_leave_unreferenced_vertices_in_place() {
    fn check<T: Component>(indices: [T; 3]) {
        let mut gltf = Gltf::triangle();
        gltf.attribute("POSITION", "VEC3", &TRIANGLE.repeat(2));
        gltf.primitive()["indices"] = gltf.accessor("SCALAR", &indices).into();
        assert_eq!((mesh(&gltf).indices, mesh(&gltf).positions.len()), (vec![4, 0, 2], 6));
    }
    check([4u8, 0, 2]);
    check([4u16, 0, 2]);
    check([4u32, 0, 2]);
}

#[test]
fn strips_fans_and_loops_become_lists() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", "VEC3", &[0.0f32; 12]);
    let lists: [(_, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, expected) in lists.into_iter().enumerate() {
        let mesh = mesh(&gltf.with("/meshes/0/primitives/0/mode", mode.into()));
        assert_eq!((mesh.topology, &mesh.indices[..]), expected, "mode {mode}");
    }
    assert_warns(&gltf.model(), "no whole triangle");
}

#[test]
fn colours_and_both_sets_of_coordinates_are_read() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("COLOR_0", "VEC3", &[255u8, 51, 0].repeat(3));
    gltf.attribute("TEXCOORD_1", "VEC2", &[0.25f32, 0.5].repeat(3));
    assert_eq!(mesh(&gltf).colors[1], Vec4::new(1.0, 0.2, 0.0, 1.0));
    assert_eq!(mesh(&gltf).uvs, [vec![], vec![Vec2::new(0.25, 0.5); 3]]);
}

#[test]
fn every_set_of_joints_counts() {
    let mut gltf = Gltf::character();
    for set in 0..4 {
        gltf.attribute(&format!("JOINTS_{set}"), "VEC4", &[set / 3, 0u16, 0, 60000].repeat(3));
        gltf.attribute(&format!("WEIGHTS_{set}"), "VEC4", &[255u8, 0, 0, 0].repeat(3));
    }
    let mesh = mesh(&gltf);
    assert_eq!(mesh.influences_per_vertex(), 16);
    let influences = mesh.influences[16..32].iter().filter(|it| it.weight > 0.0).map(|it| (it.joint, it.weight));
    assert_eq!(influences.collect::<Vec<_>>(), [(0, 0.25), (0, 0.25), (0, 0.25), (1, 0.25)]);
}

#[test]
fn shading_values_that_are_not_finite_are_replaced() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", "VEC3", &[f32::NAN; 9]);
    gltf.attribute("TEXCOORD_0", "VEC2", &[f32::INFINITY; 6]);
    assert_eq!((mesh(&gltf).normals[0], mesh(&gltf).uvs[0][0]), (Vec3::Z, Vec2::ZERO));
    assert_warns(&gltf.model(), "values of NORMAL that are not finite");
}

#[test]
fn tangents_are_made_only_for_a_normal_map() {
    // The image stands upright on a triangle that faces +Z, so its right is +X and its up is +Y = normal x tangent.
    let mut gltf = Gltf::character();
    assert_eq!(mesh(&gltf).tangents, [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
    assert_eq!(mesh(&gltf.with("/materials/0", json!({}))).tangents, []);
    gltf.attribute("TEXCOORD_0", "VEC2", &[1.0f32, 1.0, 0.0, 1.0, 1.0, 0.0]);
    assert_eq!(mesh(&gltf).tangents, [Vec4::new(-1.0, 0.0, 0.0, -1.0); 3]);
    gltf.attribute("TANGENT", "VEC4", &[0.0f32, 1.0, 0.0, 1.0].repeat(3));
    assert_eq!(mesh(&gltf).tangents, [Vec4::new(0.0, 1.0, 0.0, 1.0); 3]);
}

#[test]
fn a_fan_of_many_triangles_gets_tangents_across_batches() {
    let rim = (0..20_000).map(|step| Vec2::from_angle(step as f32 * 3e-4));
    let points: Vec<Vec2> = [Vec2::ZERO].into_iter().chain(rim).collect();
    let mut gltf = Gltf::character().with("/nodes/0/skin", json!(null));
    *gltf.primitive() = json!({"mode": 6, "material": 0});
    gltf.attribute("POSITION", "VEC3", &points.iter().flat_map(|it| [it.x, it.y, 0.0]).collect::<Vec<_>>());
    gltf.attribute("TEXCOORD_0", "VEC2", &points.iter().flat_map(|it| [it.y, it.x]).collect::<Vec<_>>());
    gltf.attribute("NORMAL", "VEC3", &[0i8, 0, 127].repeat(points.len()));
    assert!(mesh(&gltf).tangents.iter().all(|it| it.abs_diff_eq(Vec4::new(0.0, 1.0, 0.0, 1.0), 1e-2)));
}

#[test]
fn a_texture_on_a_missing_set_of_coordinates_gets_the_first() {
    for set in [1, 5] {
        let model = Gltf::character().with("/materials/0/normalTexture/texCoord", set.into()).model();
        let uvs = &model.meshes()[0].uvs[model.materials()[0].normal_texture.unwrap().uv_set];
        assert_eq!(uvs, &mesh(&Gltf::character()).uvs[0]);
        assert_warns(&model, &format!("has no TEXCOORD_{set}, which a texture of its material is on; TEXCOORD_0 is"));
    }
    let bare = Gltf::character().with("/meshes/0/primitives/0/attributes/TEXCOORD_0", json!(null));
    assert_warns(&bare.model(), "has no TEXCOORD_0");
}

#[test]
fn a_shading_attribute_of_the_wrong_width_is_cut_or_left_out() {
    let mut gltf = Gltf::character();
    gltf.attribute("TEXCOORD_1", "VEC3", &TRIANGLE);
    gltf.attribute("TANGENT", "VEC3", &TRIANGLE);
    gltf.primitive()["targets"][0]["TANGENT"] =
        gltf.attribute("NORMAL", "VEC4", &[0.0f32, 0.0, 1.0, 9.0].repeat(3)).into();
    let it = mesh(&gltf);
    assert_eq!((&it.uvs[1][..], it.normals[0]), (&[Vec2::ZERO, Vec2::X, Vec2::Y][..], Vec3::Z));
    assert_eq!(it.tangents, mesh(&Gltf::character()).tangents);
    assert_warns(&gltf.model(), "TEXCOORD_1 has 3 components, not 2");
    assert_warns(&gltf.model(), "TANGENT has 3 components, not 4, and is left out");
    gltf.attribute("TANGENT", "VEC4", &[1.0f32, 0.0, 0.0, 1.0].repeat(3));
    assert_eq!(mesh(&gltf).morph_targets[0].tangents, [Vec3::Z; 3]);
}
