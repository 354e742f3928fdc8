//! Whole pictures against those in `engine/tests/golden`, on every driver.
//!
//! Under `cargo test`, a failure leaves the picture and its differences in the temporary folder.
//! Look at both before running the test with
//! `THRONG_UPDATE_GOLDEN=1`, which replaces the golden one.

use glam::{Quat, Vec4};

use super::*;
use crate::model::{AlphaMode, Image, JointId, Texture};
use crate::{Atmosphere, Fog, Ground, Light, Quality, ToneMapper};

/// A pixel is bad if a channel is off by more than this.
const TOLERANCE: u8 = 10;
/// Drivers round edges differently. One broken character of the nearest is more than this.
const MOST_BAD_SHARE: f32 = 0.003;

/// The name and the contents of a golden picture's file.
macro_rules! golden {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../../tests/golden/", $name, ".png")))
    };
}

#[track_caller]
fn assert_golden((name, png): (&str, &[u8]), picture: &Picture) {
    if cfg!(test) && std::env::var_os("THRONG_UPDATE_GOLDEN").is_some() {
        return picture.save_png(format!("{}/tests/golden/{name}.png", env!("CARGO_MANIFEST_DIR"))).unwrap();
    }
    let golden = Picture { size: SIZE, rgba: image::load_from_memory(png).unwrap().into_rgba8().into_raw() };
    let share = differing(&golden, picture, TOLERANCE) as f32 / (SIZE[0] * SIZE[1]) as f32;
    let gaps = || golden.rgba.iter().zip(&picture.rgba).map(|(a, b)| a.abs_diff(*b));
    let mean = gaps().map(f32::from).sum::<f32>() / golden.rgba.len() as f32;
    let measured = format!("{name}: {:.3}% of the pixels are bad, and the mean difference is {mean:.3}", 100.0 * share);
    if share <= MOST_BAD_SHARE && mean <= 1.0 {
        return note(measured);
    }
    setup::current().findings().picture = Some(picture.clone());
    if cfg!(test) {
        let stem = std::env::temp_dir().join(format!("throng-{name}"));
        let rgba = gaps().enumerate().map(|(at, gap)| if at % 4 == 3 { 255 } else { gap.saturating_mul(8) }).collect();
        picture.save_png(stem.with_extension("png")).unwrap();
        Picture { size: SIZE, rgba }.save_png(stem.with_extension("difference.png")).unwrap();
        note(format!("see {}.png", stem.display()));
    }
    panic!("{measured}");
}

/// The pictures were made with 8 bits of sub-pixel precision, so the software rasteriser keeps to those on any device.
fn on_the_pictures_grid(test: impl FnOnce(&mut Rig)) {
    let mut options = setup::current().options;
    options.pretend.sub_pixel_bits = Some(8);
    validated_on(&options, test);
}

fn daylight(rig: &mut Rig) {
    let environment = &mut rig.scene.environment;
    environment.set_atmosphere(&Atmosphere::new(vec3(-0.6, -0.55, -0.5))).unwrap();
    (environment.shadow_distance_m, environment.fog) = (Some(40.0), Some(Fog::new(300.0)));
    environment.ground = Some(Ground { grid_m: 1.0, ..Ground::new(2000.0) });
}

#[cfg_attr(test, test)]
pub(super) fn a_crowd_on_hills_with_every_effect() {
    on_the_pictures_grid(|rig| {
        daylight(rig);
        let hills = fixtures::hills();
        for character in rig.scatter(400, 25.0) {
            let place = rig.scene.transform(character).unwrap().position - Vec3::Z * 6.0;
            rig.scene.set_position(character, place.with_y(hills.height_at(place))).unwrap();
        }
        rig.scene.terrain = Some(hills);
        rig.host.settings_mut().set_quality(Quality::High);
        rig.host.settings_mut().shadow_map_size = 1024;
        let camera = Camera::looking_at(vec3(0.0, 3.5, 22.0), vec3(0.0, 1.0, 10.0));
        for frame in 0..4 {
            rig.go_to(Duration::ZERO, frame, 60);
            rig.draw(&camera);
        }
        assert_golden(golden!("day"), &rig.host.read_picture().unwrap());
    });
}

