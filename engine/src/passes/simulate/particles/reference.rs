//! The CPU reference of the kernels that spawn and update particles. It covers emitters that stand in the world, and
//! has no collisions with the depth buffer.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec3};
use throng_shaders::layout::{self, Emission, EmitterRecord, Particle};

use crate::gpu_scene::PhysicsTicks;
use crate::model::hash;
use crate::passes::simulate::physics::reference::{Contact, Place, TICK_S, swirl_at};

struct Random(u32);

impl Random {
    fn roll(&mut self) -> f32 {
        self.0 = hash(self.0);
        (self.0 >> 8) as f32 / 16_777_216.0
    }

    fn within(&mut self, range: Vec2) -> f32 {
        range.x + (range.y - range.x) * self.roll()
    }

    fn in_cone(&mut self, axis: Vec3, cos_spread: f32) -> Vec3 {
        let cosine = self.within(Vec2::new(1.0, cos_spread));
        let around = Vec2::from_angle(TAU * self.roll());
        // Adding 0 turns a negative zero positive, so that the basis is the one that the kernel picks.
        let (u, v) = (axis + 0.0).any_orthonormal_pair();
        axis * cosine + (u * around.x + v * around.y) * (1.0 - cosine * cosine).max(0.0).sqrt()
    }

    /// A random point of a shape of half size 1, and the direction of emission there.
    fn in_shape(&mut self, shape: u32) -> (Vec3, Vec3) {
        match shape {
            layout::SHAPE_SPHERE => {
                let way = self.in_cone(Vec3::Y, -1.0);
                (way * self.roll().cbrt(), way)
            }
            layout::SHAPE_BOX => (2.0 * vec3(self.roll(), self.roll(), self.roll()) - 1.0, Vec3::Y),
            layout::SHAPE_DISC => {
                let around = Vec2::from_angle(TAU * self.roll());
                (vec3(around.x, 0.0, around.y) * self.roll().sqrt(), Vec3::Y)
            }
            _ => (Vec3::ZERO, Vec3::Y),
        }
    }
}

fn born(slot: u32, emitter: &EmitterRecord, serial: u32) -> Particle {
    let mut random = Random(hash(slot).wrapping_add(serial));
    let turn = Quat::from_vec4(emitter.rotation);
    let (point, way) = random.in_shape(emitter.shape);
    let velocity = random.in_cone(turn * way, emitter.cos_spread) * random.within(emitter.speed_m_s);
    let lifetime = ((random.within(emitter.lifetime_ticks) + 0.5) as u32).max(1);
    let position = emitter.position + turn * (point * emitter.half_m) + velocity * (random.roll() * TICK_S);
    Particle { position, ticks: lifetime << 16, velocity, tag: hash(random.0) << 16 | slot }
}

fn bounce(particle: &mut Particle, contact: Contact, acceleration: Vec3, emitter: &EmitterRecord) {
    particle.position += contact.normal * contact.depth;
    let approach = -particle.velocity.dot(contact.normal);
    if approach > 0.0 {
        let rebound = emitter.restitution * contact.speed(particle.velocity, acceleration);
        let sliding = particle.velocity + contact.normal * approach;
        let kept = (1.0 - emitter.friction * (approach + rebound) / sliding.length().max(1e-6)).max(0.0);
        particle.velocity = sliding * kept + contact.normal * rebound;
    }
}

/// Integrates one tick and resolves collisions. Returns whether the particle is still alive.
fn step(particle: &mut Particle, emitter: &EmitterRecord, place: &Place, tick: u32) -> bool {
    let world = &place.world;
    let old = particle.velocity;
    let has = |flag| emitter.flags & flag != 0;
    let acceleration = emitter.acceleration
        + world.gravity * emitter.gravity_scale
        + emitter.field_scale * place.field_at(particle.position)
        + emitter.turbulence * swirl_at(particle.position * emitter.turbulence_frequency, tick);
    particle.velocity = world.wind + (old + acceleration * TICK_S - world.wind) * emitter.damping;
    particle.position += (old + particle.velocity) * (0.5 * TICK_S);
    let mut hit = false;
    let mut collide = |particle: &mut Particle, contact: Contact| {
        if contact.depth > 0.0 {
            bounce(particle, contact, acceleration, emitter);
            hit = true;
        }
    };
    if has(layout::HITS_GROUND) {
        collide(particle, place.ground(particle.position, 0.0));
    }
    if has(layout::HITS_COLLIDERS) {
        for index in 0..world.obstacle_count {
            collide(particle, place.obstacle(index, particle.position, 0.0));
        }
    }
    !(hit && has(layout::DIES_ON_HIT))
}

/// The live particles after one frame, in a pool that has room for all.
pub(crate) fn advance(
    live: &[Particle],
    emitters: &[(EmitterRecord, Emission)],
    place: &Place,
    steps: PhysicsTicks,
) -> Vec<Particle> {
    let emitter_of = |particle: &Particle| &emitters[particle.tag as usize & 0xffff];
    let old =
        live.iter().filter(|particle| emitter_of(particle).1.clears == 0).map(|&particle| (particle, steps.count));
    let new = (0..).zip(emitters).flat_map(|(slot, (emitter, emission))| {
        let Emission { backlog, due, .. } = *emission;
        (0..backlog + due[due.len() - 1]).map(move |number| {
            let age = match number.checked_sub(backlog) {
                None => steps.count + ((backlog - 1 - number) as f32 * emission.backlog_interval) as u32,
                Some(number) => steps.count - 1 - due.partition_point(|&due| due <= number) as u32,
            };
            (born(slot, emitter, emission.first_serial.wrapping_add(number)), age)
        })
    });
    let aged = |(mut particle, ticks): (Particle, u32)| {
        let emitter = &emitter_of(&particle).0;
        let alive = (particle.ticks & 0xffff) + ticks < particle.ticks >> 16
            && (1..=ticks).rev().all(|left| step(&mut particle, emitter, place, (steps.end as u32).wrapping_sub(left)));
        alive.then_some(Particle { ticks: particle.ticks + ticks, ..particle })
    };
    old.chain(new).filter_map(aged).collect()
}
