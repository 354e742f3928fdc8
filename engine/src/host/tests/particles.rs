//! The particle kernels against their twin and against physics.

use std::time::Duration;

use throng_shaders::layout::Particle;

use super::*;
use crate::Emitter;
use crate::passes::particles::{Schedule, twin};

fn live(rig: &mut Rig) -> Vec<Particle> {
    let count = rig.draw(&street()).particles as usize;
    rig.download(|all| &all.particles.as_ref().unwrap().live)[..count].to_vec()
}

#[test]
fn spawn_and_update_match_the_twin_at_uneven_frame_times() {
    validated(|rig| {
        rig.host.settings_mut().max_particles = 4096;
        let emitters = [(Vec3::Y, 500.0), (vec3(1.0, -2.0, -3.0), 37.5), (Vec3::NEG_Z, 0.0), (Vec3::X, 4100.0)].map(
            |(direction, rate_per_s)| {
                rig.scene
                    .add_emitter(Emitter { direction, rate_per_s, lifetime_s: 0.3, ..Emitter::at(direction) })
                    .unwrap()
            },
        );
        let (mut schedule, mut expected) = (Schedule::new(0), Vec::new());
        for (frame, ms) in [17, 3, 3, 50, 5000, 16, 90, 33, 17].into_iter().enumerate() {
            if frame == 6 {
                rig.scene.remove_emitter(emitters[0]).unwrap();
                rig.scene.add_emitter(Emitter { prewarm: true, lifetime_s: 0.5, ..Emitter::at(Vec3::ZERO) }).unwrap();
            }
            rig.scene.advance(Duration::from_millis(ms));
            let (params, states) = schedule.advance(&rig.scene, 4096);
            twin::advance(&mut expected, &params, &states);
            let found = live(rig);
            assert_eq!(found.len(), expected.len(), "frame {frame}");
            // Vulkan promises only 11 bits of a sine.
            let same = |a: &Particle, b: &Particle| {
                (a.ticks, a.emitter) == (b.ticks, b.emitter)
                    && a.position.distance(b.position) < 2e-3
                    && a.velocity.distance(b.velocity) < 5e-3
            };
            assert!(expected.iter().all(|twin| found.iter().any(|particle| same(particle, twin))), "frame {frame}");
        }
        assert!(expected.len() > 500);
    });
}

#[test]
fn a_fractional_rate_is_exact_and_particles_fall_freely() {
    validated(|rig| {
        let emitter = Emitter {
            rate_per_s: 12.5,
            speed_m_s: 0.0,
            drag_per_s: 0.0,
            lifetime_s: 9.0,
            variance: 0.0,
            ..Emitter::at(Vec3::ZERO)
        };
        rig.scene.add_emitter(emitter).unwrap();
        for _ in 0..20 {
            rig.scene.advance(Duration::from_millis(100));
            rig.draw(&street());
        }
        let particles = live(rig);
        assert_eq!(particles.len(), 25);
        for particle in particles {
            let age_s = (particle.ticks & 0xffff) as f32 / 60.0;
            // Semi-implicit Euler runs half a step ahead of the closed form.
            assert!((particle.position.y + 0.5 * 9.81 * age_s * (age_s + 1.0 / 60.0)).abs() < 1e-3, "{particle:?}");
        }
    });
}

#[test]
fn a_full_pool_drops_new_particles_counts_them_and_still_draws() {
    validated(|rig| {
        rig.host.settings_mut().max_particles = 100;
        let plain = rig.picture(&street());
        rig.scene.add_emitter(Emitter { rate_per_s: 3600.0, size_m: 0.5, ..Emitter::at(Vec3::Y) }).unwrap();
        let counts = [17, 17, 50].map(|ms| {
            rig.scene.advance(Duration::from_millis(ms));
            let stats = rig.draw(&street());
            (stats.particles, stats.dropped_particles)
        });
        assert_eq!(counts, [(60, 0), (100, 20), (100, 180)]);
        let lit = rig.picture(&street());
        assert!((20..600).contains(&differing(&plain, &lit, 2)) && pixel(&lit, 160, 87)[0] > 240);
    });
}
