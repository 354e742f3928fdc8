//! Shadows both ways: the crowd in an application's maps, and those maps on the crowd.

use std::f32::consts::FRAC_PI_2;

use throng::embed::Cascade;
use throng::glam::Quat;
use throng::{Ground, Light, Spawn};

use super::*;

fn farthest(order: DepthOrder) -> [f32; 4] {
    [f32::from(order == DepthOrder::Standard); 4]
}

/// An orthographic map of `width_m` around the walkers' middle, along the sun's rays.
fn cascade(scene: &Scene, width_m: f32, side: u32, order: DepthOrder) -> ShadowView {
    let middle = vec3(0.0, 0.0, -2.0);
    let mut sun =
        Camera::looking_at(middle - 20.0 * scene.environment.sun_direction.normalize(), middle).orthographic(width_m);
    sun.far_m = 40.0;
    ShadowView::new(View::new(sun).clip_from_world([side; 2], order), [side; 2])
}

fn mirrored(mut view: ShadowView) -> ShadowView {
    view.clip_from_world = Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * view.clip_from_world;
    view
}

#[test]
fn the_crowd_s_shadows_by_an_application_s_atlas_are_those_of_throng_s_own_maps() {
    validated(30, |rig| {
        rig.scene.environment.ground = Some(Ground::new(100.0));
        rig.renderer.settings.shadow_map_size = 1024;
        let view = from_above(vec3(0.0, 0.0, -2.0), 9.0);
        rig.scene.environment.shadow_distance_m = None;
        let plain = rig.lit(&view, &HostLighting::default());
        let shadowed =
            |picture: Vec<Vec3>| Vec::from_iter(picture.iter().zip(&plain).map(|(it, plain)| it.x < 0.7 * plain.x));
        rig.scene.environment.shadow_distance_m = Some(25.0);
        let own = shadowed(rig.lit(&view, &HostLighting::default()));
        let area = own.iter().filter(|&&is| is).count();

        for (order, is_mirrored) in ORDERS.into_iter().flat_map(|order| [(order, false), (order, true)]) {
            let atlas = Image::new(rig.host, [900, 600], Format::D32_SFLOAT).unwrap();
            atlas.fill(&[farthest(order)]).unwrap();
            let maps = [(5.0, 256, [20, 30]), (16.0, 512, [300, 80])].map(|(width_m, side, offset)| {
                let mut map = cascade(&rig.scene, width_m, side, order);
                map.offset = offset;
                (if is_mirrored { mirrored(map) } else { map }, atlas.lend(Layout::GENERAL))
            });
            rig.frame(|frame, _| unsafe { frame.cast_shadows(&view, SIZE, &maps, order) }).unwrap();
            let mut lighting = HostLighting::default();
            (lighting.sun_shadows, lighting.shadow_order) = (&maps, order);
            let received = shadowed(rig.lit(&view, &lighting));
            let differing = own.iter().zip(received).filter(|(own, received)| **own != *received).count();
            assert!(area > 2000 && differing * 4 < area, "{differing} of {area}, {order:?}, mirrored: {is_mirrored}");
            assert!(rig.renderer.stats().passes.iter().all(|pass| !pass.name.contains("shadows")));
        }
    });
}

#[test]
fn cascades_that_say_which_depths_they_serve_take_fewer_casters_for_the_same_picture() {
    validated(120, |rig| {
        rig.scene.environment.ground = Some(Ground::new(100.0));
        let view = View::new(Camera::looking_at(vec3(1.0, 4.0, 3.0), vec3(0.0, 0.0, -1.0)));
        let (order, light_direction) = (DepthOrder::Reversed, rig.scene.environment.sun_direction);
        let mut draw = |are_cascades: bool| {
            let layers = Image::cube(rig.host, 512, Format::D32_SFLOAT).unwrap();
            layers.fill(&[farthest(order); 6]).unwrap();
            let maps = [(0, 0.0, 6.0), (1, 6.0, 100.0)].map(|(layer, near_m, far_m)| {
                let mut map = cascade(&rig.scene, 36.0, 512, order);
                map.cascade = are_cascades.then_some(Cascade { light_direction, near_m, far_m });
                (map, layers.lend_layer(layer).unwrap())
            });
            rig.frame(|frame, _| unsafe { frame.cast_shadows(&view, SIZE, &maps, order) }).unwrap();
            let mut lighting = HostLighting::default();
            lighting.sun_shadows = &maps;
            let picture = rig.lit(&view, &lighting);
            let nearest_map = unsafe { layers.read::<f32>() }.unwrap();
            (nearest_map.iter().filter(|&&depth| depth > 0.0).count(), picture)
        };
        let [(whole_area, whole), (culled_area, culled)] = [false, true].map(&mut draw);
        assert!(
            culled_area > 0 && 2 * culled_area < whole_area,
            "{culled_area} texels, and {whole_area} with everyone"
        );
        assert!(whole == culled, "{} pixels differ", whole.iter().zip(&culled).filter(|(a, b)| a != b).count());
    });
}

