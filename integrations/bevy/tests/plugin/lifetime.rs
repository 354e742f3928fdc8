//! Starting, despawning and stopping.

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy_throng::ThrongStats;
use bevy_throng::prelude::*;
use bevy_throng::throng::MemoryUse;

use crate::picture;
use crate::props::{Drawer, GREEN};
use crate::runner::{alone, on_stage};
use crate::stage::{Stage, plugin};

/// What is in use, and all that has been taken from the driver.
fn memory(stage: &mut Stage) -> (MemoryUse, u64) {
    stage.run(8);
    let stats = stage.world().resource::<ThrongStats>();
    (stats.memory, stats.device_memory_bytes)
}

fn large_crowd(stage: &mut Stage) -> Entity {
    let (model, graph) = (stage.built_in_character(), stage.load(built_in::LOCOMOTION));
    let place = |index: u32| vec3((index % 200) as f32 - 100.0, 0.0, -((index / 200) as f32));
    let members = (0..20_000).map(|index| Member::at(place(index)).tinted(GREEN).walking(Vec3::Z));
    stage.crowd(Crowd::new(model, members).with_graph(graph))
}

#[test]
fn despawning_returns_the_memory() {
    on_stage(|stage| {
        stage.flood();
        stage.camera(vec3(0.0, 3.0, 6.0), vec3(0.0, 0.0, 2.0));
        let (before, _) = memory(stage);
        let of_crowds = |memory: MemoryUse| memory.characters + memory.poses + memory.models;
        let mut totals = Vec::new();
        for _ in 0..2 {
            let crowd = large_crowd(stage);
            assert!(stage.picture("large crowd").mostly(picture::GREEN).len() > 200);
            let (with, total_with) = memory(stage);
            stage.world().despawn(crowd);
            let (after, total_after) = memory(stage);
            assert_eq!(stage.picture("despawned").mostly(picture::GREEN).len(), 0);
            assert_eq!(stage.scene().character_count(), 0);
            let report = format!("{before:?}, then {with:?} of {total_with}, then {after:?} of {total_after}");
            assert!(of_crowds(before) < 1 << 20 && of_crowds(with) > 50 << 20, "{report}");
            assert!(of_crowds(after) <= of_crowds(before) + (1 << 16) && total_after < total_with / 2, "{report}");
            totals.push(total_after);
        }
        assert!(totals[1] <= totals[0], "{totals:?}");
    });
}

#[test]
fn a_frame_uploads_no_more_for_a_large_crowd_than_for_a_small_one() {
    on_stage(|stage| {
        stage.camera(vec3(0.0, 3.0, 6.0), vec3(0.0, 0.0, 5.0));
        let upload = |stage: &mut Stage| {
            stage.picture("uploads");
            stage.world().resource::<ThrongStats>().upload_bytes
        };
        let (model, graph) = (stage.built_in_character(), stage.load(built_in::LOCOMOTION));
        let small = stage.crowd(Crowd::new(model, [Member::at(Vec3::ZERO).walking(Vec3::Z)]).with_graph(graph));
        let few = upload(stage);
        stage.world().despawn(small);
        large_crowd(stage);
        let many = upload(stage);
        assert!(few > 0 && many < few + 1024, "{few} and {many} bytes");
    });
}

#[test]
fn removing_or_replacing_the_component_takes_only_that_crowds_characters() {
    on_stage(|stage| {
        let model = stage.cube_model();
        let crowd = |count| Crowd::new(model.clone(), vec![Member::at(Vec3::X); count]);
        let [first, second] = [3, 5].map(|count| stage.crowd(crowd(count)));
        stage.insert(first, (crowd(2), Transform::from_xyz(0.0, 0.0, 7.0)));
        stage.run(1);
        let id = stage.members(first)[0];
        assert_eq!(stage.scene().character_count(), 7);
        assert_eq!(stage.scene().position(id).unwrap().to_bevy(), vec3(1.0, 0.0, 7.0));
        stage.world().entity_mut(second).remove::<Crowd>();
        stage.run(1);
        assert_eq!(stage.scene().character_count(), 2);
        assert!(stage.world().get::<CrowdMembers>(second).is_none());
    });
}

#[test]
fn an_app_without_pipelined_rendering_draws_and_can_be_dropped_with_frames_in_flight() {
    alone(|_| {
        let mut stage = Stage::new(|app, bevy| {
            app.add_plugins(bevy.disable::<PipelinedRenderingPlugin>().add_before::<RenderPlugin>(plugin()));
            assert!(app.world().contains_resource::<Assets<CrowdModel>>());
        });
        stage.flood();
        stage.camera(vec3(0.0, 0.0, 5.0), Vec3::ZERO);
        stage.cube(Drawer::Throng, GREEN, Transform::IDENTITY);
        assert!(stage.picture("not pipelined").mostly(picture::GREEN).len() > 500);
        stage.app.update();
        stage.app.update();
    });
}

#[test]
fn adding_the_plugin_after_bevys_is_an_error_that_shows_the_mend() {
    alone(|_| {
        let mut stage = Stage::new(|app, bevy| _ = app.add_plugins((bevy, plugin())));
        stage.expect_error("add ThrongPlugin before DefaultPlugins");
    });
}
