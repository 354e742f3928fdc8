//! Pixels against numbers worked by hand.

use glam::Vec4;

use super::*;
use crate::Ground;
use crate::model::AlphaMode;

fn srgb(linear: f32) -> u8 {
    (255.0 * crate::srgb::srgb_from_linear(linear)).round() as u8
}

#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3]) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{found:?} instead of {expected:?}");
}

#[test]
fn the_background_and_a_tinted_unlit_surface_have_their_colours() {
    validated(|rig| {
        rig.scene.environment.background = vec3(0.0, 0.2, 0.5);
        let model = rig.add(
            &fixtures::cube(Material { tint_weight: 0.5, ..fixtures::unlit(vec3(0.6, 0.0, 0.4)) }).build().unwrap(),
        );
        rig.scene.spawn(model, Spawn::at(Vec3::Y * 0.6).tinted(Vec3::X)).unwrap();
        let picture = rig.picture(&Camera::looking_at(Vec3::Z * 3.0, Vec3::ZERO));
        assert_near(pixel(&picture, 160, 50), [srgb(0.6), 0, srgb(0.2)]);
        assert_near(pixel(&picture, 160, 130), [0, srgb(0.2), srgb(0.5)]);
    });
}

#[test]
fn an_unseen_caster_s_shadow_has_its_place_and_area_in_every_cascade() {
    validated(|rig| {
        let environment = &mut rig.scene.environment;
        (environment.ground, environment.shadow_distance_m) = (Some(Ground::new(1000.0)), Some(160.0));
        environment.sun_direction = vec3(-1.0, -1.0, 0.0);
        rig.host.settings_mut().shadow_map_size = 1024;
        let (model, cube) = (rig.add(&fixtures::cube(Material::default()).build().unwrap()), Spawn::at(Vec3::ZERO));
        let cube = rig.scene.spawn(model, cube).unwrap();
        for height in [6.0, 18.0, 45.0, 120.0] {
            // From above the camera, it shades 2 x 1 of its sides in the middle of the picture.
            let (side, camera) = (0.3 * height, Camera::looking_at(Vec3::Y * height, Vec3::ZERO));
            rig.scene.set_transform(cube, Transform::at(vec3(2.0, 2.0, 0.0) * height).with_scale(side)).unwrap();
            let picture = rig.picture(&camera);
            let (dark, light) = (pixel(&picture, 160, 90)[0], pixel(&picture, 160, 20)[0]);
            let shaded = picture.rgba.iter().step_by(4).filter(|&&red| red < dark.midpoint(light)).count() as f32;
            let expected = 2.0 * (0.3 * 90.0 / 30f32.to_radians().tan()).powi(2);
            assert!(
                dark + 40 < light && (shaded / expected - 1.0).abs() < 0.06,
                "from {height} m: {shaded} for {expected}"
            );
        }
    });
}

#[test]
fn a_mask_cuts_the_surface_and_only_double_sided_backs_show() {
    validated(|rig| {
        let masked = |alpha| Material {
            base_color: Vec4::ONE.with_w(alpha),
            alpha_mode: AlphaMode::Mask(0.5),
            ..Material::default()
        };
        let inside = Camera::looking_at(Vec3::ZERO, Vec3::X);
        let outside = Camera::looking_at(Vec3::Z * 3.0, Vec3::ZERO);
        let two_sided = Material { double_sided: true, ..Material::default() };
        rig.scene.environment.shadow_distance_m = Some(9.0);
        for (material, camera, shows) in [
            (masked(0.4), outside, false),
            (masked(0.6), outside, true),
            (masked(0.6), inside, false),
            (two_sided, inside, true),
        ] {
            let model = rig.add(&fixtures::cube(material).build().unwrap());
            rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
            assert_eq!(rig.mask(&camera)[90 * 320 + 160], shows);
            rig.scene.remove_model(model).unwrap();
        }
    });
}