#[test]
fn a_point_takes_the_first_cascade_that_holds_it_and_is_lit_outside_them_all() {
    validated(0, |rig| {
        rig.scene.environment.ground = Some(Ground::new(100.0));
        rig.scene.environment.sun_direction = vec3(0.0, -1.0, -0.01);
        rig.scene.environment.ambient_above = Vec3::ZERO;
        rig.scene.environment.ambient_below = Vec3::ZERO;
        let view = from_above(vec3(0.0, 0.0, -2.0), 16.0);
        for order in ORDERS {
            // A roof covers all of the third and the sixth layer.
            let (layers, open) = (Image::cube(rig.host, 64, Format::D32_SFLOAT).unwrap(), farthest(order));
            let roofed = open.map(|depth| 1.0 - depth);
            layers.fill(&[open, open, roofed, open, open, roofed]).unwrap();
            let maps = [(4.0, 5), (8.0, 3), (12.0, 2)]
                .map(|(width_m, layer)| (cascade(&rig.scene, width_m, 64, order), layers.lend_layer(layer).unwrap()));
            let mut lighting = HostLighting::default();
            (lighting.sun_shadows, lighting.shadow_order) = (&maps, order);
            let picture = rig.lit(&view, &lighting);
            let is_lit = [1.0, 3.0, 5.0, 7.0].map(|x| at_point(&picture, &view, vec3(x, 0.0, -2.0)).x > 0.01);
            assert_eq!(is_lit, [false, true, false, true], "{order:?}");
        }
    });
}

#[test]
fn a_point_light_s_faces_and_a_spot_s_map_shadow_what_lies_behind_each_character() {
    validated(0, |rig| {
        let environment = &mut rig.scene.environment;
        environment.ground = Some(Ground::new(100.0));
        [environment.sun_light, environment.ambient_above, environment.ambient_below] = [Vec3::ZERO; 3];
        // Every second one stands on the edge between two faces.
        let around =
            |eighths: f32, radius_m: f32| Quat::from_rotation_y(eighths * 0.5 * FRAC_PI_2) * Vec3::Z * radius_m;
        let model = rig.scene.add_model(&CHARACTER).unwrap();
        rig.scene.spawn_many(model, (0..8).map(|i| Spawn::at(around(i as f32, 2.0)))).unwrap();
        let (view, order, lamp) = (from_above(Vec3::ZERO, 12.0), DepthOrder::Reversed, vec3(0.0, 2.5, 0.0));
        let looking = |way: Vec3| {
            let mut camera = Camera::looking_at(lamp, lamp + Vec3::NEG_Z);
            camera.rotation = Quat::from_rotation_arc(Vec3::NEG_Z, way);
            camera.fov_y_rad = FRAC_PI_2;
            ShadowView::new(View::new(camera).clip_from_world([256; 2], order), [256; 2])
        };
        let cube = Image::cube(rig.host, 256, Format::D32_SFLOAT).unwrap();
        let flat = Image::new(rig.host, [256; 2], Format::D32_SFLOAT).unwrap();
        cube.fill(&[farthest(order); 6]).and(flat.fill(&[farthest(order)])).unwrap();
        let ways = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
        let mut maps =
            Vec::from_iter((0..).zip(ways).map(|(face, way)| (looking(way), cube.lend_layer(face).unwrap())));
        maps.push((looking(Vec3::Z), flat.lend(Layout::GENERAL)));
        rig.frame(|frame, _| unsafe { frame.cast_shadows(&view, SIZE, &maps, order) }).unwrap();

        let red = Light::point(lamp, 30.0).colored(Vec3::X).with_range(20.0);
        let green = Light::spot(lamp, Vec3::Z, 30.0, [0.6, 0.78]).colored(Vec3::Y);
        let lights = [ShadowedLight::new(red, &maps[..6]), ShadowedLight::new(green, &maps[6..])];
        let mut lighting = HostLighting::default();
        lighting.lights = &lights;
        let shadowed = rig.lit(&view, &lighting);
        rig.scene.add_light(red).and(rig.scene.add_light(green)).unwrap();
        let plain = rig.lit(&view, &HostLighting::default());

        let both_at = |eighths| [&shadowed, &plain].map(|picture| at_point(picture, &view, around(eighths, 3.8)));
        for place in (0..8).map(|i| i as f32) {
            let ([behind, unshadowed], [between, wanted]) = (both_at(place), both_at(place + 0.5));
            assert!(
                unshadowed.x > 0.02 && behind.max_element() < 0.1 * unshadowed.x,
                "{place}: {behind}, {unshadowed}"
            );
            assert!(between.abs_diff_eq(wanted, 1e-4), "{place}: {between}, {wanted}");
        }
        assert!(both_at(0.0)[1].y > 0.02 && both_at(0.5)[1].y > 0.002, "the spot reaches there");
    });
}

