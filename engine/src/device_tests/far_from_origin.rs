//! What is right at the origin is as right 20 km from it, where a float moves in steps of 2 mm.

use super::particles::motes;
use super::*;
use crate::animation::graph::{Graph, GraphDesc, Layer, State};
use crate::effect::{Body, Emitter, Shape};
use crate::{Ground, RootMotion, Steering};

const FAR: Vec3 = vec3(20_000.0, 0.0, -20_000.0);
/// A little more than the spacing of floats there.
const FLOAT_STEP_M: f32 = 0.003;

impl Rig {
    /// Draws frames that see nobody, each of as many ticks as physics runs at once.
    fn run_for_ticks(&mut self, ticks: u32) {
        for tick in (1..=ticks).filter(|tick| tick % 8 == 0 || *tick == ticks) {
            self.go_to(Duration::ZERO, tick, 60);
            self.draw(&skywards());
        }
    }
}

#[test]
fn the_ground_its_grid_and_the_shadows_are_the_same() {
    validated(|rig| {
        let environment = &mut rig.scene.environment;
        environment.ground = Some(Ground { grid_m: 2.0, ..Ground::new(f32::INFINITY) });
        environment.sun_direction = vec3(0.6, -0.7, 0.4);
        rig.host.settings_mut().shadow_map_size = 2048;
        let crowd = rig.scatter(9, 0.0);
        let mut pictures_with = |shadow_distance_m| {
            rig.scene.environment.shadow_distance_m = shadow_distance_m;
            [Vec3::ZERO, FAR].map(|origin| {
                for (at, &character) in crowd.iter().enumerate() {
                    let place = origin + vec3((at % 3) as f32, 0.0, -((at / 3) as f32)) * 1.5;
                    rig.scene.set_position(character, place).unwrap();
                }
                rig.picture(&Camera::looking_at(origin + vec3(2.0, 4.0, 3.0), origin + vec3(2.0, 0.0, -1.0)))
            })
        };
        let ([near, far], [shadowed_near, shadowed_far]) = (pictures_with(None), pictures_with(Some(20.0)));
        assert!(differing(&near, &far, 4) < 60, "{} pixels", differing(&near, &far, 4));
        // The maps' texels lie elsewhere, so a shadow's edge may differ by a part of its depth.
        let [in_shadow, changed] = [&far, &shadowed_near].map(|other| differing(&shadowed_far, other, 32));
        assert!(in_shadow > 500 && changed < in_shadow / 20, "{changed} of {in_shadow} pixels");
    });
}

#[test]
fn an_endless_ground_reaches_the_horizon_in_every_direction() {
    validated(|rig| {
        rig.darken();
        (rig.scene.environment.ground, rig.scene.environment.ambient_above) =
            (Some(Ground::new(f32::INFINITY)), Vec3::ONE);
        for (origin, turn) in [Vec3::ZERO, FAR].into_iter().flat_map(|origin| (0..8).map(move |turn| (origin, turn))) {
            let (eye, heading) = (origin + Vec3::Y * 2.0, glam::Quat::from_rotation_y(turn as f32 * 0.9));
            let camera = Camera::looking_at(eye, eye + heading * vec3(0.0, -1.5, 8.0));
            for (pixel, light) in rig.radiance(&camera).pixels() {
                let rise = ray(&camera, pixel).1.y;
                assert!(rise.abs() < 1e-3 || (light.x > 0.1) == (rise < 0.0), "{light} at {pixel}, turn {turn}");
            }
        }
    });
}

