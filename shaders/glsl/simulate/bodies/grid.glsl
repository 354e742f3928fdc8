// The spatial hash grid that is the bodies' broad phase: a counting sort by cell, wrapping around, with the
// horizontal layers shifted over one another. CPU reference: passes/simulate/bodies/reference.rs.

#include "common/dispatch.glsl"
#include "simulate/physics.glsl"

layout(push_constant) uniform Push { BodyParams params; };
layout(binding = AUTO) buffer Bodies { BodyRecord bodies[]; };

// A solid ball's moment of inertia is 0.4 of its mass times its radius squared.
const float EASE_OF_TURNING = 2.5;

// A position in units of cells. The clamp keeps it within an integer. The kernels that count and that sort must round it alike.
vec3 on_grid(vec3 position) {
    precise vec3 cells = position / params.cell_m;
    return clamp(cells, -1e9, 1e9);
}

ivec3 cell_of(vec3 position) {
    return ivec3(floor(on_grid(position)));
}

uint bin_of(ivec3 cell) {
    uvec2 wrapped = uvec2(cell.xz) + uint(cell.y) * uvec2(7919u, 4583u) & params.grid_side - 1u;
    return wrapped.y * params.grid_side + wrapped.x;
}

vec3 acceleration_of(uint body, BodyProxy ball) {
    precise vec3 to_anchor = (bodies[body].anchor - ball.position) - ball.remainder;
    vec3 force = bodies[body].force + bodies[body].stiffness * to_anchor;
    return world.gravity + force * ball.inverse_mass + (FORCES ? field_at(ball.position) : vec3(0.0));
}
