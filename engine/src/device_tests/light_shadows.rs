//! The shadows of spot and point lights: their shapes, their budget and their cache.

use glam::{Quat, Vec2, Vec3Swizzles, vec2};

use super::shading::paint;
use super::*;
use crate::fixtures::levels;
use crate::model::JointId;
use crate::navigation::Level;
use crate::{Ground, Light, LightId};

/// Without perspective, and `height_m` from the picture's top to its bottom.
fn from_above(height_m: f32) -> Camera {
    let mut camera = Camera::looking_at(Vec3::Y * 30.0, Vec3::ZERO).orthographic(height_m);
    camera.rotation = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    camera
}

fn dark_ground(rig: &mut Rig) {
    rig.darken();
    rig.scene.environment.ground = Some(Ground::new(200.0));
}

/// Where a pixel of such a camera is on the ground.
fn on_ground(camera: &Camera, pixel: Vec2) -> Vec2 {
    ray(camera, pixel).0.xz()
}

/// For each pixel, the share of its light that shadows take, or `None` where no light falls.
fn darkness(rig: &mut Rig, camera: &Camera) -> Vec<Option<f32>> {
    let maps = std::mem::take(&mut rig.host.settings_mut().max_shadow_maps);
    let plain = rig.radiance(camera);
    rig.host.settings_mut().max_shadow_maps = maps;
    let shadowed = rig.radiance(camera);
    plain
        .0
        .iter()
        .zip(shadowed.0)
        .map(|(plain, shadowed)| (plain.x > 1e-3).then(|| 1.0 - shadowed.x / plain.x))
        .collect()
}

/// Whether each pixel's point on the ground is in the shadow of any triangle of these characters, by projecting them from the lamp.
fn exact_shadows(scene: &Scene, characters: &[CharacterId], lamp: Vec3, camera: &Camera) -> Vec<bool> {
    let (corner, size) = (on_ground(camera, Vec2::ZERO), glam::UVec2::from(SIZE).as_vec2());
    let pixel_m = on_ground(camera, Vec2::ONE) - corner;
    let mut shadowed = vec![false; (SIZE[0] * SIZE[1]) as usize];
    let model = fixtures::character().model();
    for &character in characters {
        let place = scene.transform(character).unwrap().to_affine();
        let landing = |point: Vec3| {
            let ray = place.transform_point3(point) - lamp;
            ((lamp - ray * (lamp.y / ray.y)).xz() - corner) / pixel_m - 0.5
        };
        for (part, posed) in model.parts().iter().zip(scene.pose(character).unwrap().parts) {
            for triangle in model.meshes()[part.mesh.index()].indices.chunks(3) {
                let [a, b, c] = [0, 1, 2].map(|at| landing(posed.positions[triangle[at] as usize]));
                let low = a.min(b).min(c).ceil().max(Vec2::ZERO).as_ivec2();
                let high = a.max(b).max(c).floor().min(size - 1.0).as_ivec2();
                for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                    let sides = [(a, b), (b, c), (c, a)]
                        .map(|(from, to)| (to - from).perp_dot(vec2(x as f32, y as f32) - from));
                    let is_inside = sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0);
                    shadowed[(y * SIZE[0] as i32 + x) as usize] |= is_inside;
                }
            }
        }
    }
    shadowed
}

