//! glTF nodes, skins, morphs, lights and animations.

use serde_json::json;
use throng::glam::{Affine3A, Mat4, Quat, Vec3};
use throng::model::{Binding, Interpolation, JointId, Keys, LightKind, Model, MorphId, Track};

use crate::fixture::{Gltf, assert_warns, content, load};

fn joints(model: &Model) -> Vec<(&str, Option<usize>)> {
    model.joints().iter().map(|joint| (joint.name.as_str(), joint.parent.map(JointId::index))).collect()
}

#[test]
fn the_default_scene_and_its_skins_joints_become_joints_parents_first() {
    let nodes = json!([
        {"name": "hand"}, {"name": "arm", "children": [0]}, {"name": "rig", "children": [1, 3], "mesh": 0},
        {"name": "unused"}, {"name": "body", "mesh": 0, "skin": 0},
    ]);
    let mut gltf = Gltf::character().with("/nodes", nodes).with("/scenes", json!([{"nodes": [2]}, {"nodes": [4, 4]}]));
    let matrices = gltf.accessor("MAT4", &[Mat4::from_translation(Vec3::X).to_cols_array(); 3].concat());
    let model = gltf
        .with("/scene", json!(1))
        .with("/skins/0", json!({"joints": [0, 1], "inverseBindMatrices": matrices}))
        .model();
    assert_eq!(joints(&model), [("rig", None), ("arm", Some(0)), ("hand", Some(1)), ("body", None)]);
    assert_eq!(model.skins()[0].joints, [2, 1].map(JointId::new));
    assert_eq!(model.skins()[0].joint_from_bind, [Affine3A::from_translation(Vec3::X); 2]);
    assert_eq!(model.parts().iter().map(|part| part.source.unwrap().node).collect::<Vec<_>>(), [4]);
}

#[test]
fn a_matrix_survives_mirroring_and_zero_scale() {
    let scales = [[2.0, 3.0, 4.0], [1.0, -2.0, 1.0], [0.0, 2.0, 3.0], [0.0, 2.0, 0.0], [0.0; 3], [1e-30; 3]];
    for scale in scales.map(Vec3::from) {
        let matrix =
            Mat4::from_scale_rotation_translation(scale, Quat::from_axis_angle(Vec3::ONE.normalize(), 1.0), Vec3::Y);
        let model = Gltf::triangle().with("/nodes/0/matrix", json!(matrix.to_cols_array())).model();
        assert!(Mat4::from(model.joints()[0].rest.to_affine()).abs_diff_eq(matrix, 1e-5), "{scale}");
        assert_eq!((&model.meshes()[0].indices[..], model.warnings()), (&[0, 1, 2][..], &[][..]));
    }
}

#[test]
fn half_a_skin_moves_with_its_node() {
    let no_skin = Gltf::character().with("/nodes/0/skin", json!(null));
    let no_joints = Gltf::character().with("/meshes/0/primitives/0/attributes", json!({"POSITION": 0}));
    for (gltf, warning) in [(no_skin, "joint attributes, but no skin"), (no_joints, "without joints and weights")] {
        assert_eq!(gltf.model().parts()[0].binding, Binding::Rigid(JointId::new(0)));
        assert_warns(&gltf.model(), warning);
    }
}

#[test]
fn each_node_has_its_own_named_morphs_and_their_tracks() {
    let mut gltf =
        Gltf::triangle().with("/nodes", json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "weights": [1, 0]}]));
    gltf.primitive()["targets"] = json!([{"POSITION": 0}, {}]);
    let weights = gltf.accessor("SCALAR", &[0u8, 51, 255, 102]);
    gltf.animate(1, "weights", &[1.0, 2.0], weights);
    let gltf =
        gltf.with("/meshes/0/weights", json!([0.5, 0.25])).with("/meshes/0/extras", json!({"targetNames": ["smile"]}));
    let model = gltf.model();
    let morphs: Vec<_> = model.morphs().iter().map(|morph| (morph.name.as_str(), morph.rest_weight)).collect();
    assert_eq!(morphs, [("smile", 0.5), ("target_1", 0.25), ("smile", 1.0), ("target_1", 0.0)]);
    assert_eq!((model.meshes().len(), &model.parts()[1].morphs[..]), (1, &[2, 3].map(MorphId::new)[..]));
    let track =
        |morph, values| Track::Morph(MorphId::new(morph), Keys::new(Interpolation::Linear, vec![1.0, 2.0], values));
    assert_eq!(model.clips()[0].tracks, [track(2, vec![0.0, 1.0]), track(3, vec![0.2, 0.4])]);
}

