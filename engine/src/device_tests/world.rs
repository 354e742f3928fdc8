//! The terrain, static models, orthographic cameras, and how shadows meet surfaces.

use glam::{Quat, Vec2, vec2};

use super::*;
use crate::{Ground, Terrain};

/// A ridge 6 m high along x, at z = 0, on a terrain that is 80 m across.
fn ridge() -> Terrain {
    let height = |at: usize| (6.0 - ((at / 161) as f32 * 0.5 - 40.0).abs()).max(0.0);
    Terrain::new(Vec2::splat(-40.0), 0.5, 161, (0..161 * 161).map(height).collect()).unwrap()
}

#[test]
fn the_terrain_is_drawn_within_the_error_and_without_cracks() {
    validated(|rig| {
        let height = |at: usize| 3.0 * ((at % 300) as f32 * 0.11).sin() * ((at / 300) as f32 * 0.07).cos();
        let terrain = Terrain::new(vec2(-150.0, -170.0), 1.0, 300, (0..300 * 201).map(height).collect()).unwrap();
        (rig.scene.terrain, rig.scene.environment.ground) = (Some(terrain.clone()), Some(Ground::new(1e4)));
        let camera = Camera::looking_at(vec3(3.0, 90.0, 40.0), vec3(0.0, 0.0, -40.0));
        for camera in [camera, camera.orthographic(200.0)] {
            let asked: Vec<_> = (0..320 * 180).map(|at| rig.scene.pick([at % 320, at / 320])).collect();
            rig.draw(&camera);
            let mut coarse = 0;
            for point in asked.iter().map(|asked| asked.get().unwrap().unwrap().expect("no sky shows").position()) {
                let pixel_m = camera.orthographic_height_m.unwrap_or(1.155 * point.distance(camera.position)) / 180.0;
                let miss_m = (point.y - terrain.height_at(point)).abs();
                assert!(miss_m < pixel_m, "{point} is off by {miss_m}");
                coarse += usize::from(miss_m > 0.02);
            }
            assert!(coarse > 1000, "far patches are coarser");
        }
    });
}

#[test]
fn a_terrain_and_a_static_model_hide_those_behind_them() {
    validated(|rig| {
        let crowd = rig.scatter(200, 5.0);
        crowd.iter().for_each(|&one| {
            rig.scene.set_position(one, rig.scene.transform(one).unwrap().position - Vec3::Z * 15.0).unwrap()
        });
        rig.scene.environment.ground = Some(Ground::new(500.0));
        let camera = Camera::looking_at(vec3(0.0, 2.0, 20.0), Vec3::Y * 2.0);
        assert_eq!(rig.draw(&camera).occluded, 0);
        rig.scene.terrain = Some(ridge());
        assert_eq!((rig.draw(&camera).occluded, count(&rig.mask(&camera))), (200, 0));
        rig.scene.terrain = None;
        let wall = rig.place(fixtures::square(1), Material::default());
        rig.scene.set_scale(wall, Vec3::splat(10.0)).unwrap();
        for camera in [camera, camera.orthographic(12.0)] {
            assert_eq!(rig.draw(&camera).occluded, 200);
        }
    });
}

#[test]
fn a_terrain_casts_its_shadow_and_has_no_acne() {
    validated(|rig| {
        rig.darken();
        rig.host.settings_mut().lod_error_px = 1.0;
        rig.scene.terrain = Some(ridge());
        let environment = &mut rig.scene.environment;
        (environment.ground, environment.sun_direction, environment.sun_light) =
            (Some(Ground::new(500.0)), vec3(0.3, -1.0, -3.0), Vec3::ONE);
        let camera = Camera::looking_at(Vec3::Y * 40.0, Vec3::ZERO);
        let unshadowed = rig.radiance(&camera);
        (rig.scene.environment.shadow_distance_m, rig.host.settings_mut().shadow_map_size) = (Some(60.0), 2048);
        for soft in [false, true] {
            rig.host.settings_mut().soft_shadows = soft;
            for ((pixel, light), &open) in rig.radiance(&camera).pixels().zip(&unshadowed.0) {
                // The ridge's shadow ends 18 m behind it.
                match ray(&camera, pixel).1 {
                    way if (-17.0..-1.0).contains(&(way.z * 40.0 / -way.y)) && way.x.abs() < 0.6 => {
                        assert!(light.max_element() < 1e-5, "{light} at {pixel}, soft: {soft}")
                    }
                    way if !(-19.0..1.0).contains(&(way.z * 40.0 / -way.y)) => {
                        assert!(light.abs_diff_eq(open, 5e-4), "{light} for {open} at {pixel}, soft: {soft}")
                    }
                    _ => (),
                }
            }
        }
    });
}

