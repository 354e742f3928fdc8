//! What the builder refuses and what it repairs.

use throng::Transform;
use throng::glam::{Affine3A, Quat, Vec3, Vec4};
use throng::model::*;

use crate::fixture::{assert_warns, content};

/// A skinned triangle with a clip, before it is built.
struct Pieces {
    child: Joint,
    skin: Skin,
    mesh: Mesh,
    part: Part,
    joint: JointId,
    keys: Keys<Quat>,
    material: Material,
    image: Image,
    light: Light,
}

fn influence(joint: u16, weight: f32) -> Influence {
    Influence { joint, weight }
}

fn build(change: impl FnOnce(&mut Pieces)) -> Result<Model, ModelError> {
    let [root, child] = [0, 1].map(JointId::new);
    let mut it = Pieces {
        child: Joint::new("Arm", Some(root), Transform::at(Vec3::Y)),
        skin: Skin::new([root, child].map(|joint| (joint, Affine3A::IDENTITY))),
        mesh: Mesh::triangles("Body", vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]),
        part: Part::new(MeshId::new(0), Binding::Skinned(SkinId::new(0))),
        joint: child,
        keys: Keys::new(Interpolation::Linear, vec![0.0, 1.0], vec![Quat::IDENTITY; 2]),
        material: Material::default(),
        image: Image::new("Dot", 1, 1, vec![0; 4]),
        light: Light::new(root, LightKind::Point, 1.0),
    };
    it.mesh.influences = [influence(0, 0.5), influence(1, 0.5)].repeat(3);
    change(&mut it);
    let mut builder = ModelBuilder::new("Robot");
    builder.add_joint(Joint::new("Root", None, Transform::IDENTITY.with_scale(4.0)));
    builder.add_joint(it.child);
    builder.add_skin(it.skin);
    builder.add_mesh(it.mesh);
    builder.add_part(it.part);
    builder.add_clip(Clip::new("Wave", vec![Track::Rotation(it.joint, it.keys)]));
    builder.add_material(it.material);
    builder.add_image(it.image);
    builder.add_light(it.light);
    builder.build()
}

#[test]
fn each_defect_is_named_with_its_element_and_value() {
    type Change = fn(&mut Pieces);
    let cases: &[(Change, &str)] = &[
        (|it| it.child.parent = Some(JointId::new(1)), "joint 1 \"Arm\": its parent, joint 1, does not come before"),
        (|it| it.child.rest.scale.x = f32::NAN, "joint 1 \"Arm\": its rest scale is not finite: NaN"),
        (|it| it.child.rest.position.x = f32::MAX, "joint 1 \"Arm\": its rest transform, multiplied by"),
        (|it| it.skin.joints[1] = JointId::new(2), "skin 0: joint 2 is out of range: there are 2"),
        (|it| it.skin.joint_from_bind.clear(), "skin 0: has 0 inverse bind matrices, but needs 2"),
        (|it| it.skin.joint_from_bind[1] = Affine3A::NAN, "skin 0: inverse bind matrix 1 is not finite: NaN"),
        (|it| it.mesh.positions.clear(), "mesh 0 \"Body\": has no positions"),
        (|it| it.mesh.positions[2].y = f32::INFINITY, "mesh 0 \"Body\": position 2 is not finite: inf"),
        (|it| it.mesh.indices[1] = 3, "mesh 0 \"Body\": vertex index 3 is out of range: there are 3"),
        (|it| it.mesh.indices.push(0), "mesh 0 \"Body\": has 4 indices, but needs 6"),
        (|it| it.mesh.normals.push(Vec3::Z), "mesh 0 \"Body\": has 1 normals, but needs 3"),
        (|it| it.mesh.influences.truncate(5), "mesh 0 \"Body\": has 5 influences, but needs 6"),
        (|it| it.mesh.influences[5].joint = 2, "mesh 0 \"Body\": vertex 2 uses joint 2, which is out of range"),
        (|it| it.mesh.influences[2].weight = f32::NAN, "mesh 0 \"Body\": a weight of vertex 1 is not finite: NaN"),
        (|it| it.mesh.material = Some(MaterialId::new(1)), "mesh 0 \"Body\": material 1 is out of range"),
        (|it| it.mesh.influences.clear(), "part 0: has no influences"),
        (|it| it.mesh.morph_targets.push(MorphTarget::default()), "part 0: has 0 morphs, but needs 1"),
        (|it| it.part.mesh = MeshId::new(1), "part 0: mesh 1 is out of range"),
        (|it| it.part.binding = Binding::Rigid(JointId::new(9)), "part 0: joint 9 is out of range"),
        (|it| it.joint = JointId::new(2), "clip 0 \"Wave\", rotation of joint 2: joint 2 is out of range"),
        (|it| it.keys.times_s.clear(), "clip 0 \"Wave\", rotation of joint 1 \"Arm\": has no keys"),
        (|it| it.keys.times_s[0] = 2.0, "clip 0 \"Wave\", rotation of joint 1 \"Arm\": key 1 is at 1 s"),
        (
            |it| it.keys.interpolation = Interpolation::CubicSpline,
            "clip 0 \"Wave\", rotation of joint 1 \"Arm\": has 2 values, but needs 6",
        ),
        (|it| it.material.normal_texture = Some(Texture::new(ImageId::new(1))), "material 0: image 1 is out of range"),
        (|it| it.material.alpha_mode = AlphaMode::Mask(f32::NAN), "material 0: the alpha cutoff is not finite"),
        (|it| it.image.width = 2, "image 0 \"Dot\": has 4 bytes, but needs 8"),
        (|it| it.light.joint = JointId::new(2), "light 0: joint 2 is out of range"),
    ];
    assert_eq!(build(|_| {}).unwrap().warnings(), [""; 0]);
    for (change, expected) in cases {
        let message = build(change).expect_err(expected).to_string();
        assert!(message.starts_with(&format!("Robot: {expected}")), "{message}");
    }
}

