//! Parameters and IK goals, by name and by id.

use std::cell::RefCell;
use std::sync::Arc;

use throng::glam::Vec3;
use throng::graph::ParameterId;
use throng::ik::{Aim, GoalId};
use throng::{HandleKind, NameKind, Refusal, SceneError};

use crate::Stage;

#[test]
fn an_id_and_a_name_reach_the_same_parameter_of_one_character() {
    let stage = Stage::new();
    let graph = stage.graph();
    let Stage { mut scene, hero, other, .. } = stage;
    let [lean, armed, wave] = ["lean", "armed", "wave"].map(|name| graph.parameter(name).unwrap());
    scene.start_graph(other, &graph, 0.0).unwrap();
    scene.start_graph(hero, &graph.clone(), 0.0).unwrap();

    scene.set_float_by_id(hero, lean, -3.5).unwrap();
    assert_eq!(scene.float(hero, "lean"), Ok(-3.5));
    scene.set_float(hero, "lean", 7.0).unwrap();
    assert_eq!(scene.float_by_id(hero, lean), Ok(7.0));

    scene.set_bool_by_id(hero, armed, true).unwrap();
    assert_eq!((scene.bool(hero, "armed"), scene.bool(hero, "wave")), (Ok(true), Ok(false)));
    scene.trigger_by_id(hero, wave).unwrap();
    scene.set_bool(hero, "armed", false).unwrap();
    assert_eq!((scene.bool_by_id(hero, armed), scene.bool_by_id(hero, wave)), (Ok(false), Ok(true)));

    assert_eq!(scene.parameter_index_by_id(hero, wave).unwrap(), scene.parameter_index(hero, "wave").unwrap());
    assert_eq!((scene.float(other, "lean"), scene.bool(other, "wave")), (Ok(0.25), Ok(false)));
}

#[test]
fn a_parameter_id_is_checked_against_the_graph_and_the_call() {
    let stage = Stage::new();
    let [graph, lookalike] = [stage.graph(), stage.graph()];
    let Stage { mut scene, hero, .. } = stage;
    let lean = graph.parameter("lean").unwrap();
    assert_eq!(scene.set_float_by_id(hero, lean, 1.0), Err(Refusal::NoGraph.into()));
    scene.start_graph(hero, &graph, 0.0).unwrap();

    let past_the_last = graph.parameter("wave").unwrap().to_bits() + 1;
    let foreign = lookalike.parameter("lean").unwrap().to_bits();
    for bits in [foreign, past_the_last, 0, u64::MAX, hero.to_bits()] {
        let error = scene.set_float_by_id(hero, ParameterId::from_bits(bits), 1.0).unwrap_err();
        assert_eq!(error, SceneError::StaleHandle { kind: HandleKind::Parameter });
        assert!(error.to_string().contains("another Graph"), "{error}");
    }
    let not_a_trigger =
        SceneError::UnknownName { kind: NameKind::Trigger, name: "lean".into(), known: vec!["wave".into()] };
    assert_eq!(scene.trigger_by_id(hero, lean), Err(not_a_trigger.clone()));
    assert_eq!(scene.trigger(hero, "lean"), Err(not_a_trigger));
    assert!(matches!(scene.set_float_by_id(hero, lean, f32::NAN), Err(SceneError::Invalid { .. })));
    assert_eq!(scene.float_by_id(hero, ParameterId::from_bits(lean.to_bits())), Ok(0.25));

    let message = graph.parameter("leen").unwrap_err().to_string();
    assert!(message.contains("leen") && message.contains("lean"), "{message}");
}

#[test]
fn a_name_may_be_anything_that_dereferences_to_a_str() {
    let stage = Stage::new();
    let graph = stage.graph();
    let Stage { mut scene, hero, .. } = stage;
    scene.start_graph(hero, &graph, 0.0).unwrap();
    let name = String::from("lean");
    scene.set_float(hero, name.as_ref(), 1.0).unwrap();
    assert_eq!(scene.float(hero, &Arc::new(name.clone())), Ok(1.0));
    assert_eq!(scene.float(hero, &RefCell::new(name).borrow()), Ok(1.0));
}

#[test]
fn a_goal_is_aimed_by_name_or_by_an_id_of_the_character_s_own_set() {
    let stage = Stage::new();
    let [ik, lookalike] = [stage.ik(), stage.ik()];
    let Stage { mut scene, hero, .. } = stage;
    let point = ik.goal("point").unwrap();
    assert_eq!(scene.aim_by_id(hero, point, Aim::at(Vec3::X)), Err(Refusal::NoIk.into()));
    scene.set_ik(hero, Some(&ik)).unwrap();
    assert_eq!(scene.goal_aim(hero, "point").unwrap().blend_weight(), 0.0);

    scene.aim_by_id(hero, point, Aim::at(Vec3::X)).unwrap();
    scene.aim(hero, "reach", Aim::at(Vec3::Z).pole(Vec3::Y).weight(0.5)).unwrap();
    let reach = scene.goal_aim_by_id(hero, ik.goal("reach").unwrap()).unwrap();
    assert_eq!((reach.target(), reach.pole_target(), reach.blend_weight()), (Vec3::Z, Some(Vec3::Y), 0.5));

    for bits in [lookalike.goal("point").unwrap().to_bits(), point.to_bits() + 1, 0, u64::MAX] {
        let outcome = scene.aim_by_id(hero, GoalId::from_bits(bits), Aim::at(Vec3::ONE));
        assert_eq!(outcome, Err(SceneError::StaleHandle { kind: HandleKind::Goal }));
    }
    assert_eq!(scene.goal_aim(hero, "point"), Ok(Aim::at(Vec3::X)));
    assert_eq!(ik.goal("look").unwrap_err().known, ["reach", "point"]);
}
