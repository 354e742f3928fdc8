#version 460
// One invocation integrates one body over a tick, without collisions, and counts it in its bin of the grid.

#include "simulate/bodies/grid.glsl"

layout(binding = AUTO) buffer Bins { uint bins[]; };
layout(binding = AUTO) writeonly buffer BodyProxies { BodyProxy proxies[]; };

void integrate(uint body, inout BodyProxy ball) {
    vec3 old = ball.velocity + bodies[body].impulse * ball.inverse_mass;
    vec3 acceleration = acceleration_of(body, ball);
    uint integrator = bodies[body].integrator;
    ball.velocity = old + acceleration * TICK_S;
    vec3 travel = integrator == SEMI_IMPLICIT_EULER
        ? ball.velocity
        : integrator == EXPLICIT_EULER ? old : 0.5 * (old + ball.velocity);
    add_compensated(ball.position, ball.remainder, clamp_length(travel, TOP_SPEED) * TICK_S);
    ball.lag_s = TICK_S * (integrator == SEMI_IMPLICIT_EULER ? 0.5 : integrator == EXPLICIT_EULER ? -0.5 : 0.0);
    if (integrator == VERLET) ball.velocity = old + (acceleration + acceleration_of(body, ball)) * (0.5 * TICK_S);
    ball.velocity = clamp_length(world.wind + (ball.velocity - world.wind) * bodies[body].damping, TOP_SPEED);
    vec3 twist = (bodies[body].angular_impulse + bodies[body].torque * TICK_S)
        * (EASE_OF_TURNING * ball.inverse_mass / (ball.radius_m * ball.radius_m));
    ball.spin = clamp_length((ball.spin + clamp(twist, -1e9, 1e9)) * bodies[body].spin_damping, TOP_SPEED);
}

void main() {
    uint body = invocation_index();
    if (body >= params.count || bodies[body].character == 0u) return;
    BodyProxy ball = BodyProxy(bodies[body].position, bodies[body].radius_m, bodies[body].velocity,
        bodies[body].inverse_mass, bodies[body].spin,
                     bodies[body].restitution, bodies[body].friction, bodies[body].contacts, 0u, 0.0,
                         bodies[body].remainder, 0.0);
    bodies[body].previous = ball.position;
    if (ball.inverse_mass == 0.0) ball.velocity = ball.spin = vec3(0.0);
    else integrate(body, ball);
    bodies[body].impulse = bodies[body].angular_impulse = vec3(0.0);
    ball.grounded = float(ground_contact(ball.position, 1.05 * ball.radius_m).depth > 0.0);
    ball.rank = atomicAdd(bins[bin_of(cell_of(ball.position))], 1u);
    proxies[body] = ball;
}
