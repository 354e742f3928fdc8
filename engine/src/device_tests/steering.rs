//! Agents: the characters that the device steers.

use glam::{Quat, Vec3Swizzles};

use super::*;
use crate::Steering;
use crate::animation::graph::{Graph, GraphDesc, Layer, Parameter, State};
use crate::animation::ik::Ik;
use crate::passes::simulate::actors::reference;

#[cfg_attr(test, test)]
pub(super) fn each_tick_of_a_jostling_crowd_matches_the_cpu_reference() {
    validated(|rig| {
        let (characters, dice) = (rig.scatter(200, 6.0), &mut Dice(9));
        rig.scene.terrain = Some(fixtures::hills());
        rig.scene.set_position(characters[1], rig.scene.transform(characters[0]).unwrap().position).unwrap();
        for (at, &character) in characters.iter().enumerate() {
            let steering = if at % 3 == 0 {
                Steering::velocity(dice.vector() * 2.0)
            } else {
                Steering::goal(dice.vector() * 5.0, 3.0)
            };
            rig.scene.steer(character, steering.radius([0.3, 0.12, 0.0, 0.45][at % 4])).unwrap();
        }
        rig.scene.stop_steering(characters[7]).and(rig.scene.despawn(characters[8])).unwrap();
        rig.draw(&skywards());
        for tick in 1..=40 {
            let expected =
                reference::tick(&rig.download(|all| &all.scene.gpu.actors.agents)[..200], rig.scene.terrain.as_ref());
            rig.go_to(Duration::ZERO, tick, 60);
            rig.draw(&skywards());
            for (found, expected) in rig.download(|all| &all.scene.gpu.actors.agents).iter().zip(expected) {
                let same = found.position.abs_diff_eq(expected.position, 1e-5)
                    && found.heading.abs_diff_eq(expected.heading, 1e-4);
                assert!(
                    same && (found.speed_m_s - expected.speed_m_s).abs() < 1e-3,
                    "tick {tick}: {found:?} instead of {expected:?}"
                );
            }
        }
    });
}

#[test]
fn a_ring_crosses_to_its_goals_over_hills_and_keeps_apart() {
    validated(|rig| {
        let (characters, hills) = (rig.scatter(24, 1.0), fixtures::hills());
        rig.scene.terrain = Some(hills.clone());
        let start = |at: usize| Quat::from_rotation_y(at as f32 * std::f32::consts::TAU / 24.0) * Vec3::Z * 6.0;
        for (at, &character) in characters.iter().enumerate() {
            rig.scene
                .set_position(character, start(at))
                .and(rig.scene.steer(character, Steering::goal(-start(at), 1.5)))
                .unwrap();
        }
        let mut nearest = f32::MAX;
        for _ in 0..40 {
            rig.scene.advance(Duration::from_millis(500));
            let places: Vec<_> = rig.transforms(&characters).iter().map(|transform| transform.position).collect();
            assert!(places.iter().all(|&place| (place.y - hills.height_at(place)).abs() < 1e-4));
            let gaps =
                (0..24).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| places[a].xz().distance(places[b].xz()));
            nearest = gaps.fold(nearest, f32::min);
        }
        assert!(nearest > 0.5, "{nearest}");
        let ends = rig.transforms(&characters).into_iter().enumerate();
        ends.for_each(|(at, end)| assert!((end.position + start(at)).xz().length() < 0.3, "{at}: {}", end.position));
    });
}

#[test]
fn the_host_s_changes_touch_only_what_they_name() {
    validated(|rig| {
        let characters = rig.scatter(1, 0.0);
        let one = characters[0];
        rig.scene
            .set_transform(one, Transform::IDENTITY)
            .and(rig.scene.steer(one, Steering::velocity(Vec3::Z * 2.0).acceleration(1e4)))
            .unwrap();
        rig.scene.advance(Duration::from_millis(1008));
        rig.scene.set_tint(one, Vec3::X).and(rig.scene.set_scale(one, Vec3::splat(2.0))).unwrap();
        assert!(rig.transforms(&characters)[0].position.abs_diff_eq(Vec3::Z * 2.016, 1e-4));
        rig.scene.set_rotation(one, Quat::from_rotation_y(1.0)).and(rig.scene.stop_steering(one)).unwrap();
        rig.scene.advance(Duration::from_secs(1));
        let Transform { position, rotation, scale } = rig.transforms(&characters)[0];
        assert!(
            position.abs_diff_eq(Vec3::Z * 61.0 / 30.0, 1e-4)
                && rotation.abs_diff_eq(Quat::from_rotation_y(1.0), 1e-5)
                && scale.x == 2.0
        );

        let tilted = Transform::at(Vec3::X).with_rotation(Quat::from_rotation_x(1.0));
        rig.scene.set_transforms(&characters, &[tilted]).unwrap();
        assert_eq!((rig.transforms(&characters)[0], rig.scene.actors.count()), (tilted, 0));
    });
}

