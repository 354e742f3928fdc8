#version 460
// The counting sort of the walkers by their squares of the grid, with an invocation for each. Round 0 counts it. After a
// prefix sum, round 1 takes a place for it.

#include "simulate/walkers/grid.glsl"

layout(binding = AUTO) buffer Squares { uint squares[]; };
// For each square, a bit for each team that has anyone in it.
layout(binding = AUTO) buffer Teams { uint teams[]; };
layout(binding = AUTO) writeonly buffer Neighbours { WalkNeighbour neighbours[]; };

void main() {
    uint index = invocation_index();
    if (index >= actor_params.agent_count || agents[index].mode == 0u) return;
    float radius_m = agents[index].radius_m;
    uint flags = walkers[index].flags;
    if (radius_m == 0.0 || (flags & WALKER_LEFT) != 0u) return;
    vec3 position = agents[index].position;
    uint square = index_of_square(square_at(position.xz));
    uint place = atomicAdd(squares[square], 1u);
    if (params.round == 1u) {
        uint way_and_flags = pack_way_and_flags(walkers[index].way, flags);
        neighbours[place] = WalkNeighbour(position, radius_m, way_and_flags, walkers[index].remaining_m, walkers[index].errand, index);
    } else if (params.has_teams != 0u && walkers[index].team != 0u) {
        atomicOr(teams[square], 1u << walkers[index].team);
    }
}
