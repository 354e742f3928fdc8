//! Tours, crossings, and an obstacle that keeps moving.

use glam::{Vec3, vec3};
use throng_shaders::layout::FieldSolver;

use super::{block_of, of_kind, spot};
use crate::device_tests::{Rig, validated};
use crate::fixtures::levels::{self, floor, wall};
use crate::navigation::{Destination, DestinationId, Group, Order, Tour, Walking, Zone};
use crate::{EventKind, Spawn};

const CORNERS: [Vec3; 3] = [vec3(-3.0, 0.0, -3.0), vec3(3.0, 0.0, -3.0), vec3(0.0, 0.0, 3.0)];

fn corners(rig: &mut Rig) -> [DestinationId; 3] {
    CORNERS.map(|corner| rig.scene.add_destination(Destination::zones([spot(corner.x, corner.z)])).unwrap())
}

fn corner_at(place: Vec3) -> Option<usize> {
    CORNERS.iter().position(|&corner| (corner - place).abs().max_element() < 1.6)
}

#[test]
fn a_tour_takes_its_stops_in_turn_and_begins_again_until_one_is_removed() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(5.0, 5.0)]));
        let (group, members) = rig.muster(model, Group::new().pace(2.0), &[Vec3::ZERO]);
        let [first, second, third] = corners(rig);
        rig.scene.order(group, Order::Tour(Tour::new([first, third, second]))).unwrap();
        let (mut visits, mut arrivals) = (Vec::new(), 0);
        for _ in 0..50 {
            arrivals += of_kind(&rig.run_for(0.2), EventKind::Arrived).len();
            visits.extend(corner_at(rig.places(&members)[0]));
        }
        visits.dedup();
        assert!(visits.starts_with(&[0, 2, 1, 0]) && arrivals == 1, "{visits:?}, {arrivals}");

        let error = rig.scene.order(group, Order::Tour(Tour::new([first; 17]))).unwrap_err().to_string();
        assert!(error.contains("from 1 to 16") && error.contains("17"), "{error}");
        rig.scene.remove_destination(second).unwrap();
        assert_eq!(rig.scene.order_of(group), Ok(Order::Stand));
    });
}

#[test]
fn on_a_shuffled_tour_each_picks_its_own_stop_and_stays_there() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(5.0, 5.0)]));
        let (group, members) = rig.muster(model, Group::new().pace(2.0), &block_of(16, Vec3::ZERO));
        let tour = Tour::new(corners(rig)).shuffled();
        let stops_after = |rig: &mut Rig, seconds| {
            rig.run_for(seconds);
            Vec::from_iter(rig.places(&members).into_iter().map(corner_at))
        };
        rig.scene.order(group, Order::Tour(tour.staying(1e6))).unwrap();
        let stops = stops_after(rig, 8.0);
        assert!((0..3).all(|corner| stops.contains(&Some(corner))), "{stops:?}");
        assert_eq!(stops_after(rig, 2.0), stops);
        rig.scene.order(group, Order::Tour(tour.staying(0.5))).unwrap();
        let (earlier, later) = (stops_after(rig, 6.0), stops_after(rig, 3.0));
        assert!(earlier.iter().zip(&later).filter(|(a, b)| a != b).count() >= 6, "{earlier:?}, {later:?}");
    });
}

#[test]
fn walkers_wait_at_a_closed_crossing_though_there_is_a_way_round_and_cross_once_it_opens() {
    validated(|rig| {
        let half = |z: f32| Zone::around(vec3(0.0, 1.0, z), vec3(3.0, 2.0, 4.0));
        let level = levels::of(&[floor(9.0, 7.0)]).crossing("road", half(-2.0), 1.0).crossing("road", half(2.0), 1.0);
        let model = rig.enter(level);
        let (group, members) = rig.muster(model, Group::new(), &block_of(16, vec3(-6.0, 0.0, 0.0)));
        let (caught, on_it) = rig.muster(model, Group::new(), &[Vec3::ZERO]);
        let far_side = rig.send(group, Destination::zones([Zone::around(vec3(6.5, 1.0, 0.0), vec3(5.0, 2.0, 12.0))]));
        rig.scene.order(caught, Order::GoTo(far_side)).unwrap();
        rig.scene.set_crossing("road", false).unwrap();
        assert!(of_kind(&rig.run_for(8.0), EventKind::Stranded).is_empty());
        let waiting = rig.places(&members);
        assert!(waiting.iter().all(|place| (-5.5..-1.1).contains(&place.x) && place.z.abs() < 4.0), "{waiting:?}");
        assert!(rig.places(&on_it)[0].x > 4.0);
        rig.run_for(1.0);
        assert!(rig.places(&members).iter().zip(&waiting).all(|(now, then)| now.distance(*then) < 0.05));

        rig.scene.set_crossing("road", true).unwrap();
        rig.run_for(9.0);
        assert!(rig.places(&members).iter().all(|place| place.x > 1.5));
        let error = rig.scene.set_crossing("rode", true).unwrap_err().to_string();
        assert!(error.contains("no crossing named \"rode\""), "{error}");
    });
}

#[test]
fn those_on_a_tour_pass_a_corner_at_distances_of_their_own() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(12.0, 10.0), wall([-0.2, -10.0], [0.2, 0.0])]));
        let goal = rig.scene.add_destination(Destination::zones([spot(9.0, -6.0)]).leaving()).unwrap();
        let [direct_m, strolling_m] = [Order::GoTo(goal), Order::Tour(Tour::new([goal]))].map(|order| {
            let group = rig.scene.add_group(Group::new().pace(2.0)).unwrap();
            let members = rig.scene.spawn_many(model, [Spawn::at(vec3(-9.0, 0.0, -6.0)); 16]).unwrap();
            // They pass through each other, so only their own lines part them.
            members.iter().for_each(|&it| rig.scene.join(it, group, Walking::at(1.4).radius(0.0)).unwrap());
            rig.scene.order(group, order).unwrap();
            let mut farthest_m = 0.0f32;
            for _ in 0..12 {
                rig.run_for(0.6);
                farthest_m = rig.places(&members).iter().map(|place| place.z).fold(farthest_m, f32::max);
            }
            assert_eq!(of_kind(&rig.run_for(6.0), EventKind::Left).len(), 16);
            farthest_m
        });
        assert!(direct_m < 0.8 && strolling_m > 1.5, "{direct_m}, {strolling_m}");
    });
}

#[test]
fn an_obstacle_starts_no_urgent_solve_while_it_creeps_and_one_when_it_rests() {
    validated(|rig| {
        let model = rig.enter(levels::of(&[floor(9.0, 7.0)]));
        let (group, _) = rig.muster(model, Group::new(), &[Vec3::X * -7.0]);
        rig.send(group, Destination::zones([spot(7.0, 0.0)]));
        let cart = rig.scene.add_obstacle(spot(0.0, 0.0)).unwrap();
        let mut urgent_in = |frames: u8, step_m: f32| {
            let is_urgent = |frame: &u8| {
                rig.scene.set_obstacle(cart, spot(0.0, 1.0 - step_m * f32::from(frames - 1 - frame))).unwrap();
                rig.run_for(0.2);
                let solvers: Vec<FieldSolver> =
                    rig.download(|last| &last.scene.actors.walkers.as_ref().unwrap().solvers);
                solvers[0].is_urgent != 0
            };
            (0..frames).filter(is_urgent).count()
        };
        urgent_in(8, 0.1);
        assert_eq!(urgent_in(8, 0.1), 0);
        assert!(urgent_in(5, 0.0) > 0);
    });
}
