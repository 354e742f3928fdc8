//! The crowd under an application's ambient light, fog and exposure.

use std::f32::consts::PI;

use throng::glam::Mat3;
use throng::{Ground, Light};

use super::*;

/// The light of the ground at the origin, under `ambient` alone.
fn ground_under(rig: &mut Rig, ambient: Option<Ambient>) -> Vec3 {
    rig.scene.environment.ground = Some(Ground::new(100.0));
    rig.scene.environment.sun_light = Vec3::ZERO;
    let (view, mut lighting) = (from_above(Vec3::ZERO, 4.0), HostLighting::default());
    lighting.ambient = ambient;
    at_point(&rig.lit(&view, &lighting), &view, Vec3::ZERO)
}

#[test]
fn harmonics_and_cube_maps_light_the_ground_by_their_cosine_weighted_mean() {
    validated(0, |rig| {
        let host = rig.host;
        [rig.scene.environment.ambient_above, rig.scene.environment.ambient_below] = [Vec3::ONE; 2];
        let white = ground_under(rig, None);
        let mut assert_share = |ambient, wanted: Vec3| {
            let share = ground_under(rig, Some(ambient)) / white;
            assert!(share.abs_diff_eq(wanted, 0.02), "{share}, not {wanted}");
        };
        assert_share(Ambient::uniform(vec3(0.5, 1.0, 2.0)), vec3(0.5, 1.0, 2.0));

        // Red's radiance is 1 + y, green's 1 + x, and blue's 1 + x² - y². Their means about +Y are worked out by hand.
        let mut ambient = Ambient::uniform(Vec3::ONE);
        ambient.harmonics[1].x = (4.0 * PI / 3.0).sqrt();
        ambient.harmonics[3].y = (4.0 * PI / 3.0).sqrt();
        ambient.harmonics[8].z = (16.0 * PI / 15.0).sqrt();
        assert_share(ambient, vec3(5.0 / 3.0, 1.0, 0.75));

        // The face towards +X is red, and that towards +Y is green.
        let cube = Image::cube(rig.host, 4, Format::R16G16B16A16_SFLOAT).unwrap();
        let black = [0.0; 4];
        cube.fill(&[[1.0, 0.0, 0.0, 0.0], black, [0.0, 1.0, 0.0, 0.0], black, black, black]).unwrap();
        let mut maps = CubeMaps::new(cube.lend_cube());
        let mut under = |maps| {
            let mut ambient = Ambient::uniform(Vec3::Z);
            ambient.cube_maps = Some(maps);
            ground_under(rig, Some(ambient)) / white
        };
        assert!(under(maps).abs_diff_eq(vec3(0.0, 1.0, 1.0), 0.02));
        (maps.intensity, maps.cube_from_world) = (3.0, Mat3::from_rotation_z(-0.5 * PI));
        assert!(under(maps).abs_diff_eq(vec3(3.0, 0.0, 1.0), 0.02));
        let dark = Image::cube(host, 4, Format::R16G16B16A16_SFLOAT).unwrap();
        dark.fill(&[black; 6]).unwrap();
        maps.diffuse = Some(dark.lend_cube());
        let gloss = under(maps).x;
        assert!(gloss > 0.01 && gloss < 0.6, "only the reflection is left, not {gloss}");
    });
}

