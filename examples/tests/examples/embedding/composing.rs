//! The crowd among an application's scene.

use throng::effect::{Cloth, ClothDesc};

use super::*;

#[test]
fn composed_depth_is_where_the_application_draws_the_same_vertices_under_its_jitter() {
    validated(40, |rig| {
        let mut shifted = camera();
        shifted.shift = vec2(0.3, -0.2);
        let cameras = [camera(), camera().orthographic(7.0), shifted];
        for (order, camera) in ORDERS.into_iter().flat_map(|order| cameras.map(|camera| (order, camera))) {
            let (mut view, images) = (View::new(camera), rig.blank(SIZE, order));
            view.jitter_px = vec2(0.45, -0.35);
            rig.frame(|frame, _| unsafe { frame.compose(&view, &composition(&images, order)) }).unwrap();
            assert!(rig.renderer.stats().far > 0);
            assert_same_depth(&unsafe { images[1].read() }.unwrap(), &rig.own_depth(&view, None, order));
            assert_eq!(rig.renderer.stats().far, 0);
        }
    });
}

#[test]
fn composed_light_is_unclamped_and_motion_leaves_the_jitter_out() {
    validated(1, |rig| {
        let (order, mut view) =
            (DepthOrder::Standard, View::new(Camera::looking_at(vec3(0.0, 1.0, 5.0), Vec3::Y).orthographic(4.0)));
        rig.scene.environment.sun_light *= 100.0;
        rig.scene.environment.ambient_above *= 100.0;
        let mut draw = |place, jitter_px, shift| {
            let (images, [motion, _]) = (rig.blank(SIZE, order), rig.blank(SIZE, order));
            let mut scene = composition(&images, order);
            (scene.motion, view.jitter_px, view.camera.shift) = (Some(motion.lend(Layout::GENERAL)), jitter_px, shift);
            rig.scene.set_position(rig.crowd[0], place).unwrap();
            rig.frame(|frame, _| unsafe { frame.compose(&view, &scene) }).unwrap();
            [&images[0], &motion].map(|image| unsafe { image.read::<[f32; 4]>() }.unwrap())
        };
        draw(Vec3::ZERO, vec2(0.4, 0.1), vec2(0.1, 0.0));
        let [light, motion] = draw(vec3(0.1, 0.05, 0.0), vec2(-0.3, 0.4), vec2(0.15, 0.05));
        assert!(light.iter().filter(|light| light[0] > 2.0).count() > 200);
        for (light, motion) in light.iter().zip(motion) {
            // A metre is 40 pixels, and the picture has slid 12 to the right and 8 up.
            let wanted = if light[0] > 0.0 { vec2(-4.0 + 12.0, 2.0 - 8.0) } else { vec2(0.0, 0.0) };
            assert!(vec2(motion[0], motion[1]).abs_diff_eq(wanted, 0.02), "{motion:?} at {light:?}");
        }
    });
}

#[test]
fn the_far_plane_cuts_light_and_depth_alike() {
    validated(1, |rig| {
        rig.scene.environment.ground = Some(throng::Ground::new(400.0));
        for (order, mut camera) in ORDERS.into_iter().flat_map(|it| [(it, camera()), (it, camera().orthographic(7.0))])
        {
            let mut covered = |far_m| {
                camera.far_m = far_m;
                let images = rig.blank(SIZE, order);
                rig.frame(|frame, _| unsafe { frame.compose(&View::new(camera), &composition(&images, order)) })
                    .unwrap();
                let lit = unsafe { images[0].read::<[f32; 4]>() }.unwrap().into_iter().map(|light| light[1] > 0.0);
                let deep = unsafe { images[1].read::<f32>() }.unwrap().into_iter().map(|depth| depth.fract() != 0.0);
                assert!(lit.clone().eq(deep));
                lit.filter(|&is| is).count()
            };
            let [cut, whole] = [9.0, 500.0].map(&mut covered);
            assert!(cut > 1000 && cut + 1000 < whole, "{cut} of {whole}");
        }
    });
}

#[test]
fn skinning_and_shadows_beside_a_view_leave_it_its_motion_and_its_counts() {
    validated(1, |rig| {
        let flag = Cloth::new(&ClothDesc::default(), Default::default(), None, None).unwrap();
        let flag = rig.scene.add_cloth(&flag).unwrap();
        rig.scene.spawn(flag, throng::Spawn::at(Vec3::Y * 1.5)).unwrap();
        rig.scene.set_position(rig.crowd[0], Vec3::ZERO).unwrap();
        let mut draw = |x: f32| {
            let view = View::new(Camera::looking_at(vec3(x, 1.0, 5.0), vec3(x, 1.0, 0.0)).orthographic(4.0));
            let [images, motion, map] = [(); 3].map(|()| rig.blank(SIZE, DepthOrder::Standard));
            let sun = ShadowView::new(view.clip_from_world(SIZE, DepthOrder::Standard), SIZE);
            let drawn = rig.frame(|frame, _| unsafe {
                frame.cast_shadows(&view, SIZE, &[(sun, map[1].lend(Layout::GENERAL))], DepthOrder::Standard)?;
                let before = frame.skin(&view, SIZE, &[], false)?;
                frame.compose(&view, &with_motion(&images, motion[0].lend(Layout::GENERAL)))?;
                Ok([before, frame.skin(&View::new(camera()), SIZE, &[], true)?])
            });
            let keys = drawn.unwrap().map(|draws| Vec::from_iter(draws.iter().map(|it| (it.model, it.index))));
            assert!(keys[0] == keys[1] && keys[0].contains(&(flag, 0)));
            assert_eq!((rig.renderer.stats().visible, rig.renderer.stats().cloths), (2, 1));
            unsafe { motion[0].read::<[f32; 4]>() }.unwrap()
        };
        draw(0.0);
        assert!(draw(0.1).iter().filter(|it| vec2(it[0], it[1]).abs_diff_eq(vec2(4.0, 0.0), 0.02)).count() > 1000);
    });
}
