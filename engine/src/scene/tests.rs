use std::time::Duration;

use glam::{Quat, Vec3, vec3};

use super::*;
use crate::model::{ClipId, MorphId};
use crate::{PreparedModel, Transform, fixtures};

const SLIDE: ClipId = ClipId::new(0);

/// Room for 10 characters, and a model whose clip lasts 2 s.
fn scene() -> (Scene, ModelId) {
    let mut scene = Scene::with_limits(SceneLimits::of(10));
    let model = scene.add_model(&PreparedModel::new(&fixtures::slider()).unwrap()).unwrap();
    (scene, model)
}

fn playing(play: Play) -> (Scene, CharacterId) {
    let (mut scene, model) = scene();
    let character = scene.spawn(model, Spawn::at(Vec3::ZERO).playing(play)).unwrap();
    (scene, character)
}

#[track_caller]
fn assert_time_after(scene: &mut Scene, character: CharacterId, seconds: f64, expected_s: f32) {
    scene.advance(Duration::from_secs_f64(seconds));
    let time_s = scene.playback(character).unwrap().time_s;
    assert!((time_s - expected_s).abs() < 1e-4, "at {time_s} s instead of {expected_s}");
}

#[test]
fn a_clip_loops_from_its_phase_at_its_speed() {
    let (mut scene, character) = playing(Play::new(SLIDE).phase(0.25).speed(2.0));
    assert_time_after(&mut scene, character, 0.5, 1.5);
    assert_time_after(&mut scene, character, 0.5, 0.5);
    scene.set_speed(character, -1.0).unwrap();
    assert_time_after(&mut scene, character, 0.75, 1.75);
}

#[test]
fn a_week_of_uptime_plays_like_the_first_second() {
    let (mut scene, character) = playing(Play::new(SLIDE));
    assert_time_after(&mut scene, character, 7.0 * 86_400.0 + 0.5, 0.5);
    assert_time_after(&mut scene, character, 0.001, 0.501);
}

#[test]
fn a_clip_that_plays_once_holds_either_end() {
    for (speed, middle_s, end_s) in [(1.0, 1.5, 2.0), (-1.0, 0.5, 0.0)] {
        let (mut scene, character) = playing(Play::new(SLIDE).once().speed(speed));
        assert_time_after(&mut scene, character, 1.5, middle_s);
        assert!(!scene.playback(character).unwrap().finished);
        assert_time_after(&mut scene, character, 0.5, end_s);
        assert_time_after(&mut scene, character, 1000.3, end_s);
        assert!(scene.playback(character).unwrap().finished);
        scene.set_speed(character, -speed).unwrap();
        assert_time_after(&mut scene, character, 0.5, middle_s);
    }
}

#[test]
fn pause_seek_resume_and_stop() {
    let (mut scene, character) = playing(Play::new(SLIDE));
    assert_time_after(&mut scene, character, 0.3, 0.3);
    scene.pause(character).unwrap();
    assert_time_after(&mut scene, character, 5.0, 0.3);
    scene.seek(character, -0.5).unwrap();
    assert_time_after(&mut scene, character, 1.0, 1.5);
    scene.set_looping(character, false).unwrap();
    scene.resume(character).unwrap();
    assert_time_after(&mut scene, character, 1.0, 2.0);
    assert_eq!(scene.pose(character).unwrap().model_from_joint[0].translation.x, 4.0);
    scene.stop(character).unwrap();
    assert_eq!(scene.playback(character).unwrap().clip, None);
    assert_eq!(scene.pose(character).unwrap().model_from_joint[0].translation.x, 0.0);
}