#[test]
fn both_rasterisers_cast_alike_into_a_rectangle_under_the_application_s_bias() {
    validated(30, |rig| {
        let away = View::new(Camera::looking_at(vec3(0.0, 1.0, 5.0), vec3(0.0, 1.0, 9.0)));
        for order in ORDERS {
            let sign = if order == DepthOrder::Standard { 1.0 } else { -1.0 };
            let mut cast = |far_edge_px: f32, is_mirrored: bool, slope: f32| {
                rig.renderer.settings.far_edge_px = far_edge_px;
                let atlas = Image::new(rig.host, [200, 160], Format::D32_SFLOAT).unwrap();
                atlas.fill(&[farthest(order)]).unwrap();
                let mut map = cascade(&rig.scene, 8.0, 128, order);
                (map.offset, map.depth_bias.slope) = ([50, 20], slope * sign);
                let maps = [(if is_mirrored { mirrored(map) } else { map }, atlas.lend(Layout::GENERAL))];
                rig.frame(|frame, _| unsafe { frame.cast_shadows(&away, SIZE, &maps, order) }).unwrap();
                let by_software = rig.renderer.stats().passes.iter().any(|pass| pass.name.contains("far shadows"));
                assert_eq!(by_software, far_edge_px > 0.0);
                unsafe { atlas.read::<f32>() }.unwrap()
            };
            assert_same_depth(&cast(0.0, true, 0.0), &cast(8.0, true, 0.0));
            let unbiased = cast(0.0, false, 0.0);
            assert_same_depth(&unbiased, &cast(8.0, false, 0.0));
            for (index, depth) in unbiased.iter().enumerate() {
                let is_inside = (50..178).contains(&(index % 200)) && (20..148).contains(&(index / 200));
                assert!(is_inside || depth.fract() == 0.0, "texel {index} is outside the rectangle");
            }
            for far_edge_px in [0.0, 8.0] {
                let biased = cast(far_edge_px, false, 2.0);
                let covered = unbiased.iter().zip(biased).filter(|(depth, _)| depth.fract() != 0.0);
                let mut moved_m = Vec::from_iter(covered.map(|(depth, biased)| 40.0 * sign * (biased - depth)));
                moved_m.sort_by(f32::total_cmp);
                // Two texels of 6.25 cm, on a body whose middling slope is about 45 degrees.
                let median_m = moved_m[moved_m.len() / 2];
                assert!((0.08..0.2).contains(&median_m), "{median_m} m, {order:?}, {far_edge_px}");
            }
        }
    });
}

#[test]
fn casters_in_view_are_skinned_once_for_a_fine_map_and_the_camera() {
    validated(30, |rig| {
        rig.scene.environment.shadow_distance_m = None;
        let (view, order) = (from_above(vec3(0.0, 0.0, -2.0), 20.0), DepthOrder::Reversed);
        let map = Image::new(rig.host, [1024; 2], Format::D32_SFLOAT).unwrap();
        map.fill(&[farthest(order)]).unwrap();
        let maps = [(cascade(&rig.scene, 14.0, 1024, order), map.lend(Layout::GENERAL))];
        let mut skinned = |casts: bool| {
            let images = rig.blank(SIZE, order);
            let drawn = rig.frame(|frame, _| unsafe {
                frame.cast_shadows(&view, SIZE, if casts { &maps } else { &[] }, order)?;
                frame.compose(&view, &composition(&images, order))
            });
            drawn.map(|()| rig.renderer.stats().skinned_vertices).unwrap()
        };
        let [alone, with_shadows] = [false, true].map(&mut skinned);
        assert!(alone > 0 && with_shadows <= alone + alone / 10, "{with_shadows}, and {alone} without shadows");
    });
}
