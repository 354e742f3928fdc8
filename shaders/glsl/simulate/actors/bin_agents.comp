#version 460
// The counting sort of the agents by their squares of the grid, with an invocation for each. Round 0 counts it. After a
// prefix sum, round 1 takes a place for it, and begins its tick by keeping where it was.

#include "simulate/actors/grid.glsl"

layout(push_constant) uniform Push { uint round; };
layout(binding = AUTO) buffer Squares { uint squares[]; };
layout(binding = AUTO) writeonly buffer Neighbours { Neighbour neighbours[]; };

void main() {
    uint agent_index = invocation_index();
    if (agent_index >= actor_params.agent_count || agents[agent_index].mode == 0u) return;
    vec3 position = agents[agent_index].position;
    if (round == 1u) {
        agents[agent_index].previous = position;
        agents[agent_index].turn_rad_s = 0.0;
    }
    float radius_m = agents[agent_index].radius_m;
    if (radius_m == 0.0) return;
    uint size_class = class_of(radius_m);
    uint square = square_index(ivec2(floor(on_grid(position.xz, size_class))), size_class);
    if (round == 0u) {
        atomicAdd(squares[square], 1u);
        return;
    }
    float signed_radius_m = agents[agent_index].speed_m_s < 0.1 ? -radius_m : radius_m;
    neighbours[atomicAdd(squares[square], 1u)] = Neighbour(position.xz, signed_radius_m, agent_index);
}
