//! Feet and bodies on a level's floors.

use glam::{Vec3, vec3};

use crate::device_tests::{feet, validated};
use crate::effect::Body;
use crate::fixtures::{self, levels};
use crate::ik::Ik;
use crate::navigation::{Destination, Group};
use crate::{Spawn, Transform};

#[test]
fn a_walker_climbs_a_stair_and_each_foot_stands_on_its_own_tread() {
    validated(|rig| {
        let (model, person) = (rig.enter(levels::of(&levels::stair_and_deck())), fixtures::character().model());
        let (group, climber) = rig.muster(model, Group::new(), &[vec3(3.0, 0.0, 0.0)]);
        rig.send(group, Destination::point(vec3(3.0, 3.06, 0.0)));
        rig.run_for(22.0);
        assert!(rig.places(&climber)[0].abs_diff_eq(vec3(3.0, 3.06, 0.0), 0.3));

        // It faces +Z, so its left foot is a step farther up. Its stance is widened to reach both treads' middles.
        let astride = Transform { scale: vec3(1.5, 1.0, 1.0), ..Transform::at(vec3(-6.0 + 0.29 * 5.0, 0.93, 0.0)) };
        let stander = rig.scene.spawn(model, Spawn::new(astride)).unwrap();
        rig.scene.set_ik(stander, Some(&Ik::new(person, [("feet", feet())]).unwrap())).unwrap();
        let ankles =
            ["LeftFoot", "RightFoot"].map(|name| rig.scene.read_joint(stander, person.joint(name).unwrap()).unwrap());
        rig.run_for(0.2);
        let at_rest = person.rest_pose().model_from_joint[person.joint("LeftFoot").unwrap().index()].translation.y;
        let soles = ankles.map(|ankle| ankle.get().unwrap().unwrap().translation.y - at_rest);
        assert!((soles[0] - 1.02).abs() < 0.04 && (soles[1] - 0.85).abs() < 0.04, "{soles:?}");
    });
}

#[test]
fn bodies_rest_on_the_floor_under_them_and_stay_behind_a_wall() {
    validated(|rig| {
        let model =
            rig.enter(levels::of(&[&levels::stair_and_deck()[..], &[levels::wall([-8.0, 5.0], [8.0, 5.2])]].concat()));
        let starts = [vec3(3.0, 5.0, 0.0), vec3(3.0, 2.0, 0.0), vec3(3.0, 5.0, -2.5), vec3(0.0, 0.3, 3.0)];
        let balls = rig.scene.spawn_many(model, starts.map(Spawn::at)).unwrap();
        balls.iter().for_each(|&ball| {
            rig.scene.add_body(ball, Body { radius_m: 0.3, restitution: 0.1, ..Body::default() }).unwrap()
        });
        rig.scene.set_velocity(balls[3], Vec3::Z * 5.0, Vec3::ZERO).unwrap();
        rig.run_for(3.0);
        let places = rig.places(&balls);
        assert!(places.iter().zip([3.36, 0.3, 0.3, 0.3]).all(|(place, y)| (place.y - y).abs() < 0.02), "{places:?}");
        assert!((3.0..4.75).contains(&places[3].z), "{places:?}");
    });
}
