//! Many models in the buffers that they share, drawn by the same dispatches.

use super::*;
use crate::model::{AlphaMode, Image, Skinning, Texture};

/// A ball with a chequered texture of its own colour.
pub(super) fn textured_ball(color: [u8; 4], alpha_mode: AlphaMode) -> Model {
    let mut builder = ModelBuilder::new("textured ball");
    let texel = |at: usize| if (at / 4 + at / 64).is_multiple_of(2) { color } else { [255; 4] };
    let image = builder.add_image(Image::new("squares", 16, 16, (0..256).flat_map(texel).collect()));
    let material = Material { base_color_texture: Some(Texture::new(image)), alpha_mode, ..Material::default() };
    fixtures::still(&mut builder, [(fixtures::ball(), material)])
}

fn prepared(models: &[Model]) -> Vec<PreparedModel> {
    models.iter().map(|model| PreparedModel::new(model).unwrap()).collect()
}

/// Between them they have something in every one of the shared buffers, and every kind of texture.
fn varied_models() -> Vec<PreparedModel> {
    let mut bumpy = ModelBuilder::new("bumpy ball");
    let bumps = (0..64).flat_map(|at| [if at % 2 == 0 { 60 } else { 200 }, 128, 220, 255]).collect();
    let normal_texture = Some(Texture::new(bumpy.add_image(Image::new("bumps", 8, 8, bumps))));
    let mut models = prepared(&[
        fixtures::tangle(60, 1),
        textured_ball([255, 0, 0, 255], AlphaMode::Opaque),
        fixtures::tangle(90, 2).with_skinning(Skinning::DualQuaternion),
        fixtures::still(&mut bumpy, [(fixtures::ball(), Material { normal_texture, ..Material::default() })]),
        textured_ball([0, 0, 255, 255], AlphaMode::Opaque),
        textured_ball([0, 255, 0, 0], AlphaMode::Mask(0.5)),
        textured_ball([255, 255, 0, 90], AlphaMode::Blend),
    ]);
    models.push(fixtures::character().clone());
    models
}

/// The character of the model at `index` of [`varied_models`], which stands alone in its eighth of the picture.
fn spawn_of(index: usize, model: &PreparedModel) -> Spawn {
    let place = vec3((index % 4) as f32 * 4.0 - 6.0, (index / 4) as f32 * 4.5 - 2.25, 0.0);
    let spawn = Spawn::new(Transform::at(place).with_scale(1.8 / model.0.reach()));
    if model.model().clips().is_empty() { spawn } else { spawn.playing(Play::new(ClipId::new(0)).phase(0.3)) }
}

fn eighth_of(picture: &Picture, index: usize) -> Vec<u8> {
    let [width, height] = [SIZE[0] as usize / 4, SIZE[1] as usize / 2];
    let rows = picture.rgba.chunks(4 * SIZE[0] as usize).skip((1 - index / 4) * height).take(height);
    rows.flat_map(|row| &row[4 * width * (index % 4)..][..4 * width]).copied().collect()
}

#[cfg_attr(test, test)]
pub(super) fn each_model_looks_the_same_wherever_it_lies_among_the_others() {
    let models = varied_models();
    let camera = Camera::looking_at(Vec3::Z * 10.0, Vec3::ZERO).orthographic(9.0);
    validated(|rig| {
        rig.scene.environment.ground = None;
        rig.host.settings_mut().lod_error_px = 0.0;
        let add = |rig: &mut Rig, index: usize| {
            let model = rig.scene.add_model(&models[index]).unwrap();
            (model, rig.scene.spawn(model, spawn_of(index, &models[index])).unwrap())
        };
        let remove = |rig: &mut Rig, model| {
            rig.scene.remove_model(model).unwrap();
            rig.draw(&camera);
        };
        let empty = rig.picture(&camera);
        for far_edge_px in [0.0, 32.0] {
            rig.host.settings_mut().far_edge_px = far_edge_px;
            let alone = Vec::from_iter((0..models.len()).map(|index| {
                let (model, _) = add(rig, index);
                let seen = eighth_of(&rig.picture(&camera), index);
                remove(rig, model);
                assert!(seen != eighth_of(&empty, index), "model {index} is not in the picture");
                seen
            }));

            // The buffers grow with each model. Then some leave holes, and come back in another order.
            let mut added = Vec::new();
            for index in 0..models.len() {
                added.push(add(rig, index));
                rig.draw(&camera);
            }
            for index in [0, 1, 3, 5] {
                remove(rig, added[index].0);
            }
            for index in [5, 3, 1, 0] {
                added[index] = add(rig, index);
            }
            let together = rig.picture(&camera);
            assert_eq!(rig.host.renderer().stats().far >= 4, far_edge_px > 0.0);
            for (index, alone) in alone.iter().enumerate() {
                let off = eighth_of(&together, index).iter().zip(alone).filter(|(a, b)| a.abs_diff(**b) > 3).count();
                assert_eq!(off, 0, "model {index}, with a software edge of {far_edge_px}");
                let on_device = rig.host.read_pose(&mut rig.scene, added[index].1).unwrap();
                assert!(apart(&on_device, &rig.scene.pose(added[index].1).unwrap()) < 1e-3, "model {index}");
            }
            added.into_iter().for_each(|(model, _)| remove(rig, model));
        }
    });
}

