#version 460
// One invocation moves one body freely for a tick, and lists it in its cell.

#include "simulate/bodies/grid.glsl"

layout(binding = AUTO) buffer Lists { uint lists[]; };
layout(binding = AUTO) writeonly buffer BodyProxies { BodyProxy proxies[]; };

void integrate(uint b, inout BodyProxy ball) {
    vec3 old = ball.velocity + bodies[b].impulse * ball.inverse_mass, acceleration = acceleration_of(b, ball);
    uint integrator = bodies[b].integrator;
    ball.velocity = old + acceleration * TICK_S;
    vec3 travel = integrator == SEMI_IMPLICIT_EULER ? ball.velocity : integrator == EXPLICIT_EULER ? old : 0.5 * (old + ball.velocity);
    add_compensated(ball.position, ball.remainder, within_speed(travel, TOP_SPEED) * TICK_S);
    ball.lag_s = TICK_S * (integrator == SEMI_IMPLICIT_EULER ? 0.5 : integrator == EXPLICIT_EULER ? -0.5 : 0.0);
    if (integrator == VERLET) ball.velocity = old + (acceleration + acceleration_of(b, ball)) * (0.5 * TICK_S);
    ball.velocity = within_speed(world.wind + (ball.velocity - world.wind) * bodies[b].damping, TOP_SPEED);
    vec3 twist = (bodies[b].angular_impulse + bodies[b].torque * TICK_S) * (EASE_OF_TURNING * ball.inverse_mass / (ball.radius_m * ball.radius_m));
    ball.spin = within_speed((ball.spin + clamp(twist, -1e9, 1e9)) * bodies[b].spin_damping, TOP_SPEED);
}

void main() {
    uint b = invocation_index();
    if (b >= params.count || bodies[b].character == 0u) return;
    BodyProxy ball = BodyProxy(bodies[b].position, bodies[b].radius_m, bodies[b].velocity, bodies[b].inverse_mass, bodies[b].spin,
                     bodies[b].restitution, bodies[b].friction, bodies[b].contacts, 0u, 0.0, bodies[b].remainder, 0.0);
    bodies[b].previous = ball.position;
    if (ball.inverse_mass == 0.0) ball.velocity = ball.spin = vec3(0.0);
    else integrate(b, ball);
    bodies[b].impulse = bodies[b].angular_impulse = vec3(0.0);
    ball.grounded = float(ground_contact(ball.position, 1.05 * ball.radius_m).depth > 0.0);
    ball.next = atomicExchange(lists[list_of(ivec3(floor(on_grid(ball.position))))], b + 1u);
    proxies[b] = ball;
}
