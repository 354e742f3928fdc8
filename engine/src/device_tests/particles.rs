//! How particles move: against their CPU reference, and against physics.

use throng_shaders::layout::Particle;

use super::*;
use crate::effect::{Emitter, Shape};
use crate::gpu_scene::{PhysicsTicks, Schedule};
use crate::passes::simulate::particles::reference;
use crate::passes::simulate::physics::reference::Place;

impl Rig {
    /// The live particles, as the last frame left them.
    pub(super) fn particles(&mut self) -> Vec<Particle> {
        let count = self.host.renderer().stats().particles as usize;
        self.download(|all| &all.scene.particles.as_ref().unwrap().live)[..count].to_vec()
    }
}

/// An emitter of `burst` particles at once, which stay where they are born.
pub(super) fn motes(burst: u32) -> Emitter {
    let (speed_m_s, lifetime_s) = (0.0.into(), 100.0.into());
    Emitter { burst, rate_per_s: 0.0, speed_m_s, lifetime_s, gravity_scale: 0.0, drag_per_s: 0.0, ..Emitter::default() }
}

fn one_of_each_shape() -> Vec<Emitter> {
    let shapes = [
        Shape::Point,
        Shape::Cone { angle_rad: 0.6 },
        Shape::Sphere { radius_m: 0.5 },
        Shape::Box { size_m: vec3(2.0, 0.5, 1.0) },
        Shape::Disc { radius_m: 1.5 },
    ];
    let dice = &mut Dice(2);
    let emitter = |(at, shape): (usize, Shape)| Emitter {
        shape,
        direction: dice.vector(),
        spread_rad: 0.3,
        rate_per_s: 37.5 + 150.0 * at as f32,
        burst: 70,
        burst_every_s: 0.1 * at as f32,
        lifetime_s: [0.2, 0.9].into(),
        turbulence: 4.0 * (at % 2) as f32,
        hits_ground: at != 0,
        hits_colliders: at != 1,
        dies_on_hit: at == 2,
        ..Emitter::at(Vec3::Y * 3.0 + dice.vector())
    };
    shapes.into_iter().enumerate().map(emitter).collect()
}

#[cfg_attr(test, test)]
pub(super) fn birth_and_update_match_the_cpu_reference_at_uneven_frame_times() {
    validated(|rig| {
        rig.host.settings_mut().max_particles = 8192;
        rig.clutter();
        // A second scene gives the CPU reference its own schedule.
        let mut shadow = rig.host.renderer().new_scene();
        let add =
            |emitter: Emitter| [&mut rig.scene, &mut shadow].map(|scene| scene.add_emitter(emitter.clone()).unwrap());
        let ids: Vec<_> = one_of_each_shape().into_iter().map(add).collect();
        let (mut schedule, mut steps, mut live, mut strays) =
            (Schedule::default(), PhysicsTicks::default(), Vec::new(), 0);
        for (frame, ms) in [17, 3, 3, 50, 5000, 16, 90, 33, 17, 100, 100].into_iter().enumerate() {
            for (scene, id) in [&mut rig.scene, &mut shadow].into_iter().zip(ids[0]) {
                if frame == 6 {
                    scene.remove_emitter(id).unwrap();
                    scene.add_emitter(Emitter { prewarm: true, ..Emitter::at(Vec3::Y * 9.0) }).unwrap();
                }
                scene.advance(Duration::from_millis(ms));
            }
            steps = PhysicsTicks::new(steps.end, shadow.clock_ns);
            let emissions = schedule.advance(&mut shadow.emitters, steps, 8192, true).by_emitter;
            let emitters: Vec<_> =
                shadow.emitters.iter().map(|source| source.emitter.pack().unwrap()).zip(emissions).collect();
            let expected = reference::advance(&live, &emitters, &Place::of(&rig.scene), steps);
            rig.draw(&street());
            live = rig.particles();
            // Vulkan promises only 11 bits of a sine.
            let same = |a: &Particle, b: &Particle| {
                (a.ticks, a.tag) == (b.ticks, b.tag)
                    && a.position.distance(b.position) < 2e-3
                    && a.velocity.distance(b.velocity) < 2e-2
            };
            strays += expected.iter().filter(|reference| !live.iter().any(|found| same(found, reference))).count();
            strays += live.len().abs_diff(expected.len());
        }
        // One that just grazes a surface may go either way.
        assert!(live.len() > 1000 && strays <= 3, "{strays} of {}", live.len());
    });
}

#[test]
fn the_frame_rate_changes_nothing() {
    let outcomes = [30, 60, 144].map(|rate| {
        let mut live = Vec::new();
        validated(|rig| {
            rig.clutter();
            one_of_each_shape().into_iter().for_each(|emitter| _ = rig.scene.add_emitter(emitter).unwrap());
            for frame in 1..=rate / 2 {
                rig.go_to(Duration::ZERO, frame, rate);
                rig.draw(&skywards());
            }
            live = rig.particles();
        });
        live.sort_by_key(|particle| (particle.tag, particle.ticks));
        live
    });
    for other in &outcomes[1..] {
        assert!(other.len() == outcomes[0].len() && other.len() > 500);
        let apart =
            other.iter().zip(&outcomes[0]).map(|(a, b)| a.position.distance(b.position)).fold(0.0, fixtures::worse);
        assert!(apart < 1e-4, "{apart}");
    }
}

