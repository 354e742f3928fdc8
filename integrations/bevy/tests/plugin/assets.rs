//! Models, wardrobes, graphs and levels through the asset server, with files that change.

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_throng::prelude::*;
use bevy_throng::throng::EventKind;
use bevy_throng::throng::navigation::{Destination, Group, Order, Walking};

use crate::picture::{self, is_mostly};
use crate::props::{GREEN, RED, block, mtl, obj};
use crate::runner::on_stage;
use crate::stage::Stage;
use crate::validation;

/// Rewrites a file, and waits until the crowd has been spawned afresh.
fn rewrite(stage: &mut Stage, crowd: Entity, file: &str, contents: String) {
    let old = stage.members(crowd);
    stage.write(file, contents);
    stage.run_until("a reload", |stage| stage.members(crowd) != old);
    assert_eq!(stage.scene().character_count(), old.len());
}

fn assert_middle_is(stage: &mut Stage, channel: usize) {
    let color = stage.picture("reloading").at(uvec2(80, 60));
    assert!(is_mostly(channel, color), "{color}");
}

#[test]
fn a_model_is_reloaded_when_it_or_its_material_changes() {
    on_stage(|stage| {
        stage.flood();
        stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        stage.write("crate.mtl", mtl(RED));
        stage.write("crate.obj", obj(Some("crate.mtl"), &[Transform::IDENTITY]));
        settle_files(stage);
        let model = stage.load("crate.obj");
        let crowd = stage.crowd(Crowd::new(model, [Member::at(Vec3::ZERO)]));
        assert_middle_is(stage, picture::RED);
        rewrite(stage, crowd, "crate.mtl", mtl(GREEN));
        assert_middle_is(stage, picture::GREEN);
        rewrite(stage, crowd, "crate.obj", obj(Some("crate.mtl"), &[block(Vec3::ZERO, vec3(4.0, 1.0, 1.0))]));
        assert!(stage.picture("reloaded").bounds(picture::GREEN).width() > 70);
    });
}

/// Waits until the watcher has reported the files written so far, so that they do not count as changes later. It reports in
/// order, so a reload of a later file shows that.
fn settle_files(stage: &mut Stage) {
    let graph = |name: &str| format!("version = 1\nlayers = [{{ name = '{name}', states = [{{ name = 'rest' }}] }}]");
    stage.write("sentinel.graph.toml", graph("before"));
    let sentinel = stage.load::<CrowdGraph>("sentinel.graph.toml");
    for name in ["before", "after"] {
        stage.write("sentinel.graph.toml", graph(name));
        stage.run_until("the watcher", |stage| {
            stage
                .world()
                .resource::<Assets<CrowdGraph>>()
                .get(&sentinel)
                .is_some_and(|it| format!("{it:?}").contains(name))
        });
    }
}

