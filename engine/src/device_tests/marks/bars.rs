//! Bars.

use super::*;

/// A camera in which a metre is 40 pixels.
fn level() -> Camera {
    Camera::looking_at(Vec3::Z * 9.0, Vec3::ZERO).orthographic(4.5)
}

#[test]
fn a_bar_is_filled_from_the_left_over_the_head_and_a_second_goes_under_it() {
    validated(|rig| {
        let (model, [cube]) = rig.add_black_cubes([Vec3::ZERO]);
        let parameters = [Parameter::float("health", 0.0), Parameter::float("mana", 1.0)];
        rig.scene.start_graph(cube, &graph_of(&model, parameters), 0.0).unwrap();
        let health = Mark::bar("health").with_full(200.0).with_color(Vec3::Y).with_empty_color(Vec3::X);
        rig.scene.add_mark(health.with_size_m(1.5)).unwrap();
        rig.scene.add_mark(Mark::bar("mana").with_color(Vec3::Z)).unwrap();
        for (health, share) in [(-5.0, 0.0), (999.0, 1.0), (63.0, 0.315)] {
            rig.scene.set_float(cube, "health", health).unwrap();
            let radiance = rig.radiance(&level());
            // It has 60 x 4 pixels.
            assert!((area(&radiance, GREEN) - 240.0 * share).abs() < 0.5, "{}", area(&radiance, GREEN));
            assert!((area(&radiance, RED) - 240.0 * (1.0 - share)).abs() < 0.5, "{}", area(&radiance, RED));
        }
        let radiance = rig.radiance(&level());
        let [empty, full, mana] = [RED, GREEN, BLUE].map(|channel| {
            let weighted = inked(&radiance, channel).into_iter().map(|(pixel, share)| pixel * share);
            weighted.sum::<Vec2>() / area(&radiance, channel)
        });
        assert!(full.x < empty.x && full.y + 4.0 < mana.y, "{empty}, {full}, {mana}");
        assert!((mana.x - 160.0).abs() < 0.1 && (60.0..68.0).contains(&mana.y), "{mana}: the cube's top is at 70");
    });
}

#[test]
fn a_far_bar_stays_legible_until_it_fades_and_the_nearest_of_several_shows() {
    validated(|rig| {
        let (model, cubes) = rig.add_black_cubes([Vec3::ZERO, Vec3::NEG_Z * 2.0, Vec3::NEG_Z * 4.0]);
        rig.scene.start_graph(cubes[1], &selectable(&model), 0.0).unwrap();
        let bar = Mark::bar("health").with_color(Vec3::Y).with_empty_color(Vec3::X);
        let id = rig.scene.add_mark(bar.clone()).unwrap();
        let from = |rig: &mut Rig, distance_m: f32| {
            area(&rig.radiance(&Camera::looking_at(vec3(distance_m, 0.0, -2.0), Vec3::NEG_Z * 2.0)), GREEN)
        };
        assert!((from(rig, 8.0) - 64.0).abs() < 0.5 && from(rig, 22.0) == 0.0);
        rig.scene.set_mark(id, bar.with_range_m(20.0)).unwrap();
        let areas = [14.0, 17.5, 20.0].map(|distance_m| from(rig, distance_m));
        assert!((areas[0] - 64.0).abs() < 0.5 && (areas[1] - 32.0).abs() < 1.0 && areas[2] == 0.0, "{areas:?}");

        for cube in [cubes[0], cubes[2]] {
            rig.scene
                .start_graph(cube, &selectable(&model), 0.0)
                .and(rig.scene.set_float(cube, "health", 0.0))
                .unwrap();
        }
        let areas = |radiance: Radiance| [RED, GREEN].map(|channel| area(&radiance, channel).round());
        assert_eq!(areas(rig.radiance(&level())), [64.0, 0.0]);
        rig.scene.set_position(cubes[1], Vec3::Z * 2.0).unwrap();
        assert_eq!(areas(rig.radiance(&level())), [0.0, 64.0]);

        let wall = rig.place(fixtures::square(1), fixtures::unlit(Vec3::ZERO));
        rig.scene.set_position(wall, Vec3::Z * 4.0).unwrap();
        assert_eq!(areas(rig.radiance(&level())), [0.0, 0.0]);
    });
}
