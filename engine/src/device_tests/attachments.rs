//! Characters on other characters' joints, and joints read back.

use super::*;
use crate::animation::curve::Easing;
use crate::animation::ik::{Aim, Goal, Ik};
use crate::model::JointId;

#[cfg_attr(test, test)]
pub(super) fn attachments_of_any_depth_ride_where_the_cpu_reference_has_them_seen_or_not() {
    validated(|rig| {
        let (people, model, dice) = (rig.scatter(2, 3.0), fixtures::character().model(), &mut Dice(1));
        people.iter().for_each(|&person| rig.scene.set_scale(person, Vec3::splat(1.2)).unwrap());
        let cube = rig.add(&fixtures::slider());
        let cube = rig.scene.spawn(cube, Spawn::at(Vec3::ZERO).playing(Play::new(ClipId::new(0)))).unwrap();
        let [hand, head] = ["RightHand", "Head"].map(|name| model.joint(name).unwrap());
        let offset = Transform::at(Vec3::Y * 0.2).with_rotation(dice.rotation()).with_scale(0.5);
        rig.scene
            .attach(cube, people[1], hand, offset)
            .and(rig.scene.attach(people[1], people[0], head, offset))
            .unwrap();
        let arm = Ik::new(model, [("arm", Goal::two_bone(["RightUpperArm", "RightLowerArm", "RightHand"]))]).unwrap();
        rig.scene.set_ik(people[1], Some(&arm)).and(rig.scene.aim(people[1], "arm", Aim::at(Vec3::Y * 2.0))).unwrap();
        for (step, camera) in [street(), skywards()].into_iter().cycle().take(6).enumerate() {
            rig.scene.play(people[0], Play::new(ClipId::new(step)).fade(0.5, Easing::CubicOut)).unwrap();
            rig.scene.set_position(cube, dice.vector()).unwrap();
            rig.scene.advance(Duration::from_millis(210));
            let asked = [(people[0], hand), (people[1], hand), (cube, JointId::new(0))];
            let answers = asked.map(|(character, joint)| rig.scene.read_joint(character, joint).unwrap());
            assert!(answers[0].get().is_none());
            rig.draw(&camera);
            for ((character, joint), answer) in asked.into_iter().zip(answers) {
                let (found, expected) =
                    (*answer.get().unwrap().unwrap(), rig.scene.joint_transform(character, joint).unwrap());
                assert!(found.abs_diff_eq(expected, 3e-4), "step {step}: {found} instead of {expected}");
            }
        }
        let unanswered = rig.scene.read_joint(cube, JointId::new(0)).unwrap();
        rig.scene.despawn(people[0]).unwrap();
        assert_eq!((rig.draw(&street()).visible, rig.scene.character_count(), rig.scene.actors.count()), (0, 0, 0));
        assert!(unanswered.get().unwrap().is_err());
    });
}

#[test]
fn an_attachment_is_drawn_on_its_joint_and_is_culled_and_hidden_with_its_parent() {
    validated(|rig| {
        let model = rig.add(&fixtures::slider());
        let parent = rig
            .scene
            .spawn(model, Spawn::at(vec3(-62.0, 1.0, 0.0)).playing(Play::new(ClipId::new(0)).phase(0.5)))
            .unwrap();
        let child = rig.scene.spawn(model, Spawn::at(Vec3::X * 900.0)).unwrap();
        rig.scene.attach(child, parent, JointId::new(0), Transform::at(Vec3::X * 60.0)).unwrap();
        let shows = |rig: &mut Rig| rig.mask(&street())[90 * 320 + 160];
        assert!(shows(rig));
        rig.scene.set_hidden(parent, true).unwrap();
        assert!(!shows(rig));
        rig.scene.set_hidden(child, true).and(rig.scene.set_hidden(parent, false)).unwrap();
        assert!(!shows(rig), "it was hidden on its own too");
        rig.scene.set_hidden(child, false).and(rig.scene.set_position(parent, Vec3::Z * 500.0)).unwrap();
        assert_eq!(rig.draw(&street()).visible, 0);
        rig.scene.detach(child, Transform::at(Vec3::Y)).and(rig.scene.despawn(parent)).unwrap();
        assert!(shows(rig));
    });
}

#[test]
fn an_attachment_waits_for_its_parent_s_model() {
    validated(|rig| {
        let cube = rig.add(&fixtures::slider());
        let child = rig.scene.spawn(cube, Spawn::at(Vec3::ZERO)).unwrap();
        rig.host.settings_mut().upload_limit_mib = Some(1);
        let large = rig.add(&fixtures::tangle(6000, 1));
        let parent = rig.scene.spawn(large, Spawn::at(Vec3::X * 100.0)).unwrap();
        rig.scene.attach(child, parent, JointId::new(0), Transform::IDENTITY).unwrap();
        assert_eq!((count(&rig.mask(&street())), rig.host.renderer().stats().pending_models), (0, 1));
    });
}
