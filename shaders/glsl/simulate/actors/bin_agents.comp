#version 460
// One invocation begins one agent's tick: it keeps where the agent was, and lists it in its square of the grid.

#include "simulate/actors/grid.glsl"

layout(binding = AUTO) buffer Squares { uint squares[]; };
layout(binding = AUTO) writeonly buffer Neighbours { Neighbour neighbours[]; };

void main() {
    uint m = invocation_index();
    if (m >= actor_params.agent_count || agents[m].mode == 0u) return;
    vec3 position = agents[m].position;
    agents[m].previous = position;
    agents[m].turn_rad_s = 0.0;
    float radius_m = agents[m].radius_m;
    if (radius_m == 0.0) return;
    uint size_class = class_of(radius_m), square = square_index(ivec2(floor(on_grid(position.xz, size_class))), size_class);
    uint next = atomicExchange(squares[square], m + 1u);
    neighbours[m] = Neighbour(position.xz, agents[m].speed_m_s < 0.1 ? -radius_m : radius_m, next);
}