/// The second frame of 400 characters that take turns with `models`, under shadows.
#[cfg(test)]
fn stats_of(rig: &mut Rig, models: &[PreparedModel]) -> FrameStats {
    rig.scene = rig.host.renderer().new_scene();
    rig.scene.environment.shadow_distance_m = Some(60.0);
    let models = Vec::from_iter(models.iter().map(|model| rig.scene.add_model(model).unwrap()));
    for index in 0..400 {
        let place = vec3((index % 20) as f32 * 3.0 - 30.0, 1.0, (index / 20) as f32 * -3.0);
        rig.scene.spawn(models[index % models.len()], Spawn::at(place)).unwrap();
    }
    rig.draw(&street());
    rig.draw(&street())
}

#[test]
fn forty_models_take_no_more_commands_than_one() {
    let tangles = prepared(&Vec::from_iter((0..40).map(|seed| fixtures::tangle(12, seed))));
    validated(|rig| {
        let [one, forty] = [&tangles[..1], &tangles].map(|models| stats_of(rig, models));
        assert_eq!((forty.dispatches, forty.barriers), (one.dispatches, one.barriers));
        assert!(forty.barriers <= 45 && forty.levels.len() == 40 && forty.poses >= 40, "{forty:?}");
    });
}

#[test]
fn textures_take_draws_of_their_own_only_without_descriptor_indexing() {
    let balls = prepared(&Vec::from_iter((0..5).map(|at| textured_ball([50 * at, 0, 0, 255], AlphaMode::Opaque))));
    validated(|rig| {
        let [one, five] = [&balls[..1], &balls].map(|models| stats_of(rig, models).draw_calls);
        // One for each of the camera's two sets, and one resolve.
        let for_each_model = if rig.host.renderer().device().has_descriptor_indexing() { 0 } else { 3 };
        assert_eq!(five - one, 4 * for_each_model);
    });
}

#[test]
fn adding_a_model_uploads_no_other_and_removing_it_returns_the_memory() {
    let large = PreparedModel::new(&fixtures::tangle(900, 1)).unwrap();
    validated(|rig| {
        rig.scatter(1, 1.0);
        let first_bytes = rig.draw(&street()).upload_bytes;
        rig.add(&fixtures::slider());
        let with_small = rig.draw(&street());
        assert!(with_small.upload_bytes < first_bytes / 20, "{with_small:?}");

        let model = rig.scene.add_model(&large).unwrap();
        let with_large = rig.draw(&street()).memory.models;
        rig.scene.remove_model(model).unwrap();
        assert!(rig.draw(&street()).memory.models < with_large);
    });
}

#[test]
fn models_that_do_not_fit_the_shared_buffers_together_are_refused() {
    let [first, second] = [1, 2].map(|seed| PreparedModel::new(&fixtures::tangle(60, seed)).unwrap());
    let largest = |model: &PreparedModel| {
        crate::asset::prepare::ARRAYS.iter().map(|kind| (kind.bytes_of)(&model.0).len() as u64).max().unwrap()
    };
    let mut scene = Scene::new();
    scene.limits.buffer_bytes = largest(&first).max(largest(&second));
    let twice = [(); 2].map(|()| scene.add_model(&first).unwrap());
    for model in twice {
        assert!(matches!(scene.add_model(&second), Err(crate::SceneError::ModelTooLarge { .. })));
        scene.remove_model(model).unwrap();
    }
    scene.add_model(&second).unwrap();
}

#[test]
fn the_room_of_a_removed_model_is_reused_at_once_or_returned_wherever_it_lay() {
    let [first, second] = [1, 2].map(|seed| PreparedModel::new(&fixtures::tangle(900, seed)).unwrap());
    validated(|rig| {
        let mut large = rig.scene.add_model(&first).unwrap();
        let small = rig.add(&fixtures::tangle(20, 3));
        rig.scene.spawn(small, Spawn::at(Vec3::ZERO).playing(Play::new(ClipId::new(0)).phase(0.3))).unwrap();
        let before = rig.picture(&head_on());
        let with_large = rig.draw(&head_on()).memory.models;

        rig.scene.remove_model(large).unwrap();
        large = rig.scene.add_model(&first).unwrap();
        assert!(rig.draw(&head_on()).upload_bytes < with_large / 20, "the same model was uploaded again");

        // The small model lies after the large one's ranges, and has to move.
        rig.scene.remove_model(large).unwrap();
        rig.draw(&head_on());
        assert!(rig.draw(&head_on()).memory.models < with_large / 4);
        assert!(rig.picture(&head_on()).rgba == before.rgba && rig.host.renderer().stats().visible == 1);

        large = rig.scene.add_model(&first).unwrap();
        rig.draw(&head_on());
        rig.scene.remove_model(large).unwrap();
        rig.scene.add_model(&second).unwrap();
        rig.draw(&head_on());
        assert!(rig.draw(&head_on()).memory.models < with_large * 3 / 2);
        assert!(rig.picture(&head_on()).rgba == before.rgba);
    });
}

