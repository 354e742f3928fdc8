//! Order-independent transparency (OIT), alpha-tested surfaces, and the shadows of both.

use glam::{Quat, Vec4};

use super::shading::paint;
use super::*;
use crate::model::{AlphaMode, Image, Texture};
use crate::{Fog, Ground, Light};

fn film(color: Vec3, alpha: f32) -> Material {
    Material { base_color: color.extend(alpha), alpha_mode: AlphaMode::Blend, ..fixtures::unlit(color) }
}

#[cfg_attr(test, test)]
pub(super) fn oit_sorts_fragments_at_each_pixel_across_models() {
    validated(|rig| {
        rig.darken();
        rig.scene.environment.background = Vec3::Z;
        // They cross in the middle.
        for (color, turn_rad) in [(Vec3::X, 0.5), (Vec3::Y, -0.5)] {
            let pane = rig.place(fixtures::square(1), film(color, 0.6));
            rig.scene.set_rotation(pane, Quat::from_rotation_y(turn_rad)).unwrap();
        }
        for camera in [head_on(), head_on().orthographic(3.0)] {
            let light = rig.radiance(&camera);
            assert_close(light.at(140, 90), vec3(0.6, 0.24, 0.16), 0.005);
            assert_close(light.at(180, 90), vec3(0.24, 0.6, 0.16), 0.005);
        }
        let wall = rig.place(fixtures::square(1), fixtures::unlit(Vec3::ZERO));
        assert_close(rig.radiance(&head_on()).at(140, 90), Vec3::X * 0.6, 0.005);
        rig.scene.despawn(wall).unwrap();
    });
}

#[test]
fn the_last_row_and_column_of_an_odd_picture_are_blended() {
    validated(|rig| {
        rig.darken();
        let pane = rig.place(fixtures::square(1), film(Vec3::X, 0.6));
        rig.scene.set_scale(pane, Vec3::splat(9.0)).unwrap();
        for size in [[322, 181], [321, 181], [1, 1]] {
            rig.host.resize(size).unwrap();
            let picture = rig.picture(&head_on());
            assert!(picture.rgba[0] > 150 && picture.rgba.chunks(4).all(|pixel| pixel == &picture.rgba[..4]));
        }
    });
}

#[test]
fn oit_blends_a_deep_stack_and_counts_what_a_full_pool_leaves_out() {
    validated(|rig| {
        rig.darken();
        let model =
            rig.add(&fixtures::still(&mut ModelBuilder::new("film"), [(fixtures::square(1), film(Vec3::ONE, 0.2))]));
        let color = |layer: usize| Vec3::AXES[layer % 3];
        let spawn = |at: usize| at * 7 % 30;
        let spawns =
            (0..30).map(spawn).map(|layer| Spawn::at(Vec3::Z * (0.01 * layer as f32 - 1.0)).tinted(color(layer)));
        rig.scene.spawn_many(model, spawns).unwrap();
        let expected = (0..30).fold(Vec3::ZERO, |behind, layer| behind.lerp(color(layer), 0.2));
        rig.host.settings_mut().blend_layers = 8;
        assert_close(rig.radiance(&head_on()).middle(), expected, 0.01);
        assert_eq!(rig.host.renderer().stats().unsorted_layers, 0);
        // Out of order, they still cover as much.
        rig.host.settings_mut().blend_layers = 1;
        let found = rig.radiance(&head_on()).middle().element_sum();
        assert!((found - expected.element_sum()).abs() < 0.01 && rig.host.renderer().stats().unsorted_layers > 100_000);
    });
}

#[test]
fn a_blended_surface_is_lit_as_an_opaque_one_is() {
    validated(|rig| {
        let environment = &mut rig.scene.environment;
        (environment.background, environment.shadow_distance_m) = (Vec3::ZERO, Some(10.0));
        environment.fog = Some(Fog::new(20.0));
        rig.scene.add_light(Light::point(vec3(-0.5, 0.5, 0.5), 1.0)).unwrap();
        let caster = rig.place(fixtures::square(1), Material::default());
        rig.scene.set_position(caster, vec3(3.5, 3.5, 2.25)).unwrap();
        let solid = Material { emissive: Vec3::splat(0.1), ..paint(0.2, 0.4) };
        let clear =
            Material { base_color: solid.base_color.with_w(0.4), alpha_mode: AlphaMode::Blend, ..solid.clone() };
        let [solid, clear] = [solid, clear].map(|material| {
            let pane = rig.place(fixtures::square(1), material);
            let light = rig.radiance(&head_on());
            rig.scene.despawn(pane).unwrap();
            light
        });
        assert!(solid.at(200, 120).x < 0.6 * solid.at(110, 120).x, "a part of it is in shadow");
        solid.0.iter().zip(clear.0).for_each(|(solid, clear)| assert_close(clear, 0.4 * solid, 0.015));
    });
}

#[test]
fn shadows_have_a_mask_s_holes_and_a_blended_surface_s_share() {
    validated(|rig| {
        rig.darken();
        let environment = &mut rig.scene.environment;
        (environment.ground, environment.shadow_distance_m) = (Some(Ground::new(100.0)), Some(8.0));
        (environment.sun_direction, environment.sun_light) = (Vec3::NEG_Y, Vec3::ONE);
        let camera = Camera::looking_at(Vec3::Y * 2.0, Vec3::ZERO);
        let open = rig.radiance(&camera);
        for (alpha_mode, soft, shares) in [
            (AlphaMode::Mask(0.6), false, [1.0, 0.0]),
            (AlphaMode::Blend, false, [0.5, 0.0]),
            (AlphaMode::Blend, true, [0.5, 0.0]),
        ] {
            let mut builder = ModelBuilder::new("awning");
            let texels = [[[255, 255, 255, 128]; 8], [[255; 4]; 8]].concat().concat();
            let base_color_texture = Some(Texture::new(builder.add_image(Image::new("halves", 16, 1, texels))));
            let material = Material { base_color: Vec4::ONE, base_color_texture, alpha_mode, ..Material::default() };
            let model = rig.add(&fixtures::still(&mut builder, [(fixtures::square(1), material)]));
            let overhead =
                Transform::at(Vec3::Y * 3.0).with_rotation(Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2));
            rig.scene.spawn(model, Spawn::new(overhead)).unwrap();
            rig.host.settings_mut().soft_shadows = soft;
            let light = rig.radiance(&camera);
            for (first, share) in [110, 190].into_iter().zip(shares) {
                (first..first + 20).for_each(|x| assert_close(light.at(x, x - 80), open.at(x, x - 80) * share, 0.03));
            }
            rig.scene.remove_model(model).unwrap();
        }
    });
}
