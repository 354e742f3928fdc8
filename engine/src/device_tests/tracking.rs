//! What the host knows of the places of the characters that the device moves.

use super::*;
use crate::Steering;
use crate::effect::Body;

fn start_walking(rig: &mut Rig, character: CharacterId) {
    rig.scene.set_transform(character, Transform::IDENTITY).unwrap();
    rig.scene.steer(character, Steering::velocity(Vec3::Z).acceleration(1e4).radius(0.0)).unwrap();
}

#[track_caller]
fn assert_known(scene: &Scene, character: CharacterId, position: Vec3, age_s: u64) {
    let found = scene.transform(character).unwrap().position;
    assert!(found.abs_diff_eq(position, 1e-4), "{found} instead of {position}");
    assert_eq!(scene.transform_age(character).unwrap(), Duration::from_secs(age_s));
}

#[test]
fn a_steered_character_s_transform_is_where_it_was_last_drawn_and_has_an_age() {
    validated(|rig| {
        rig.shrink();
        let [walker, statue] = rig.scatter(2, 0.0)[..] else { unreachable!() };
        start_walking(rig, walker);
        rig.scene.advance(Duration::from_secs(2));
        assert_known(&rig.scene, walker, Vec3::ZERO, 2);
        assert_known(&rig.scene, statue, Vec3::ZERO, 0);
        rig.draw(&skywards());
        assert_known(&rig.scene, walker, Vec3::Z * 2.0, 0);
        rig.scene.advance(Duration::from_secs(1));
        assert_known(&rig.scene, walker, Vec3::Z * 2.0, 1);

        // What the host sets while a frame is in flight is newer than that frame's read-back result.
        rig.host.draw(&mut rig.scene, &skywards()).unwrap();
        rig.scene.set_position(walker, Vec3::X).unwrap();
        rig.host.finish().unwrap();
        assert_known(&rig.scene, walker, Vec3::X, 0);

        // Another renderer goes on from there.
        rig.scene.advance(Duration::from_secs(1));
        rig.draw(&skywards());
        rig.host = Headless::new(&rig.host.renderer().gpu().clone(), [16, 9]).unwrap();
        rig.draw(&skywards());
        rig.scene.advance(Duration::from_secs(1));
        rig.draw(&skywards());
        assert_known(&rig.scene, walker, vec3(1.0, 0.0, 2.0), 0);

        // Its slot's next character owes nothing to it.
        rig.host.draw(&mut rig.scene, &skywards()).unwrap();
        let model = rig.scene.model_of(walker).unwrap();
        rig.scene.despawn(walker).unwrap();
        let heir = rig.scene.spawn(model, Spawn::at(Vec3::NEG_X)).unwrap();
        rig.scene.steer(heir, Steering::velocity(Vec3::ZERO)).unwrap();
        rig.host.finish().unwrap();
        assert_known(&rig.scene, heir, Vec3::NEG_X, 0);
    });
}

#[test]
fn in_a_large_crowd_those_that_are_asked_about_stay_current_and_the_rest_take_turns() {
    validated(|rig| {
        rig.shrink();
        let crowd = rig.scatter(20_000, 0.0);
        crowd.iter().for_each(|&character| start_walking(rig, character));
        let hero = crowd[19_000];
        assert_known(&rig.scene, hero, Vec3::ZERO, 0);
        for second in 1..=6 {
            rig.scene.advance(Duration::from_secs(1));
            rig.draw(&skywards());
            assert_known(&rig.scene, hero, Vec3::Z * second as f32, 0);
        }
        for &character in &crowd {
            let age_s = rig.scene.transform_age(character).unwrap().as_secs();
            assert!(age_s < 6);
            assert_known(&rig.scene, character, Vec3::Z * (6 - age_s) as f32, age_s);
        }
        rig.transforms(&crowd);
        crowd.iter().for_each(|&character| assert_known(&rig.scene, character, Vec3::Z * 6.0, 0));
    });
}

#[test]
fn a_character_that_was_a_body_is_changed_where_it_fell() {
    validated(|rig| {
        rig.shrink();
        let ball = rig.add_bodies([(Vec3::Y * 10.0, Body::default())]);
        let fallen = (0..30).map(|_| rig.tick_bodies(&ball)).last().unwrap()[0].position;
        rig.scene.remove_body(ball[0]).and(rig.scene.set_scale(ball[0], Vec3::splat(2.0))).unwrap();
        assert!(fallen.y < 9.0 && rig.transforms(&ball)[0].position.abs_diff_eq(fallen, 1e-3));
        rig.scene.set_transforms(&ball, &[Transform::IDENTITY]).unwrap();
        rig.scene.advance(Duration::from_secs(1));
        assert_known(&rig.scene, ball[0], Vec3::ZERO, 0);
    });
}