#[test]
fn weights_are_made_to_sum_to_one() {
    let given = [
        influence(0, 1.0),
        influence(1, 3.0),
        influence(1, 0.0),
        influence(999, 0.0),
        influence(999, -1.0),
        influence(1, 0.5),
    ];
    let model = build(|it| it.mesh.influences = given.into()).unwrap();
    let mended = [
        influence(0, 0.25),
        influence(1, 0.75),
        influence(1, 1.0),
        influence(0, 0.0),
        influence(0, 0.0),
        influence(1, 1.0),
    ];
    assert_eq!(model.meshes()[0].influences, mended);
    ["negative weights", "sum of 1 (2 in all)", "first joint (1 in all)"]
        .into_iter()
        .for_each(|words| assert_warns(&model, words));
    assert_eq!(content(&ModelBuilder::from(&model).build().unwrap()), content(&model));
}

#[test]
fn a_vertex_with_no_weight_and_a_wild_joint_follows_the_skins_first() {
    let model = build(|it| it.mesh.influences = vec![influence(999, 0.0); 3]).unwrap();
    assert_eq!(model.meshes()[0].influences, [influence(0, 1.0); 3]);
}

#[test]
fn rotation_keys_get_unit_length_and_their_tangents_keep_theirs() {
    let (long, zero) = (Quat::from_xyzw(0.0, 3.0, 0.0, 4.0), Quat::from_array([0.0; 4]));
    let keys = Keys::new(Interpolation::CubicSpline, vec![0.0, 1.0], vec![long, long, zero, zero, zero, long]);
    let model = build(|it| it.keys = keys).unwrap();
    let Track::Rotation(_, keys) = &model.clips()[0].tracks[0] else { panic!() };
    assert_eq!(keys.values, [long, Quat::from_xyzw(0.0, 0.6, 0.0, 0.8), zero, zero, Quat::IDENTITY, long]);
    assert_warns(&model, "clip 0 \"Wave\": rotation keys were scaled to unit length (2 in all)");
}

#[test]
fn directions_and_factors_are_brought_into_range() {
    let model = build(|it| {
        it.mesh.normals = vec![Vec3::X * 1e30, Vec3::ZERO, Vec3::Y * 1e-30];
        it.mesh.tangents = vec![Vec4::new(0.0, 2.0, 0.0, -0.5); 3];
        it.material.roughness = 7.0;
        it.light.range_m = Some(0.0);
    });
    let model = model.unwrap();
    assert_eq!(model.meshes()[0].normals, [Vec3::X, Vec3::Z, Vec3::Y]);
    assert_eq!(model.meshes()[0].tangents[0], Vec4::new(0.0, 1.0, 0.0, -1.0));
    assert_eq!((model.materials()[0].roughness, model.lights()[0].range_m), (1.0, None));
    assert_eq!(model.warnings().len(), 4);
}

#[test]
fn normals_left_z_up_are_turned_but_a_grass_card_s_are_not() {
    use throng::glam::Vec3;
    use throng::model::{Mesh, ModelBuilder};
    let built = |normals: [Vec3; 2]| {
        // One triangle faces +Z, and the other -Z unless the normals agree.
        let back = if normals[0] == normals[1] { [3, 4, 5] } else { [3, 5, 4] };
        let mut mesh = Mesh::triangles("card", [Vec3::ZERO, Vec3::X, Vec3::Y].repeat(2), [[0, 1, 2], back].concat());
        mesh.normals = normals.iter().flat_map(|&normal| [normal; 3]).collect();
        let mut builder = ModelBuilder::new("cards");
        builder.add_mesh(mesh);
        let model = builder.build().unwrap();
        (model.meshes()[0].normals[0], model.warnings().iter().any(|warning| warning.contains("Z up")))
    };
    assert_eq!(built([Vec3::NEG_Y, Vec3::Y]), (Vec3::Z, true));
    assert_eq!(built([Vec3::Y, Vec3::NEG_Y]), (Vec3::Z, true));
    assert_eq!(built([Vec3::Z, Vec3::NEG_Z]), (Vec3::Z, false));
    assert_eq!(built([Vec3::NEG_Y; 2]), (Vec3::NEG_Y, false));
}
