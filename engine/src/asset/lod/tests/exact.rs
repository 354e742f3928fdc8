//! The exact LOD and the bounds.

use glam::{DVec3, Quat, Vec3, Vec3A, Vec4};

use super::fixtures::{self, ball, grid, on_a_joint, still};
use super::{character, prepare};
use crate::animation::Pose;
use crate::asset::lod::posing::PalettePose;
use crate::asset::lod::triangles::corners;
use crate::asset::lod::{Geometry, exact};
use crate::fixtures::{corpus, worse};
use crate::model::{
    AlphaMode, Binding, Clip, ClipId, Image, Interpolation, Keys, Material, Mesh, Model, Part, Texture, Topology, Track,
};
use crate::{Progress, Transform};

fn merged(model: &Model) -> Geometry {
    exact::merge(model, &Progress::default()).unwrap()
}

/// The signed volume about `origin` of the exact LOD at rest.
fn volume(model: &Model, origin: DVec3) -> f64 {
    let geometry = merged(model);
    let points = PalettePose::new(model, &geometry.palette, None, 0.0).points(&geometry.lods[0]);
    let lists = geometry.pipeline_keys.iter().zip(&geometry.lods[0].indices);
    let faces = lists
        .filter(|(pipeline_key, _)| pipeline_key.topology == Topology::Triangles)
        .flat_map(|(_, list)| list.as_chunks().0);
    let triangles = faces.map(|&face| corners(&points, face).map(|corner| corner.as_dvec3() - origin));
    triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn every_vertex_of_every_part_goes_where_the_pose_takes_it() {
    let model = fixtures::limb(1.0);
    let geometry = merged(&model);
    for clip in [0, 1].map(|clip| Some(ClipId::new(clip))) {
        let points = PalettePose::new(&model, &geometry.palette, clip, 0.7).points(&geometry.lods[0]);
        for (part, places) in model.parts().iter().zip(&geometry.exact_vertices) {
            let skinned = Pose::sample(&model, clip, 0.7).skin(&model, part);
            assert_eq!(places.len(), skinned.len());
            assert!(
                places.iter().zip(skinned).all(|(&place, (at, _))| points[place as usize].abs_diff_eq(at.into(), 1e-5))
            );
        }
    }
}

#[test]
fn equal_vertices_are_welded_and_unused_ones_kept_last() {
    let positions = vec![Vec3::NEG_Z, Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Y, Vec3::X, Vec3::ONE];
    let geometry = merged(&still([Mesh::triangles("", positions, (1..7).collect())]));
    assert_eq!((geometry.lods[0].vertices.len(), geometry.exact_vertices[0][0]), (5, 4));
}

#[test]
fn a_mirrored_part_still_faces_outwards() {
    let mirror = Transform { scale: Vec3::new(-1.0, 1.0, 1.0), ..Transform::IDENTITY };
    for rest in [Transform::IDENTITY, mirror] {
        let model = on_a_joint(rest, [ball(32, Vec3::ZERO, Vec3::ONE)]).0.build().unwrap();
        assert!((volume(&model, DVec3::ZERO) - 4.19).abs() < 0.1);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_faces_the_way_its_references_say() {
    let mut checked = 0;
    for file in corpus("reference").read_dir().unwrap() {
        let reference: serde_json::Value =
            serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let (surface, name) = (&reference["surface"], reference["model"].as_str().unwrap());
        // Only the references of glTF files with triangles give a volume.
        let Some(expected) = surface["volume"].as_f64() else { continue };
        let model = crate::asset::import::load(corpus("gltf").join(name)).unwrap_or_else(|error| panic!("{error}"));
        let found = volume(&model, [0, 1, 2].map(|axis| surface["origin"][axis].as_f64().unwrap()).into());
        let scale = surface["area"].as_f64().unwrap() * reference["size"].as_f64().unwrap();
        assert!((found - expected).abs() <= 1e-4 * scale, "{name}: {found}, not {expected}");
        checked += 1;
    }
    assert!(checked >= 75, "only {checked} files");
}

#[test]
fn factors_go_into_vertices_and_textures_and_alpha_into_pipeline_keys() {
    let (mut builder, joint) = on_a_joint(Transform::IDENTITY, []);
    let image = Texture::new(builder.add_image(Image::new("", 2, 1, vec![0, 255, 0, 255, 0, 0, 102, 0])));
    let glass = Material { base_color: Vec4::splat(0.5), alpha_mode: AlphaMode::Blend, ..Material::default() };
    let metal =
        Material { metallic: 1.0, roughness: 0.5, metallic_roughness_texture: Some(image), ..Material::default() };
    for material in [Material { base_color_texture: Some(image), ..glass.clone() }, glass, metal] {
        let material = Some(builder.add_material(material));
        let mesh = builder.add_mesh(Mesh { material, ..grid(1, |uv| uv.extend(0.0)) });
        builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
    }
    let geometry = merged(&builder.build().unwrap());
    let pipeline_keys = geometry
        .pipeline_keys
        .iter()
        .map(|pipeline_key| (pipeline_key.alpha_cutoff, pipeline_key.blended, pipeline_key.maps.is_some()));
    assert_eq!(
        pipeline_keys.collect::<Vec<_>>(),
        [(Some(0.25), true, false), (None, true, false), (None, false, true)]
    );
    let metal = &geometry.lods[0].vertices[geometry.exact_vertices[2][0] as usize];
    assert_eq!((metal.metallic, metal.roughness, metal.owner.part), (1.0, 0.5, 3));
}

/// Checks each clip's sphere at `steps` times, and that none is over `slack` times as wide as it needs to be.
fn assert_bounded(model: &Model, geometry: &Geometry, steps: usize, slack: f32) {
    for (slot, sphere) in geometry.bounds.iter().enumerate() {
        let clip = slot.checked_sub(1);
        let duration_s = clip.map_or(0.0, |clip| model.clips()[clip].duration_s());
        let mut farthest = 0.0f32;
        for step in 0..=steps {
            let mut frame = PalettePose::new(
                model,
                &geometry.palette,
                clip.map(ClipId::new),
                duration_s * step as f32 / steps as f32,
            );
            frame.morph_weights.fill([1.0, -1.0][step % 2]);
            let points = geometry.lods.iter().flat_map(|lod| frame.points(lod));
            farthest = points.map(|point| point.distance(Vec3A::from(sphere.center))).fold(farthest, worse);
        }
        assert!(farthest <= sphere.radius && sphere.radius <= slack * farthest, "{clip:?}: {farthest} in {sphere:?}");
    }
}

#[test]
fn bounds_are_tight_around_every_lod_and_morph() {
    let (model, geometry) = character();
    assert_bounded(model, geometry, 60, 1.25);
    let limb = fixtures::limb(1.0);
    assert_bounded(&limb, &prepare(&limb), 60, 1.35);
}

#[test]
fn bounds_hold_brief_jumps_overshoots_and_swings_between_keys() {
    let (mut builder, joint) = on_a_joint(Transform::IDENTITY, [grid(1, |uv| (uv * 0.1).extend(5.0))]);
    let (zero, far) = (Vec3::ZERO, Vec3::X * 9.0);
    let blink = |mode, times: [f32; 4]| Keys::new(mode, times.to_vec(), vec![zero, far, zero, zero]);
    let overshoot = Keys::new(
        Interpolation::CubicSpline,
        vec![0.3, 0.33],
        vec![zero, Vec3::ONE, Vec3::splat(800.0), zero, Vec3::ONE, zero],
    );
    let swing = Keys::new(Interpolation::Linear, vec![0.9, 0.95], vec![Quat::IDENTITY, Quat::from_rotation_y(3.1)]);
    let tracks = [
        Track::Position(joint, blink(Interpolation::Step, [0.0, 0.31, 0.312, 1.0])),
        Track::Position(joint, blink(Interpolation::Linear, [0.3, 0.305, 0.31, 1.0])),
        Track::Position(joint, overshoot.clone()),
        Track::Scale(joint, overshoot),
        Track::Rotation(joint, swing),
    ];
    tracks.into_iter().for_each(|track| _ = builder.add_clip(Clip::new("", vec![track])));
    let model = builder.build().unwrap();
    assert_bounded(&model, &prepare(&model), 2000, 1.3);
}

#[test]
fn a_bare_skeleton_is_bounded_by_its_joints() {
    let geometry = prepare(&on_a_joint(Transform::at(Vec3::Y * 7.0), []).0.build().unwrap());
    assert_eq!((geometry.lods.len(), geometry.bounds[0].center), (1, Vec3::Y * 7.0));
}
