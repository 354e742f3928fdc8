//! Questions about regions and rays, and changes to everyone in a region.

use glam::{Vec3, vec3};

use super::block_of;
use super::senses::{sensing_graph, start_all, values};
use crate::device_tests::validated;
use crate::effect::Body;
use crate::fixtures::levels::{self, floor, wall};
use crate::fixtures::{self, Dice};
use crate::navigation::{Group, Level};
use crate::{Ray, Region, Spawn};

fn contains(region: &Region, point: Vec3) -> bool {
    match *region {
        Region::Sphere { center, radius_m } => point.distance(center) <= radius_m,
        Region::Box { center, size_m, rotation } => {
            (rotation.inverse() * (point - center)).abs().cmple(0.5 * size_m).all()
        }
        Region::Cone { apex, direction, half_angle_rad, range_m } => {
            point.distance(apex) <= range_m && direction.angle_between(point - apex) <= half_angle_rad
        }
    }
}

#[cfg_attr(test, test)]
pub(in crate::device_tests) fn regions_hold_those_that_trying_everyone_finds() {
    validated(|rig| {
        let (crowd, dice) = (rig.scatter(1000, 40.0), &mut Dice(8));
        rig.scene.set_hidden(crowd[0], true).unwrap();
        let region = |at: usize| {
            let (center, reach_m) = (dice.vector() * vec3(40.0, 1.0, 40.0), 15.0 * dice.roll());
            match at % 3 {
                0 => Region::Sphere { center, radius_m: reach_m },
                1 => Region::Box { center, size_m: reach_m * (1.5 + dice.vector()), rotation: dice.rotation() },
                _ => Region::Cone {
                    apex: center,
                    direction: dice.vector(),
                    half_angle_rad: 2.0 * dice.roll(),
                    range_m: reach_m,
                },
            }
        };
        let regions: Vec<_> = (0..150).map(region).collect();
        let [roomy, cramped] = [20_000, 100].map(|most| rig.scene.find_within(&regions, most).unwrap());
        rig.run_for(0.2);
        let mut total = 0;
        for (index, region) in regions.iter().enumerate() {
            let expected: Vec<_> =
                crowd[1..].iter().copied().filter(|&it| contains(region, rig.scene.position(it).unwrap())).collect();
            assert_eq!(roomy.get().unwrap().unwrap().characters(index, &rig.scene), expected, "{region:?}");
            total += expected.len();
        }
        assert!(total > 1000);
        assert_eq!([roomy, cramped].map(|found| found.get().unwrap().unwrap().missed()), [0, total - 100]);
    });
}

#[test]
fn a_ray_meets_the_nearest_character_or_the_level_and_never_the_box_of_its_scenery() {
    validated(|rig| {
        let level = Level::new(&levels::model_of(&[floor(20.0, 20.0), wall([5.0, -5.0], [5.2, 5.0])])).unwrap();
        rig.scene.set_level(Some(&level)).unwrap();
        let model = rig.add(&fixtures::cube(Default::default()).build().unwrap());
        let cubes = rig.scene.spawn_many(model, [0.0, 2.0, 8.0].map(|x| Spawn::at(vec3(x, 1.0, 0.0)))).unwrap();
        let rays = [(-30.0, 99.0), (0.0, 9.0), (3.0, 9.0), (3.0, 1.0), (9.0, 99.0)].map(|(x, length_m)| Ray {
            from: vec3(x, 1.0, 0.0),
            direction: Vec3::X * 2.0,
            length_m,
        });
        let hits = rig.scene.cast_rays(&rays).unwrap();
        rig.run_for(0.2);
        let hits = hits
            .get()
            .unwrap()
            .unwrap()
            .iter()
            .map(|hit| hit.map(|it| (it.character(&rig.scene), (it.position().x * 10.0).round())));
        assert_eq!(
            Vec::from_iter(hits),
            [Some((Some(cubes[0]), -5.0)), Some((Some(cubes[1]), 15.0)), Some((None, 50.0)), None, None]
        );
        assert_eq!(rig.scene.character_count(), 3);
    });
}

#[cfg_attr(test, test)]
pub(in crate::device_tests) fn a_change_reaches_everyone_in_its_region_and_nobody_else() {
    validated(|rig| {
        let (model, graph) = (rig.enter(levels::of(&[floor(20.0, 20.0)])), sensing_graph());
        let places: Vec<_> = block_of(36, Vec3::ZERO).into_iter().map(|place| 4.0 * place).collect();
        let (_, crowd) = rig.muster(model, Group::new(), &places);
        start_all(rig, &crowd, &graph);
        let balls = rig.scene.spawn_many(model, [vec3(3.0, 0.5, 0.0), vec3(12.0, 0.5, 9.0)].map(Spawn::at)).unwrap();
        balls.iter().for_each(|&ball| rig.scene.add_body(ball, Body::default()).unwrap());
        let blast = Region::Sphere { center: Vec3::Y * 0.5, radius_m: 5.0 };
        rig.scene.set_float_within(blast, "fear", 3.0).unwrap();
        rig.scene.apply_impulse_within(blast, Vec3::ZERO, 150.0).unwrap();
        rig.run_for(1.0);
        for ((before, after), fear) in places.iter().zip(rig.places(&crowd)).zip(values(rig, &crowd, "fear")) {
            let outwards_m = after.length() - before.length();
            assert!(
                if contains(&blast, *before) {
                    fear == 3.0 && (0.35..0.55).contains(&outwards_m)
                } else {
                    fear == 0.0 && outwards_m == 0.0
                },
                "{before}, {after}"
            );
        }
        assert!(matches!(rig.places(&balls)[..], [near, far] if near.x > 13.0 && far.x == 12.0));
        assert!(
            rig.scene
                .set_bool_within(blast, "fear", true)
                .unwrap_err()
                .to_string()
                .contains("[\"arrived\", \"blocked\"]")
        );
    });
}
