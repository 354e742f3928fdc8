//! The CPU reference of the kernels in `simulate/bodies`. It tries every pair of bodies, so comparing with it also
//! checks the kernels' grid. No two bodies may be in exactly one place.

use glam::{Quat, Vec3};
use throng_shaders::layout::{BodyRecord, EXPLICIT_EULER, RESTING_SPEED, SEMI_IMPLICIT_EULER};

use crate::passes::simulate::physics::reference::{Contact, Place, TICK_S};

const EASE_OF_TURNING: f32 = 2.5;
const SEPARATION: f32 = 0.8;

/// Moves a body by compensated summation, which keeps what rounding leaves out in its `remainder`.
fn shift(body: &mut BodyRecord, step: Vec3) {
    let owed = step + body.remainder;
    let before = body.position;
    body.position += owed;
    body.remainder = owed - (body.position - before);
}

fn offset_between(own: &BodyRecord, other: &BodyRecord) -> Vec3 {
    (own.position - other.position) + (own.remainder - other.remainder)
}

fn acceleration(body: &BodyRecord, place: &Place) -> Vec3 {
    let force = body.force + body.stiffness * (body.anchor - body.position - body.remainder);
    place.world.gravity + force * body.inverse_mass + place.field_at(body.position)
}

fn integrated(mut body: BodyRecord, place: &Place) -> BodyRecord {
    let old = body.velocity + body.impulse * body.inverse_mass;
    let before = acceleration(&body, place);
    body.velocity = old + before * TICK_S;
    match body.integrator {
        SEMI_IMPLICIT_EULER => shift(&mut body, (old + before * TICK_S) * TICK_S),
        EXPLICIT_EULER => shift(&mut body, old * TICK_S),
        _ => {
            let mean_velocity = old.midpoint(body.velocity);
            shift(&mut body, mean_velocity * TICK_S);
            body.velocity = old + before.midpoint(acceleration(&body, place)) * TICK_S;
        }
    }
    body.velocity = place.world.wind + (body.velocity - place.world.wind) * body.damping;
    let twist =
        (body.angular_impulse + body.torque * TICK_S) * EASE_OF_TURNING * body.inverse_mass / body.radius_m.powi(2);
    BodyRecord {
        spin: (body.spin + twist) * body.spin_damping,
        impulse: Vec3::ZERO,
        angular_impulse: Vec3::ZERO,
        ..body
    }
}

fn surface_velocity(body: &BodyRecord, outwards: Vec3) -> Vec3 {
    body.velocity + body.spin.cross(outwards * body.radius_m)
}

/// The speed at which a body leaves something that does not move.
fn rebound_from(contact: Contact, body: &BodyRecord, acceleration: Vec3, restitution: f32) -> f32 {
    if restitution == 0.0 || contact.speed(body.velocity, acceleration) <= RESTING_SPEED {
        return 0.0;
    }
    let lag = match body.integrator {
        SEMI_IMPLICIT_EULER => acceleration * 0.5 * TICK_S,
        EXPLICIT_EULER => acceleration * -0.5 * TICK_S,
        _ => Vec3::ZERO,
    };
    (restitution * contact.speed(body.velocity + lag, acceleration) - lag.dot(contact.normal)).max(0.0)
}

/// Applies one contact's impulse. The parameters are those of `contact_response` in `collide.comp`.
fn respond(body: &mut BodyRecord, normal: Vec3, relative: Vec3, rebound: f32, friction: f32, share: f32) {
    let approach = -relative.dot(normal);
    if approach > 0.0 {
        let push = approach + rebound;
        let grip = -((relative + normal * approach) / (1.0 + EASE_OF_TURNING)).clamp_length_max(friction * push);
        body.velocity += share * (normal * push + grip);
        body.spin += share * EASE_OF_TURNING * grip.cross(normal) / body.radius_m;
    }
}

fn effective_inverse_mass(body: &BodyRecord, way: Vec3, place: &Place) -> f32 {
    let down = if place.ground(body.position, 1.05 * body.radius_m).depth > 0.0 { way.y.min(0.0) } else { 0.0 };
    body.inverse_mass * (1.0 - down * down).max(1e-6)
}

fn collide_pair(body: &mut BodyRecord, own: &BodyRecord, other: &BodyRecord, place: &Place) {
    let (normal, distance) = offset_between(own, other).normalize_and_length();
    let relative = surface_velocity(own, -normal) - surface_velocity(other, normal);
    let ease = effective_inverse_mass(own, normal, place);
    let share =
        ease / (ease + effective_inverse_mass(other, -normal, place)) / own.contacts.max(other.contacts).max(1) as f32;
    let restitution = own.restitution.min(other.restitution);
    let friction = (own.friction * other.friction).sqrt();
    let approach = -relative.dot(normal);
    let depth = SEPARATION * (own.radius_m + other.radius_m - distance);
    let rebound = if other.inverse_mass == 0.0 {
        rebound_from(Contact { normal, depth }, own, acceleration(own, place), restitution)
    } else if approach > RESTING_SPEED {
        approach * restitution
    } else {
        0.0
    };
    respond(body, normal, relative, rebound, friction, share);
    shift(body, normal * share * depth);
    body.contacts += 1;
}

/// `contact` is that of the body's position without its remainder.
fn collide_with_fixed(body: &mut BodyRecord, mut contact: Contact, acceleration: Vec3) {
    contact.depth -= contact.normal.dot(body.remainder);
    if contact.depth <= 0.0 {
        return;
    }
    let rebound = rebound_from(contact, body, acceleration, body.restitution);
    respond(body, contact.normal, surface_velocity(body, -contact.normal), rebound, body.friction, 1.0);
    shift(body, contact.normal * contact.depth);
}

/// Every body one tick later.
pub(crate) fn tick(bodies: &[BodyRecord], place: &Place) -> Vec<BodyRecord> {
    let is_static = |body: &BodyRecord| body.inverse_mass == 0.0;
    let free: Vec<_> =
        bodies.iter().map(|&body| if is_static(&body) { body } else { integrated(body, place) }).collect();
    let collided = |(index, own): (usize, &BodyRecord)| {
        if is_static(own) {
            return *own;
        }
        let mut body = BodyRecord { contacts: 0, ..*own };
        let touches = |other: &BodyRecord| offset_between(own, other).length() < own.radius_m + other.radius_m;
        let others = free.iter().enumerate().filter(|&(at, other)| at != index && touches(other));
        others.for_each(|(_, other)| collide_pair(&mut body, own, other, place));
        let acceleration = acceleration(&body, place);
        for obstacle in 0..place.world.obstacle_count {
            let contact = place.obstacle(obstacle, body.position, body.radius_m);
            collide_with_fixed(&mut body, contact, acceleration);
        }
        let contact = place.ground(body.position, body.radius_m);
        collide_with_fixed(&mut body, contact, acceleration);
        BodyRecord {
            rotation: (Quat::from_scaled_axis(body.spin * TICK_S) * Quat::from_vec4(body.rotation)).into(),
            ..body
        }
    };
    free.iter().enumerate().map(collided).collect()
}
