//! Routes, gates, obstacles, sources and orders.

use glam::{Vec3, Vec3Swizzles, vec3};
use throng_shaders::layout::Walker;

use super::{block_of, of_kind, spot};
use crate::device_tests::{Rig, note, validated};
use crate::fixtures::levels::{self, floor, wall};
use crate::navigation::{Destination, Formation, Group, LevelBuilder, Order, Source, Zone};
use crate::{CharacterId, EventKind, SceneError, Spawn, Steering};

fn doorway(z: f32) -> Zone {
    Zone::around(vec3(0.0, 1.0, z), vec3(0.2, 2.0, 1.4))
}

fn gated() -> LevelBuilder {
    levels::of(&levels::two_doors()).gate("near", doorway(0.0)).gate("far", doorway(8.0))
}

/// The z at which a character passes x = 0.
fn door_taken(rig: &mut Rig, character: CharacterId) -> f32 {
    let mut places = (0..60).map(|_| {
        rig.run_for(0.4);
        rig.places(&[character])[0]
    });
    places.find(|place| place.x > 0.0).expect("it never got through").z
}

/// The distances are worked by hand: straight, or by way of the door's jamb.
#[cfg_attr(test, test)]
pub(in crate::device_tests) fn a_flow_field_has_the_shortest_distances_and_a_crowd_follows_it_through_a_door() {
    validated(|rig| {
        let model = rig.enter(levels::of(&levels::two_doors()));
        let (goal, jamb) = (vec3(8.0, 0.0, -6.0), vec3(0.0, 0.0, -0.35));
        let starts = [vec3(3.0, 0.0, 7.0), vec3(2.0, 0.0, -8.0), vec3(-8.0, 0.0, -7.0), vec3(-2.0, 0.0, -9.0)];
        let (probes, _) = rig.muster(model, Group::new().pace(0.0), &starts);
        let destination = rig.send(probes, Destination::point(goal).within(0.0));
        rig.run_for(0.4);
        let walkers: Vec<Walker> = rig.download(|last| &last.scene.gpu.actors.walkers);
        for (start, walker) in starts.into_iter().zip(walkers) {
            let next = if start.x < 0.0 { jamb } else { goal };
            let shortest_m = start.distance(next) + next.distance(goal);
            let off_rad = walker.way.angle_to((next - start).xz()).abs();
            note(format!("{:.2} m for {shortest_m:.2}, and {off_rad:.2} radians off", walker.remaining_m));
            assert!((walker.remaining_m / shortest_m - 1.0).abs() < 0.05 && off_rad < 0.15, "from {start}: {walker:?}");
        }

        let (crowd, members) = rig.muster(model, Group::new(), &block_of(16, vec3(-4.0, 0.0, -2.0)));
        rig.scene.order(crowd, Order::GoTo(destination)).unwrap();
        assert_eq!(of_kind(&rig.run_for(30.0), EventKind::Arrived).len(), members.len());
        assert!(rig.places(&members).iter().all(|place| place.distance(goal) < 3.0));
    });
}

#[test]
fn closing_a_gate_reroutes_within_two_seconds_and_closing_the_last_strands_until_one_opens() {
    validated(|rig| {
        let model = rig.enter(gated());
        let (group, members) = rig.muster(model, Group::new(), &[vec3(-9.0, 0.0, 0.0)]);
        rig.send(group, Destination::zones([spot(8.0, 0.0)]));
        rig.run_for(1.0);
        rig.scene.set_gate("near", false).unwrap();
        rig.run_for(2.0);
        let walker: Walker = rig.download(|last| &last.scene.gpu.actors.walkers)[0];
        assert!(walker.way.y > 0.6, "{walker:?}");

        rig.scene.set_gate("far", false).unwrap();
        assert_eq!(of_kind(&rig.run_for(2.0), EventKind::Stranded), members);
        let stood = rig.places(&members);
        assert!(rig.run_for(2.0).is_empty() && rig.places(&members) == stood);
        rig.scene.set_gate("far", true).unwrap();
        assert!(door_taken(rig, members[0]) > 7.0);
        let error = rig.scene.set_gate("neer", true).unwrap_err().to_string();
        assert!(error.contains("no gate named \"neer\"; did you mean \"near\"?"), "{error}");
    });
}

