//! Anti-aliasing (FXAA and TAA), ambient occlusion (GTAO), bloom, tone mapping and render scale.

use super::*;
use crate::{Antialiasing, DebugView, Ground, Quality, ToneMapper};

impl Rig {
    /// The mean of 16 pictures that the camera takes from across one pixel.
    fn supersampled(&mut self, camera: &Camera) -> Radiance {
        let pixel_rad = 2.0 * (camera.fov_y_rad / 2.0).tan() / SIZE[1] as f32;
        let mut sum = vec![Vec3::ZERO; 320 * 180];
        for at in 0..16 {
            let [x, y] = [at % 4, at / 4].map(|step| (step as f32 - 1.5) / 4.0 * pixel_rad);
            let rotation = camera.rotation * glam::Quat::from_scaled_axis(vec3(x, y, 0.0));
            sum.iter_mut()
                .zip(self.radiance(&Camera { rotation, ..*camera }).0)
                .for_each(|(sum, light)| *sum += light / 16.0);
        }
        Radiance(sum)
    }
}

#[test]
fn both_kinds_of_antialiasing_come_nearer_to_the_supersampled_picture() {
    validated(|rig| {
        rig.darken();
        let square = rig.place(fixtures::square(1), fixtures::unlit(Vec3::splat(0.3)));
        rig.scene.set_rotation(square, glam::Quat::from_rotation_z(0.15)).unwrap();
        let camera = Camera { fov_y_rad: 0.3, ..Camera::looking_at(Vec3::Z * 10.0, Vec3::ZERO) };
        let truth = rig.supersampled(&camera);
        let [off, fxaa, temporal] = [(Antialiasing::Off, 1), (Antialiasing::Fxaa, 1), (Antialiasing::Temporal, 24)]
            .map(|(how, frames)| {
                rig.host.settings_mut().antialiasing = how;
                (0..frames).map(|_| rig.radiance(&camera).distance(&truth)).last().unwrap()
            });
        assert!(fxaa < 0.6 * off && temporal < 0.5 * off, "{off}, {fxaa} and {temporal}");
    });
}

#[test]
fn fxaa_takes_the_speckle_out_of_a_crowd_that_is_thinner_than_its_pixels() {
    validated(|rig| {
        let (model, dice) = (rig.add(&fixtures::cube(Material::default()).build().unwrap()), &mut Dice(1));
        let figure = |_| {
            let position = (dice.vector() * 60.0).with_y(0.9);
            Spawn::new(Transform { position, scale: vec3(0.4, 1.8, 0.3), ..Transform::IDENTITY })
                .tinted(dice.vector().abs())
        };
        rig.scene.spawn_many(model, (0..6000).map(figure)).unwrap();
        rig.scene.environment.ground = Some(Ground::new(500.0));
        let camera = Camera::looking_at(vec3(0.0, 80.0, 130.0), Vec3::ZERO);
        let stepped = Camera { position: camera.position + Vec3::X * 0.2, ..camera };
        let truth = rig.supersampled(&camera);
        let [off, fxaa] = [Antialiasing::Off, Antialiasing::Fxaa].map(|how| {
            rig.host.settings_mut().antialiasing = how;
            let light = rig.radiance(&camera);
            assert_close(light.mean(), truth.mean(), 0.01);
            glam::vec2(light.distance(&truth), light.distance(&rig.radiance(&stepped)))
        });
        // Following edges alone leaves over three quarters of the error, and of the change from one frame to the next.
        assert!(fxaa.x < 0.65 * off.x && fxaa.y < 0.45 * off.y, "{fxaa} and {off}");
    });
}

#[test]
fn temporal_antialiasing_calms_a_far_crowd() {
    validated(|rig| {
        rig.scatter(4000, 60.0);
        rig.scene.environment.ground = Some(Ground::new(500.0));
        let camera = Camera::looking_at(vec3(0.0, 50.0, 110.0), Vec3::ZERO);
        let [off, temporal] = [Antialiasing::Off, Antialiasing::Temporal].map(|how| {
            rig.host.settings_mut().antialiasing = how;
            let mut next = |_| {
                rig.scene.advance(Duration::from_secs(1) / 60);
                rig.radiance(&camera)
            };
            let frames: Vec<_> = (0..24).map(&mut next).collect();
            (frames[20..].array_windows().map(|[a, b]| a.distance(b)).sum::<f32>(), frames[23].mean())
        });
        assert!(temporal.0 < 0.4 * off.0, "{off:?} and {temporal:?}");
        assert_close(temporal.1, off.1, 0.02);
    });
}

#[test]
fn the_taa_history_follows_what_moves_and_leaves_no_ghost() {
    validated(|rig| {
        rig.darken();
        rig.host.settings_mut().antialiasing = Antialiasing::Temporal;
        let (square, camera) =
            (rig.place(fixtures::square(1), fixtures::unlit(Vec3::ONE)), head_on().orthographic(18.0));
        let mut slide = |step: u8| {
            rig.scene.set_position(square, Vec3::X * 0.5 * f32::from(step)).unwrap();
            rig.radiance(&camera)
        };
        let light = (0..=12).map(&mut slide).last().unwrap();
        // It now covers the columns from 210 to 230.
        assert!(
            (0..208).chain(232..320).all(|x| light.at(x, 90).x < 0.01) && (212..228).all(|x| light.at(x, 90).x > 0.99)
        );
        rig.host.forget_history();
        assert!(rig.radiance(&camera).at(210, 90).x > 0.9);
    });
}