#[cfg_attr(test, test)]
pub(super) fn a_crowd_with_lights_at_night() {
    on_the_pictures_grid(|rig| {
        rig.darken();
        let (dice, hand) = (&mut Dice(9), fixtures::character().model().joint("LeftHand").unwrap());
        for character in rig.scatter(150, 14.0) {
            let light = Light::point(Vec3::Z * 0.4, 2.0).colored(dice.vector().abs()).with_range(3.0);
            let light = rig.scene.add_light(light).unwrap();
            rig.scene.attach_light(light, character, hand).unwrap();
        }
        rig.scene.add_light(Light::spot(vec3(0.0, 9.0, 0.0), Vec3::NEG_Y, 300.0, [0.2, 0.3])).unwrap();
        rig.scene.environment.ground = Some(Ground::new(100.0));
        let settings = rig.host.settings_mut();
        (settings.lod_error_px, settings.tone_mapper, settings.bloom) = (1.0, ToneMapper::Filmic, 0.1);
        assert_golden(
            golden!("night"),
            &rig.picture(&Camera::looking_at(vec3(20.0, 22.0, 20.0), Vec3::ZERO).orthographic(12.0)),
        );
    });
}

/// A model of eight balls, each of another kind of material.
pub(super) fn balls() -> Model {
    let mut builder = ModelBuilder::new("materials");
    let mut image = |texel: fn(f32, f32) -> Vec4| {
        let at = |at: usize| {
            texel((at % 128) as f32 * 0.393, (at / 128) as f32 * 0.196).to_array().map(|value| (value * 255.0) as u8)
        };
        Some(Texture::new(builder.add_image(Image::new("pattern", 128, 128, (0..128 * 128).flat_map(at).collect()))))
    };
    let bumps = image(|u, v| (vec3(0.4 * u.sin(), 0.4 * v.sin(), 1.0).normalize() * 0.5 + 0.5).extend(1.0));
    let bands = image(|_, v| Vec4::splat(0.5 + 0.5 * v.sin()));
    let (plain, gold) = (Material { roughness: 0.3, ..Material::default() }, Vec4::new(1.0, 0.7, 0.3, 1.0));
    let materials = [
        Material { metallic: 1.0, roughness: 0.05, ..plain.clone() },
        Material { metallic: 1.0, roughness: 0.5, base_color: gold, ..plain.clone() },
        Material { normal_texture: bumps, base_color: Vec4::new(0.6, 0.05, 0.05, 1.0), ..plain.clone() },
        Material {
            metallic: 1.0,
            roughness: 1.0,
            metallic_roughness_texture: bands,
            occlusion_texture: bands,
            ..plain.clone()
        },
        Material { emissive: vec3(0.1, 2.0, 0.4), emissive_texture: bands, base_color: Vec4::W, ..plain.clone() },
        Material { base_color_texture: bands, alpha_mode: AlphaMode::Mask(0.5), double_sided: true, ..plain.clone() },
        Material {
            base_color: Vec4::new(0.1, 0.3, 1.0, 0.4),
            alpha_mode: AlphaMode::Blend,
            double_sided: true,
            ..plain
        },
        fixtures::unlit(vec3(0.8, 0.3, 0.6)),
    ];
    let balls = materials.into_iter().enumerate().map(|(at, material)| {
        let (mut mesh, place) = (fixtures::ball(), vec3((at % 4) as f32 * 2.3 - 3.45, 1.0, (at / 4) as f32 * 3.2));
        mesh.positions.iter_mut().for_each(|position| *position += place);
        (mesh, material)
    });
    builder.add_light(crate::model::Light::new(JointId::new(0), crate::model::LightKind::Point, 0.5));
    fixtures::still(&mut builder, balls)
}

#[cfg_attr(test, test)]
pub(super) fn balls_of_every_kind_of_material() {
    on_the_pictures_grid(|rig| {
        daylight(rig);
        let model = rig.add(&balls());
        rig.scene
            .spawn(model, Spawn::new(Transform::at(Vec3::Y * 0.05).with_rotation(Quat::from_rotation_y(0.1))))
            .unwrap();
        rig.host.settings_mut().set_quality(Quality::Low);
        rig.host.settings_mut().lod_error_px = 0.0;
        assert_golden(
            golden!("materials"),
            &rig.picture(&Camera::looking_at(vec3(0.0, 5.0, 7.3), vec3(0.0, 0.6, 1.9))),
        );
    });
}