#[test]
fn a_costly_area_and_an_obstacle_turn_routes_aside_until_they_are_gone() {
    validated(|rig| {
        let model =
            rig.enter(levels::of(&levels::two_doors()).area("mud", Zone::around(Vec3::ZERO, Vec3::splat(4.0)), 20.0));
        let exit = rig.scene.add_destination(Destination::zones([spot(5.0, 0.0)]).leaving()).unwrap();
        let takes_near_door = |rig: &mut Rig| {
            let (group, members) = rig.muster(model, Group::new(), &[vec3(-6.0, 0.0, 0.0)]);
            rig.scene.order(group, Order::GoTo(exit)).unwrap();
            door_taken(rig, members[0]) < 4.0
        };
        assert!(!takes_near_door(rig));
        rig.scene.set_area_cost("mud", 1.0).unwrap();
        assert!(takes_near_door(rig));
        let cart = rig.scene.add_obstacle(doorway(0.0).turned(0.1)).unwrap();
        assert!(!takes_near_door(rig));
        rig.scene.set_obstacle(cart, doorway(8.0)).unwrap();
        assert!(takes_near_door(rig));
    });
}

#[test]
fn nothing_takes_a_steered_character_through_a_wall_a_gate_or_an_obstacle_or_off_a_ledge() {
    validated(|rig| {
        let model = rig.enter(gated());
        rig.scene.set_gate("near", false).unwrap();
        rig.scene.add_obstacle(doorway(8.0)).unwrap();
        let places = [-5.0, 0.0, 8.0].map(|z| block_of(9, vec3(-3.0, 0.0, z))).concat();
        let crowd = rig.scene.spawn_many(model, places.into_iter().map(Spawn::at)).unwrap();
        for velocity in [Vec3::X * 8.0, vec3(-9.0, 0.0, 9.0)] {
            crowd.iter().for_each(|&it| rig.scene.steer(it, Steering::velocity(velocity).acceleration(50.0)).unwrap());
            let everywhere = crate::Region::Sphere { center: Vec3::ZERO, radius_m: 50.0 };
            rig.scene.apply_impulse_within(everywhere, velocity * 1e4, 0.0).unwrap();
            rig.run_for(4.0);
            for place in rig.places(&crowd) {
                assert!((-11.8..-0.25).contains(&place.x) && place.z.abs() < 9.8 && place.y == 0.0, "{place}");
            }
        }
    });
}

#[test]
fn those_from_a_source_enter_leave_and_are_despawned_and_a_blocked_source_waits() {
    validated(|rig| {
        let model =
            rig.enter(levels::of(&[floor(6.0, 0.6)]).gate("pen", Zone::around(Vec3::X * -4.0, vec3(0.2, 2.0, 2.0))));
        rig.scene.set_gate("pen", false).unwrap();
        let group = rig.scene.add_group(Group::new()).unwrap();
        let source = Source::new(model, Zone::around(Vec3::X * -5.0, Vec3::ONE), group, 2.0).total(24);
        let source = rig.scene.add_source(source).unwrap();
        let entered = of_kind(&rig.run_for(12.0), EventKind::Entered);
        assert!((2..8).contains(&entered.len()) && rig.scene.spawned_by(source).unwrap() < 16, "{entered:?}");
        let seen = rig.scene.find_within(&[crate::Region::Sphere { center: Vec3::ZERO, radius_m: 9.0 }], 99).unwrap();
        rig.run_for(0.2);
        assert_eq!(seen.get().unwrap().unwrap().characters(0, &rig.scene).len(), entered.len());

        rig.scene.set_gate("pen", true).unwrap();
        rig.send(group, Destination::zones([spot(4.0, 0.0)]).leaving());
        let events = rig.run_for(40.0);
        assert_eq!(of_kind(&events, EventKind::Entered).len() + entered.len(), 24);
        assert_eq!(of_kind(&events, EventKind::Left).len(), 24);
        assert_eq!((rig.scene.character_count(), rig.scene.member_count(group).unwrap()), (0, 0));
    });
}

#[test]
fn one_who_stands_on_a_source_does_not_stop_it() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(6.0, 6.0)]));
        rig.muster(model, Group::new(), &[Vec3::ZERO]);
        let (group, _) = rig.muster(model, Group::new(), &[]);
        rig.send(group, Destination::zones([spot(5.0, 0.0)]).leaving());
        rig.scene
            .add_source(Source::new(model, Zone::around(Vec3::ZERO, Vec3::splat(0.5)), group, 1.0).total(8))
            .unwrap();
        assert_eq!(of_kind(&rig.run_for(14.0), EventKind::Entered).len(), 8);
    });
}