#[test]
fn gtao_darkens_a_corner_and_leaves_open_ground() {
    validated(|rig| {
        rig.scene.environment.ground = Some(Ground::new(100.0));
        rig.host.settings_mut().ambient_occlusion_m = 1.0;
        let camera = Camera::looking_at(vec3(0.0, 3.0, 4.0), Vec3::ZERO);
        for camera in [camera, camera.orthographic(5.0)] {
            let open = rig.debug_picture(DebugView::Occlusion, &camera);
            assert!((0..180).all(|y| (0..320).all(|x| pixel(&open, x, y)[0] >= 253)));
            let plain = rig.radiance(&camera).at(160, 92);
            let wall = rig.place(fixtures::square(1), Material::default());
            rig.scene.set_scale(wall, Vec3::splat(3.0)).unwrap();
            // A wall hides half the sky from its foot.
            let walled = rig.debug_picture(DebugView::Occlusion, &camera);
            let [foot, away] = [91, 150].map(|y| pixel(&walled, 160, y)[0]);
            assert!((115..190).contains(&foot) && away >= 253, "{foot} and {away}");
            assert!(rig.radiance(&camera).at(160, 92).z < 0.95 * plain.z);
            rig.scene.despawn(wall).unwrap();
        }
    });
}

#[test]
fn bloom_spreads_light_without_making_any() {
    validated(|rig| {
        rig.darken();
        rig.place(fixtures::square(1), Material { emissive: Vec3::splat(20.0), ..Material::default() });
        let camera = head_on().orthographic(36.0);
        let sharp = rig.radiance(&camera);
        rig.host.settings_mut().bloom = 0.5;
        let soft = rig.radiance(&camera);
        assert_close(soft.mean(), sharp.mean(), 0.03);
        let halo = [170, 180, 200, 300].map(|x| soft.at(x, 90).x);
        assert!(sharp.at(170, 90).x == 0.0 && halo.is_sorted_by(|a, b| a > b) && halo[2] > 0.002, "{halo:?}");
    });
}

#[test]
fn the_tone_mappers_meet_their_published_curves() {
    validated(|rig| {
        let mut shown = |mapper, light: f32| {
            (rig.host.settings_mut().tone_mapper, rig.scene.environment.background) = (mapper, Vec3::splat(light));
            pixel(&rig.picture(&head_on()), 9, 9)[1]
        };
        // Neutral takes off 0.04, and above 0.76 gives 1 - 0.0576 / (peak - 0.52): 0.14, 0.869 and 0.992.
        assert_eq!([0.18, 1.0, 8.0].map(|light| shown(ToneMapper::Neutral, light)), [105, 240, 254]);
        // Hill's fit of 1.5 times the light: 0.188, 0.738 and 0.983.
        assert_eq!([0.18, 1.0, 8.0].map(|light| shown(ToneMapper::Filmic, light)), [120, 223, 253]);
        assert_eq!([0.18, 1.0, 8.0].map(|light| shown(ToneMapper::Linear, light)), [118, 255, 255]);
    });
}

#[test]
fn render_scale_keeps_the_picture_and_effects_that_are_off_leave_nothing() {
    validated(|rig| {
        let empty = rig.radiance(&street());
        rig.scatter(1, 4.0);
        let ball = rig.place(fixtures::ball(), fixtures::unlit(Vec3::ZERO));
        rig.scene.set_scale(ball, Vec3::splat(4.0)).unwrap();
        let (plain, before) = (rig.radiance(&street()), rig.draw(&street()));
        for (render_scale, quality) in
            [(0.5, Quality::Plain), (2.0, Quality::Plain), (0.7, Quality::Low), (0.7, Quality::High)]
        {
            rig.host.settings_mut().set_quality(quality);
            rig.host.settings_mut().render_scale = render_scale;
            let distance = rig.radiance(&street()).distance(&plain);
            assert!(
                (0.01..0.2).contains(&(distance / plain.distance(&empty))),
                "{distance} of {}",
                plain.distance(&empty)
            );
            rig.draw(&street());
            assert_eq!(rig.host.read_mask().unwrap().size[0], (320.0 * render_scale).round() as u32);
        }
        rig.host.settings_mut().set_quality(Quality::Plain);
        rig.host.settings_mut().render_scale = 1.0;
        let work = |stats: &FrameStats| (stats.draw_calls, stats.dispatches, stats.poses, stats.passes.len());
        assert_eq!(work(&rig.draw(&street())), work(&before));
        assert!(Vec::from_iter(before.passes.iter().map(|pass| pass.name)).ends_with(&["lighting", "read back"]));
    });
}

#[test]
fn light_too_bright_to_store_keeps_its_hue_with_and_without_anti_aliasing() {
    for glow in [vec3(20_000.0, 4000.0, 200.0), vec3(2e6, 4e5, 2e4)] {
        validated(|rig| {
            rig.darken();
            let lamp = rig.place(fixtures::square(1), Material { emissive: glow, ..Material::default() });
            rig.scene.set_scale(lamp, Vec3::splat(0.1)).unwrap();
            rig.host.settings_mut().bloom = 0.04;
            for antialiasing in [crate::Antialiasing::Off, crate::Antialiasing::Temporal] {
                rig.host.settings_mut().antialiasing = antialiasing;
                let light = (0..4).map(|_| rig.radiance(&head_on())).last().unwrap();
                for found in [light.middle(), light.at(SIZE[0] / 2 + 25, SIZE[1] / 2)] {
                    assert_close(found / found.x, glow / glow.x, 0.01);
                }
            }
        });
    }
}
