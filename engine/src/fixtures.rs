//! Models made in code, for tests.

pub(crate) mod levels;
#[cfg(test)]
pub(crate) mod odd_rig;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use crate::Transform;
use crate::model::{
    AlphaMode, Binding, Clip, Image, Influence, Interpolation, Joint, JointId, Keys, Material, Mesh, Model,
    ModelBuilder, Morph, MorphTarget, Part, Skin, Texture, Track,
};

/// A seeded random generator for tests: the same seed gives the same numbers.
pub(crate) struct Dice(pub u64);

impl Dice {
    /// A number from 0 to 1.
    pub fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// A vector from -1 to 1 on each axis.
    pub fn vector(&mut self) -> Vec3 {
        vec3(self.roll(), self.roll(), self.roll()) * 2.0 - 1.0
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector() * 2.5)
    }
}

/// A path in the corpus of other people's files, which must be there. Tests that use it are ignored by default.
pub(crate) fn corpus(path: &str) -> std::path::PathBuf {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus").join(path);
    assert!(path.exists(), "the corpus has no {}", path.display());
    path
}

/// Imports a file that names no other.
pub(crate) fn import(name: &str, bytes: &[u8]) -> Result<Model, crate::asset::import::ImportError> {
    crate::asset::import::Importer::new().load_bytes(name, bytes, |_| Err(std::io::ErrorKind::NotFound.into()))
}

/// The larger of two errors, for a fold. `f32::max` would lose a NaN; this keeps it, so that it fails any limit.
pub(crate) fn worse(a: f32, b: f32) -> f32 {
    if a.is_nan() || a >= b { a } else { b }
}

/// The built-in character.
pub(crate) fn character() -> &'static crate::PreparedModel {
    static PREPARED: std::sync::LazyLock<crate::PreparedModel> = std::sync::LazyLock::new(|| {
        crate::PreparedModel::new(&import("character", throng_assets::CHARACTER_GLB).unwrap()).unwrap()
    });
    &PREPARED
}

/// The built-in population.
#[cfg(test)]
pub(crate) fn population_model() -> &'static Model {
    static MODEL: std::sync::LazyLock<Model> = std::sync::LazyLock::new(|| {
        let file = |name: &str| Ok(throng_assets::POPULATION_FILES.iter().find(|it| it.0 == name).unwrap().1.to_vec());
        let text = throng_assets::POPULATION_WARDROBE.as_bytes();
        crate::asset::import::Importer::new().load_bytes("population", text, file).unwrap()
    });
    &MODEL
}

#[cfg(test)]
pub(crate) fn population() -> &'static crate::PreparedModel {
    static PREPARED: std::sync::LazyLock<crate::PreparedModel> =
        std::sync::LazyLock::new(|| crate::PreparedModel::new(population_model()).unwrap());
    &PREPARED
}

/// A flat-shaded cube from -0.5 to 0.5 that nothing animates.
pub(crate) fn cube(material: Material) -> ModelBuilder {
    let corners = (0..8).map(|at| vec3((at & 1) as f32, (at >> 1 & 1) as f32, (at >> 2) as f32) - 0.5).collect();
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let mut mesh =
        Mesh::triangles("cube", corners, faces.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).collect());
    let mut builder = ModelBuilder::new("cube");
    mesh.material = Some(builder.add_material(material));
    let joint = builder.add_joint(Joint::new("root", None, Transform::IDENTITY));
    let mesh = builder.add_mesh(mesh);
    builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
    builder
}

/// A model that nothing animates, with one part for each mesh and material in `pieces`.
pub(crate) fn still(builder: &mut ModelBuilder, pieces: impl IntoIterator<Item = (Mesh, Material)>) -> Model {
    let joint = builder.add_joint(Joint::new("root", None, Transform::IDENTITY));
    for (mesh, material) in pieces {
        let material = Some(builder.add_material(material));
        let mesh = builder.add_mesh(Mesh { material, ..mesh });
        builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
    }
    builder.clone().build().unwrap()
}

