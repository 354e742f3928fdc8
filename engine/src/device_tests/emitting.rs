//! How many particles are born, and where.

use glam::Quat;

use super::particles::motes;
use super::*;
use crate::Anchor;
use crate::animation::graph::{Graph, GraphDesc};
use crate::effect::{Emitter, Shape};
use crate::model::JointId;

#[test]
fn fractional_rates_and_large_bursts_are_exact() {
    validated(|rig| {
        rig.shrink();
        let rates = [0.25, 0.75, 12.5, 59.5, 1000.125];
        rates.iter().for_each(|&rate_per_s| _ = rig.scene.add_emitter(Emitter { rate_per_s, ..motes(0) }).unwrap());
        let bursting = rig.scene.add_emitter(Emitter { burst_every_s: 3.0, ..motes(5001) }).unwrap();
        rig.scene.burst(bursting, 777).unwrap();
        for frame in 1..=8 * 13 {
            rig.go_to(Duration::ZERO, frame, 13);
            rig.draw(&skywards());
        }
        let mut counts = [0; 6];
        rig.particles().iter().for_each(|particle| counts[particle.tag as usize & 0xffff] += 1);
        assert_eq!(counts, [2, 6, 100, 476, 8001, 3 * 5001 + 777]);
    });
}

#[test]
fn a_full_pool_drops_new_particles_and_counts_them() {
    validated(|rig| {
        rig.host.settings_mut().max_particles = 100;
        rig.scene.add_emitter(Emitter { rate_per_s: 3600.0, ..motes(0) }).unwrap();
        let counts = [(); 3].map(|()| rig.tick()).map(|stats| (stats.particles, stats.dropped_particles));
        assert_eq!(counts, [(60, 0), (100, 20), (100, 60)]);
    });
}

#[test]
fn directions_fill_the_cone_about_any_axis_and_many_emitters_cost_no_dispatches() {
    validated(|rig| {
        let dice = &mut Dice(4);
        let hard = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis, 1e-4 * Vec3::ONE - axis]);
        let axes: Vec<_> = hard.chain((0..31).map(|_| dice.vector() * 50.0)).collect();
        let cone = |direction| Emitter {
            direction,
            shape: Shape::Cone { angle_rad: 0.2 },
            speed_m_s: 1.0.into(),
            ..motes(400)
        };
        rig.scene.add_emitter(cone(axes[0])).unwrap();
        let dispatches = rig.tick().dispatches;
        axes[1..].iter().for_each(|&axis| _ = rig.scene.add_emitter(cone(axis)).unwrap());
        assert!(rig.tick().dispatches <= dispatches + 2);
        let particles = rig.particles();
        for (slot, axis) in (0..).zip(axes) {
            let own = particles.iter().filter(|particle| particle.tag & 0xffff == slot);
            let angles: Vec<_> = own.map(|particle| particle.velocity.angle_between(axis)).collect();
            // Half of the cap's area is within this angle.
            let inner = angles.iter().filter(|&&angle| angle < 0.1413).count();
            assert!(
                angles.len() == 400 && angles.iter().all(|&angle| angle < 0.201) && inner.abs_diff(200) < 40,
                "{axis}"
            );
        }
    });
}

