//! What tools are built on: the overlay, the statistics, and reading back a graph's states.

use std::sync::Arc;

use glam::{Vec2, vec2};

use super::*;
use crate::OverlayVertex;
use crate::animation::graph::{Graph, GraphDesc, Layer, Parameter, State, Transition};
use crate::model::Image;

#[test]
fn an_overlay_is_textured_clipped_and_blended_and_a_bad_one_is_refused() {
    validated(|rig| {
        rig.darken();
        let quad = |color| {
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| OverlayVertex { position_px: uv * 100.0, uv, color })
        };
        let (overlay, corners) = (&mut rig.scene.overlay, [0, 1, 2, 0, 2, 3]);
        overlay.set_atlas(Arc::new(Image::new("", 2, 1, vec![255, 0, 255, 255, 255, 255, 0, 255]))).unwrap();
        overlay.add(quad([200, 100, 50, 255]), &corners, [Vec2::ZERO, vec2(100.0, 60.0)]).unwrap();
        overlay.add(quad([0, 0, 0, 128]), &corners, [vec2(0.0, 40.0), vec2(100.0, 100.0)]).unwrap();
        assert!(overlay.add(quad([255; 4]), &[0, 1, 4], [Vec2::ZERO, Vec2::MAX]).is_err());
        assert!(overlay.set_atlas(Arc::new(Image::new("", 2, 2, vec![0; 4]))).is_err());
        let picture = rig.picture(&head_on());
        for ([x, y], wanted) in [([10, 10], [200, 0, 50]), ([90, 10], [200, 100, 0]), ([10, 70], [0; 3])] {
            assert_eq!(pixel(&picture, x, y), wanted);
        }
        assert!(pixel(&picture, 10, 50)[0].abs_diff(100) < 6, "{:?}", pixel(&picture, 10, 50));
        rig.scene.overlay.clear();
        assert_eq!(pixel(&rig.picture(&head_on()), 10, 10), [0; 3]);
    });
}

#[test]
fn the_lod_counts_add_up_to_those_drawn_and_memory_is_counted_by_its_purpose() {
    validated(|rig| {
        let empty = rig.draw(&street()).memory;
        let first = rig.scatter(3000, 60.0)[0];
        let (model, stats) = (rig.scene.model_of(first).unwrap(), rig.draw(&street()));
        let [(listed, counts)] = &stats.levels[..] else { panic!("{stats:?}") };
        assert_eq!((*listed, counts.iter().sum::<u32>()), (model, stats.visible - stats.between_pixels));
        assert!(counts.iter().filter(|&&count| count > 0).count() > 2, "{counts:?}");
        let used = stats.memory;
        assert!((3000 * 150..4096 * 200 + (1 << 20)).contains(&used.characters), "{used:?}");
        assert!(used.poses >= 16 * u64::from(stats.skinned_vertices) && used.models > empty.models + 100_000);
        assert_eq!((used.picture, used.physics), (empty.picture, empty.physics));

        rig.host.settings_mut().lod_error_px = 0.0;
        rig.scene.add_emitter(Default::default()).unwrap();
        let stats = rig.draw(&Camera::looking_at(vec3(0.0, 9.0, 0.1), Vec3::ZERO));
        assert_eq!(stats.levels[0].1[0], stats.visible);
        assert!(stats.memory.physics >= 16 << 18);
        rig.scene.remove_model(model).unwrap();
        assert_eq!(rig.draw(&street()).memory.models, empty.models);
    });
}

#[test]
fn a_new_scene_of_the_same_model_does_not_upload_it_again() {
    validated(|rig| {
        rig.scatter(1, 1.0);
        let (first, before) = (rig.draw(&street()), rig.host.read_picture().unwrap());
        let environment = std::mem::replace(&mut rig.scene, rig.host.renderer().new_scene()).environment;
        rig.scene.environment = environment;
        rig.scatter(1, 1.0);
        assert!(rig.draw(&street()).upload_bytes < first.upload_bytes / 20);
        assert_eq!(differing(&before, &rig.host.read_picture().unwrap(), 0), 0);
    });
}

#[test]
fn each_layer_s_state_comes_back_by_name() {
    validated(|rig| {
        let character = rig.scatter(1, 1.0)[0];
        assert!(rig.scene.read_states(character).is_err());
        let arm = Layer::new("arm").state(State::empty("rest")).state(State::clip("waving", "Wave"));
        let desc = GraphDesc::new()
            .parameter(Parameter::trigger("wave"))
            .layer(Layer::new("body").state(State::clip("walking", "Walk")));
        let graph = Graph::new(
            fixtures::character().model(),
            &desc.layer(arm.transition(Transition::new("rest", "waving").when("wave"))),
        );
        rig.scene.start_graph(character, &graph.unwrap(), 0.0).unwrap();
        for wanted in ["walking rest", "walking waving"] {
            let answer = rig.scene.read_states(character).unwrap();
            rig.tick();
            assert_eq!(answer.get().unwrap().unwrap().join(" "), wanted);
            rig.scene.trigger(character, "wave").unwrap();
        }
    });
}