#[cfg_attr(test, test)]
pub(super) fn a_crowd_s_shadows_from_a_spot_and_a_point_have_the_area_of_the_exact_ones() {
    validated(|rig| {
        dark_ground(rig);
        (rig.host.settings_mut().lod_error_px, rig.host.settings_mut().shadow_map_size) = (1.0, 2048);
        // Some of them stand outside the picture, and cast into it.
        let (characters, camera) = (rig.scatter(40, 5.5), from_above(8.0));
        let spot = Light::spot(vec3(1.0, 7.0, 8.0), vec3(-1.0, -7.0, -8.0), 300.0, [0.5, 0.7]);
        // The edges of its lowest face cross the crowd.
        let point = Light::point(vec3(0.3, 4.0, 0.2), 100.0);
        for (light, far_edge_px) in [(spot, 16.0), (spot, 0.0), (point, 16.0), (point, 0.0)] {
            rig.host.settings_mut().far_edge_px = far_edge_px;
            let id = rig.scene.add_light(light.with_range(25.0).with_shadows()).unwrap();
            let (found, covered) = (darkness(rig, &camera), rig.mask(&camera));
            let exact = exact_shadows(&rig.scene, &characters, light.position, &camera);
            let on_lit_ground = found.iter().zip(exact).zip(covered).filter(|(_, covered)| !covered);
            let pairs =
                Vec::from_iter(on_lit_ground.filter_map(|((found, exact), _)| Some(((*found)?, f32::from(exact)))));
            let [area, exact_area, misplaced] =
                pairs.iter().fold([0.0; 3], |[area, exact_area, misplaced], (found, exact)| {
                    [area + found, exact_area + exact, misplaced + f32::from((found - exact).abs() > 0.9)]
                });
            let figures = format!(
                "{:?}, far edge {far_edge_px}: {area:.0} pixels for {exact_area}, {misplaced} misplaced",
                light.kind
            );
            assert!(
                exact_area > 4000.0 && (area / exact_area - 1.0).abs() < 0.05 && misplaced < 0.05 * exact_area,
                "{figures}"
            );
            note(figures);
            rig.scene.remove_light(id).unwrap();
        }
    });
}

#[test]
fn no_seam_shows_between_a_cube_s_faces_in_light_or_in_shadow() {
    validated(|rig| {
        dark_ground(rig);
        let level = |uv: Vec2| (vec3(8.0 * uv.x - 4.0, 0.0, 8.0 * uv.y - 4.0), Vec3::Y);
        let sheet = rig.place(fixtures::sheet(2, level), paint(0.0, 1.0));
        let lamp = vec3(0.0, 3.0, 0.0);
        let wide_spot = Light::spot(lamp, vec3(0.3, -1.0, 0.2), 50.0, [1.5, 1.57]);
        for (light, is_soft) in [(Light::point(lamp, 50.0), false), (wide_spot, true)] {
            let id = rig.scene.add_light(light.with_range(20.0).with_shadows()).unwrap();
            rig.host.settings_mut().soft_shadows = is_soft;
            // The sheet casts on itself, across five faces.
            rig.scene.set_position(sheet, Vec3::Y * 1.5).unwrap();
            let on_itself = darkness(rig, &from_above(4.0));
            assert!(on_itself.iter().all(|share| share.unwrap().abs() < 1e-3), "{:?} has acne", light.kind);
            // The camera is under it, and its shadow fills the picture.
            let mut under = from_above(8.0);
            under.position.y = 1.0;
            assert!(darkness(rig, &under).iter().flatten().all(|&share| share > 0.999), "{:?} leaks", light.kind);
            rig.scene.remove_light(id).unwrap();
        }
    });
}

/// A spot that shines down from 4 m on a plate at 2 m, whose shadow is 1 m wide.
fn lamp_over_plate(rig: &mut Rig, x_m: f32, range_m: f32) -> LightId {
    let plate = rig.add(&fixtures::cube(paint(0.0, 1.0)).build().unwrap());
    let place = Transform { scale: vec3(0.5, 0.02, 0.5), ..Transform::at(vec3(x_m, 2.0, 0.0)) };
    rig.scene.spawn(plate, Spawn::new(place)).unwrap();
    rig.scene.add_light(lamp(x_m, range_m)).unwrap()
}

fn lamp(x_m: f32, range_m: f32) -> Light {
    Light::spot(vec3(x_m, 4.0, 0.0), Vec3::NEG_Y, 100.0, [0.25, 0.3]).with_range(range_m).with_shadows()
}

/// Under [`from_above`] 6 m, the light in the shadow of the plate at `x_m`, as a share of that beside it.
fn light_in_shadow(picture: &Radiance, x_m: f32) -> f32 {
    let at = |aside_m: f32| picture.at((160.0 + 30.0 * (x_m + aside_m)) as u32, 90).x;
    at(0.36) / at(0.7)
}

