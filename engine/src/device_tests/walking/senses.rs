//! What walkers know of each other, as graphs, IK and events show it.

use glam::{Vec3, vec3};
use throng_shaders::layout::{GraphValue, NO_ENEMY_M};

use super::{block_of, of_kind, spot};
use crate::device_tests::{Rig, validated};
use crate::fixtures::levels::{self, floor, wall};
use crate::fixtures::{self, Dice};
use crate::graph::{Graph, GraphDesc, Layer, Parameter, State, Transition};
use crate::ik::{Goal, Ik};
use crate::navigation::{Destination, Group, Zone};
use crate::{CharacterId, EventKind};

/// It strikes while an enemy is near.
pub(super) fn sensing_graph() -> Graph {
    let body = Layer::new("body")
        .state(State::clip("idle", "Idle"))
        .state(State::clip("strike", "Wave"))
        .transition(Transition::new("idle", "strike").when("enemy < 1.5"));
    let senses =
        [Parameter::enemy_distance("enemy"), Parameter::enemy_bearing("bearing"), Parameter::density("density")];
    let all = senses.into_iter().chain([
        Parameter::arrived("arrived"),
        Parameter::blocked("blocked"),
        Parameter::float("fear", 0.0),
    ]);
    let desc = all.fold(GraphDesc::new(), GraphDesc::parameter).marker("hit", "Wave", 0.3).layer(body);
    Graph::new(fixtures::character().model(), &desc).unwrap()
}

/// What the device has of a parameter, for each character.
pub(super) fn values(rig: &mut Rig, characters: &[CharacterId], name: &str) -> Vec<f32> {
    let all: Vec<GraphValue> = rig.download(|last| &last.scene.gpu.actors.graph_values);
    characters.iter().map(|&it| all[rig.scene.parameter_index(it, name).unwrap() as usize / 3].value).collect()
}

pub(super) fn start_all(rig: &mut Rig, characters: &[CharacterId], graph: &Graph) {
    characters.iter().for_each(|&character| rig.scene.start_graph(character, graph, 0.0).unwrap());
}

#[cfg_attr(test, test)]
pub(in crate::device_tests) fn each_senses_the_nearest_enemy_that_trying_everyone_finds() {
    validated(|rig| {
        let (model, graph, dice) = (rig.enter(levels::of(&[floor(30.0, 30.0)])), sensing_graph(), &mut Dice(1));
        let mut everyone = Vec::new();
        for team in [0, 1, 2, 31] {
            let places: Vec<_> = (0..50).map(|_| dice.vector().with_y(0.0) * 28.0).collect();
            everyone.extend(
                rig.muster(model, Group::new().team(team).sight(6.0), &places).1.into_iter().map(|it| (it, team)),
            );
        }
        let (characters, teams): (Vec<_>, Vec<_>) = everyone.into_iter().unzip();
        start_all(rig, &characters, &graph);
        rig.run_for(2.0);
        let places = rig.places(&characters);
        let sensed = values(rig, &characters, "enemy").into_iter().zip(values(rig, &characters, "bearing"));
        for (own, (distance_m, bearing_rad)) in sensed.enumerate() {
            let enemies =
                (0..places.len()).filter(|&other| teams[own] != 0 && ![0, teams[own]].contains(&teams[other]));
            let nearest_m = enemies
                .map(|other| places[own].distance(places[other]))
                .filter(|&it| it < 6.0)
                .fold(NO_ENEMY_M, f32::min);
            // Those who stand have turned to face it.
            assert!(
                (distance_m - nearest_m).abs() < 0.01 && bearing_rad.abs() < 0.02,
                "{distance_m} for {nearest_m}, at {bearing_rad}"
            );
        }
    });
}

