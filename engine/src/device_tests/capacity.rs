//! Room for lights and particles grows as they need it. At its limit they thin evenly, and are counted.

use super::lights::wall;
use super::particles::motes;
use super::*;
use crate::Light;
use crate::effect::{Emitter, Shape};

/// The mean light in each of 4 x 3 parts of the picture.
fn means_by_region(radiance: &Radiance) -> [f32; 12] {
    let mut sums = [0.0; 12];
    for (pixel, light) in radiance.pixels() {
        sums[pixel.y as usize / 60 * 4 + pixel.x as usize / 80] += light.x / (60.0 * 80.0);
    }
    sums
}

/// Hangs 40,000 small red lights in rows before the wall, and returns a camera that sees just those.
fn forty_thousand_lights(rig: &mut Rig) -> Camera {
    wall(rig);
    for at in 0..40_000 {
        let place = vec3(((at % 250) as f32 - 124.5) * 0.64, ((at / 250) as f32 - 79.5) * 0.5625, 0.5);
        rig.scene.add_light(Light::point(place, 0.1).colored(Vec3::X).with_range(1.5)).unwrap();
    }
    Camera::looking_at(Vec3::Z * 20.0, Vec3::ZERO).orthographic(90.0)
}

#[test]
fn all_of_forty_thousand_lights_shine_and_fewer_light_every_region_as_brightly() {
    validated(|rig| {
        let camera = forty_thousand_lights(rig);
        let (all, stats) = (rig.radiance(&camera), rig.draw(&camera));
        assert_eq!((stats.lights, stats.dropped_lights), (40_000, 0));
        let expected = means_by_region(&all);
        assert!(all.0.iter().all(|light| light.x > 0.25 * expected[5]) && expected[5] > 0.01);

        rig.host.settings_mut().max_lights = 10_000;
        let (thinned, stats) = (means_by_region(&rig.radiance(&camera)), rig.draw(&camera));
        assert_eq!((stats.lights, stats.dropped_lights), (10_000, 30_000));
        let is_as_bright = |(thinned, all): (&f32, f32)| (thinned / all - 1.0).abs() < 0.1;
        assert!(thinned.iter().zip(expected).all(is_as_bright), "{thinned:?} instead of {expected:?}");
    });
}

#[test]
fn lights_whose_bins_need_larger_tiles_give_the_same_picture() {
    validated(|rig| {
        let camera = forty_thousand_lights(rig);
        let small_tiles = rig.picture(&camera);
        // As if the picture were so large that the finest bins would not fit.
        rig.reach_in(|_, last| {
            last.view.unwrap().lights.most_bin_bytes = 2_800_000;
            Ok(())
        });
        assert_eq!(differing(&small_tiles, &rig.picture(&camera), 0), 0);
        let bins = rig.download(|all| &all.view.as_ref().unwrap().lights.bins);
        assert_eq!(bins[throng_shaders::layout::BINS_TILE_PX as usize], 64);
    });
}

#[test]
fn thinning_spares_the_lights_that_are_large_on_the_screen() {
    validated(|rig| {
        let camera = forty_thousand_lights(rig);
        rig.scene.add_light(Light::directional(Vec3::NEG_Z, 1.0).colored(Vec3::Y)).unwrap();
        rig.scene.add_light(Light::point(Vec3::Z * 10.0, 100.0).colored(Vec3::Z).with_range(500.0)).unwrap();
        let [all, thinned] = [1 << 18, 4000].map(|most| {
            rig.host.settings_mut().max_lights = most;
            rig.radiance(&camera).middle().with_x(0.0)
        });
        assert!(all.y > 0.02 && all.z > 0.02, "{all}");
        assert_close(thinned, all, 0.02);
    });
}

/// How many particles each of the first `count` emitters has alive.
fn counts_by_emitter(rig: &mut Rig, count: usize) -> Vec<u32> {
    let mut counts = vec![0; count];
    rig.particles().iter().for_each(|particle| counts[particle.tag as usize & 0xffff] += 1);
    counts
}

/// It keeps 600 particles alive.
fn stream() -> Emitter {
    Emitter { rate_per_s: 1200.0, lifetime_s: 0.5.into(), ..motes(0) }
}

#[test]
fn the_pool_grows_before_any_particle_lacks_room() {
    validated(|rig| {
        rig.shrink();
        (0..500).for_each(|_| _ = rig.scene.add_emitter(stream()).unwrap());
        for frame in 1..=5 {
            rig.go_to(Duration::ZERO, 8 * frame, 60);
            assert_eq!(rig.draw(&skywards()).dropped_particles, 0);
        }
        (0..500).for_each(|_| _ = rig.scene.add_emitter(Emitter { prewarm: true, ..stream() }).unwrap());
        assert_eq!(rig.tick().dropped_particles, 0);
        let counts = counts_by_emitter(rig, 1000);
        assert!(counts.iter().all(|count| count.abs_diff(600) <= 2), "{counts:?}");
    });
}

#[test]
fn a_pool_at_its_limit_thins_every_emitter_alike_and_does_not_pulse() {
    validated(|rig| {
        rig.shrink();
        rig.host.settings_mut().max_particles = 6000;
        (0..40).for_each(|_| _ = rig.scene.add_emitter(stream()).unwrap());
        let dropped: Vec<_> = (0..90).map(|_| rig.tick().dropped_particles).collect();
        // Of the 800 in a tick, a quarter have room.
        assert!(dropped[70..].iter().all(|dropped| dropped.abs_diff(600) <= 5), "{dropped:?}");
        let counts = counts_by_emitter(rig, 40);
        assert!(counts.iter().all(|count| count.abs_diff(150) <= 8), "{counts:?}");
    });
}

#[cfg_attr(test, test)]
pub(super) fn bursts_that_are_far_too_large_share_the_pool() {
    validated(|rig| {
        rig.shrink();
        rig.host.settings_mut().max_particles = 3000;
        [1, 2, 3].into_iter().for_each(|share| _ = rig.scene.add_emitter(motes(share * 5_000_000)).unwrap());
        let stats = rig.tick();
        assert_eq!((stats.particles, stats.dropped_particles), (3000, 30_000_000 - 3000));
        let counts = counts_by_emitter(rig, 3);
        assert!(counts.iter().zip([500, 1000, 1500]).all(|(count, due)| count.abs_diff(due) < 50), "{counts:?}");
    });
}

#[test]
fn the_order_of_drawing_does_not_depend_on_the_order_of_the_pool() {
    // All lie in a plane that faces the camera, so depth does not tell them apart.
    let sheet = Shape::Box { size_m: vec3(2.0, 2.0, 0.0) };
    for additive in [true, false] {
        validated(|rig| {
            rig.darken();
            let colors = |color: Vec3| vec![(0.0, color.extend(0.3))];
            for color in [vec3(0.013, 0.002, 0.007), vec3(0.001, 0.9, 0.1)] {
                let (colors, size_m) = (colors(color), 0.1.into());
                rig.scene.add_emitter(Emitter { shape: sheet, additive, colors, size_m, ..motes(3000) }).unwrap();
            }
            rig.tick();
            let (first, mut pool) = (rig.radiance(&head_on()), rig.particles());
            pool.reverse();
            rig.reach_in(|recorder, last| recorder.upload(&last.scene.particles.as_ref().unwrap().live, &pool));
            assert!(first.middle().y > 0.01 && first.0 == rig.radiance(&head_on()).0, "additive: {additive}");
        });
    }
}
