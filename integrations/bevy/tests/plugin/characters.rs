//! Characters with entities, joints, time, events and diagnostics.

use bevy::diagnostic::{DiagnosticPath, DiagnosticsStore};
use bevy::prelude::*;
use bevy_throng::diagnostics;
use bevy_throng::prelude::*;
use bevy_throng::throng::EventKind;
use bevy_throng::throng::graph::GraphDesc;

use crate::picture::{self, is_mostly, pixel_of};
use crate::props::{Drawer, GREEN};
use crate::runner::on_stage;
use crate::stage::{STEP, Stage};

fn place_of(stage: &mut Stage, entity: Entity) -> Vec3 {
    stage.world().get::<GlobalTransform>(entity).unwrap().translation()
}

/// A crowd of one, who walks along +Z at 1 m/s.
fn walker(stage: &mut Stage) -> Entity {
    let (model, graph) = (stage.built_in_character(), stage.load(built_in::LOCOMOTION));
    stage.crowd(Crowd::new(model, [Member::at(Vec3::X).walking(Vec3::Z)]).with_graph(graph))
}

#[test]
fn an_entity_drives_a_character_through_its_parent() {
    on_stage(|stage| {
        stage.flood();
        let camera = stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        let crowd = stage.cube(Drawer::Throng, GREEN, Transform::IDENTITY);
        let parent = stage.spawn((Transform::from_xyz(-2.0, 0.0, 0.0), Visibility::default()));
        let driver = stage.spawn((Character::driving((crowd, 0)), Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(parent)));
        stage.run(1);
        stage.insert(parent, Transform::from_xyz(2.0, 0.0, 0.0));
        stage.run(1);
        let id = stage.world().get::<Character>(driver).unwrap().id().unwrap();
        assert_eq!(stage.scene().position(id).unwrap().to_bevy(), vec3(2.0, 1.0, 0.0));
        let picture = stage.picture("driven");
        let mut is_green = |place| is_mostly(picture::GREEN, picture.at(pixel_of(stage.world(), camera, place)));
        assert!(is_green(vec3(2.0, 1.0, 0.0)) && !is_green(Vec3::ZERO));
    });
}

#[test]
fn an_entity_follows_a_steered_character_at_the_pace_of_virtual_time() {
    on_stage(|stage| {
        let crowd = walker(stage);
        let follower = stage.spawn(Character::following((crowd, 0)));
        for (speed, is_paused) in [(1.0, false), (2.0, false), (2.0, true)] {
            let mut time = stage.world().resource_mut::<Time<Virtual>>();
            time.set_relative_speed(speed);
            if is_paused {
                time.pause();
            }
            stage.run(12);
            let before = place_of(stage, follower);
            stage.run(20);
            let moved = place_of(stage, follower) - before;
            let expected = if is_paused { 0.0 } else { 20.0 * speed * STEP.as_secs_f32() };
            // A result may arrive a frame earlier or later.
            assert!(moved.distance(Vec3::Z * expected) <= 0.11 * expected, "it moved by {moved}, not {expected} m");
            assert!((before.x - 1.0).abs() < 1e-3, "{before}");
        }
    });
}

#[test]
fn an_entity_hangs_exactly_on_the_joint_of_a_character_that_plays_a_clip() {
    on_stage(|stage| {
        let model = stage.built_in_character();
        let crowd = stage.crowd(Crowd::new(model, [Member::at(Vec3::ZERO)]).playing("Run"));
        let driver = stage.spawn((Character::driving((crowd, 0)), Transform::from_xyz(5.0, 0.0, 0.0)));
        let offset = Transform::from_xyz(0.0, 0.1, 0.0);
        let torch = stage.spawn((OnJoint::new(driver, "RightHand").with_offset(offset), ChildOf(driver)));
        let (id, mut places) = (stage.members(crowd)[0], Vec::new());
        for _ in 0..5 {
            stage.run(1);
            let scene = stage.scene();
            let hand = scene.model(scene.model_of(id).unwrap()).unwrap().model().joint("RightHand").unwrap();
            let expected = scene.joint_transform(id, hand).unwrap().to_bevy().transform_point3(offset.translation);
            let place = *places.push_mut(place_of(stage, torch));
            assert!(place.distance(expected) < 1e-4 && (place.x - 5.0).abs() < 1.0, "{place} and {expected}");
        }
        assert!(places[0].distance(places[4]) > 0.05, "the hand stays at {}", places[0]);
    });
}

