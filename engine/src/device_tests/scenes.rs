//! Several scenes on one renderer.

use super::*;
use crate::Antialiasing;
use crate::effect::{Body, Cloth, ClothDesc, Emitter};

/// A falling body, a flag in the wind and a fountain of particles, all of which only the device can follow.
fn physical_scene(wind: f32) -> Scene {
    let mut scene = Scene::new();
    scene.physics.wind = Vec3::X * wind;
    let model = scene.add_model(fixtures::character()).unwrap();
    let body = scene.spawn(model, Spawn::at(vec3(-1.0, 3.0, 0.0))).unwrap();
    scene.add_body(body, Body::default()).unwrap();
    let flag = scene.add_cloth(&Cloth::new(&ClothDesc::default(), Material::default(), None, None).unwrap()).unwrap();
    scene.spawn(flag, Spawn::at(vec3(1.0, 2.0, 0.0))).unwrap();
    scene.add_emitter(Emitter { rate_per_s: 300.0, lifetime_s: 9.0.into(), ..Emitter::at(Vec3::Y) }).unwrap();
    scene
}

/// Draws ten frames of each scene in turn, and returns the last picture of each.
fn last_pictures(rig: &mut Rig, scenes: &mut [Scene]) -> Vec<Picture> {
    let camera = Camera::looking_at(vec3(0.0, 2.0, 6.0), Vec3::Y * 1.5);
    let mut pictures = Vec::new();
    for _ in 0..10 {
        pictures.clear();
        for scene in &mut *scenes {
            scene.advance(Duration::from_millis(50));
            rig.host.draw(scene, &camera).unwrap();
            pictures.push(rig.host.read_picture().unwrap());
        }
    }
    pictures
}

#[test]
fn scenes_that_take_turns_keep_their_particles_bodies_cloth_and_history() {
    validated(|rig| {
        rig.host.settings_mut().antialiasing = Antialiasing::Temporal;
        let winds = [6.0, -6.0];
        let together = last_pictures(rig, &mut winds.map(physical_scene));
        let stats = rig.host.renderer().stats();
        assert!(stats.cloths == 1 && (145..=155).contains(&stats.particles), "{stats:?}");
        assert!(differing(&together[0], &together[1], 8) > 50);
        for (wind, together) in winds.into_iter().zip(&together) {
            let alone = last_pictures(rig, &mut [physical_scene(wind)]);
            assert_eq!(differing(&alone[0], together, 0), 0);
        }
    });
}

#[test]
fn a_change_of_scene_uploads_nothing_again_and_scenes_share_their_models() {
    validated(|rig| {
        rig.scatter(2000, 30.0);
        let alone = rig.draw(&street());
        let steady_bytes = rig.draw(&street()).upload_bytes;

        let mut other = Scene::new();
        let model = other.add_model(fixtures::character()).unwrap();
        other.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        rig.host.draw(&mut other, &street()).unwrap();
        let both = rig.host.finish().unwrap().clone();
        assert_eq!(both.visible, 1);
        assert!(both.memory.models < alone.memory.models * 11 / 10, "{:?} after {:?}", both.memory, alone.memory);
        assert_eq!(rig.draw(&street()).upload_bytes, steady_bytes);
    });
}

#[test]
fn the_memory_of_many_scenes_views_is_bounded_and_a_dropped_scene_s_is_returned() {
    validated(|rig| {
        let mut draw = |scene: &mut Scene| {
            // The second frame is recorded after the first has freed what it could.
            for _ in 0..2 {
                rig.host.draw(scene, &street()).unwrap();
                rig.host.finish().unwrap();
            }
            rig.host.renderer().stats().memory
        };
        let mut scenes = Vec::from_iter((0..12).map(|_| Scene::new()));
        let memory = Vec::from_iter(scenes.iter_mut().map(&mut draw));
        assert!(memory[3].picture > 3 * memory[0].picture);
        assert!(memory[11].picture < 5 * memory[0].picture, "{memory:?}");

        let model = scenes[0].add_model(fixtures::character()).unwrap();
        scenes[0].spawn_many(model, (0..10_000).map(|_| Spawn::at(Vec3::Y * 1e3))).unwrap();
        let crowded = draw(&mut scenes[0]);
        scenes.swap_remove(0);
        let after = draw(&mut scenes[0]);
        assert!(
            after.characters < memory[11].characters && after.models < crowded.models / 2,
            "{after:?} after {crowded:?}"
        );
    });
}
