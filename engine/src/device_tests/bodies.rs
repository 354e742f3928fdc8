//! Rigid bodies, against their CPU reference and against physics.

use super::particles::tops;
use super::*;
use crate::BodyState;
use crate::effect::{Body, Collider, Integrator, Spring};
use crate::passes::simulate::bodies::reference;
use crate::passes::simulate::physics::reference::Place;

const INTEGRATORS: [Integrator; 3] = [Integrator::ExplicitEuler, Integrator::SemiImplicitEuler, Integrator::Verlet];

impl Rig {
    pub(super) fn add_bodies(&mut self, bodies: impl IntoIterator<Item = (Vec3, Body)>) -> Vec<CharacterId> {
        let model = self.add(&fixtures::cube(Material::default()).build().unwrap());
        let add = |(position, body)| {
            let character = self.scene.spawn(model, Spawn::at(position)).unwrap();
            self.scene.add_body(character, body).map(|()| character).unwrap()
        };
        bodies.into_iter().map(add).collect()
    }

    pub(super) fn tick_bodies(&mut self, bodies: &[CharacterId]) -> Vec<BodyState> {
        let answer = self.scene.read_bodies(bodies).unwrap();
        self.tick();
        answer.get().unwrap().unwrap().clone()
    }

    /// Bodies of all sorts, which fall on each other.
    fn heap(&mut self, count: usize) -> Vec<CharacterId> {
        self.shrink();
        self.clutter();
        let dice = &mut Dice(6);
        let body = |at: usize| {
            let (velocity, spin, integrator) = (dice.vector() * 3.0, dice.vector() * 5.0, INTEGRATORS[at % 3]);
            let body = Body::new(0.1 + 0.2 * dice.roll(), 0.5 + 3.0 * dice.roll());
            let body = if at % 20 == 7 { Body { is_static: true, ..body } } else { Body { velocity, spin, ..body } };
            (dice.vector() * 3.0 + Vec3::Y * 4.0, Body { integrator, drag_per_s: 0.2, ..body })
        };
        self.add_bodies((0..count).map(body))
    }
}

#[cfg_attr(test, test)]
pub(super) fn each_tick_matches_the_cpu_reference() {
    validated(|rig| {
        rig.heap(600);
        let (place, mut contacts, mut strays) = (Place::of(&rig.scene), 0, 0);
        let step = |rig: &mut Rig| (rig.tick(), rig.download(|all| all.scene.gpu.physics.bodies.as_ref().unwrap())).1;
        let mut bodies = step(rig);
        for _ in 0..120 {
            let expected = reference::tick(&bodies[..600], &place);
            bodies = step(rig);
            for (found, reference) in bodies.iter().zip(expected) {
                let moves = found.position.distance(reference.position) < 1e-3
                    && found.velocity.distance(reference.velocity) < 1e-2;
                strays += usize::from(
                    !(moves
                        && found.spin.distance(reference.spin) < 0.1
                        && found.rotation.distance(reference.rotation) < 2e-3),
                );
                contacts += reference.contacts;
            }
        }
        // Two that just touch may count as either.
        assert!(contacts > 10_000 && strays < 20, "{strays} strays in {contacts} contacts");
    });
}

#[test]
fn the_frame_rate_changes_nothing() {
    let outcomes = [30, 60, 144].map(|rate| {
        let mut outcome = Vec::new();
        validated(|rig| {
            let bodies = rig.heap(300);
            for frame in 1..=rate {
                rig.go_to(Duration::ZERO, frame, rate);
                rig.draw(&skywards());
                if frame == rate / 2 {
                    rig.scene.apply_impulse(bodies[0], Vec3::Y * 9.0, Vec3::X * 0.1).unwrap();
                }
            }
            outcome = rig.transforms(&bodies);
        });
        outcome
    });
    assert!(outcomes[0] == outcomes[1] && outcomes[0] == outcomes[2]);
}