#[test]
fn each_kind_of_fog_and_the_exposure_do_what_their_formulas_say() {
    validated(0, |rig| {
        rig.scene.environment.ground = Some(Ground::new(100.0));
        rig.scene.environment.sun_direction = vec3(0.0, -0.6, 0.8);
        let view = View::new(Camera::looking_at(vec3(0.0, 8.0, 6.0), Vec3::ZERO));
        let sun_light = rig.scene.environment.sun_light;
        let mut seen = |fog, exposure| {
            let mut lighting = HostLighting::default();
            (lighting.fog, lighting.exposure) = (fog, exposure);
            at_point(&rig.lit(&view, &lighting), &view, Vec3::ZERO)
        };
        let (clear, color) = (seen(None, None), vec3(0.1, 2.0, 0.5));
        assert!(seen(None, Some(2.5)).abs_diff_eq(2.5 * clear, 1e-3));

        // The point is 10 m away.
        let (extinction, inscattering) = (vec3(0.02, 0.05, 0.1), vec3(0.1, 0.03, 0.0));
        let kinds = [
            (FogFalloff::Linear { start_m: 5.0, end_m: 25.0 }, [Vec3::splat(0.75); 2]),
            (FogFalloff::Exponential { density: 0.05 }, [Vec3::splat(-0.5).exp(); 2]),
            (FogFalloff::ExponentialSquared { density: 0.05 }, [Vec3::splat(-0.25).exp(); 2]),
            (
                FogFalloff::Atmospheric { extinction, inscattering },
                [extinction, inscattering].map(|it| (-10.0 * it).exp()),
            ),
        ];
        for (falloff, [kept, not_gained]) in kinds {
            let mut fog = DistanceFog::new(color, falloff);
            fog.opacity = 0.8;
            let wanted = clear * (1.0 - 0.8 * (1.0 - kept)) + color * 0.8 * (1.0 - not_gained);
            let fogged = seen(Some(fog), None);
            assert!(fogged.abs_diff_eq(wanted, 0.01), "{falloff:?}: {fogged}, not {wanted}");
        }

        // The camera looks square to the sun's rays, and then at an angle whose cosine is 0.6.
        let mut fog = DistanceFog::new(Vec3::ZERO, FogFalloff::Linear { start_m: 0.0, end_m: 1.0 });
        (fog.sun_glow, fog.sun_glow_exponent) = (Vec3::splat(0.5), 2.0);
        assert!(seen(Some(fog), None).max_element() < 1e-3);
        rig.scene.environment.sun_direction = Vec3::Z;
        let mut lighting = HostLighting::default();
        lighting.fog = Some(fog);
        let glow = at_point(&rig.lit(&view, &lighting), &view, Vec3::ZERO);
        assert!(glow.abs_diff_eq(0.5 * 0.6 * 0.6 * sun_light, 0.01), "{glow}");
    });
}

#[test]
fn lighting_that_does_not_suit_is_refused_by_name_and_the_next_frame_is_whole() {
    validated(10, |rig| {
        let (view, order) = (View::new(camera()), DepthOrder::Reversed);
        let before = rig.lit(&view, &HostLighting::default());
        let shadow = ShadowView::new(view.clip_from_world([64; 2], order), [64; 2]);
        let images = [(); 3].map(|()| rig.blank([64; 2], order));
        let mut refused = |maps: &[(ShadowView, HostImage)], change: &dyn Fn(&mut HostLighting), words: &str| {
            let mut lighting = HostLighting::default();
            lighting.sun_shadows = maps;
            change(&mut lighting);
            let targets = rig.blank(SIZE, order);
            let outcome =
                rig.frame(|frame, _| unsafe { frame.compose_lit(&view, &composition(&targets, order), &lighting) });
            let error = outcome.unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
            // Validation sees that the images of a refused call are in their new layouts.
            assert_eq!(light_of(&targets[0])[0], Vec3::ZERO);
        };
        let maps = images.each_ref().map(|[_, depth]| (shadow, depth.lend(Layout::GENERAL)));
        refused(&maps, &|_| {}, "at most two images");
        let map = (shadow, images[0][1].lend(Layout::GENERAL));
        let changed = |change: fn(&mut (ShadowView, HostImage))| {
            let mut map = map;
            change(&mut map);
            [map]
        };
        refused(&[map; 65], &|_| {}, "at most 64");
        refused(&changed(|map| map.0.offset = [1, 0]), &|_| {}, "within the target");
        refused(&changed(|map| map.0.light_offset_m = f32::NAN), &|_| {}, "light_offset_m");
        refused(&changed(|map| map.1.layer = u32::MAX), &|_| {}, "layers");
        refused(&changed(|map| map.1.samples = 4), &|_| {}, "one sample");
        refused(&[(shadow, images[0][0].lend(Layout::GENERAL))], &|_| {}, "of depth");
        refused(&[], &|it| it.exposure = Some(0.0), "exposure");
        refused(&[], &|it| it.ambient = Some(Ambient::uniform(Vec3::NAN)), "harmonics");
        let backwards = FogFalloff::Linear { start_m: 5.0, end_m: 5.0 };
        refused(&[], &|it| it.fog = Some(DistanceFog::new(Vec3::ONE, backwards)), "end_m");
        let lights = Vec::leak(vec![ShadowedLight::new(Light::point(Vec3::Y, 1.0), &[]); 17]);
        let lights: &'static [ShadowedLight] = lights;
        refused(&[], &|it| it.lights = lights, "at most 16");
        assert!(rig.lit(&view, &HostLighting::default()) == before);
    });
}