#[test]
fn a_crowd_far_from_the_origin_looks_the_same() {
    validated(|rig| {
        let model = rig.scene.add_model(fixtures::character()).unwrap();
        let character = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let [near, far] = [Vec3::ZERO, vec3(65_536.0, 0.0, -65_536.0)].map(|origin| {
            rig.scene.set_position(character, origin).unwrap();
            rig.picture(&Camera::looking_at(origin + vec3(0.0, 1.0, 2.0), origin + Vec3::Y))
        });
        assert_eq!(differing(&near, &far, 0), 0);
    });
}

#[test]
fn a_part_that_a_clip_mirrors_is_not_inside_out() {
    use crate::model::{Clip, Interpolation, JointId, Keys, Track};
    let mut mirrored = fixtures::cube(Material::default());
    let keys = Keys::new(Interpolation::Step, vec![0.0], vec![vec3(-1.0, 1.0, 1.0)]);
    let clip = mirrored.add_clip(Clip::new("mirror", vec![Track::Scale(JointId::new(0), keys)]));
    validated(|rig| {
        let model = rig.add(&mirrored.build().unwrap());
        let cube = rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        let camera = Camera::looking_at(vec3(1.0, 1.5, 2.0), Vec3::ZERO);
        let plain = rig.picture(&camera);
        rig.scene.play(cube, Play::new(clip)).unwrap();
        assert!(differing(&plain, &rig.picture(&camera), 2) < 5);
    });
}

#[test]
fn a_black_surface_that_glows_shows_through_clear_glass() {
    use crate::model::{Binding, Joint, Part};
    let mut builder = fixtures::cube(Material { base_color: Vec4::W, emissive: Vec3::Y * 0.5, ..Material::default() });
    let glass = Material { base_color: Vec4::W * 0.05, alpha_mode: AlphaMode::Blend, ..Material::default() };
    let mut shell = builder.clone().build().unwrap().meshes()[0].clone();
    shell.material = Some(builder.add_material(glass));
    let (shell, joint) =
        (builder.add_mesh(shell), builder.add_joint(Joint::new("shell", None, Transform::IDENTITY.with_scale(1.2))));
    builder.add_part(Part::new(shell, Binding::Rigid(joint)));
    validated(|rig| {
        rig.darken();
        let model = rig.add(&builder.build().unwrap());
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO)).unwrap();
        assert_near(
            pixel(&rig.picture(&Camera::looking_at(Vec3::Z * 3.0, Vec3::ZERO)), 160, 90),
            [0, srgb(0.5 * 0.95), 0],
        );
    });
}

#[test]
fn the_ground_s_size_does_not_move_the_shadows_on_it() {
    validated(|rig| {
        rig.scatter(10, 3.0);
        rig.scene.environment.shadow_distance_m = Some(20.0);
        let [none, small, vast] = [0.0, 60.0, 100_000.0].map(|size_m| {
            rig.scene.environment.ground = Some(Ground::new(size_m));
            rig.picture(&Camera::looking_at(vec3(1.0, 6.0, 5.0), Vec3::ZERO))
        });
        assert!(differing(&none, &small, 8) > 40_000 && differing(&small, &vast, 2) == 0);
    });
}

#[test]
fn software_rasterised_shadows_leave_nothing_behind_even_when_their_stamps_run_out() {
    validated(|rig| {
        rig.scene.environment.shadow_distance_m = Some(60.0);
        rig.host.settings_mut().shadow_map_size = 500;
        let crowd = rig.scatter(300, 15.0);
        let first = rig.picture(&street());
        let places = rig.transforms(&crowd);
        for left in [1000, 6, 4, 0] {
            rig.reach_in(|_, last| {
                last.view.unwrap().software_shadows.skip_stamps(left);
                Ok(())
            });
            // A little nearer to the sun, their depths would beat those of the next frame.
            for lift in [vec3(0.3, 0.5, 0.0), Vec3::ZERO, Vec3::ZERO] {
                for (&character, place) in crowd.iter().zip(&places) {
                    rig.scene.set_position(character, place.position + lift).unwrap();
                }
                assert_eq!(differing(&rig.picture(&street()), &first, 1) == 0, lift == Vec3::ZERO, "{left} left");
            }
        }
    });
}
