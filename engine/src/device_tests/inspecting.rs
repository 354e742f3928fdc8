//! Picking, and the debug views that the other tests do not lean on.

use glam::vec2;

use super::*;
use crate::{DebugView, Ground, Light};

fn colors(picture: &Picture) -> std::collections::BTreeSet<&[u8]> {
    picture.rgba.chunks(4).collect()
}

#[cfg_attr(test, test)]
pub(super) fn a_pick_finds_the_character_and_the_point_under_a_pixel() {
    validated(|rig| {
        rig.scene.environment.ground = Some(Ground::new(100.0));
        let (model, camera) = (
            rig.add(&fixtures::cube(Material::default()).build().unwrap()),
            Camera::looking_at(vec3(0.0, 1.0, 9.0), Vec3::Y),
        );
        let cubes = rig.scene.spawn_many(model, [vec3(0.0, 1.0, 0.0), vec3(0.8, 1.0, -2.0)].map(Spawn::at)).unwrap();
        let pixels = [[163, 87], [175, 90], [20, 170], [20, 10], [320, 0]];
        for render_scale in [1.0, 0.5] {
            rig.host.settings_mut().render_scale = render_scale;
            rig.with_both_rasterisers(|rig| {
                let asked = pixels.map(|pixel| rig.scene.pick(pixel));
                assert!(asked[0].get().is_none());
                rig.draw(&camera);
                let hits = asked.map(|asked| *asked.get().unwrap().unwrap());
                let whose = hits.map(|hit| hit.map(|hit| hit.character(&rig.scene)));
                assert_eq!(whose, [Some(Some(cubes[0])), Some(Some(cubes[1])), Some(None), None, None]);
                let (from, way) = ray(&camera, vec2(163.5, 87.5));
                assert!(
                    hits[0].unwrap().position().distance(from - way * 8.5 / way.z) < 0.002 + 0.1 * (1.0 - render_scale)
                );
            });
        }
        let asked = rig.scene.pick(pixels[0]);
        rig.draw(&camera);
        rig.scene.despawn(cubes[0]).and(rig.scene.spawn(model, Spawn::at(Vec3::Y)).map(drop)).unwrap();
        assert_eq!(asked.get().unwrap().unwrap().unwrap().character(&rig.scene), None, "its slot is another's now");
    });
}

#[test]
fn the_debug_views_show_depth_cascades_lods_weights_and_lights() {
    validated(|rig| {
        (rig.scene.environment.ground, rig.scene.environment.shadow_distance_m) =
            (Some(Ground::new(500.0)), Some(40.0));
        rig.scene.add_light(Light::point(Vec3::ZERO, 1.0).with_range(1.0)).unwrap();
        let above = Camera::looking_at(Vec3::Y * 15.0, Vec3::ZERO);
        assert_eq!(pixel(&rig.debug_picture(DebugView::Depth, &above), 9, 9), [153; 3]);
        let lights = rig.debug_picture(DebugView::LightCount, &above);
        assert_eq!([pixel(&lights, 160, 90), pixel(&lights, 9, 9)], [[0, 0, 255], [63; 3]]);
        // The second cascade runs from 10 m to 15.9.
        assert_eq!(pixel(&rig.debug_picture(DebugView::Cascades, &above), 9, 9), [124, 255, 124]);

        let model = rig.scene.add_model(fixtures::character()).unwrap();
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let camera = Camera::looking_at(vec3(0.0, 1.2, 3.0), Vec3::Y * 1.2);
        let lit = rig.picture(&camera);
        let [exact, coarse] = [0.0, 4.0].map(|lod_error_px| {
            rig.host.settings_mut().lod_error_px = lod_error_px;
            pixel(&rig.debug_picture(DebugView::DetailLevel, &camera), 160, 90)
        });
        let spread = |color: [u8; 3]| color.iter().max().unwrap() - color.iter().min().unwrap();
        assert!(exact[0] > 200 && spread(exact) == 0 && spread(coarse) > 100, "{exact:?} and {coarse:?}");
        rig.host.settings_mut().lod_error_px = 1.0;
        assert!(colors(&rig.debug_picture(DebugView::SkinWeights, &camera)).len() > 300);
        assert_eq!(differing(&lit, &rig.picture(&camera), 0), 0, "the paint comes off");
    });
}

#[cfg_attr(test, test)]
pub(super) fn skeletons_and_bounds_are_drawn_where_they_are() {
    validated(|rig| {
        rig.darken();
        let (model, camera) = (rig.add(&fixtures::tube(3).build().unwrap()), head_on().orthographic(6.0));
        rig.scene.spawn(model, Spawn::at(Vec3::X * 1.01)).unwrap();
        let lit = |rig: &mut Rig| {
            let places = rig
                .radiance(&camera)
                .pixels()
                .filter(|(_, light)| *light != Vec3::ZERO)
                .map(|(at, _)| at)
                .collect::<Vec<_>>();
            places.iter().fold([glam::Vec2::MAX, glam::Vec2::MIN], |[low, high], &at| [low.min(at), high.max(at)])
        };
        // A metre is 30 pixels. The joints are from y = 0 to 2, and the rings from 0.5 to 1.5.
        rig.host.settings_mut().debug.skeletons = true;
        let [low, high] = lit(rig);
        assert!(low.abs_diff_eq(vec2(190.5, 30.0), 1.0) && high.abs_diff_eq(vec2(190.5, 90.0), 1.0), "{low} {high}");
        (rig.host.settings_mut().debug.skeletons, rig.host.settings_mut().debug.bounds) = (false, true);
        let [low, high] = lit(rig);
        assert!(low.abs_diff_eq(vec2(187.3, 45.0), 2.0) && high.abs_diff_eq(vec2(193.3, 75.0), 2.0), "{low} {high}");
    });
}

#[test]
fn frozen_culling_shows_only_what_the_other_camera_needs() {
    validated(|rig| {
        rig.scatter(300, 30.0);
        let wall = rig.place(fixtures::square(1), Material::default());
        rig.scene.set_scale(wall, Vec3::splat(5.0)).unwrap();
        let above = Camera::looking_at(Vec3::Y * 60.0, Vec3::ZERO);
        let (everyone, from_street) = (count(&rig.mask(&above)), rig.draw(&street()));
        rig.host.settings_mut().debug.frozen_camera = Some(street());
        let (mask, frozen) = (rig.mask(&above), rig.draw(&above));
        assert!(
            frozen.occluded > 10 && (frozen.visible, frozen.occluded) == (from_street.visible, from_street.occluded)
        );
        // Nobody is left behind the frozen camera, which is at row 121.
        assert!((everyone / 10..everyone * 3 / 4).contains(&count(&mask)) && count(&mask[320 * 130..]) == 0);
    });
}
