//! Light from the sun, the sky and the fog, against formulas.

use std::f32::consts::PI;

use glam::Vec4;

use super::*;
use crate::model::{Filter, Image, Texture};
use crate::{Fog, Ground, Sky, ToneMapper};

/// A material whose numbers the G-buffer's bytes hold exactly.
pub(super) fn paint(metallic: f32, roughness: f32) -> Material {
    Material { base_color: Vec4::new(1.0, 0.6038, 0.3185, 1.0), metallic, roughness, ..Material::default() }
}

/// Appendix B of the glTF 2.0 specification, term by term, times the cosine.
pub(super) fn reflected(material: &Material, n: Vec3, v: Vec3, l: Vec3) -> Vec3 {
    let (h, a2, base) = ((v + l).normalize(), material.roughness.powi(4), material.base_color.truncate());
    let (nl, nv) = (n.dot(l).max(0.0), n.dot(v));
    let distribution = a2 / (PI * (n.dot(h).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let root = |cosine: f32| (a2 + (1.0 - a2) * cosine * cosine).sqrt();
    let specular = distribution * 0.5 / (nl * root(nv) + nv * root(nl));
    let fresnel = |f0: Vec3| f0 + (1.0 - f0) * (1.0 - v.dot(h).abs()).powi(5);
    let dielectric = (base / PI).lerp(Vec3::splat(specular), fresnel(Vec3::splat(0.04)).x);
    dielectric.lerp(fresnel(base) * specular, material.metallic) * nl
}

#[cfg_attr(test, test)]
pub(super) fn a_plane_is_lit_by_the_specification_s_formula() {
    validated(|rig| {
        rig.darken();
        let (sun, to_sun) = (vec3(3.0, 2.0, 1.0), vec3(-0.5, 0.3, 0.8).normalize());
        (rig.scene.environment.sun_light, rig.scene.environment.sun_direction) = (sun, -to_sun);
        let camera = Camera::looking_at(vec3(1.0, -0.5, 2.0), Vec3::ZERO);
        for material in [paint(0.0, 1.0), paint(0.0, 0.2), paint(1.0, 0.4), paint(0.6, 0.6)] {
            let plane = rig.place(fixtures::square(1), material.clone());
            rig.scene.set_scale(plane, Vec3::splat(1000.0)).unwrap();
            for (pixel, light) in rig.radiance(&camera).pixels() {
                assert_close(light, sun * reflected(&material, Vec3::Z, -ray(&camera, pixel).1, to_sun), 0.01);
            }
            rig.scene.despawn(plane).unwrap();
        }
    });
}

#[test]
fn white_vanishes_in_a_furnace_and_grey_does_not() {
    validated(|rig| {
        rig.darken();
        let glow = vec3(0.5, 1.0, 2.0);
        let environment = &mut rig.scene.environment;
        [environment.ambient_above, environment.ambient_below, environment.background] = [glow; 3];
        let white = [0.0, 0.5, 1.0].into_iter().flat_map(|metallic| {
            [0.0, 0.3, 0.6, 1.0].map(|roughness| Material { metallic, roughness, ..Material::default() })
        });
        for (at, material) in white.enumerate() {
            let ball = rig.place(fixtures::ball(), material);
            rig.scene.set_position(ball, vec3((at % 4) as f32 - 1.5, (at / 4) as f32 - 1.0, -2.0) * 2.1).unwrap();
        }
        for sky in [None, Some(Sky::from_panorama(1, 1, &[glow]).unwrap())] {
            rig.scene.environment.sky = sky;
            rig.radiance(&head_on()).pixels().for_each(|(_, light)| assert_close(light, glow, 0.003));
            assert!(count(&rig.mask(&head_on())) > 15_000);
        }
        // Half is given back, and a few percent of gloss take the place of as much of that.
        rig.place(fixtures::ball(), Material { base_color: Vec4::splat(0.5), ..Material::default() });
        assert_close(rig.radiance(&head_on()).middle(), glow * 0.515, 0.02);
    });
}

#[test]
fn a_sky_lights_by_the_cosine_shows_in_a_mirror_and_turns() {
    validated(|rig| {
        rig.darken();
        // Bright where x is positive.
        let halves: Vec<_> = (0..512 * 256).map(|at| Vec3::splat(if at % 512 < 256 { 0.0 } else { 2.0 })).collect();
        rig.scene.environment.sky = Some(Sky::from_panorama(512, 256, &halves).unwrap());
        let (camera, matt) = (
            head_on().orthographic(2.0),
            rig.place(fixtures::ball(), Material { roughness: 1.0, ..Material::default() }),
        );
        let lit = rig.radiance(&camera);
        for x in (90..230).step_by(10) {
            let normal_x = (x as f32 + 0.5 - 160.0) / 90.0;
            assert!((lit.at(x, 90).x - (1.0 + normal_x)).abs() < 0.04, "{} at {normal_x}", lit.at(x, 90));
        }
        rig.scene.despawn(matt).unwrap();
        rig.place(fixtures::ball(), Material { metallic: 1.0, roughness: 0.0, ..Material::default() });
        let sides = |rig: &mut Rig| {
            let light = rig.radiance(&head_on());
            [2, 155, 165, 318].map(|x| light.at(x, 90).x.round())
        };
        assert_eq!(sides(rig), [0.0, 0.0, 2.0, 2.0]);
        // A quarter turn about +Y takes +X to -Z, which is ahead of the camera and behind the ball.
        (rig.scene.environment.sky_rotation_rad, rig.scene.environment.sky_intensity) = (PI / 2.0, 2.0);
        assert_eq!(sides(rig), [4.0, 0.0, 0.0, 4.0]);
    });
}

#[test]
fn every_byte_of_an_srgb_texture_comes_back() {
    validated(|rig| {
        let mut builder = ModelBuilder::new("ramp");
        let bytes = (0..=255u8).flat_map(|byte| [byte, 255 - byte, byte.wrapping_mul(7), 255]).collect::<Vec<_>>();
        let mut texture = Texture::new(builder.add_image(Image::new("ramp", 256, 1, bytes.clone())));
        (texture.sampler.magnify, texture.sampler.minify, texture.sampler.mipmap) =
            (Filter::Nearest, Filter::Nearest, None);
        let material = Material { base_color_texture: Some(texture), ..fixtures::unlit(Vec3::ONE) };
        let model = rig.add(&fixtures::still(&mut builder, [(fixtures::square(16), material)]));
        rig.scene.spawn(model, Spawn::new(Transform::IDENTITY.with_scale(128.0))).unwrap();
        (rig.host.settings_mut().tone_mapper, rig.scene.environment.exposure) = (ToneMapper::Linear, 0.01);
        rig.host.settings_mut().lod_error_px = 0.0;
        let camera = Camera::looking_at(Vec3::Z * 500.0, Vec3::ZERO).orthographic(180.0);
        // The faintest bloom takes it through the half floats too.
        for bloom in [0.0, 1e-9] {
            rig.host.settings_mut().bloom = bloom;
            rig.with_both_rasterisers(|rig| {
                assert_eq!(rig.picture(&camera).rgba[4 * (90 * 320 + 32)..][..1024], bytes)
            });
        }
    });
}

#[test]
fn real_daylight_under_a_small_exposure_gives_the_same_picture() {
    validated(|rig| {
        rig.place(fixtures::ball(), paint(0.0, 0.3));
        rig.host.settings_mut().bloom = 0.1;
        let usual = rig.picture(&head_on());
        let environment = &mut rig.scene.environment;
        for light in [
            &mut environment.sun_light,
            &mut environment.ambient_above,
            &mut environment.ambient_below,
            &mut environment.background,
        ] {
            *light *= 1e6;
        }
        environment.exposure = 1e-6;
        assert_eq!(differing(&usual, &rig.picture(&head_on()), 1), 0);
    });
}

#[test]
fn fog_follows_the_integral_of_its_density() {
    validated(|rig| {
        rig.darken();
        rig.scene.environment.ground = Some(Ground::new(1e5));
        let perspective = Camera::looking_at(Vec3::Y * 12.0, Vec3::NEG_Z * 15.0);
        for (camera, height_m) in
            [(perspective, f32::INFINITY), (perspective, 5.0), (perspective.orthographic(20.0), 5.0)]
        {
            rig.scene.environment.fog = Some(Fog { visibility_m: 60.0, height_m, color: Some(Vec3::ONE) });
            for (pixel, light) in rig.radiance(&camera).pixels().step_by(97) {
                let (from, way) = ray(&camera, pixel);
                let step_m = from.y / -way.y / 200.0;
                let density =
                    |step| 20f32.ln() / 60.0 * (-(from.y + way.y * step_m * (step as f32 + 0.5)) / height_m).exp();
                assert_close(light, Vec3::splat(1.0 - (-(0..200).map(density).sum::<f32>() * step_m).exp()), 0.005);
            }
        }
    });
}

#[test]
fn fog_under_a_striped_sky_is_smooth_below_the_eye_and_at_the_horizon() {
    validated(|rig| {
        rig.darken();
        let stripes: Vec<_> = (0..128 * 64).map(|at| if at % 128 < 64 { Vec3::X } else { Vec3::Z }).collect();
        let environment = &mut rig.scene.environment;
        (environment.sky, environment.ground, environment.fog) =
            (Some(Sky::from_panorama(128, 64, &stripes).unwrap()), Some(Ground::new(1e4)), Some(Fog::new(20.0)));
        for target in [Vec3::ZERO, vec3(100.0, 60.0, 0.0), vec3(0.0, 60.0, 100.0)] {
            let light = rig.radiance(&Camera::looking_at(Vec3::Y * 60.0, target));
            for x in 0..319 {
                assert!(light.at(x, 91).abs_diff_eq(light.at(x + 1, 88), 0.1), "{x} towards {target}");
            }
        }
    });
}