#[test]
fn past_the_budget_the_smallest_lights_go_without_and_a_change_of_holder_fades() {
    validated(|rig| {
        dark_ground(rig);
        rig.host.settings_mut().max_shadow_maps = 2;
        let places = [-3.0, 0.0, 3.0];
        let lamps = [(places[0], 30.0), (places[1], 14.0), (places[2], 10.0)]
            .map(|(x_m, range_m)| lamp_over_plate(rig, x_m, range_m));
        let frame = |rig: &mut Rig| {
            rig.scene.advance(Duration::from_secs(1) / 30);
            let picture = rig.radiance(&from_above(6.0));
            places.map(|x_m| light_in_shadow(&picture, x_m).min(1.0))
        };
        let mut last = frame(rig);
        assert_eq!((last, rig.draw(&from_above(6.0)).shadowed_lights), ([0.0, 0.0, 1.0], 2));

        // A little larger is not enough to take over.
        rig.scene.set_light(lamps[2], lamp(places[2], 15.0)).unwrap();
        assert!((0..3).all(|_| frame(rig) == last));
        rig.scene.set_light(lamps[2], lamp(places[2], 25.0)).unwrap();
        for _ in 0..28 {
            let next = frame(rig);
            assert!(next.iter().zip(last).all(|(next, last)| (next - last).abs() < 0.15), "from {last:?} to {next:?}");
            last = next;
        }
        assert_eq!(last, [0.0, 1.0, 0.0]);

        // After a cut, the new holder's shadows are there at once.
        rig.scene.set_light(lamps[1], lamp(places[1], 40.0)).unwrap();
        rig.host.forget_history();
        assert_eq!((frame(rig), rig.draw(&from_above(6.0)).unshadowed_lights), ([0.0, 0.0, 1.0], 1));
    });
}

#[test]
fn a_map_s_size_follows_its_light_s_share_of_the_screen() {
    validated(|rig| {
        lamp_over_plate(rig, 0.0, 8.0);
        let sizes = [10.0, 10.5, 40.0, 1.0].map(|distance_m| {
            rig.draw(&Camera::looking_at(vec3(0.0, 0.0, distance_m), Vec3::ZERO));
            rig.download(|last| &last.view.as_ref().unwrap().lights.shadowed)[0].lights[0].size_px
        });
        assert!(sizes[1] == sizes[0] && sizes[2] < 0.7 * sizes[0] && sizes[3] > 2.0 * sizes[0], "{sizes:?}");
    });
}

#[test]
fn a_pool_of_light_that_is_seen_at_a_slant_gets_a_smaller_map_down_to_half_the_side() {
    validated(|rig| {
        dark_ground(rig);
        let spot = Light::spot(Vec3::Y * 30.0, Vec3::NEG_Y, 900.0, [0.4, 0.5]).with_range(60.0).with_shadows();
        rig.scene.add_light(spot).unwrap();
        // Each eye is as far from the pool, and in this order each size is too far from the last to be kept.
        let [above, grazing, slanted] = [40.0, 1.0, 20.0f32].map(|height_m| {
            let eye = vec3(0.0, height_m, (40.1f32.powi(2) - height_m.powi(2)).sqrt());
            rig.draw(&Camera::looking_at(eye, Vec3::ZERO));
            rig.download(|last| &last.view.as_ref().unwrap().lights.shadowed)[0].lights[0].size_px
        });
        assert!((0.68..0.78).contains(&(slanted / above)), "{slanted} of {above}");
        assert!((0.47..0.53).contains(&(grazing / above)), "{grazing} of {above}");
    });
}

#[test]
fn a_headlight_that_dips_keeps_its_size_and_a_flash_does_not_lay_the_maps_out_anew() {
    validated(|rig| {
        dark_ground(rig);
        let headlight = |dip: f32| {
            Light::spot(Vec3::Y * 0.6, vec3(0.0, -dip, -1.0), 50.0, [0.3, 0.5]).with_range(30.0).with_shadows()
        };
        let id = rig.scene.add_light(headlight(0.0)).unwrap();
        let size_after = |rig: &mut Rig| {
            rig.draw(&Camera::looking_at(vec3(9.0, 3.0, -15.0), vec3(0.0, 0.0, -18.0)));
            rig.download(|last| &last.view.as_ref().unwrap().lights.shadowed)[0].lights[0].size_px
        };
        let level = size_after(rig);
        rig.scene.set_light(id, headlight(0.2)).unwrap();
        assert_eq!(size_after(rig), level);

        let flash = rig.scene.add_light(Light::point(Vec3::Y, 9.0).with_shadows()).unwrap();
        let with_flash = rig.draw(&street()).draw_calls;
        rig.scene.remove_light(flash).unwrap();
        assert_eq!(rig.draw(&street()).draw_calls, with_flash);
    });
}

