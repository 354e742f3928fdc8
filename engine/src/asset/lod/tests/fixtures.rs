//! Small models, each awkward in its own way.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use crate::Transform;
use crate::asset::lod::triangles::golden_sequence;
use crate::model::{
    AlphaMode, Binding, Clip, Image, Influence, Interpolation, Joint, JointId, Keys, Material, Mesh, Model,
    ModelBuilder, Morph, MorphTarget, Part, Skin, Texture, Track,
};

/// A sheet of `cells` x `cells` squares, with each vertex placed by its texture coordinates.
pub fn grid(cells: u32, place: impl Fn(Vec2) -> Vec3) -> Mesh {
    let side = cells + 1;
    let uvs: Vec<_> =
        (0..side * side).map(|at| Vec2::new((at % side) as f32, (at / side) as f32) / cells as f32).collect();
    let corners = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    let indices = corners.flat_map(|at| [at, at + 1, at + side + 1, at, at + side + 1, at + side]).collect();
    let mut mesh = Mesh::triangles("grid", uvs.iter().map(|&uv| place(uv)).collect(), indices);
    mesh.uvs[0] = uvs;
    mesh
}

/// An ellipsoid with a seam, and with degenerate triangles at its poles.
pub fn ball(cells: u32, center: Vec3, radii: Vec3) -> Mesh {
    grid(cells, |uv| {
        let (turn, rise) = (uv.x.fract() * std::f32::consts::TAU, uv.y * std::f32::consts::PI);
        let width = rise.sin().max(0.0);
        center + radii * Vec3::new(turn.sin() * width, -rise.cos(), turn.cos() * width)
    })
}

/// `meshes` on one joint, and that joint.
pub fn on_a_joint(rest: Transform, meshes: impl IntoIterator<Item = Mesh>) -> (ModelBuilder, JointId) {
    let mut builder = ModelBuilder::new("rigid");
    let joint = builder.add_joint(Joint::new("root", None, rest));
    for mesh in meshes {
        let mesh = builder.add_mesh(mesh);
        builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
    }
    (builder, joint)
}

pub fn still(meshes: impl IntoIterator<Item = Mesh>) -> Model {
    on_a_joint(Transform::IDENTITY, meshes).0.build().unwrap()
}

/// A bending limb, `unit` long times two, in a quantised bind space. It holds a mirrored prop that was modelled 100
/// times too small, hides a second ball inside itself, and has a large morph and a tiny one.
pub fn limb(unit: f32) -> Model {
    let mut builder = ModelBuilder::new("limb");
    let root = builder.add_joint(Joint::new("root", None, Transform::IDENTITY.with_scale(unit)));
    let elbow = builder.add_joint(Joint::new("elbow", Some(root), Transform::at(Vec3::Y)));
    let grip = Transform { scale: Vec3::new(-100.0, 100.0, 100.0), ..Transform::at(Vec3::Y) };
    let grip = builder.add_joint(Joint::new("grip", Some(elbow), grip));
    let unpack = Affine3A::from_scale(Vec3::splat(1e-3));
    let skin = builder.add_skin(Skin::new([(root, unpack), (elbow, Affine3A::from_translation(-Vec3::Y) * unpack)]));

    let mut arm = ball(24, Vec3::Y * 1e3, Vec3::new(200.0, 1e3, 200.0));
    let influences = |at: &Vec3| {
        let weight = ((at.y - 800.0) / 400.0).clamp(0.0, 1.0);
        [Influence { joint: 0, weight: 1.0 - weight }, Influence { joint: 1, weight }]
    };
    arm.influences = arm.positions.iter().flat_map(influences).collect();
    let swell = |by: f32| MorphTarget {
        positions: arm.positions.iter().map(|at| at.with_y(0.0) * by).collect(),
        ..MorphTarget::default()
    };
    arm.morph_targets = vec![swell(1.0), swell(0.005)];
    let morphs = ["large", "tiny"].map(|name| builder.add_morph(Morph::new(name, 0.0))).to_vec();
    let arm = builder.add_mesh(arm);
    builder.add_part(Part { morphs: morphs.clone(), ..Part::new(arm, Binding::Skinned(skin)) });

    let prop = builder.add_mesh(ball(10, Vec3::X * 0.003, Vec3::new(0.005, 0.001, 0.001)));
    builder.add_part(Part::new(prop, Binding::Rigid(grip)));
    let hidden = builder.add_mesh(ball(10, Vec3::Y * 0.6, Vec3::splat(0.05)));
    builder.add_part(Part::new(hidden, Binding::Rigid(root)));

    let bend = Keys::new(Interpolation::Linear, vec![0.0, 1.0], vec![Quat::IDENTITY, Quat::from_rotation_z(1.5)]);
    let swelling = Keys::new(Interpolation::Linear, vec![0.0, 1.0], vec![0.0, 1.0]);
    builder.add_clip(Clip::new("bend", vec![Track::Rotation(elbow, bend)]));
    builder.add_clip(Clip::new("swell", vec![Track::Morph(morphs[0], swelling)]));
    builder.build().unwrap()
}

/// A wavy sheet, red where it is there, with its right half cut out if it is `double_sided`.
pub fn flag(double_sided: bool) -> Model {
    let (mut builder, joint) = on_a_joint(Transform::IDENTITY, []);
    let image = builder.add_image(Image::new("half", 2, 1, vec![255, 0, 0, 255, 0, 255, 0, 0]));
    let mut material = Material { double_sided, base_color: Vec4::new(1.0, 0.0, 0.0, 1.0), ..Material::default() };
    if double_sided {
        (material.base_color, material.alpha_mode) = (Vec4::ONE, AlphaMode::Blend);
        material.base_color_texture = Some(Texture::new(image));
    }
    let mut mesh = grid(20, |uv| uv.extend(0.03 * (uv.y * 9.0).sin()));
    mesh.material = Some(builder.add_material(material));
    let mesh = builder.add_mesh(mesh);
    builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
    builder.build().unwrap()
}

/// Hundreds of separate components in a loose heap.
pub fn gravel() -> Model {
    let random = |index: usize| golden_sequence(index.pow(3) % 100_003);
    let center = |index: usize| Vec3::from_array([0, 1, 2].map(|axis| random(3 * index + axis)));
    still((0..400).map(|index| ball(4, center(index), Vec3::splat(0.04))))
}
