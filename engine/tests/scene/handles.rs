//! Handles as numbers.

use throng::effect::{Body, Emitter};
use throng::glam::{Quat, Vec3};
use throng::ik::Aim;
use throng::model::{ClipId, MaterialId, MorphId, PartId};
use throng::{
    Anchor, CharacterId, EmitterId, HandleKind, Light, LightId, ModelId, Play, Scene, SceneError, Spawn, Steering,
    Transform,
};

use crate::{HAND, Stage};

fn lamp() -> Light {
    Light::point(Vec3::Y, 5.0)
}

/// Numbers that no handle has. Some name slots that are free, in use or past the end, and some have a live serial number.
fn never_given_out(live: u64) -> [u64; 7] {
    [0, 1, 2, (1 << 24) - 1, u64::MAX, live | ((1 << 24) - 1), live ^ (1 << 63)]
}

#[track_caller]
fn assert_all_stale(kind: HandleKind, errors: impl IntoIterator<Item = Option<SceneError>>) {
    for (call, error) in errors.into_iter().enumerate() {
        assert_eq!(error, Some(SceneError::StaleHandle { kind }), "call {call}");
    }
}

#[test]
fn every_handle_comes_back_from_its_bits() {
    let Stage { mut scene, model, hero, other, .. } = Stage::new();
    let light = scene.add_light(lamp()).unwrap();
    let emitter = scene.add_emitter(Emitter::at(Vec3::X)).unwrap();
    assert_eq!(scene.model_of(CharacterId::from_bits(hero.to_bits())), Ok(ModelId::from_bits(model.to_bits())));
    assert_eq!(scene.light(LightId::from_bits(light.to_bits())), Ok(lamp()));
    assert_eq!(scene.emitter(EmitterId::from_bits(emitter.to_bits())), Ok(&Emitter::at(Vec3::X)));
    let bits = [0, model.to_bits(), hero.to_bits(), other.to_bits(), light.to_bits(), emitter.to_bits()];
    assert_eq!(std::collections::BTreeSet::from(bits).len(), bits.len());
}

#[test]
fn any_other_number_is_a_stale_character_in_every_call() {
    let stage = Stage::new();
    let graph = stage.graph();
    let ik = stage.ik();
    let Stage { mut scene, model, hero, other, .. } = stage;
    let light = scene.add_light(lamp()).unwrap();
    // This leaves slot 0 free, which is the slot that the number 0 names.
    scene.despawn(other).unwrap();
    let others = [other.to_bits(), model.to_bits(), light.to_bits()];
    for bits in never_given_out(hero.to_bits()).into_iter().chain(others) {
        let id = CharacterId::from_bits(bits);
        assert!(!scene.contains(id));
        let errors = [
            scene.despawn(id).err(),
            scene.slot(id).err(),
            scene.model_of(id).err(),
            scene.transform(id).err(),
            scene.transform_age(id).err(),
            scene.set_transform(id, Transform::IDENTITY).err(),
            scene.set_transforms(&[id], &[Transform::IDENTITY]).err(),
            scene.set_transforms(&[id, hero], &[Transform::at(Vec3::X); 2]).err(),
            scene.set_position(id, Vec3::X).err(),
            scene.set_rotation(id, Quat::IDENTITY).err(),
            scene.set_scale(id, Vec3::ONE).err(),
            scene.set_tint(id, Vec3::ONE).err(),
            scene.set_material_tint(id, MaterialId::new(0), Vec3::ONE).err(),
            scene.set_part_hidden(id, PartId::new(0), true).err(),
            scene.set_hidden(id, true).err(),
            scene.set_morph(id, MorphId::new(0), Some(1.0)).err(),
            scene.play(id, Play::new(ClipId::new(0))).err(),
            scene.stop(id).err(),
            scene.pause(id).err(),
            scene.resume(id).err(),
            scene.seek(id, 1.0).err(),
            scene.set_speed(id, 1.0).err(),
            scene.set_looping(id, true).err(),
            scene.playback(id).err(),
            scene.start_graph(id, &graph, 0.0).err(),
            scene.graph(id).err(),
            scene.set_float(id, "lean", 1.0).err(),
            scene.bool(id, "armed").err(),
            scene.parameter_index(id, "lean").err(),
            scene.set_ik(id, Some(&ik)).err(),
            scene.ik(id).err(),
            scene.aim(id, "reach", Aim::at(Vec3::X)).err(),
            scene.goal_aim(id, "reach").err(),
            scene.supply_pose(id, &[], 1.0).err(),
            scene.supplied_pose(id).err(),
            scene.pose(id).err(),
            scene.joint_transform(id, HAND).err(),
            scene.steer(id, Steering::velocity(Vec3::X)).err(),
            scene.stop_steering(id).err(),
            scene.attach(id, hero, HAND, Transform::IDENTITY).err(),
            scene.attach(hero, id, HAND, Transform::IDENTITY).err(),
            scene.detach(id, Transform::IDENTITY).err(),
            scene.wear(id, hero).err(),
            scene.wear(hero, id).err(),
            scene.add_body(id, Body::default()).err(),
            scene.remove_body(id).err(),
            scene.set_force(id, Vec3::X, Vec3::X).err(),
            scene.set_velocity(id, Vec3::X, Vec3::X).err(),
            scene.apply_impulse(id, Vec3::X, Vec3::X).err(),
            scene.attach_light(light, id, HAND).err(),
            scene.lights_of(id).err(),
            scene.add_emitter_on(Emitter::default(), Anchor::Character(id)).err(),
            scene.add_emitter_on(Emitter::default(), Anchor::Joint(id, HAND)).err(),
            scene.read_joint(id, HAND).err(),
            scene.read_states(id).err(),
            scene.read_transforms(&[hero, id]).err(),
            scene.read_bodies(&[id]).err(),
        ];
        assert_all_stale(HandleKind::Character, errors);
    }
    assert_eq!((scene.character_count(), scene.transform(hero)), (1, Ok(Transform::IDENTITY)));
}

