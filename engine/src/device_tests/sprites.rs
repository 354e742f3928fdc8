//! How particles are drawn.

use glam::Vec4;

use super::particles::motes;
use super::*;
use crate::Light;
use crate::effect::{Emitter, Shape, Sprite};
use crate::model::Image;

/// One opaque square of a colour, a metre wide.
fn card(position: Vec3, color: Vec4) -> Emitter {
    let sprite = Some(Sprite::new(&picture(1, &[[255; 4]])).unwrap());
    Emitter { position, sprite, size_m: 1.0.into(), colors: vec![(0.0, color)], additive: false, ..motes(1) }
}

fn picture(width: u32, texels: &[[u8; 4]]) -> Image {
    Image { name: String::new(), width, height: texels.len() as u32 / width, rgba: texels.concat() }
}

#[cfg_attr(test, test)]
pub(super) fn the_pool_is_sorted_from_the_farthest() {
    validated(|rig| {
        let cloud =
            |size_m| Emitter { shape: Shape::Box { size_m }, size_m: 0.01.into(), additive: false, ..motes(20_000) };
        for size_m in [Vec3::splat(200.0), Vec3::ONE] {
            rig.scene.add_emitter(cloud(size_m)).unwrap();
        }
        rig.tick();
        rig.draw(&head_on());
        let particles = rig.particles();
        let mut order = rig.download(|all| &all.scene.particle_sort.as_ref().unwrap().order);
        order.truncate(particles.len());
        let depths = order.iter().map(|&at| 2.0 - particles[at as usize].position.z);
        let in_front: Vec<_> = depths.filter(|&depth| depth > 0.05).collect();
        assert!(in_front.len() > 25_000 && in_front.is_sorted_by(|a, b| *a >= b - 1e-5));
        order.sort_unstable();
        assert!(order.into_iter().eq(0..40_000));
    });
}

#[test]
fn particles_cover_in_order_add_and_fade_against_a_surface() {
    validated(|rig| {
        rig.darken();
        let near = card(Vec3::Z * 0.5, Vec4::new(1.0, 0.0, 0.0, 0.5));
        let id = rig.scene.add_emitter(near.clone()).unwrap();
        rig.scene.add_emitter(card(Vec3::Z * 0.2, Vec4::new(0.0, 1.0, 0.0, 1.0))).unwrap();
        rig.tick();
        assert_close(rig.radiance(&head_on()).middle(), vec3(0.5, 0.5, 0.0), 0.01);
        assert_close(rig.radiance(&Camera::looking_at(Vec3::NEG_Z, Vec3::ZERO)).middle(), Vec3::Y, 0.01);
        rig.scene.set_emitter(id, Emitter { additive: true, softness_m: 1.0, ..near }).unwrap();
        assert_close(rig.radiance(&head_on()).middle(), vec3(0.5, 1.0, 0.0), 0.01);
        rig.place(fixtures::square(1), fixtures::unlit(Vec3::ZERO));
        assert_close(rig.radiance(&head_on()).middle(), vec3(0.25, 1.0, 0.0), 0.01);
    });
}

#[test]
fn a_flip_book_plays_over_a_life() {
    validated(|rig| {
        rig.darken();
        let frames: Vec<_> =
            (0..64 * 64).map(|at| if at % 64 < 32 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }).collect();
        let (sprite, lifetime_s) = (Some(Sprite::new(&picture(64, &frames)).unwrap()), 1.0.into());
        rig.scene.add_emitter(Emitter { sprite, frames: [2, 1], lifetime_s, ..card(Vec3::ZERO, Vec4::ONE) }).unwrap();
        let shown: Vec<_> = (0..59).map(|_| (rig.tick(), rig.radiance(&head_on()).middle()).1).collect();
        assert!(
            shown[0].x > 0.95 && shown[58].z > 0.95 && shown.iter().any(|light| light.x.min(light.z) > 0.4),
            "{shown:?}"
        );
    });
}

#[test]
fn a_lit_particle_takes_a_lamp_s_light_and_a_fast_one_is_stretched() {
    validated(|rig| {
        rig.darken();
        let id = rig.scene.add_emitter(Emitter { lit: true, ..card(Vec3::ZERO, Vec4::ONE) }).unwrap();
        rig.tick();
        assert_eq!(rig.radiance(&head_on()).middle(), Vec3::ZERO);
        rig.scene.add_light(Light::point(Vec3::Z, 3.0).colored(Vec3::X)).unwrap();
        let light = rig.radiance(&head_on()).middle();
        assert!(light.x > 0.1 && light.y == 0.0, "{light}");
        rig.scene.remove_emitter(id).unwrap();

        let (shape, speed_m_s, size_m) = (Shape::Cone { angle_rad: 0.0 }, 1.0.into(), 0.1.into());
        let streak =
            Emitter { direction: Vec3::X, shape, speed_m_s, size_m, stretch_s: 0.5, ..card(Vec3::ZERO, Vec4::ONE) };
        rig.scene.add_emitter(streak).unwrap();
        rig.tick();
        let light = rig.radiance(&head_on().orthographic(1.8));
        let (width, height) =
            ((0..320).filter(|&x| light.at(x, 90).x > 0.5), (0..180).filter(|&y| light.at(160, y).x > 0.5));
        assert_eq!((width.count(), height.count()), (60, 10));
    });
}