#[test]
fn a_stale_or_foreign_handle_is_an_error_and_never_another_character() {
    let ((mut scene, model), (other, foreign)) = (scene(), playing(Play::new(SLIDE)));
    let first = scene.spawn_many(model, [Spawn::at(Vec3::X); 2]).unwrap()[0];
    scene.despawn(first).unwrap();
    let second = scene.spawn(model, Spawn::at(Vec3::Y)).unwrap();
    assert_eq!(first.0.slot(), second.0.slot());
    for handle in [first, foreign] {
        let stale = Err(SceneError::StaleHandle { kind: HandleKind::Character });
        assert_eq!(scene.set_position(handle, Vec3::Z), stale);
        assert_eq!(scene.set_transforms(&[handle], &[Transform::IDENTITY]), stale);
        assert_eq!(scene.despawn(handle), stale);
    }
    assert_eq!(scene.transform(second).unwrap().position, Vec3::Y);
    assert!(other.model(model).is_err());

    scene.remove_model(model).unwrap();
    assert_eq!((scene.character_count(), scene.contains(second)), (0, false));
    assert_eq!(scene.spawn(model, Spawn::at(Vec3::X)), Err(SceneError::StaleHandle { kind: HandleKind::Model }));
}

#[test]
fn a_refused_bulk_call_changes_nothing() {
    let (mut scene, model) = scene();
    let characters = scene.spawn_many(model, [Spawn::at(Vec3::X); 3]).unwrap();
    assert_eq!(
        scene.spawn_many(model, std::iter::repeat(Spawn::at(Vec3::X))).unwrap_err(),
        SceneError::Full { wanted: usize::MAX, limit: 10 }
    );
    assert!(scene.spawn_many(model, (0..8).filter(|_| true).map(|_| Spawn::at(Vec3::X))).is_err());
    assert!(scene.spawn_many(model, [Spawn::at(Vec3::X), Spawn::at(Vec3::NAN)]).is_err());
    assert!(scene.set_transforms(&characters, &[Vec3::Y, Vec3::Y, Vec3::INFINITY].map(Transform::at)).is_err());
    assert!(scene.set_transforms(&characters, &[Transform::IDENTITY]).is_err());
    assert_eq!((scene.character_count(), scene.transform(characters[0]).unwrap().position), (3, Vec3::X));
}

#[test]
fn bulk_moves_work_in_any_order_and_normalise_rotations() {
    let (mut scene, model) = scene();
    let mut characters = scene.spawn_many(model, [Spawn::at(Vec3::ZERO); 3]).unwrap();
    for rotation in [Quat::IDENTITY, Quat::from_xyzw(0.0, 0.0, 0.0, 3.0)] {
        for _ in 0..2 {
            characters.reverse();
            scene.set_transforms(&characters, &Vec3::AXES.map(|at| Transform::at(at).with_rotation(rotation))).unwrap();
            assert_eq!([0, 1, 2].map(|at| scene.transform(characters[at]).unwrap()), Vec3::AXES.map(Transform::at));
        }
    }
}

#[test]
fn bad_values_are_named() {
    let (mut scene, character) = playing(Play::new(SLIDE));
    let emitter = crate::effect::Emitter { lifetime_s: (-1.0).into(), ..Default::default() };
    let cases = [
        (scene.set_scale(character, vec3(1.0, -1.0, 1.0)), "scale must be positive"),
        (scene.set_rotation(character, Quat::from_array([0.0; 4])), "rotation must be"),
        (scene.set_tint(character, Vec3::splat(2.0)), "tint must be from 0 to 1"),
        (scene.set_speed(character, f32::NAN), "speed must be finite, but is NaN"),
        (scene.play(character, Play::new(ClipId::new(3))), "cube has no clip 3; it has 1"),
        (scene.set_morph(character, MorphId::new(0), Some(0.5)), "cube has no morph 0; it has 0"),
        (scene.add_emitter(emitter).map(drop), "lifetime_s must be"),
        (
            scene.add_model(&PreparedModel::new(&fixtures::tangle(12_000, 1)).unwrap()).map(drop),
            "tangle is too large for this device",
        ),
    ];
    for (outcome, expected) in cases {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_scene_is_empty_until_it_has_something_to_draw() {
    let (mut scene, model) = scene();
    assert!(scene.is_empty());
    let character = scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
    assert!(!scene.is_empty());
    scene.despawn(character).unwrap();
    assert!(scene.is_empty());
    scene.environment.ground = Some(Ground::new(1.0));
    assert!(!scene.is_empty());
}