#[test]
fn clips_keep_their_places_when_channels_are_left_out() {
    let mut gltf = Gltf::character();
    gltf.animate(1, "translation", &[0.5], 0);
    gltf.json["animations"][1]["samplers"][0]["interpolation"] = "CUBICSPLINE".into();
    let pointer = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0"}}});
    let model = gltf.with("/animations/0/channels/0/target", pointer).model();
    assert_eq!(model.clips()[0].tracks, []);
    let keys = Keys::new(Interpolation::CubicSpline, vec![0.5], vec![Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(model.clips()[1].tracks, [Track::Position(JointId::new(1), keys)]);
    assert_warns(&model, "animation 0: a channel that drives no node");
}

#[test]
fn each_instance_is_a_child_joint_and_a_part() {
    let extension = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let model = Gltf::triangle().with("/nodes/0/extensions", extension).model();
    for (index, position) in [Vec3::ZERO, Vec3::X, Vec3::Y].into_iter().enumerate() {
        let (part, joint) = (&model.parts()[index], &model.joints()[index + 1]);
        assert_eq!(
            (part.binding, part.source.unwrap().instance),
            (Binding::Rigid(JointId::new(index + 1)), Some(index))
        );
        assert_eq!((joint.parent, joint.rest.position), (Some(JointId::new(0)), position));
    }
    assert_eq!(model.parts().len(), 3);
}

#[test]
fn lights_ride_on_their_nodes() {
    let lights =
        json!([{"type": "point"}, {"type": "spot", "intensity": 9, "range": 4, "spot": {"outerConeAngle": 0.5}}]);
    let gltf = Gltf::character().with("/extensions/KHR_lights_punctual/lights", lights);
    let model = gltf.with("/nodes/2/extensions/KHR_lights_punctual/light", json!(1)).model();
    let [light] = model.lights() else { panic!("{:?}", model.lights()) };
    assert_eq!((light.joint, light.intensity, light.range_m), (JointId::new(2), 9.0, Some(4.0)));
    assert_eq!(light.kind, LightKind::Spot { inner_rad: 0.0, outer_rad: 0.5 });
}

#[test]
fn what_lenient_readers_overlook_changes_nothing() {
    let gltf = Gltf::character();
    let quirks = [
        ("/accessors/0/count", json!(3.0)),
        ("/asset/version", json!(2)),
        ("/asset/generator", json!(7)),
        ("/cameras", json!([{"type": "fisheye", "perspective": {}}])),
        ("/extensionsRequired", json!(null)),
        ("/meshes/0/primitives/0/attributes/TANGENT", json!(-1)),
        ("/meshes/0/primitives/0/attributes/_CUSTOM", json!(0)),
        ("/meshes/0/primitives/0/targets/0/extra", json!({"name": "smile"})),
        ("/bufferViews/0/byteStride", json!(0)),
        ("/bufferViews/0/target", json!(0)),
        ("/materials/0/extras", json!(["tint_weight"])),
        ("/nodes/1/children", json!([2, 2])),
        ("/nodes/2/matrix", json!(Mat4::IDENTITY.to_cols_array())),
        ("/scenes", json!([{"nodes": [0, 1, 2]}, {}])),
    ];
    for (pointer, value) in quirks {
        assert_eq!(content(&gltf.with(pointer, value).model()), content(&gltf.model()), "{pointer}");
    }
    let mut glb = gltf.glb();
    glb.extend(b"\x04\0\0\0MOREdata");
    let length = glb.len() as u32;
    glb[8..12].copy_from_slice(&length.to_le_bytes());
    assert_eq!(content(&load(glb).unwrap()), content(&gltf.model()));
}

#[test]
fn what_is_missing_or_unknown_but_optional_is_a_warning() {
    let gltf = Gltf::triangle();
    assert_warns(&gltf.with("/scenes/0", json!({})).model(), "the scene has no meshes");
    assert_warns(
        &gltf.with("/extensionsUsed", json!(["VRMC_springBone"])).model(),
        "\"VRMC_springBone\" is not supported",
    );
    assert_warns(&gltf.with("/meshes/0/primitives/0/attributes", json!({})).model(), "has no positions");
    assert_eq!(gltf.with("/scenes", json!([])).model().parts().len(), 1);
}

#[test]
fn a_chain_as_deep_as_the_limit_needs_no_stack() {
    let nodes: Vec<_> = (1..65_536).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]).collect();
    assert_eq!(Gltf::triangle().with("/nodes", nodes.into()).model().joints().len(), 65_536);
}

#[test]
fn the_built_in_character_needs_no_repair() {
    let model = load(throng_assets::CHARACTER_GLB).unwrap();
    assert_eq!((model.warnings(), model.clip("Walk").unwrap().index()), (&[][..], 1));
}

#[test]
fn minus_one_refers_to_nothing() {
    let gltf = Gltf::character().with("/scene", json!(0));
    let primitive = ["material", "indices", "targets/0/POSITION"].map(|it| format!("/meshes/0/primitives/0/{it}"));
    let others = ["/scene", "/nodes/0/skin", "/nodes/0/mesh", "/textures/0/source", "/skins/0/inverseBindMatrices"];
    let with = |pointer: &str, value| content(&gltf.with(pointer, value).model());
    for pointer in primitive.iter().map(String::as_str).chain(others) {
        assert_eq!(with(pointer, json!(-1)), with(pointer, json!(null)), "{pointer}");
    }
    assert_eq!(with("/materials/0/normalTexture/index", json!(-1)), with("/materials/0", json!({})));
}

#[test]
fn meshes_in_another_scene_are_pointed_out() {
    let gltf = Gltf::triangle().with("/nodes", json!([{"mesh": 0}, {"children": [0]}, {}]));
    let model = gltf.with("/scenes", json!([{"nodes": [2]}, {"nodes": [9]}, {"name": "Full", "nodes": [1]}])).model();
    assert_warns(&model, "the scene has no meshes; scene 2 \"Full\" has some");
}

#[test]
fn morphed_colours_and_coordinates_are_a_warning() {
    let with = |name| Gltf::character().with(&format!("/meshes/0/primitives/0/targets/0/{name}"), json!(0)).model();
    assert_warns(&with("COLOR_0"), "mesh 0 \"Body\": the colours in its morph targets are left out");
    assert_warns(&with("TEXCOORD_1"), "the texture coordinates in its morph targets");
    assert_eq!(with("NORMAL").warnings(), [""; 0]);
}
