//! The pose and skin kernels against their CPU reference.

use std::time::Duration;

use throng_shaders::layout::{GROUP_SIZE, SET_EARLY};

use super::*;
use crate::PosedModel;
use crate::model::MorphId;

const GROUP: usize = GROUP_SIZE as usize;

#[track_caller]
fn assert_same_pose(device: &PosedModel, reference: &PosedModel) {
    for (part, (device, reference)) in device.parts.iter().zip(&reference.parts).enumerate() {
        assert_eq!(
            (device.positions.len(), device.normals.len()),
            (reference.positions.len(), reference.normals.len())
        );
        for (vertex, (a, b)) in device.positions.iter().zip(&reference.positions).enumerate() {
            assert!(a.distance(*b) < 2e-4, "part {part}, vertex {vertex}: at {a} instead of {b}");
        }
        for (vertex, (a, b)) in device.normals.iter().zip(&reference.normals).enumerate() {
            assert!(a.distance(*b) < 2e-3, "part {part}, vertex {vertex}: normal {a} instead of {b}");
        }
    }
    assert_eq!(device.model_from_joint.len(), reference.model_from_joint.len());
    for (joint, (a, b)) in device.model_from_joint.iter().zip(&reference.model_from_joint).enumerate() {
        assert!(a.abs_diff_eq(*b, 3e-4), "joint {joint}: {a} instead of {b}");
    }
}

#[cfg_attr(test, test)]
pub(super) fn every_interpolation_morph_and_influence_matches_the_cpu_reference() {
    validated(|rig| {
        for vertices in [1, GROUP / 3, GROUP / 3 + 1, GROUP + 7] {
            let model = rig.add(&fixtures::tangle(vertices, vertices as u64));
            let character = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
            for step in 0..16 {
                assert_same_pose(
                    &rig.host.read_pose(&mut rig.scene, character).unwrap(),
                    &rig.scene.pose(character).unwrap(),
                );
                rig.scene
                    .play(character, Play::new(ClipId::new(step % 3)).once().phase((step / 3) as f32 / 3.7))
                    .unwrap();
                rig.scene.set_morph(character, MorphId::new(step % 2), (step % 5 < 2).then_some(-0.7)).unwrap();
            }
        }
    });
}

#[test]
fn a_normal_stays_perpendicular_under_uneven_scale() {
    use crate::model::{Binding, Joint, Mesh, ModelBuilder, Morph, Part};
    // The plane x + y = 1, stretched by 2 along x, is x + 2y = 2.
    let mut mesh = Mesh::triangles("slope", vec![Vec3::X, Vec3::Y, vec3(1.0, 0.0, 1.0)], vec![0, 1, 2]);
    mesh.normals = vec![vec3(1.0, 1.0, 0.0).normalize(); 3];
    let mut builder = ModelBuilder::new("slope");
    let joint =
        builder.add_joint(Joint::new("root", None, Transform { scale: vec3(2.0, 1.0, 1.0), ..Transform::IDENTITY }));
    let mesh = builder.add_mesh(mesh);
    builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
    let still = builder.clone().build().unwrap();
    builder.add_morph(Morph::new("makes it go through the kernels", 0.0));
    validated(|rig| {
        for model in [still, builder.build().unwrap()] {
            let model = rig.add(&model);
            let character = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
            for pose in [rig.host.read_pose(&mut rig.scene, character).unwrap(), rig.scene.pose(character).unwrap()] {
                assert!(pose.parts[0].normals[0].abs_diff_eq(vec3(1.0, 2.0, 0.0).normalize(), 1e-4));
                assert_eq!(pose.parts[0].positions[0], Vec3::X * 2.0);
            }
        }
    });
}

/// Through the whole frame: the clock, selection, the lists and the skinned buffer that is drawn from.
#[cfg_attr(test, test)]
pub(super) fn a_crowd_s_skinned_buffer_matches_the_cpu_reference_after_a_week() {
    validated(|rig| {
        let prepared = PreparedModel::new(&fixtures::tangle(10, 7)).unwrap();
        (rig.host.settings_mut().lod_error_px, rig.host.settings_mut().occlusion_culling) = (0.0, false);
        for count in [0, 1, GROUP - 1, GROUP, GROUP + 1, 3 * GROUP + 7] {
            let (model, dice) = (rig.scene.add_model(&prepared).unwrap(), &mut Dice(count as u64));
            let spawn = |at: usize| {
                let play = Play::new(ClipId::new(at % 3)).phase(dice.roll()).speed(4.0 * dice.roll() - 2.0);
                Spawn::at(dice.vector()).playing(if at.is_multiple_of(5) { play.once() } else { play })
            };
            let characters = rig.scene.spawn_many(model, (0..count).map(spawn)).unwrap();
            characters.iter().step_by(4).for_each(|&one| rig.scene.set_morph(one, MorphId::new(0), Some(1.0)).unwrap());
            rig.scene.advance(Duration::from_secs_f64(7.0 * 86_400.0 + 0.123));
            assert_eq!(rig.draw(&street()).poses as usize, count);

            let first = rig.download(|all| &all.shared.work.lods)[0].first_instance[SET_EARLY as usize][0] as usize;
            let (mut instances, skinned) =
                (rig.download(|all| &all.shared.work.instances), rig.download(|all| &all.shared.work.skinned));
            instances[first..][..count].sort_by_key(|instance| instance.character);
            for (instance, &character) in instances[first..].iter().zip(&characters) {
                let reference = rig.scene.pose(character).unwrap();
                for (part, places) in reference.parts.iter().zip(&prepared.0.exact_vertices) {
                    let drawn = places
                        .iter()
                        .map(|place| skinned[instance.skinned_offset.wrapping_add(*place) as usize].position);
                    let worst = drawn.zip(&part.positions).map(|(a, b)| a.distance(*b)).fold(0.0, fixtures::worse);
                    assert!(worst < 2e-4, "character {} of {count} is off by {worst}", instance.character);
                }
            }
            rig.scene.remove_model(model).unwrap();
        }
    });
}