#[test]
fn a_light_on_a_joint_has_shadows_and_so_has_a_prop_whose_bearer_is_out_of_view() {
    validated(|rig| {
        dark_ground(rig);
        let cube = rig.add(&fixtures::cube(paint(0.0, 1.0)).build().unwrap());
        let [mast, bearer, prop] = [4.0, 3.0, 0.0].map(|y_m| rig.scene.spawn(cube, Spawn::at(Vec3::Y * y_m)).unwrap());
        rig.scene.set_scale(bearer, Vec3::splat(0.01)).unwrap();
        rig.scene.attach(prop, bearer, JointId::new(0), Transform::IDENTITY.with_scale(20.0)).unwrap();
        let light = rig.scene.add_light(Light { position: Vec3::ZERO, ..lamp(0.0, 10.0) }).unwrap();
        rig.scene.attach_light(light, mast, JointId::new(0)).unwrap();
        let mut low = from_above(6.0);
        (low.position.y, low.far_m) = (1.0, 2.0);
        assert_eq!(light_in_shadow(&rig.radiance(&low), 0.0), 0.0);
    });
}

#[cfg_attr(test, test)]
pub(super) fn scenery_is_cached_while_its_light_stays_and_the_picture_is_the_same() {
    validated(|rig| {
        rig.darken();
        rig.scene.environment.shadow_distance_m = Some(40.0);
        let level = |x_m: f32| {
            let pillar = [vec3(x_m, 0.0, -0.3), vec3(x_m + 0.6, 2.0, 0.3)];
            Level::new(&levels::model_of(&[levels::floor(6.0, 4.0), pillar])).unwrap()
        };
        rig.scene.set_level(Some(&level(1.0))).unwrap();
        let ball = rig.place(fixtures::ball(), paint(0.0, 1.0));
        rig.scene.set_transform(ball, Transform::at(vec3(-2.0, 1.0, 0.0)).with_scale(0.5)).unwrap();
        let lamp_at = |z_m: f32| Light::point(vec3(0.0, 3.0, z_m), 20.0).with_range(15.0).with_shadows();
        let (lamp, camera) = (rig.scene.add_light(lamp_at(0.0)).unwrap(), from_above(7.0));
        // Returns the frame after a change, once it has held that against the same frame from a full cache.
        let settle = |rig: &mut Rig| {
            let drawn = rig.picture(&camera);
            let first = rig.host.renderer().stats().clone();
            // The cache is filled while the camera sees only a corner of what the light reaches.
            let mut aside = camera;
            aside.position.x = 11.0;
            (0..7).for_each(|_| drop(rig.draw(&aside)));
            let stats = rig.draw(&camera);
            assert_eq!([first.cached_shadow_maps, stats.cached_shadow_maps], [0, 6]);
            assert!(stats.triangles < first.triangles);
            assert_eq!(differing(&drawn, &rig.picture(&camera), 2), 0);
            drawn
        };
        let first = settle(rig);
        rig.scene.set_light(lamp, lamp_at(1.0)).unwrap();
        let moved = settle(rig);
        rig.scene.set_level(Some(&level(2.0))).unwrap();
        let rebuilt = settle(rig);
        assert!(differing(&first, &moved, 30) > 500 && differing(&moved, &rebuilt, 30) > 500);

        // The other casters are not in the cache.
        rig.scene.set_position(ball, vec3(-2.0, 1.0, 2.0)).unwrap();
        let rolled = rig.picture(&camera);
        assert_eq!(rig.host.renderer().stats().cached_shadow_maps, 6);
        rig.scene.set_level(Some(&level(2.0))).unwrap();
        assert_eq!(differing(&rolled, &rig.picture(&camera), 2), 0);
    });
}

#[test]
fn the_host_records_the_same_for_any_number_of_lights_past_the_budget() {
    validated(|rig| {
        let counts = [20, 3000].map(|count| {
            (0..count).for_each(|index| _ = rig.scene.add_light(lamp(0.01 * index as f32, 2.0)).unwrap());
            rig.draw(&street());
            let stats = rig.draw(&street());
            [stats.shadowed_lights, stats.dispatches, stats.draw_calls, stats.upload_bytes as u32]
        });
        assert!(counts[0] == counts[1] && counts[0][0] == 15, "{counts:?}");
        let refused = rig.scene.add_light(Light::directional(Vec3::NEG_Y, 1.0).with_shadows()).unwrap_err();
        assert!(refused.to_string().contains("only the sun"), "{refused}");
    });
}