#[test]
fn any_other_number_is_a_stale_model_light_or_emitter_in_every_call() {
    let Stage { mut scene, model, hero, other, .. } = Stage::new();
    let light = scene.add_light(lamp()).unwrap();
    let emitter = scene.add_emitter(Emitter::default()).unwrap();
    // All of these are in slot 0 of their own kind.
    let live = [model.to_bits(), other.to_bits(), light.to_bits(), emitter.to_bits()];
    let all_but = |own: u64| never_given_out(own).into_iter().chain(live.into_iter().filter(move |&bits| bits != own));

    for id in all_but(model.to_bits()).map(ModelId::from_bits) {
        let marker = Anchor::Marker { model: id, name: "step".into(), joint: None, range_m: 9.0 };
        let errors = [
            scene.model(id).err(),
            scene.remove_model(id).err(),
            scene.spawn(id, Spawn::at(Vec3::X)).err(),
            scene.add_emitter_on(Emitter::default(), marker).err(),
        ];
        assert_all_stale(HandleKind::Model, errors);
    }
    for id in all_but(light.to_bits()).map(LightId::from_bits) {
        let errors = [
            scene.light(id).err(),
            scene.set_light(id, lamp()).err(),
            scene.attach_light(id, hero, HAND).err(),
            scene.detach_light(id).err(),
            scene.remove_light(id).err(),
        ];
        assert_all_stale(HandleKind::Light, errors);
    }
    for id in all_but(emitter.to_bits()).map(EmitterId::from_bits) {
        let errors = [
            scene.emitter(id).err(),
            scene.set_emitter(id, Emitter::default()).err(),
            scene.burst(id, 1).err(),
            scene.remove_emitter(id).err(),
        ];
        assert_all_stale(HandleKind::Emitter, errors);
    }
    assert!(scene.model(model).is_ok() && scene.light(light).is_ok() && scene.emitter(emitter).is_ok());
}

/// The test runs itself twice as a child process: once to save a handle, and once to load it after the very same calls.
#[test]
fn a_handle_that_another_run_has_saved_is_stale() {
    const SAVED: &str = "THRONG_TEST_SAVED_LIGHT";
    if let Ok(saved) = std::env::var(SAVED) {
        let mut scene = Scene::default();
        let light = scene.add_light(lamp()).unwrap();
        assert_all_stale(HandleKind::Light, [scene.light(LightId::from_bits(saved.parse().unwrap())).err()]);
        println!("saved<{}>", light.to_bits());
        return;
    }
    let mut saved = String::from("0");
    for _ in 0..2 {
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "handles::a_handle_that_another_run_has_saved_is_stale", "--nocapture"])
            .env(SAVED, &saved)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8(output.stdout).unwrap();
        saved = printed.split(['<', '>']).nth(1).unwrap().to_owned();
    }
}