#[test]
fn a_ball_falls_by_the_closed_form_and_bounces_by_its_restitution() {
    validated(|rig| {
        rig.shrink();
        let body = |integrator| Body { integrator, restitution: 0.7, ..Body::default() };
        let balls = rig.add_bodies([
            (Vec3::Y * 4.5, body(Integrator::Verlet)),
            (vec3(5.0, 4.5, 0.0), body(Integrator::default())),
        ]);
        let states: Vec<_> = (0..220).map(|_| rig.tick_bodies(&balls)).collect();
        // Semi-implicit Euler runs half a tick ahead.
        for (ball, lead_s) in [(0, 0.0), (1, 1.0 / 60.0)] {
            let heights: Vec<_> = states.iter().map(|states| states[ball].position.y - 0.5).collect();
            assert!((heights[47] - (4.0 - 0.5 * 9.81 * 0.8 * (0.8 + lead_s))).abs() < 1e-3);
            let tops = tops(&heights);
            assert!(tops.len() >= 3, "{tops:?}");
            let shares = [tops[0] / 4.0, tops[1] / tops[0], tops[2] / tops[1]];
            assert!(shares.iter().all(|share| (share / 0.49 - 1.0).abs() < 0.01), "{shares:?}");
        }
    });
}

#[test]
fn with_restitution_1_every_bounce_is_as_high_on_the_ground_a_collider_or_a_static_body() {
    validated(|rig| {
        rig.shrink();
        let ball = |integrator| Body { integrator, restitution: 1.0, friction: 0.0, ..Body::new(0.1, 1.0) };
        let (center, size_m) = (vec3(0.0, 0.5, 10.0), vec3(50.0, 1.0, 1.0));
        rig.scene.physics.colliders = vec![Collider::Box { center, size_m, rotation: glam::Quat::IDENTITY }];
        let post = Body { is_static: true, restitution: 1.0, ..Body::new(0.5, 1.0) };
        rig.add_bodies((0..3).map(|at| (vec3(3.0 * at as f32, 0.5, 20.0), post)));
        // Each falls 2 m.
        let places = [vec3(0.0, 2.1, 0.0), vec3(0.0, 3.1, 10.0), vec3(0.0, 3.1, 20.0)];
        let drop = |at: usize| (places[at / 3] + Vec3::X * 3.0 * (at % 3) as f32, ball(INTEGRATORS[at % 3]));
        let balls = rig.add_bodies((0..9).map(drop));
        let states: Vec<_> = (0..660).map(|_| rig.tick_bodies(&balls)).collect();
        for at in 0..9 {
            let heights: Vec<_> = states.iter().map(|states| states[at].position.y - places[at / 3].y + 2.0).collect();
            let tops = tops(&heights);
            assert!(tops.len() >= 8 && tops.iter().all(|top| (top - 2.0).abs() < 0.01), "ball {at}: {tops:?}");
        }
    });
}

#[test]
fn a_spring_gains_energy_only_under_explicit_euler() {
    validated(|rig| {
        rig.shrink();
        (rig.scene.physics.gravity, rig.scene.physics.floor) = (Vec3::ZERO, false);
        let anchor = |at: usize| Vec3::Z * 100.0 * at as f32;
        let body = |at: usize| Body {
            integrator: INTEGRATORS[at],
            spring: Some(Spring::new(anchor(at), 20.0)),
            ..Body::default()
        };
        let balls = rig.add_bodies((0..3).map(|at| (anchor(at) + Vec3::X, body(at))));
        for tick in 1..=600 {
            let states = rig.tick_bodies(&balls);
            let [explicit, semi_implicit, verlet] = std::array::from_fn(|at| {
                states[at].velocity.length_squared() / 20.0 + states[at].position.distance_squared(anchor(at))
            });
            assert!((explicit / (1.0f32 + 20.0 / 3600.0).powi(tick) - 1.0).abs() < 1e-3, "{explicit} at {tick}");
            assert!((semi_implicit - 1.0).abs() < 0.04 && (verlet - 1.0).abs() < 0.002, "{semi_implicit}, {verlet}");
        }
    });
}

