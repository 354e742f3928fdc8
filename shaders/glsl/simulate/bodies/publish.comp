#version 460
// One invocation puts one body's character where the body is between its last two ticks.

#include "common/dispatch.glsl"
#include "simulate/physics.glsl"

// `argument` is the count of bodies.
layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Bodies { BodyRecord bodies[]; };
layout(binding = AUTO) buffer Transforms { CharacterTransform transforms[]; };

#include "visibility/cells/stale.glsl"

void main() {
    uint body = invocation_index();
    if (body >= params.argument || bodies[body].character == 0u) return;
    uint character = bodies[body].character - 1u;
    transforms[character].position =
        bodies[body].position + (bodies[body].previous - bodies[body].position) * (world.behind_s / TICK_S);
    transforms[character].rotation =
        spun(bodies[body].rotation, -bodies[body].spin * world.behind_s * sign(bodies[body].inverse_mass));
    mark_cell_stale(character);
}