#[test]
fn a_walker_comes_into_view_from_afar_and_its_planted_foot_stays_put() {
    validated(|rig| {
        let (one, model) = (rig.scatter(1, 0.0)[0], fixtures::character().model());
        let gaits = State::blend_1d("move", "speed", [("Walk", 1.3), ("Run", 3.2)]).paced_by("speed");
        let graph = Graph::new(
            model,
            &GraphDesc::new().parameter(Parameter::speed("speed")).layer(Layer::new("base").state(gaits)),
        )
        .unwrap();
        rig.scene
            .set_transform(one, Transform::at(Vec3::X * -40.0).with_scale(1.1))
            .and(rig.scene.start_graph(one, &graph, 0.0))
            .unwrap();
        rig.scene.set_ik(one, Some(&Ik::new(model, [("feet", feet())]).unwrap())).unwrap();
        rig.scene.steer(one, Steering::velocity(Vec3::X * 4.0)).unwrap();
        assert_eq!(rig.draw(&street()).visible, 0);
        rig.scene.advance(Duration::from_secs(9));
        rig.scene.terrain = Some(fixtures::hills());
        for speed in [0.9, 1.43, 3.5] {
            rig.scene.steer(one, Steering::velocity(Vec3::X * speed).acceleration(100.0)).unwrap();
            let toe = |_| {
                rig.scene.advance(Duration::from_millis(25));
                let answer = rig.scene.read_joint(one, model.joint("LeftToes").unwrap()).unwrap();
                assert_eq!((rig.draw(&street()).ik_solves, rig.host.renderer().stats().visible), (1, 1));
                Vec3::from(answer.get().unwrap().unwrap().translation)
            };
            let path: Vec<_> = (0..56).map(toe).collect();
            let mut speeds: Vec<_> = path.windows(2).map(|pair| (pair[1] - pair[0]).xz().length() / 0.025).collect();
            speeds.sort_by(f32::total_cmp);
            // A foot is down for more than a fifth of the time.
            assert!(speeds[speeds.len() / 5] < 0.06 * speed, "{speed}: {speeds:?}");
        }
    });
}

#[test]
fn a_crowd_with_one_goal_comes_to_rest_apart_whatever_giant_walks_elsewhere() {
    validated(|rig| {
        let characters = rig.scatter(151, 12.0);
        characters.iter().for_each(|&character| rig.scene.steer(character, Steering::goal(Vec3::ZERO, 2.0)).unwrap());
        rig.scene.set_position(characters[150], Vec3::X * 500.0).unwrap();
        rig.scene.steer(characters[150], Steering::goal(Vec3::X * 503.0, 3.0).radius(5.0).turn_rate(0.5)).unwrap();
        let [_, _, before, after] = [(); 4].map(|()| {
            rig.scene.advance(Duration::from_secs(7));
            rig.transforms(&characters)
        });
        assert!(before.iter().zip(&after).all(|(a, b)| a.position.distance(b.position) < 1e-3));
        assert!((0..150).all(|a| (0..a).all(|b| after[a].position.distance(after[b].position) > 0.55)));
    });
}

#[test]
fn five_hundred_reach_their_five_hundred_places_through_those_that_stand_already() {
    validated(|rig| {
        rig.shrink();
        // There is no room to pass between two that stand, and some are slower than those that they must get past.
        let (characters, dice) = (rig.scatter(500, 15.0), &mut Dice(3));
        let place = |at: usize| vec3((at % 23) as f32 - 11.0, 0.0, (at / 23) as f32 - 11.0) * 0.75;
        for (at, &character) in characters.iter().enumerate() {
            rig.scene.steer(character, Steering::goal(place(at), 1.0 + 2.0 * dice.roll())).unwrap();
        }
        for _ in 0..6 {
            rig.scene.advance(Duration::from_secs(10));
            rig.draw(&skywards());
        }
        for (at, end) in rig.transforms(&characters).iter().enumerate() {
            assert!(end.position.distance(place(at)) < 0.3, "{at} is at {}, not {}", end.position, place(at));
        }
    });
}

#[test]
fn a_former_agent_is_in_nobody_s_way_but_an_agent_that_stands_still_is() {
    validated(|rig| {
        rig.shrink();
        let all = rig.scatter(4, 0.0);
        let (lying, standing, walkers) = (all[0], all[1], &all[2..]);
        for (lane, (&blocker, &walker)) in [0.0, 10.0].into_iter().zip([lying, standing].iter().zip(walkers)) {
            rig.scene.set_transform(blocker, Transform::at(vec3(lane, 0.0, 2.0))).unwrap();
            rig.scene.set_transform(walker, Transform::at(Vec3::X * lane)).unwrap();
            rig.scene.steer(blocker, Steering::velocity(Vec3::ZERO)).unwrap();
            rig.scene.steer(walker, Steering::velocity(Vec3::Z).acceleration(1e4)).unwrap();
        }
        rig.scene.stop_steering(lying).unwrap();
        rig.scene.advance(Duration::from_secs(4));
        let ends = rig.transforms(&all);
        assert_eq!(ends[0].position, Vec3::Z * 2.0);
        assert!(ends[2].position.abs_diff_eq(Vec3::Z * 4.0, 1e-4), "{}", ends[2].position);
        assert!((ends[3].position.x - 10.0).abs() > 0.4, "{}", ends[3].position);
    });
}

#[test]
fn a_scene_keeps_its_crowd_while_another_is_drawn_and_stops_paying_once_nobody_is_an_actor() {
    validated(|rig| {
        let characters = rig.scatter(1, 0.0);
        rig.scene.set_transform(characters[0], Transform::IDENTITY).unwrap();
        let plain = [(); 2].map(|()| rig.draw(&street()).dispatches)[1];
        rig.scene.steer(characters[0], Steering::velocity(Vec3::Z).acceleration(1e4)).unwrap();
        let mut menu = rig.host.renderer().new_scene();
        for seconds in [1.0, 2.0, 3.0] {
            rig.scene.advance(Duration::from_secs(1));
            assert!(rig.transforms(&characters)[0].position.abs_diff_eq(Vec3::Z * seconds, 1e-4));
            rig.host.draw(&mut menu, &street()).unwrap();
        }
        rig.scene
            .stop_steering(characters[0])
            .and(rig.scene.set_transform(characters[0], Transform::IDENTITY))
            .unwrap();
        assert_eq!([(); 2].map(|()| rig.draw(&street()).dispatches)[1], plain);
    });
}