#[test]
fn a_moving_surface_emits_evenly_by_area_and_a_joint_carries_an_emitter() {
    validated(|rig| {
        let mut builder = fixtures::cube(Material::default());
        let slide = builder.add_clip(fixtures::glide("slide", 0, 2.0, [Vec3::ZERO, Vec3::X * 4.0]));
        let slider = rig.add(&builder.build().unwrap());
        let turned = Transform::at(Vec3::Z * 5.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
        let cube = rig.scene.spawn(slider, Spawn::new(turned).playing(Play::new(slide))).unwrap();
        // Its triangles are far smaller at one end.
        let uneven = fixtures::sheet(8, |uv| (vec3(uv.x.powi(3), uv.y, 0.0), Vec3::Z));
        let sheet = rig.place(uneven, Material::default());
        rig.go_to(Duration::ZERO, 29, 60);
        rig.draw(&skywards());
        let surface = Emitter { shape: Shape::Surface, ..motes(6000) };
        for character in [cube, sheet] {
            rig.scene.add_emitter_on(surface.clone(), Anchor::Character(character)).unwrap();
        }
        rig.scene
            .add_emitter_on(Emitter { position: Vec3::Y, ..motes(1) }, Anchor::Joint(cube, JointId::new(0)))
            .unwrap();
        rig.tick();
        let particles = rig.particles();
        let of = |slot| {
            particles.iter().filter(move |particle| particle.tag & 0xffff == slot).map(|particle| particle.position)
        };
        let (center, mut faces, mut quarters) = (vec3(0.0, 1.0, 5.0), [0usize; 6], [0usize; 4]);
        for offset in of(0).map(|point| point - center) {
            let axis = offset.abs().max_position();
            assert!((offset[axis].abs() - 0.5).abs() < 2e-3, "{offset}");
            faces[2 * axis + usize::from(offset[axis] > 0.0)] += 1;
        }
        of(1).for_each(|point| quarters[(point.x * 3.9999) as usize] += 1);
        assert!(faces.iter().all(|count| count.abs_diff(1000) < 100), "{faces:?}");
        assert!(quarters.iter().all(|count| count.abs_diff(1500) < 120), "{quarters:?}");
        assert!(of(2).next().unwrap().distance(center - Vec3::X) < 2e-3);
    });
}

#[cfg_attr(test, test)]
pub(super) fn every_footfall_within_range_bursts_at_its_foot() {
    validated(|rig| {
        let text = r#"version = 1
            markers = [{ name = "step", clip = "Walk", time_s = 0.1 }, { name = "other", clip = "Walk", time_s = 0.3 }]
            layers = [{ name = "body", states = [{ name = "walk", clip = "Walk" }] }]"#;
        let character = fixtures::character();
        let (model, foot) = (rig.scene.add_model(character).unwrap(), character.model().joint("LeftFoot").unwrap());
        let graph = Graph::new(character.model(), &GraphDesc::from_toml(text).unwrap()).unwrap();
        // Fewer events come back to the host than happen, and those of the farthest come first.
        rig.host.settings_mut().max_events = 2;
        for x in [90.0, 95.0, -3.0, 3.0] {
            let walker = rig.scene.spawn(model, Spawn::at(Vec3::X * x)).unwrap();
            rig.scene.start_graph(walker, &graph, 0.0).unwrap();
        }
        let anchor = Anchor::Marker { model, name: "step".into(), joint: Some(foot), range_m: 40.0 };
        rig.scene.add_emitter_on(motes(70), anchor).unwrap();
        for frame in 1..=15 {
            rig.go_to(Duration::ZERO, frame, 10);
            rig.draw(&street());
        }
        let particles = rig.particles();
        assert_eq!(particles.len(), 2 * 2 * 70);
        let at_a_foot =
            |point: Vec3| (point.x.abs() - 3.0).abs() < 0.2 && (0.02..0.25).contains(&point.y) && point.z > 0.1;
        assert!(particles.iter().all(|particle| at_a_foot(particle.position)), "{:?}", particles[0]);
    });
}

#[test]
fn particles_that_die_within_a_long_frame_take_no_room() {
    validated(|rig| {
        rig.host.settings_mut().max_particles = 4096;
        rig.scene.add_emitter(Emitter { rate_per_s: 60_000.0, lifetime_s: 0.05.into(), ..motes(0) }).unwrap();
        rig.go_to(Duration::ZERO, 8, 60);
        let stats = rig.draw(&skywards());
        assert_eq!((stats.particles, stats.dropped_particles), (3000, 0));
    });
}