#[test]
fn a_crowd_at_its_destination_spreads_out_and_then_stands_quite_still() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(12.0, 10.0)]));
        let square = Zone::around(vec3(5.0, 0.0, 0.0), Vec3::splat(8.0));
        let (group, members) = rig.muster(model, Group::new(), &block_of(49, vec3(-6.0, 0.0, 0.0)));
        for (destination, is_square) in
            [(Destination::zones([square]), true), (Destination::point(vec3(-4.0, 0.0, 2.0)), false)]
        {
            rig.send(group, destination);
            assert_eq!(of_kind(&rig.run_for(30.0), EventKind::Arrived).len(), members.len());
            let places = rig.places(&members);
            rig.run_for(2.0);
            let moved_m = places
                .iter()
                .zip(rig.places(&members))
                .map(|(before, after)| before.distance(after))
                .fold(0.0, f32::max);
            assert!(moved_m < 1e-3, "{moved_m}");
            assert!(!is_square || places.iter().all(|place| place.x > 0.9), "some are kept out: {places:?}");
            let far_side = places.iter().filter(|place| place.x > 5.0).count();
            assert!(!is_square || far_side > 12, "{far_side}");
        }
    });
}

#[test]
fn one_order_has_a_group_form_up_face_follow_or_flee() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(20.0, 12.0), wall([-0.1, -6.0], [0.1, 6.0])]));
        let (group, members) = rig.muster(model, Group::new(), &block_of(12, vec3(-5.0, 0.0, 0.0)));
        let post = rig.scene.add_destination(Destination::point(vec3(9.0, 0.0, 0.0))).unwrap();
        rig.scene.order(group, Order::Form(post, Formation::new(4, 1.2).facing(Vec3::X))).unwrap();
        rig.run_for(32.0);
        for (rank, place) in rig.places(&members).into_iter().enumerate() {
            let wanted = vec3(9.0 - 1.2 * (rank / 4) as f32, 0.0, 1.2 * ((rank % 4) as f32 - 1.5));
            assert!(place.distance(wanted) < 0.4, "number {rank} is at {place}");
        }

        rig.scene.order(group, Order::Face(vec3(8.0, 0.0, -1000.0))).unwrap();
        rig.run_for(2.0);
        assert!(rig.transforms(&members).iter().all(|it| (it.rotation * Vec3::Z).z < -0.99));

        let leader = rig.scene.spawn(model, Spawn::at(vec3(-6.0, 0.0, 0.0))).unwrap();
        let after_leader = rig.send(group, Destination::character(leader));
        for position in [vec3(-6.0, 0.0, 0.0), vec3(-14.0, 0.0, 5.0)] {
            rig.scene.set_position(leader, position).unwrap();
            rig.run_for(24.0);
            assert!(rig.places(&members).iter().all(|place| (0.8..4.0).contains(&place.distance(position))));
        }
        rig.scene.order(group, Order::Flee(after_leader, 5.5)).unwrap();
        rig.run_for(10.0);
        assert!(rig.places(&members).iter().all(|place| (4.8..9.0).contains(&place.distance(vec3(-14.0, 0.0, 5.0)))));

        rig.scene.order(group, Order::GoTo(after_leader)).unwrap();
        rig.scene.despawn(leader).unwrap();
        assert_eq!(of_kind(&rig.run_for(1.0), EventKind::Stranded).len(), members.len());
    });
}

#[test]
fn an_order_costs_the_host_the_same_for_any_group_and_a_new_level_ends_the_old_one_s_groups() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(30.0, 30.0)]));
        let exit = rig.scene.add_destination(Destination::zones([spot(25.0, 0.0)])).unwrap();
        let costs = [4, 3000].map(|count| {
            let (group, members) = rig.muster(model, Group::new(), &block_of(count, Vec3::ZERO));
            rig.run_for(0.2);
            rig.scene.order(group, Order::GoTo(exit)).unwrap();
            rig.run_for(0.2);
            (rig.host.renderer().stats().upload_bytes, group, members[0])
        });
        assert_eq!(costs[0].0, costs[1].0);
        let (_, group, member) = costs[1];
        rig.enter(levels::of(&levels::stair_and_deck()));
        assert!(matches!(rig.scene.order(group, Order::Stand), Err(SceneError::StaleHandle { .. })));
        assert_eq!(rig.scene.group_of(member), Ok(None));
        rig.run_for(0.4);
        rig.scene.set_level(None).unwrap();
        rig.run_for(0.4);
        assert!(rig.scene.add_group(Group::new()).unwrap_err().to_string().contains("no level"));
    });
}