#[test]
fn a_wardrobe_is_reloaded_when_a_file_that_it_names_changes() {
    on_stage(|stage| {
        stage.flood();
        stage.camera(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
        stage.write("coat.mtl", mtl(RED));
        stage.write("coat.obj", "o Coat\n".to_owned() + &obj(Some("coat.mtl"), &[Transform::IDENTITY]));
        let slots = "slots = [{ name = 'top', choices = [{ name = 'coat', parts = 'Coat' }] }]";
        stage.write("town.toml", format!("version = 1\nfiles = ['coat.obj']\n{slots}"));
        settle_files(stage);
        let model = stage.load("town.toml");
        let crowd = stage.crowd(Crowd::new(model, [Member::at(Vec3::ZERO)]));
        assert_middle_is(stage, picture::RED);
        rewrite(stage, crowd, "coat.mtl", mtl(GREEN));
        assert_middle_is(stage, picture::GREEN);
        let id = stage.members(crowd)[0];
        assert!(stage.scene().choice(id, "top").is_ok());
    });
}

#[test]
fn the_built_in_population_has_many_looks() {
    on_stage(|stage| {
        let (model, graph) = (stage.load(built_in::POPULATION), stage.load(built_in::LOCOMOTION));
        let crowd = stage.crowd(Crowd::new(model, [Member::at(Vec3::ZERO); 20]).with_graph(graph));
        let looks = stage.members(crowd).into_iter().map(|id| stage.scene().look(id).unwrap());
        assert!(std::collections::HashSet::<_>::from_iter(looks).len() > 15);
    });
}

#[test]
fn a_graph_is_reloaded_in_place_and_a_wrong_one_leaves_the_old() {
    on_stage(|stage| {
        let graph = |clip: &str| {
            format!(
                "version = 1\nmarkers = [{{ name = '{clip}', clip = '{clip}', time_s = 0.1 }}]\n\
                 layers = [{{ name = 'body', states = [{{ name = 'go', clip = '{clip}' }}] }}]"
            )
        };
        let wait_for = |stage: &mut Stage, marker: &str| {
            stage.events.clear();
            stage.run_until(marker, |stage| stage.events.iter().any(|event| &*event.name == marker));
        };
        stage.write("go.toml", graph("Walk"));
        let (model, handle) = (stage.built_in_character(), stage.load("go.toml"));
        let crowd = stage.crowd(Crowd::new(model, [Member::at(Vec3::ZERO)]).with_graph(handle));
        let members = stage.members(crowd);
        wait_for(stage, "Walk");
        stage.write("go.toml", graph("Run"));
        wait_for(stage, "Run");
        stage.write("go.toml", graph("Fly"));
        stage.expect_error("Fly");
        wait_for(stage, "Run");
        assert_eq!(stage.members(crowd), members);
    });
}

/// A floor, and a wall across it with a door at this x.
fn rooms(door_x: f32) -> [Transform; 3] {
    let wall = |x: f32| block(vec3(x, 1.5, 0.0), vec3(10.0, 3.0, 0.4));
    [block(vec3(0.0, -0.1, 0.0), vec3(8.0, 0.2, 6.0)), wall(door_x - 5.75), wall(door_x + 5.75)]
}

/// Sends the crowd's one member to the other room, and returns the x at which it passed the wall.
fn cross(stage: &mut Stage, crowd: Entity) -> f32 {
    let (id, mut scene) = (stage.members(crowd)[0], stage.scene());
    let goal = scene.add_destination(Destination::point(vec3(0.0, 0.0, 2.0).to_throng())).unwrap();
    let group = scene.add_group(Group::new()).unwrap();
    scene.join(id, group, Walking::at(2.0)).unwrap();
    scene.order(group, Order::GoTo(goal)).unwrap();
    stage.events.clear();
    stage.run_until("the door", |stage| stage.scene().position(id).unwrap().z > 0.0);
    let x = stage.scene().position(id).unwrap().x;
    stage.run_until("arrival", |stage| {
        stage.events.iter().any(|it| it.kind == EventKind::Arrived && it.crowd == Some(crowd))
    });
    x
}

#[test]
fn a_crowd_waits_for_its_level_and_takes_another_route_once_that_is_reloaded() {
    on_stage(|stage| {
        stage.write("rooms.obj", obj(None, &rooms(2.5)));
        settle_files(stage);
        let (model, level) = (stage.cube_model(), stage.load("rooms.obj"));
        stage.world().insert_resource(ActiveLevel(level));
        let crowd = stage.crowd(Crowd::new(model, [Member::at(vec3(0.0, 0.0, -2.0))]));
        assert!(cross(stage, crowd) > 1.5);
        rewrite(stage, crowd, "rooms.obj", obj(None, &rooms(-2.5)));
        assert!(cross(stage, crowd) < -1.5);
    });
}

#[test]
fn a_level_can_be_made_of_bevys_meshes() {
    on_stage(|stage| {
        let cube = Mesh::from(Cuboid::from_length(1.0));
        let level = CrowdLevel::from_meshes(rooms(-2.5).map(|place| (&cube, place)), default()).unwrap();
        let (model, level) = (stage.cube_model(), stage.world().add_asset(level));
        stage.world().insert_resource(ActiveLevel(level));
        let crowd = stage.crowd(Crowd::new(model, [Member::at(vec3(0.0, 0.0, -2.0))]));
        assert!(cross(stage, crowd) < -1.5);
        stage.world().remove_resource::<ActiveLevel>();
        stage.run(1);
        assert!(stage.scene().level().is_none());
    });
}

#[test]
fn a_broken_file_or_one_that_names_a_file_outside_the_assets_is_refused() {
    on_stage(|stage| {
        stage.write("cut.glb", b"glTF\x02\0\0\0");
        stage.write("outside.toml", "version = 1\nfiles = ['../body.glb']");
        settle_files(stage);
        for (file, words) in [("cut.glb", "cut.glb"), ("outside.toml", "outside the folder of assets")] {
            let model = stage.load::<CrowdModel>(file);
            let state = |stage: &mut Stage| stage.world().resource::<AssetServer>().load_state(&model);
            stage.run_until("a refusal", |stage| state(stage).is_failed());
            let LoadState::Failed(error) = state(stage) else { unreachable!() };
            assert!(error.to_string().contains(words), "{error}");
            let mut logged = Vec::new();
            stage.run_until("the log", |_| {
                logged.extend(validation::take_complaints());
                !logged.is_empty()
            });
            assert!(logged.iter().all(|entry| entry.contains(file)), "{logged:?}");
        }
    });
}
