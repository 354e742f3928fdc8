//! Places where walkers could stick for good.

use glam::{Vec3, vec3};

use super::{block_of, of_kind, spot};
use crate::EventKind;
use crate::device_tests::validated;
use crate::fixtures::levels::{self, floor, wall};
use crate::navigation::{Destination, Group, Order, Zone};

#[test]
fn all_get_round_an_obstacle_that_is_thinner_than_a_polygon() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(12.0, 12.0)]));
        rig.scene.add_obstacle(Zone::between(vec3(0.7, 0.0, -6.0), vec3(0.8, 2.0, 6.0))).unwrap();
        let (group, members) = rig.muster(model, Group::new(), &[-4.0, -0.1, 2.0, 5.5].map(|z| vec3(0.3, 0.0, z)));
        rig.send(group, Destination::zones([spot(6.0, 0.0)]).leaving());
        assert_eq!(of_kind(&rig.run_for(20.0), EventKind::Left).len(), members.len());
    });
}

#[test]
fn two_crowds_pass_each_other_on_a_narrow_bridge_and_one_who_stands_in_a_door_gives_way() {
    validated(|rig| {
        let walls = [wall([-2.0, -5.0], [2.0, -0.5]), wall([-2.0, 0.5], [2.0, 5.0])];
        let model = rig.enter(levels::of(&[&[floor(12.0, 5.0)], &walls[..]].concat()));
        let cross = |rig: &mut super::Rig, side: f32, count: usize| {
            let (group, _) = rig.muster(model, Group::new(), &block_of(count, Vec3::X * 5.0 * side));
            rig.send(group, Destination::zones([spot(-10.0 * side, 0.0)]).leaving());
        };
        [1.0, -1.0].into_iter().for_each(|side| cross(rig, side, 9));
        assert_eq!(of_kind(&rig.run_for(70.0), EventKind::Left).len(), 18);

        rig.muster(model, Group::new(), &[Vec3::X * -1.9]);
        cross(rig, 1.0, 1);
        assert_eq!(of_kind(&rig.run_for(40.0), EventKind::Left).len(), 1);
    });
}

#[test]
fn those_inside_a_box_flee_out_of_it() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(15.0, 15.0)]));
        let (group, members) = rig.muster(model, Group::new(), &block_of(16, Vec3::ZERO));
        let fire =
            rig.scene.add_destination(Destination::zones([Zone::around(Vec3::ZERO, Vec3::splat(10.0))])).unwrap();
        rig.scene.order(group, Order::Flee(fire, 6.0)).unwrap();
        rig.run_for(14.0);
        assert!(rig.places(&members).iter().all(|place| place.abs().max_element() > 8.0));
    });
}

#[test]
fn a_bar_at_the_height_of_the_waist_is_a_gate() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(6.0, 2.0)]).gate("bar", Zone::around(Vec3::Y, vec3(0.1, 0.1, 4.0))));
        rig.scene.set_gate("bar", false).unwrap();
        let (group, members) = rig.muster(model, Group::new(), &[Vec3::X * -3.0]);
        rig.send(group, Destination::zones([spot(4.0, 0.0)]));
        assert_eq!(of_kind(&rig.run_for(1.0), EventKind::Stranded), members);
    });
}

/// An edge that is a little askew cuts sharp tips off the mesh's squares.
#[test]
fn one_who_presses_against_a_slanting_edge_slides_past_the_tips_of_its_polygons() {
    validated(|rig| {
        let turn = glam::Quat::from_rotation_y(0.08);
        let plank = levels::model_of(&[floor(40.0, 1.0)]);
        let transform = crate::Transform::IDENTITY.with_rotation(turn);
        let model = rig.enter(crate::navigation::LevelBuilder::new().collider(&plank, transform));
        let ways = [vec3(1.0, 0.0, 1.0), vec3(-1.0, 0.0, -1.0)]
            .into_iter()
            .chain([vec3(1.0, 0.0, -1.0), vec3(-1.0, 0.0, 1.0)]);
        for way in ways {
            let walker = rig.scene.spawn(model, crate::Spawn::at(turn * (way * vec3(-36.0, 0.0, 0.7)))).unwrap();
            let steering = crate::Steering::velocity(turn * (way * vec3(6.0, 0.0, 9.0))).acceleration(50.0);
            rig.scene.steer(walker, steering).unwrap();
            rig.run_for(8.0);
            let place = turn.inverse() * rig.places(&[walker])[0];
            assert!(place.x * way.x > 0.0 && place.z.abs() < 0.85, "going {way}, it is at {place}");
            rig.scene.despawn(walker).unwrap();
        }
    });
}