#[test]
fn slow_steering_keeps_its_speed_and_its_direction() {
    validated(|rig| {
        rig.shrink();
        let (characters, velocities) = (rig.scatter(2, 0.0), [vec3(0.03, 0.0, 0.04), vec3(0.05, 0.0, 1.4)]);
        for (&character, velocity) in characters.iter().zip(velocities) {
            let facing = glam::Quat::from_rotation_arc(Vec3::Z, velocity.normalize());
            rig.scene.set_transform(character, Transform::at(FAR).with_rotation(facing)).unwrap();
            rig.scene.steer(character, Steering::velocity(velocity).acceleration(1e4).radius(0.0)).unwrap();
        }
        rig.scene.advance(Duration::from_secs(8));
        for (found, velocity) in rig.transforms(&characters).iter().zip(velocities) {
            assert!((found.position - FAR).abs_diff_eq(velocity * 8.0, FLOAT_STEP_M), "{}", found.position - FAR);
        }
    });
}

#[test]
fn slow_root_motion_adds_up() {
    validated(|rig| {
        rig.shrink();
        let mut builder = fixtures::tube(3);
        builder.add_clip(fixtures::glide("creep", 0, 2.0, [Vec3::ZERO, Vec3::Z * 0.1]));
        let model = builder.build().unwrap().with_root_motion("0", RootMotion::Exact).unwrap();
        let desc = GraphDesc::new().layer(Layer::new("base").state(State::clip("creep", "creep"))).with_root_motion();
        let id = rig.add(&model);
        let creeper = rig.scene.spawn(id, Spawn::at(FAR)).unwrap();
        rig.scene.start_graph(creeper, &Graph::new(&model, &desc).unwrap(), 0.0).unwrap();
        rig.scene.advance(Duration::from_secs(8));
        let travel = rig.transforms(&[creeper])[0].position - FAR;
        assert!(travel.abs_diff_eq(Vec3::Z * 0.4, FLOAT_STEP_M), "{travel}");
    });
}

#[test]
fn a_slow_body_slides_as_far_and_small_ones_meet_alike() {
    validated(|rig| {
        rig.shrink();
        rig.scene.physics.gravity = Vec3::ZERO;
        let origins = [0.0, 10_000.0, 20_000.0, 100_000.0].map(|x| vec3(x, 1.0, 0.0));
        let sliding = Body { velocity: Vec3::X * 0.2, ..Body::new(0.1, 1.0) };
        let sliders = rig.add_bodies(origins.map(|origin| (origin, sliding)));
        // A glancing blow, whose outcome is sensitive to where the two touch.
        let cue = Body { velocity: Vec3::X * 0.7, restitution: 1.0, ..Body::new(0.03, 1.0) };
        let pairs = origins.map(|origin| {
            let struck = (origin + vec3(0.25, 0.0, 5.031_25), Body { velocity: Vec3::ZERO, ..cue });
            rig.add_bodies([(origin + Vec3::Z * 5.0, cue), struck])
        });
        rig.run_for_ticks(120);
        for (slider, origin) in rig.transforms(&sliders).iter().zip(origins) {
            let float_step_m = 1e-5 + origin.x * f32::EPSILON;
            assert!((slider.position.x - origin.x - 0.4).abs() < float_step_m, "{}", slider.position);
        }
        let velocities = pairs.map(|pair| rig.tick_bodies(&pair)[1].velocity);
        assert!(velocities[0].z > 0.2, "{velocities:?}");
        assert!(velocities.iter().all(|velocity| velocity.abs_diff_eq(velocities[0], 1e-3)), "{velocities:?}");
    });
}

#[test]
fn slow_particles_drift() {
    validated(|rig| {
        rig.shrink();
        let (shape, direction) = (Shape::Cone { angle_rad: 0.0 }, vec3(0.6, 0.0, 0.8));
        rig.scene
            .add_emitter(Emitter { position: FAR, shape, direction, speed_m_s: 0.05.into(), ..motes(50) })
            .unwrap();
        rig.run_for_ticks(241);
        let particles = rig.particles();
        assert_eq!(particles.len(), 50);
        for particle in particles {
            assert!((particle.position - FAR).abs_diff_eq(direction * 0.2, 3.0 * FLOAT_STEP_M), "{particle:?}");
        }
    });
}