/// A grid of `steps` squares a side over texture coordinates from 0 to 1. `at` gives the position and the normal.
pub(crate) fn sheet(steps: u32, at: impl Fn(Vec2) -> (Vec3, Vec3)) -> Mesh {
    let side = steps + 1;
    let uvs: Vec<_> = (0..side * side).map(|at| vec2((at % side) as f32, (at / side) as f32) / steps as f32).collect();
    let corners = (0..steps * steps).map(|square| square / steps * side + square % steps);
    let indices = corners.flat_map(|corner| [0, side, side + 1, 0, side + 1, 1].map(|to| corner + to)).collect();
    let (positions, normals) = uvs.iter().map(|&uv| at(uv)).unzip();
    Mesh { normals, uvs: [uvs, Vec::new()], ..Mesh::triangles("sheet", positions, indices) }
}

/// A square from -1 to 1 that faces +Z, with its texture upright.
pub(crate) fn square(steps: u32) -> Mesh {
    sheet(steps, |uv| (vec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0), Vec3::Z))
}

/// A sphere of radius 1.
pub(crate) fn ball() -> Mesh {
    use std::f32::consts::PI;
    sheet(24, |uv| [Quat::from_rotation_y(2.0 * PI * uv.x) * Quat::from_rotation_x(PI * uv.y) * Vec3::Y; 2].into())
}

pub(crate) fn unlit(color: Vec3) -> Material {
    Material { base_color: Vec4::from((color, 1.0)), unlit: true, ..Material::default() }
}

/// Masked, double-sided hair: upright strands, two texels wide, that take up 30% of an image of 500 x 500.
pub(crate) fn strands(builder: &mut ModelBuilder, [gap_alpha, strand_alpha]: [u8; 2], cutoff: f32) -> Material {
    let dice = &mut Dice(4);
    let mut alphas: Vec<_> = (0..250).map(|at| (dice.roll(), if at < 75 { strand_alpha } else { gap_alpha })).collect();
    alphas.sort_by(|a, b| a.0.total_cmp(&b.0));
    let row: Vec<u8> = alphas.iter().flat_map(|&(_, alpha)| [255, 0, 0, alpha].repeat(2)).collect();
    Material {
        base_color_texture: Some(Texture::new(builder.add_image(Image::new("strands", 500, 500, row.repeat(500))))),
        alpha_mode: AlphaMode::Mask(cutoff),
        double_sided: true,
        ..Material::default()
    }
}

/// The cube with one clip, which takes it from x = 0 to x = 4 in 2 s.
pub(crate) fn slider() -> Model {
    let mut builder = cube(unlit(Vec3::ONE));
    let keys = Keys::new(Interpolation::Linear, vec![0.0, 2.0], vec![Vec3::ZERO, Vec3::X * 4.0]);
    builder.add_clip(Clip::new("slide", vec![Track::Position(JointId::new(0), keys)]));
    builder.build().unwrap()
}

/// Random keys at uneven times that do not start at 0.
fn keys<T>(dice: &mut Dice, interpolation: Interpolation, value: impl Fn(&mut Dice) -> T) -> Keys<T> {
    let mut time_s = 0.0;
    let times: Vec<_> = (0..1 + (dice.roll() * 6.0) as usize)
        .map(|_| {
            time_s += 0.05 + dice.roll() * 0.5;
            time_s
        })
        .collect();
    let count = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    Keys::new(interpolation, times, (0..count).map(|_| value(dice)).collect())
}