#[test]
fn after_a_warm_up_neither_a_slow_upload_nor_a_removal_makes_a_pipeline() {
    let mut large = ModelBuilder::new("glowing ball");
    let texture = Some(Texture::new(large.add_image(Image::new("large", 1024, 1024, vec![200; 4 << 20]))));
    let material =
        Material { normal_texture: texture, emissive: Vec3::ONE, alpha_mode: AlphaMode::Blend, ..Material::default() };
    let opaque = Material { alpha_mode: AlphaMode::Opaque, ..material.clone() };
    let large = fixtures::still(&mut large, [(fixtures::ball(), material), (fixtures::ball(), opaque)]);
    let large = crate::Preparer::new().compress_textures(false).prepare(&large).unwrap();
    validated(|rig| {
        rig.scatter(50, 9.0);
        let model = rig.scene.add_model(&large).unwrap();
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        rig.host.settings_mut().upload_limit_mib = Some(1);
        let settings = rig.host.settings().clone();
        rig.host.warm_up(&rig.scene, &settings).unwrap().wait().unwrap();
        let frames = Vec::from_iter((0..12).map(|_| rig.draw(&street())));
        assert!(frames[2].pending_models > 0 && frames[11].pending_models == 0);
        assert!(frames.iter().all(|stats| stats.pipelines_made == 0));
        rig.scene.remove_model(model).unwrap();
        assert!((0..2).all(|_| rig.draw(&street()).pipelines_made == 0));
    });
}

#[test]
fn one_model_s_ik_takes_no_room_in_the_poses_of_another() {
    validated(|rig| {
        let plain = rig.add(&fixtures::tangle(20, 1));
        let fading = rig.scene.spawn(plain, Spawn::at(Vec3::ZERO).playing(Play::new(ClipId::new(0)))).unwrap();
        rig.scene.play(fading, Play::new(ClipId::new(0)).fade(9.0, crate::curve::Easing::Linear)).unwrap();
        let walker = rig.scatter(1, 1.0)[0];
        let palette_size = |rig: &mut Rig| {
            rig.draw(&street());
            rig.reach_in(|_, last| Ok(last.scene.gpu.models.lods.rows[0].palette_size))
        };
        let before = palette_size(rig);
        let ik = crate::animation::ik::Ik::new(fixtures::character().model(), [("feet", feet())]).unwrap();
        rig.scene.set_ik(walker, Some(&ik)).unwrap();
        assert_eq!(palette_size(rig), before);
    });
}

#[test]
fn holes_never_take_a_buffer_past_the_binding_range() {
    let models = prepared(&[300, 300, 300, 350].map(|joints| fixtures::tangle(joints, 1)));
    let bytes_of = |model: &PreparedModel| {
        crate::asset::prepare::ARRAYS.iter().map(|kind| ((kind.bytes_of)(&model.0).len(), kind.name)).max().unwrap()
    };
    let (each, largest_array) = bytes_of(&models[0]);
    let range_kib = (2 * each + bytes_of(&models[3]).0).div_ceil(1024);
    pretending(&format!("binding-range={range_kib}"), |rig| {
        let [first, middle, _] = [0, 1, 2].map(|index| rig.scene.add_model(&models[index]).unwrap());
        let spawn = Spawn::new(Transform::IDENTITY.with_scale(1.0 / models[2].0.reach()));
        let last = rig.scene.add_model(&models[2]).unwrap();
        rig.scene.spawn(last, spawn.playing(Play::new(ClipId::new(0)).phase(0.3))).unwrap();
        let before = rig.picture(&head_on());
        let is_whole = |rig: &mut Rig| {
            assert!(rig.picture(&head_on()).rgba == before.rgba && rig.host.renderer().stats().visible == 1);
            rig.reach_in(
                |_, last| Ok(last.shared.models.pool.buffer(largest_array).bytes() as usize <= range_kib << 10),
            )
        };
        // The fourth does not fit the hole that the second leaves.
        rig.scene.remove_model(middle).unwrap();
        rig.scene.add_model(&models[3]).unwrap();
        assert!(is_whole(rig));
        rig.scene.add_model(&models[1]).unwrap();
        assert!(!is_whole(rig));
        rig.scene.remove_model(first).unwrap();
        assert!(is_whole(rig));
    });
}