#[test]
fn forces_impulses_and_collisions_keep_momentum() {
    validated(|rig| {
        rig.shrink();
        (rig.scene.physics.gravity, rig.scene.physics.floor) = (Vec3::ZERO, false);
        let elastic = |mass_kg| Body { restitution: 1.0, spin_drag_per_s: 0.0, ..Body::new(0.5, mass_kg) };
        let balls =
            rig.add_bodies([(Vec3::ZERO, elastic(1.0)), (Vec3::X * 2.0, elastic(3.0)), (Vec3::Z * 9.0, elastic(2.0))]);
        rig.scene.apply_impulse(balls[0], Vec3::X * 4.0, Vec3::ZERO).unwrap();
        rig.scene.set_force(balls[2], Vec3::Y * 6.0, Vec3::Z * 0.4).unwrap();
        let states = (0..60).map(|_| rig.tick_bodies(&balls)).last().unwrap();
        for (state, velocity) in states.iter().zip([Vec3::X * -2.0, Vec3::X * 2.0, Vec3::Y * 3.0]) {
            assert!(state.velocity.abs_diff_eq(velocity, 1e-3), "{state:?}");
        }
        assert!(states[2].spin.abs_diff_eq(Vec3::Z * 2.0, 1e-3));
    });
}

#[test]
fn a_sliding_ball_ends_up_rolling_and_is_drawn_where_it_is() {
    validated(|rig| {
        let sliding = Body { velocity: Vec3::X * 7.0, spin_drag_per_s: 0.0, ..Body::default() };
        let ball = rig.add_bodies([(Vec3::Y * 0.5, sliding)]);
        let state = (0..60).map(|_| rig.tick_bodies(&ball)).last().unwrap()[0];
        assert!(
            state.velocity.abs_diff_eq(Vec3::X * 5.0, 0.01) && state.spin.abs_diff_eq(Vec3::Z * -10.0, 0.02),
            "{state:?}"
        );
        let mask = rig.mask(&Camera::looking_at(state.position + Vec3::Z * 3.0, state.position));
        assert!(mask[90 * 320 + 160]);
        rig.scene.set_position(ball[0], Vec3::Y * 50.0).unwrap();
        assert!(rig.tick_bodies(&ball)[0].position.distance(Vec3::Y * 50.0) < 0.1);
    });
}

#[test]
fn debris_from_one_point_spreads_and_a_light_ball_bears_a_heavy_one() {
    validated(|rig| {
        rig.shrink();
        let debris = rig.add_bodies([(Vec3::Y * 2.0, Body::new(0.2, 1.0)); 60]);
        let stack =
            rig.add_bodies([(0.2, 1.0), (0.6, 50.0)].map(|(y, mass_kg)| (vec3(90.0, y, 0.0), Body::new(0.2, mass_kg))));
        let states = (0..180).map(|_| rig.tick_bodies(&debris)).last().unwrap();
        assert!((0..60).all(|a| (0..a).all(|b| states[a].position.distance(states[b].position) > 0.35)));
        assert!((rig.tick_bodies(&stack)[1].position.y - 0.6).abs() < 0.01);
    });
}

#[test]
fn a_body_is_changed_where_it_is() {
    validated(|rig| {
        rig.shrink();
        let ball = rig.add_bodies([(Vec3::Y * 10.0, Body::default())]);
        let fallen = (0..30).map(|_| rig.tick_bodies(&ball)).last().unwrap()[0].position;
        rig.scene.add_body(ball[0], Body { is_static: true, ..Body::default() }).unwrap();
        rig.scene.set_scale(ball[0], Vec3::splat(2.0)).unwrap();
        (0..3).for_each(|_| _ = rig.tick());
        assert!(fallen.y < 9.0 && rig.transforms(&ball)[0].position == fallen);
    });
}