/// A random model that uses all that the pose and skin kernels can do: a branching skeleton with two roots, two skins,
/// a prop, uneven scales, six influences, two morphs, and a clip of each interpolation.
pub(crate) fn tangle(vertices: usize, seed: u64) -> Model {
    let mut builder = ModelBuilder::new("tangle");
    let dice = &mut Dice(seed);
    let scale = |dice: &mut Dice| 1.0 + 0.3 * dice.vector();
    let parents =
        [None, Some(0), Some(1), Some(0), Some(1), Some(3), Some(3), None, Some(2), Some(7), Some(2), Some(0)];
    let joints = parents.map(|parent| {
        let rest = Transform { position: dice.vector() * 0.3, rotation: dice.rotation(), scale: scale(dice) };
        builder.add_joint(Joint::new("joint", parent.map(JointId::new), rest))
    });
    let morphs = [0.25, 0.0].map(|weight| builder.add_morph(Morph::new("morph", weight)));

    let vectors = |dice: &mut Dice, reach: f32| (0..vertices).map(|_| dice.vector() * reach).collect::<Vec<_>>();
    let mut mesh = Mesh::triangles("cloud", vectors(dice, 0.5), (0..(vertices / 3 * 3) as u32).collect());
    mesh.normals = vectors(dice, 1.0);
    // Each vertex has from one to six influences, of which the first is much the strongest.
    let influence = |at: usize, dice: &mut Dice| {
        let weight = if at.is_multiple_of(6) {
            8.0
        } else if at % 6 <= at / 6 % 6 {
            dice.roll()
        } else {
            0.0
        };
        Influence { joint: ((at / 6 + at % 6) % 10) as u16, weight }
    };
    mesh.influences = (0..6 * vertices).map(|at| influence(at, dice)).collect();
    mesh.morph_targets = (0..2)
        .map(|_| MorphTarget { positions: vectors(dice, 0.1), normals: vectors(dice, 0.2), ..Default::default() })
        .collect();
    let mesh = builder.add_mesh(mesh);
    let mut bindings = vec![Binding::Rigid(joints[10])];
    for _ in 0..2 {
        let binds = joints[..10]
            .iter()
            .map(|&joint| (joint, Affine3A::from_rotation_translation(dice.rotation(), dice.vector() * 0.3)));
        bindings.push(Binding::Skinned(builder.add_skin(Skin::new(binds))));
    }
    bindings
        .into_iter()
        .for_each(|binding| builder.add_part(Part { morphs: morphs.to_vec(), ..Part::new(mesh, binding) }));

    for how in [Interpolation::Linear, Interpolation::Step, Interpolation::CubicSpline] {
        let mut tracks = vec![Track::Morph(morphs[1], keys(dice, how, Dice::roll))];
        for &joint in &joints[1..] {
            tracks.push(Track::Rotation(joint, keys(dice, how, Dice::rotation)));
            tracks.push(Track::Position(joint, keys(dice, how, |dice| dice.vector() * 0.3)));
            tracks.push(Track::Scale(joint, keys(dice, how, scale)));
        }
        builder.add_clip(Clip::new(format!("{how:?}"), tracks));
    }
    builder.build().unwrap()
}

/// A row of joints along +Y, a metre apart and named from "0", with a ring of vertices around the middle of each bone.
/// Each ring follows the joints at its two ends equally.
pub(crate) fn tube(joints: usize) -> ModelBuilder {
    let mut builder = ModelBuilder::new("tube");
    let add = |at: usize| {
        let rest = Transform::at(Vec3::Y * at.min(1) as f32);
        let joint = builder.add_joint(Joint::new(at.to_string(), at.checked_sub(1).map(JointId::new), rest));
        (joint, Affine3A::from_translation(Vec3::NEG_Y * at as f32))
    };
    let skin = Skin::new((0..joints).map(add).collect::<Vec<_>>());
    let corners = 0..4 * (joints - 1);
    let place = |at: usize| {
        Quat::from_rotation_y(at as f32 * std::f32::consts::FRAC_PI_2) * vec3(0.1, (at / 4) as f32 + 0.5, 0.0)
    };
    let faces = (0..joints as u32 - 1).flat_map(|ring| [0, 1, 2, 0, 2, 3].map(|corner| 4 * ring + corner));
    let mut mesh = Mesh::triangles("rings", corners.clone().map(place).collect(), faces.collect());
    mesh.influences =
        corners.flat_map(|at| [0, 1].map(|end| Influence { joint: (at / 4 + end) as u16, weight: 0.5 })).collect();
    let part = Part::new(builder.add_mesh(mesh), Binding::Skinned(builder.add_skin(skin)));
    builder.add_part(part);
    builder
}

/// A clip that takes a joint evenly from one place to another.
pub(crate) fn glide(name: &str, joint: usize, duration_s: f32, [from, to]: [Vec3; 2]) -> Clip {
    let keys = Keys::new(Interpolation::Linear, vec![0.0, duration_s], vec![from, to]);
    Clip::new(name, vec![Track::Position(JointId::new(joint), keys)])
}

/// Rolling ground, 64 m across, with slopes of up to about a third inside a rim at y = 0.
pub(crate) fn hills() -> crate::Terrain {
    let height = |at: usize| match (at % 65, at / 65) {
        (0 | 64, _) | (_, 0 | 64) => 0.0,
        (column, row) => 0.5 * (column as f32 * 0.45).sin() + 0.4 * (row as f32 * 0.6).cos(),
    };
    crate::Terrain::new(glam::Vec2::splat(-32.0), 1.0, 65, (0..65 * 65).map(height).collect()).unwrap()
}
