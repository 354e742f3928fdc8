#version 460
// One invocation begins one agent's tick: it keeps where the agent was, and lists it in its square of the grid.

#include "simulate/actors/grid.glsl"

layout(binding = AUTO) buffer Squares { uint squares[]; };
layout(binding = AUTO) writeonly buffer Neighbours { Neighbour neighbours[]; };

void main() {
    uint agent_index = invocation_index();
    if (agent_index >= actor_params.agent_count || agents[agent_index].mode == 0u) return;
    vec3 position = agents[agent_index].position;
    agents[agent_index].previous = position;
    agents[agent_index].turn_rad_s = 0.0;
    float radius_m = agents[agent_index].radius_m;
    if (radius_m == 0.0) return;
    uint size_class = class_of(radius_m);
    uint square = square_index(ivec2(floor(on_grid(position.xz, size_class))), size_class);
    uint next = atomicExchange(squares[square], agent_index + 1u);
    neighbours[agent_index] = Neighbour(position.xz, agents[agent_index].speed_m_s < 0.1 ? -radius_m : radius_m, next);
}
