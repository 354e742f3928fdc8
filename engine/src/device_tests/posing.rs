//! Fades, supplied poses and dual quaternions, and what a scene refuses of actors.

use glam::Quat;

use super::*;
use crate::animation::curve::Easing;
use crate::animation::graph::{Graph, GraphDesc, Layer, Parameter, State};
use crate::animation::ik::{Aim, Ik};
use crate::model::{JointId, Skinning};

#[cfg_attr(test, test)]
pub(super) fn fades_and_supplied_poses_match_the_cpu_reference_under_either_skinning() {
    validated(|rig| {
        let dice = &mut Dice(3);
        for skinning in [Skinning::Linear, Skinning::DualQuaternion] {
            let model = rig.add(&fixtures::tangle(30, 2).with_skinning(skinning));
            let character = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
            for (step, &easing) in Easing::ALL.iter().cycle().take(26).enumerate() {
                let before = rig.scene.pose(character).unwrap();
                rig.scene
                    .play(
                        character,
                        Play::new(ClipId::new(step % 3)).phase(dice.roll()).fade(0.1 + dice.roll(), easing),
                    )
                    .unwrap();
                assert!(apart(&before, &rig.scene.pose(character).unwrap()) < 1e-5, "a fade starts with a jump");
                let given = [(JointId::new(step % 12), Transform::at(dice.vector()).with_rotation(dice.rotation()))];
                rig.scene.supply_pose(character, &given, [0.0, 0.3, 1.0][step % 3]).unwrap();
                rig.scene.advance(Duration::from_secs_f32(0.2 * dice.roll()));
                let found =
                    apart(&rig.host.read_pose(&mut rig.scene, character).unwrap(), &rig.scene.pose(character).unwrap());
                assert!(found < 3e-4, "{skinning:?}, step {step}: {found}");
            }
            rig.scene.supply_pose(character, &[], 0.0).unwrap();
            rig.scene.advance(Duration::from_secs(2));
            assert_eq!(rig.scene.actors.count(), 0, "it is still an actor after its fades");
        }
    });
}

#[test]
fn a_limb_twisted_by_120_degrees_keeps_its_girth_under_dual_quaternions() {
    validated(|rig| {
        for (skinning, girth) in [(Skinning::Linear, 0.5), (Skinning::DualQuaternion, 1.0)] {
            let model = rig.add(&fixtures::tube(2).build().unwrap().with_skinning(skinning));
            let character = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
            let twisted = Transform::at(Vec3::Y).with_rotation(Quat::from_rotation_y(120f32.to_radians()));
            rig.scene.supply_pose(character, &[(JointId::new(1), twisted)], 1.0).unwrap();
            let ring = rig.host.read_pose(&mut rig.scene, character).unwrap().parts.remove(0).positions;
            assert!(ring.iter().all(|corner| (corner.distance(Vec3::Y * 0.5) / 0.1 - girth).abs() < 1e-3), "{ring:?}");
        }
    });
}

#[test]
fn a_pose_that_leaves_its_character_behind_is_still_drawn() {
    validated(|rig| {
        let model = rig.add(&fixtures::slider());
        let character = rig.scene.spawn(model, Spawn::at(Vec3::X * 500.0)).unwrap();
        assert_eq!(count(&rig.mask(&street())), 0);
        rig.scene.supply_pose(character, &[(JointId::new(0), Transform::at(vec3(-500.0, 1.0, 0.0)))], 1.0).unwrap();
        assert!(rig.mask(&street())[90 * 320 + 160]);
    });
}

#[test]
fn what_does_not_suit_an_actor_is_refused_with_the_reason() {
    validated(|rig| {
        let (characters, cube) =
            (rig.scatter(3000, 5.0), rig.add(&fixtures::cube(Default::default()).build().unwrap()));
        let (one, cube, model) =
            (characters[0], rig.scene.spawn(cube, Spawn::at(Vec3::ZERO)).unwrap(), fixtures::character().model());
        let desc = GraphDesc::new()
            .parameter(Parameter::float("x", 0.0))
            .layer(Layer::new("base").state(State::clip("idle", "Idle")));
        let (graph, ik) = (Graph::new(model, &desc).unwrap(), Ik::new(model, [("feet", feet())]).unwrap());
        rig.host.settings_mut().memory_budget_mib = 1;
        rig.draw(&skywards());
        let scene = &mut rig.scene;
        scene.start_graph(one, &graph, 0.0).and(scene.set_ik(one, Some(&ik))).unwrap();
        for (outcome, expected) in [
            (scene.set_float(one, "y", 1.0), r#"no float named "y"; it has ["x"]"#),
            (scene.trigger(one, "x"), r#"no trigger named "x""#),
            (scene.set_float(cube, "x", 1.0), "runs no graph"),
            (scene.aim(one, "hand", Aim::at(Vec3::ZERO)), r#"no goal named "hand"; it has ["feet"]"#),
            (scene.aim(one, "feet", Aim::at(Vec3::NAN)), "a target must be finite"),
            (scene.pause(one), "runs a graph"),
            (scene.joint_transform(one, JointId::new(0)).map(drop), "ask with read_joint"),
            (scene.start_graph(cube, &graph, 0.0), "built for another Model (character)"),
            (scene.supply_pose(cube, &[], 1.0), "its joints are fixed"),
            (scene.attach(one, one, JointId::new(0), Transform::IDENTITY), "cannot ride on itself"),
            (characters.iter().try_for_each(|&other| scene.start_graph(other, &graph, 0.0)), "no room to give"),
        ] {
            let message = outcome.unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
        assert!(rig.draw(&street()).visible > 0);
    });
}