#[test]
fn an_entity_on_a_joint_keeps_up_with_a_character_that_runs_a_graph() {
    on_stage(|stage| {
        let crowd = walker(stage);
        let follower = stage.spawn(Character::following((crowd, 0)));
        let hat = stage.spawn(OnJoint::new(follower, "Head"));
        let assert_on_head = |stage: &mut Stage| {
            let (head, feet) = (place_of(stage, hat), place_of(stage, follower));
            assert!(feet.z > 0.5 && head.distance(feet + Vec3::Y * 1.55) < 0.2, "{head} above {feet}");
        };
        stage.run(25);
        assert_on_head(stage);

        let id = stage.members(crowd)[0];
        stage.scene().stop_steering(id).unwrap();
        stage.insert(follower, Character::driving(id));
        for _ in 0..10 {
            stage.world().get_mut::<Transform>(follower).unwrap().translation.z += 1.0;
            stage.run(1);
        }
        assert_on_head(stage);
    });
}

#[test]
fn an_unknown_joint_clip_or_member_is_an_error_that_names_it() {
    on_stage(|stage| {
        let crowd = walker(stage);
        let character = stage.spawn(Character::following((crowd, 0)));
        let model = stage.built_in_character();
        let hat = stage.spawn(OnJoint::new(character, "Haed"));
        stage.expect_error("Haed");
        stage.world().despawn(hat);
        stage.run(2);
        stage.errors.clear();
        stage.spawn(Crowd::new(model, [Member::at(Vec3::ZERO)]).playing("Wlak"));
        stage.expect_error("Wlak");
        stage.insert(character, Character::following((crowd, 7)));
        stage.expect_error("member 7");
        assert_eq!(stage.scene().character_count(), 1);
    });
}

#[test]
fn events_arrive_as_messages_that_name_the_crowd_and_the_entity() {
    on_stage(|stage| {
        let graph = r#"version = 1
            markers = [{ name = "step", clip = "Walk", time_s = 0.3 }]
            layers = [{ name = "body", states = [{ name = "walk", clip = "Walk" }] }]"#;
        let graph = stage.world().add_asset(CrowdGraph(GraphDesc::from_toml(graph).unwrap()));
        let model = stage.built_in_character();
        let crowd = stage.crowd(Crowd::new(model, [Vec3::ZERO, Vec3::X].map(Member::at)).with_graph(graph));
        let second = stage.spawn(Character::following((crowd, 1)));
        stage.run(30);
        for (character, entity) in stage.members(crowd).into_iter().zip([None, Some(second)]) {
            let step =
                stage.events.iter().rfind(|it| it.character == character && it.kind == EventKind::Marker).unwrap();
            assert_eq!((&*step.name, step.crowd, step.entity), ("step", Some(crowd), entity));
        }
    });
}

#[test]
fn counts_and_times_are_among_bevys_diagnostics() {
    on_stage(|stage| {
        stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        let model = stage.cube_model();
        stage.crowd(Crowd::new(model, [Vec3::X, Vec3::NEG_X, Vec3::Z * 20.0].map(Member::at)));
        stage.picture("diagnostics");
        let store = stage.world().resource::<DiagnosticsStore>();
        let value = |path| store.get(&path).and_then(|it| it.value()).unwrap_or_else(|| panic!("{path} has no value"));
        assert_eq!([diagnostics::CHARACTERS, diagnostics::VISIBLE].map(value), [3.0, 2.0]);
        let pass = value(DiagnosticPath::new("throng/pass/gbuffer"));
        assert!(pass > 0.0 && value(diagnostics::DEVICE_TIME) > pass);
        assert!(value(diagnostics::HOST_TIME) > 0.0 && value(diagnostics::MEMORY) > 0.0);
    });
}

#[test]
fn hiding_a_character_s_entity_hides_it_even_while_its_crowd_is_shown_again() {
    on_stage(|stage| {
        let model = stage.cube_model();
        let crowd = stage.crowd(Crowd::new(model, [Member::at(Vec3::ZERO), Member::at(Vec3::X)]));
        let (hero, members) = (stage.spawn(Character::following((crowd, 0))), stage.members(crowd));
        let mut hidden_after = |entity, visibility: Visibility| {
            stage.insert(entity, visibility);
            stage.run(2);
            [0, 1].map(|index| stage.scene().is_hidden(members[index]).unwrap())
        };
        assert_eq!(hidden_after(hero, Visibility::Hidden), [true, false]);
        assert_eq!(hidden_after(crowd, Visibility::Hidden), [true, true]);
        assert_eq!(hidden_after(crowd, Visibility::Inherited), [true, false]);
        assert_eq!(hidden_after(hero, Visibility::Inherited), [false, false]);
    });
}
