#version 460
// Collision response for rigid spheres. One invocation ends one body's tick: it sums the impulses from all bodies that
// it touches, as one Jacobi iteration, and then resolves its contacts with the colliders and the ground.

#include "simulate/bodies/grid.glsl"
#include "common/random.glsl"

// Where each bin starts among the neighbours. One more follows the last.
layout(binding = AUTO) readonly buffer Bins { uint bins[]; };
layout(binding = AUTO) readonly buffer Neighbours { BodyNeighbour neighbours[]; };
layout(binding = AUTO) readonly buffer BodyProxies { BodyProxy proxies[]; };

// The share of an overlap that a tick takes out.
const float SEPARATION = 0.8;

// The impulse of one contact with Coulomb friction. Returns the change of the body's velocity, and the change of its
// spin times its radius. `relative` is the velocity of its surface over the other's, `rebound` is what the speed along
// the normal becomes, and `share` is its part of the two inverse masses.
mat2x3 contact_response(vec3 normal, vec3 relative, float rebound, float friction, float share) {
    float approach = -dot(relative, normal);
    float push = approach + rebound;
    if (approach <= 0.0) return mat2x3(0.0);
    vec3 grip = -clamp_length((relative + normal * approach) / (1.0 + EASE_OF_TURNING), friction * push);
    return share * mat2x3(normal * push + grip, EASE_OF_TURNING * cross(grip, normal));
}

vec3 surface_velocity(BodyProxy ball, vec3 outwards) {
    return ball.velocity + cross(ball.spin, outwards * ball.radius_m);
}

vec3 offset_from(BodyProxy own, vec3 position, vec3 remainder) {
    precise vec3 offset = (own.position - position) + (own.remainder - remainder);
    return offset;
}

// The speed at which a ball leaves something that does not move. The speeds at the surface are in the ratio of the
// restitution, and those are the ones at the moment of its position, not the staggered ones that Euler's methods keep.
float rebound_from(Contact contact, BodyProxy ball, vec3 acceleration, float restitution) {
    if (restitution == 0.0 || speed_at_contact(contact, ball.velocity, acceleration) <= RESTING_SPEED) return 0.0;
    vec3 lag = acceleration * ball.lag_s;
    return max(
        restitution * speed_at_contact(contact, ball.velocity + lag, acceleration) - dot(lag, contact.normal), 0.0);
}

// Fixed-point sums over all contacts, whose order then does not matter: the correction of the position in radii, the
// change of velocity, and the change of spin times the radius.
ivec3 sums[3] = {ivec3(0), ivec3(0), ivec3(0)};
uint contacts = 0u;

// A direction in which to part two bodies that are in exactly one place. The other body gets the opposite direction.
vec3 way_apart(uint own, uint other) {
    uint state = hash(min(own, other)) + max(own, other);
    vec3 way;
    for (int axis = 0; axis < 3; axis++) way[axis] = random(state) - 0.5;
    return safe_normalize(own < other ? way : -way);
}

// A body on the ground does not give way downwards, or a heavy body on top would push it through.
float effective_inverse_mass(BodyProxy ball, vec3 way) {
    float down = min(way.y, 0.0);
    return ball.inverse_mass * max(1.0 - ball.grounded * down * down, 1e-6);
}

void collide_pair(uint body, uint other_body) {
    // Few neighbours touch, so the body's own velocities and materials are read again for those, and hold no registers.
    BodyProxy own = proxies[body];
    BodyProxy other = proxies[other_body];
    vec3 offset = offset_from(own, other.position, other.remainder);
    vec3 normal = unit_or(offset, way_apart(body, other_body));
    float overlap = own.radius_m + other.radius_m - length(offset);
    vec3 relative = surface_velocity(own, -normal) - surface_velocity(other, normal);
    // Each of a body's contacts takes a part, the same from both sides, so that many together do not overshoot.
    float share = effective_inverse_mass(own, normal)
        / (effective_inverse_mass(own, normal) + effective_inverse_mass(other, -normal))
        / float(max(max(own.contacts, other.contacts), 1u));
    float approach = -dot(relative, normal);
    float restitution = min(own.restitution, other.restitution);
    float rebound = approach > RESTING_SPEED ? approach * restitution : 0.0;
    if (other.inverse_mass == 0.0) {
        rebound = rebound_from(Contact(normal, SEPARATION * overlap), own, acceleration_of(body, own), restitution);
    }
    mat2x3 change = contact_response(normal, relative, rebound, sqrt(own.friction * other.friction), share);
    sums[0] += ivec3(roundEven(normal * (min(SEPARATION * share * overlap / own.radius_m, 8.0) * BODY_SUM_ONE)));
    for (int i = 0; i < 2; i++) sums[i + 1] += ivec3(roundEven(clamp(change[i], -1e3, 1e3) * BODY_SUM_ONE));
    contacts++;
}

void collide_with_neighbours(uint body) {
    BodyProxy own = proxies[body];
    ivec3 first = ivec3(floor(on_grid(own.position) - 0.5));
    for (int corner = 0; corner < 8; corner++) {
        ivec3 cell = first + (ivec3(corner) >> ivec3(0, 1, 2) & 1);
        uint start = bins[bin_of(cell)];
        uint end = min(bins[bin_of(cell) + 1u], start + MAX_CELL_BODIES);
        for (uint place = start; place < end; place++) {
            BodyNeighbour other = neighbours[place];
            bool touches = length(offset_from(own, other.position, other.remainder)) < own.radius_m + other.radius_m;
            // Two of the cells may share a bin.
            if (touches && other.body != body && cell_of(other.position) == cell) collide_pair(body, other.body);
        }
    }
}

// `contact` is that of the ball's position without its remainder.
void collide_with_fixed(inout BodyProxy ball, Contact contact, vec3 acceleration) {
    contact.depth -= dot(contact.normal, ball.remainder);
    if (contact.depth <= 0.0) return;
    float rebound = rebound_from(contact, ball, acceleration, ball.restitution);
    mat2x3 change =
        contact_response(contact.normal, surface_velocity(ball, -contact.normal), rebound, ball.friction, 1.0);
    add_compensated(ball.position, ball.remainder, contact.normal * contact.depth);
    ball.velocity += change[0];
    ball.spin += change[1] / ball.radius_m;
}

void main() {
    uint body = invocation_index();
    if (body >= params.count || bodies[body].character == 0u || bodies[body].inverse_mass == 0.0) return;
    collide_with_neighbours(body);
    BodyProxy ball = proxies[body];
    add_compensated(ball.position, ball.remainder, vec3(sums[0]) * (ball.radius_m / BODY_SUM_ONE));
    ball.velocity += vec3(sums[1]) / BODY_SUM_ONE;
    ball.spin += vec3(sums[2]) / (BODY_SUM_ONE * ball.radius_m);
    vec3 acceleration = acceleration_of(body, ball);
    for (uint i = 0u; FORCES && i < world.obstacle_count;
        i++) collide_with_fixed(ball, obstacle_contact(i, ball.position, ball.radius_m), acceleration);
    Contact wall;
    Contact ground = ground_contact(ball.position, ball.radius_m, wall);
    if (LEVEL) collide_with_fixed(ball, wall, acceleration);
    collide_with_fixed(ball, ground, acceleration);

    bodies[body].position = ball.position;
    bodies[body].remainder = ball.remainder;
    bodies[body].contacts = contacts;
    bodies[body].rotation = spun(bodies[body].rotation, ball.spin * TICK_S);
    bodies[body].velocity = ball.velocity;
    bodies[body].spin = ball.spin;
}