#[test]
fn free_fall_follows_the_closed_form() {
    validated(|rig| {
        rig.scene.add_emitter(Emitter { rate_per_s: 12.5, gravity_scale: 1.0, ..motes(0) }).unwrap();
        for frame in 1..=20 {
            rig.go_to(Duration::ZERO, frame, 10);
            rig.draw(&street());
        }
        let particles = rig.particles();
        assert_eq!(particles.len(), 25);
        for particle in particles {
            let age_s = (particle.ticks & 0xffff) as f32 / 60.0;
            assert!((particle.position.y + 0.5 * 9.81 * age_s * age_s).abs() < 1e-3, "{particle:?}");
        }
    });
}

/// The heights of the tops of the bounces.
pub(super) fn tops(heights: &[f32]) -> Vec<f32> {
    heights.windows(3).filter(|three| three[1] > three[0] && three[1] >= three[2]).map(|three| three[1]).collect()
}

#[test]
fn each_bounce_is_lower_by_the_square_of_the_restitution() {
    validated(|rig| {
        rig.shrink();
        rig.host.settings_mut().max_particles = 4;
        let dropped =
            Emitter { position: Vec3::Y * 4.0, gravity_scale: 1.0, hits_ground: true, restitution: 0.7, ..motes(1) };
        rig.scene.add_emitter(dropped).unwrap();
        let heights: Vec<_> = (0..220).map(|_| (rig.tick(), rig.particles()).1[0].position.y).collect();
        let tops = tops(&heights);
        assert_eq!(tops.len(), 3);
        (1..)
            .zip(tops)
            .for_each(|(bounce, top)| assert!((top / (4.0 * 0.49f32.powi(bounce)) - 1.0).abs() < 0.01, "{top}"));
    });
}

#[test]
fn particles_land_on_what_the_camera_sees() {
    validated(|rig| {
        let roof = rig.place(fixtures::square(1), Material::default());
        let level = Transform::at(Vec3::Y).with_rotation(glam::Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2));
        rig.scene.set_transform(roof, level.with_scale(4.0)).unwrap();
        for hits_depth in [false, true] {
            let (position, shape) = (Vec3::Y * 2.0, Shape::Disc { radius_m: 1.0 });
            rig.scene.add_emitter(Emitter { position, shape, gravity_scale: 1.0, hits_depth, ..motes(100) }).unwrap();
        }
        for frame in 1..=20 {
            rig.go_to(Duration::ZERO, frame, 10);
            rig.draw(&Camera::looking_at(vec3(0.0, 6.0, 6.0), Vec3::Y));
        }
        let (landed, fallen): (Vec<_>, Vec<_>) =
            rig.particles().into_iter().partition(|particle| particle.tag & 1 == 1);
        assert!(landed.len() == 100 && landed.iter().all(|particle| (particle.position.y - 1.0).abs() < 0.03));
        assert!(fallen.iter().all(|particle| particle.position.y < -10.0));
    });
}

#[test]
fn prewarmed_particles_have_landed_in_the_first_picture() {
    validated(|rig| {
        let roof = rig.place(fixtures::square(1), Material::default());
        let level = Transform::at(Vec3::Y).with_rotation(glam::Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2));
        rig.scene.set_transform(roof, level.with_scale(4.0)).unwrap();
        let rain = Emitter { position: Vec3::Y * 2.0, rate_per_s: 100.0, lifetime_s: 2.0.into(), ..motes(0) };
        rig.scene.add_emitter(Emitter { gravity_scale: 1.0, prewarm: true, hits_depth: true, ..rain }).unwrap();
        rig.draw(&Camera::looking_at(vec3(0.0, 6.0, 6.0), Vec3::Y));
        let drops = rig.particles();
        assert!((195..=200).contains(&drops.len()) && drops.iter().all(|drop| drop.position.y > 0.95), "{drops:?}");
    });
}

#[test]
fn no_slot_is_lost_in_ten_thousand_frames() {
    validated(|rig| {
        const CAPACITY: u32 = 300;
        rig.shrink();
        rig.host.settings_mut().max_particles = CAPACITY;
        let busy = Emitter { rate_per_s: 421.5, burst_every_s: 1.7, lifetime_s: [0.1, 0.9].into(), ..motes(200) };
        let (id, mut dropped) = (rig.scene.add_emitter(busy).unwrap(), 0);
        for _ in 0..10_000 {
            let stats = rig.tick();
            assert!(stats.particles == CAPACITY || (stats.particles < CAPACITY && stats.dropped_particles == 0));
            dropped += stats.dropped_particles;
        }
        // The free slots are counted by filling them.
        let live =
            rig.particles().iter().filter(|particle| (particle.ticks & 0xffff) + 1 < particle.ticks >> 16).count();
        rig.scene.set_emitter(id, motes(0)).unwrap();
        rig.scene.burst(id, 1000).unwrap();
        let free = 1000 - rig.tick().dropped_particles;
        assert!(live as u32 + free == CAPACITY && live > 100 && dropped > 1000, "{live} + {free}, {dropped} dropped");
    });
}