#[test]
fn a_shadow_starts_at_its_caster_s_foot_and_stays_put_as_the_camera_moves() {
    validated(|rig| {
        rig.darken();
        let environment = &mut rig.scene.environment;
        (environment.ground, environment.shadow_distance_m) = (Some(Ground::new(500.0)), Some(20.0));
        (environment.sun_direction, environment.sun_light) = (vec3(1.0, -1.0, 0.3), Vec3::ONE);
        rig.host.settings_mut().shadow_map_size = 2048;
        let model = rig.add(&fixtures::cube(Material::default()).build().unwrap());
        rig.scene
            .spawn(
                model,
                Spawn::new(Transform {
                    position: vec3(-0.05, 0.25, 0.0),
                    rotation: Quat::IDENTITY,
                    scale: vec3(0.1, 0.5, 0.3),
                }),
            )
            .unwrap();
        // A pixel is a centimetre, and the caster ends at the middle of the picture.
        let above = |shift_px: f32| {
            Camera::looking_at(vec3(0.01 * shift_px, 3.0, 0.0), vec3(0.01 * shift_px, 0.0, 0.0)).orthographic(1.8)
        };
        for soft in [false, true] {
            rig.host.settings_mut().soft_shadows = soft;
            let (here, there) = (rig.radiance(&above(0.0)), rig.radiance(&above(7.0)));
            let open = here.at(300, 90).x;
            let row: Vec<_> = (160..320).map(|x| here.at(x, 95).x / open).collect();
            assert!(row[..45].iter().all(|&lit| lit < 0.1) && row[55..].iter().all(|&lit| lit > 0.99), "{row:.2?}");
            (0..180).for_each(|y| {
                (170..300).for_each(|x| assert!((here.at(x, y).x - there.at(x - 7, y).x).abs() < 0.02 * open))
            });
        }
    });
}

#[test]
fn without_perspective_size_does_not_change_with_distance() {
    validated(|rig| {
        let model = rig.scene.add_model(fixtures::character()).unwrap();
        let character = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let (camera, mut masks) =
            (Camera::looking_at(vec3(-1.0, 1.0, 3.0), vec3(-1.0, 1.0, 0.0)).orthographic(4.0), Vec::new());
        rig.with_both_rasterisers(|rig| {
            for z in [20.0, -20_000.0, 0.0, -3000.0] {
                rig.scene.set_position(character, Vec3::Z * z).unwrap();
                masks.push(rig.mask(&camera));
            }
        });
        for (at, mask) in masks.iter().enumerate() {
            let changed = mask.iter().zip(&masks[2]).filter(|(a, b)| a != b).count();
            assert!(if at % 4 < 2 { count(mask) == 0 } else { changed < 8 && count(mask) > 900 }, "{at}: {changed}");
        }
    });
}

#[test]
fn a_shifted_camera_sees_a_quarter_of_the_whole_picture() {
    validated(|rig| {
        rig.scatter(150, 12.0);
        rig.scene.environment.ground = Some(crate::Ground::new(30.0));
        rig.scene.add_light(crate::Light::point(vec3(4.0, 2.0, 4.0), 30.0)).unwrap();
        rig.host.settings_mut().lod_error_px = 0.0;
        let half = SIZE.map(|side| side / 2);
        for camera in [street(), street().orthographic(9.0)] {
            rig.host.resize(SIZE).unwrap();
            let (whole, all) = (rig.picture(&camera), rig.host.renderer().stats().visible);
            rig.host.resize(half).unwrap();
            for (column, row) in [(0, 0), (1, 1)] {
                let quarter = rig.picture(&Camera {
                    fov_y_rad: 2.0 * (0.5 * (0.5 * camera.fov_y_rad).tan()).atan(),
                    orthographic_height_m: camera.orthographic_height_m.map(|height_m| height_m / 2.0),
                    shift: glam::vec2(column as f32 - 0.5, 0.5 - row as f32),
                    ..camera
                });
                let differs = |&at: &u32| {
                    let (x, y) = (at % half[0], at / half[0]);
                    let (a, b) = (pixel(&quarter, x, y), pixel(&whole, x + column * half[0], y + row * half[1]));
                    (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 3)
                };
                // Corners are rounded to the rasteriser's grid from other numbers.
                let (wrong, visible) =
                    ((0..half[0] * half[1]).filter(differs).count(), rig.host.renderer().stats().visible);
                assert!(wrong < 40 && (5..all * 3 / 4).contains(&visible), "{wrong} pixels, {visible} of {all}");
            }
        }
    });
}

#[test]
fn around_a_rim_above_or_below_zero_the_ground_is_drawn_where_characters_stand() {
    validated(|rig| {
        let heights = (0..81).map(|at| (at % 9) as f32 - 4.0).collect();
        let slope = Terrain::new(glam::Vec2::splat(-4.0), 1.0, 9, heights).unwrap();
        (rig.scene.environment.ground, rig.scene.terrain) = (Some(Ground::new(500.0)), Some(slope.clone()));
        rig.host.settings_mut().lod_error_px = 0.0;
        assert_eq!([4.0, -4.0, 40.0, -40.0].map(|x| slope.height_at(Vec3::X * x)), [4.0, -4.0, 0.0, 0.0]);
        for eye in [vec3(25.0, 12.0, 3.0), vec3(-25.0, 12.0, 3.0), vec3(2.0, 12.0, 25.0)] {
            let pixels = (75..180).step_by(5).flat_map(|y| (20..300).step_by(10).map(move |x| [x, y]));
            let visible_instances: Vec<_> = pixels.map(|pixel| rig.scene.pick(pixel)).collect();
            rig.draw(&Camera::looking_at(eye, Vec3::ZERO));
            for pick in visible_instances {
                let seen = pick.get().unwrap().unwrap().expect("there is no gap in the ground").position();
                assert!((seen.y - slope.height_at(seen)).abs() < 0.02, "{seen} is not at {}", slope.height_at(seen));
            }
        }
    });
}
