// The grid in which bodies find each other: a list for each cell, wrapping around, with the layers shifted over one
// another. CPU reference: passes/simulate/bodies/reference.rs.

#include "common/dispatch.glsl"
#include "simulate/physics.glsl"

layout(push_constant) uniform Push { BodyParams params; };
layout(binding = AUTO) buffer Bodies { BodyRecord bodies[]; };

// A solid ball's moment of inertia is 0.4 of its mass times its radius squared.
const float EASE_OF_TURNING = 2.5;

// In cells. The bound keeps it within an integer.
vec3 on_grid(vec3 position) {
    return clamp(position / params.cell_m, -1e9, 1e9);
}

uint list_of(ivec3 cell) {
    uvec2 wrapped = uvec2(cell.xz) + uint(cell.y) * uvec2(7919u, 4583u) & params.grid_side - 1u;
    return wrapped.y * params.grid_side + wrapped.x;
}

vec3 acceleration_of(uint b, BodyProxy ball) {
    precise vec3 to_anchor = (bodies[b].anchor - ball.position) - ball.remainder;
    vec3 force = bodies[b].force + bodies[b].stiffness * to_anchor;
    return world.gravity + force * ball.inverse_mass + (FORCES ? field_at(ball.position) : vec3(0.0));
}