#[test]
fn enemies_find_each_other_round_a_wall_look_at_each_other_and_are_named_in_events() {
    validated(|rig| {
        let (model, graph) =
            (rig.enter(levels::of(&[floor(8.0, 8.0), wall([-0.1, -3.0], [0.1, 3.0])])), sensing_graph());
        let [(red, reds), (_, blues)] =
            [(1, -0.5), (2, 0.5)].map(|(team, x)| rig.muster(model, Group::new().team(team), &[Vec3::X * x]));
        start_all(rig, &[reds[0], blues[0]], &graph);
        let person = fixtures::character().model();
        rig.scene
            .set_ik(reds[0], Some(&Ik::new(person, [("gaze", Goal::look_at("Head", Vec3::Z, 1.5))]).unwrap()))
            .unwrap();
        rig.scene.aim_at_enemy(reds[0], "gaze", 2.7).unwrap();
        let gaze_rise = |rig: &mut Rig| {
            let head = rig.scene.read_joint(reds[0], person.joint("Head").unwrap()).unwrap();
            let events = rig.run_for(0.2);
            (head.get().unwrap().unwrap().transform_vector3(Vec3::Z).normalize().y, events)
        };
        assert!(rig.run_for(1.0).is_empty(), "they struck through the wall");
        assert!(gaze_rise(rig).0.abs() < 0.2);

        rig.send(red, Destination::team(2));
        let hits: Vec<_> = rig.run_for(12.0).into_iter().filter(|event| event.kind == EventKind::Marker).collect();
        for (striker, struck) in [(reds[0], blues[0]), (blues[0], reds[0])] {
            assert!(hits.iter().any(|hit| hit.character == striker));
            assert!(hits.iter().all(|hit| hit.character != striker || hit.other == Some(struck)));
        }
        assert!(gaze_rise(rig).0 > 0.6);
        rig.scene.stop_steering(blues[0]).unwrap();
        rig.run_for(1.0);
        assert_eq!(values(rig, &reds, "enemy"), [NO_ENEMY_M]);
        assert!(gaze_rise(rig).0.abs() < 0.3);
    });
}

#[test]
fn an_enemy_behind_a_wall_hides_none_in_plain_sight_and_a_bystander_is_not_the_one_sought() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(12.0, 8.0), wall([-0.1, -3.0], [0.1, 3.0])]));
        let (group, seekers) = rig.muster(model, Group::new().team(1), &[Vec3::X * -1.0]);
        rig.muster(model, Group::new().team(2), &[Vec3::X * 2.0]);
        rig.muster(model, Group::new().team(3), &[Vec3::X * -6.0]);
        start_all(rig, &seekers, &sensing_graph());
        rig.send(group, Destination::team(2));
        assert!(of_kind(&rig.run_for(0.2), EventKind::Stranded).is_empty());
        assert!((values(rig, &seekers, "enemy")[0] - 5.0).abs() < 0.1);
        rig.run_for(12.0);
        assert!(rig.places(&seekers)[0].distance(Vec3::X * 2.0) < 1.2);
    });
}

#[test]
fn density_arrival_and_being_blocked_are_parameters() {
    validated(|rig| {
        let (model, graph) = (rig.enter(levels::of(&[floor(20.0, 6.0)])), sensing_graph());
        let (_, packed) = rig.muster(model, Group::new(), &block_of(81, Vec3::X * 12.0));
        let (group, walkers) = rig.muster(model, Group::new(), &[Vec3::X * -8.0, Vec3::X * -2.0]);
        start_all(rig, &[&packed[..], &walkers].concat(), &graph);
        rig.scene.add_obstacle(Zone::around(Vec3::X * -6.0, vec3(0.4, 3.0, 20.0))).unwrap();
        rig.send(group, Destination::zones([spot(2.0, 0.0)]));
        rig.run_for(8.0);
        assert_eq!([values(rig, &walkers, "arrived"), values(rig, &walkers, "blocked")], [[0.0, 1.0], [1.0, 0.0]]);
        // They stand 0.7 m apart.
        let density = values(rig, &packed, "density")[40];
        assert!((density - 1.0 / 0.49).abs() < 0.1, "{density}");
    });
}
