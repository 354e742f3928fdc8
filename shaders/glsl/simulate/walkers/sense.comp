#version 460
// One invocation finds one walker's nearest enemy: a member of another team, within its group's sight, to which it could
// walk in a straight line.

#define WALKERS

#include "simulate/walkers/grid.glsl"
#include "simulate/walkers/surface.glsl"

layout(binding = AUTO) readonly buffer Squares { uint squares[]; };
layout(binding = AUTO) readonly buffer Teams { uint teams[]; };
layout(binding = AUTO) readonly buffer Neighbours { WalkNeighbour neighbours[]; };

struct Sighting {
    uint agent;
    vec3 position;
    float distance_m;
};

// A walker gives up once so many squares' enemies have turned out to be behind walls.
const uint MOST_HIDDEN = 48u;
uint hidden = 0u;

// Takes the nearest enemy in a square, if that is nearer than any so far and in plain sight.
void look_in(ivec2 square, uint polygon, vec3 position, uint team, inout Sighting seen) {
    Sighting nearest = seen;
    uint index = index_of_square(square);
    if ((teams[index] & ~(1u << team)) == 0u) return;
    uint start = index == 0u ? 0u : squares[index - 1u];
    for (uint place = start; place < min(squares[index], start + MAX_NEIGHBOURS); place++) {
        WalkNeighbour other = neighbours[place];
        // Height counts threefold, so that someone on another floor does not hide a farther one on this.
        float distance_m = length((other.position - position) * vec3(1.0, 3.0, 1.0));
        bool is_nearer = distance_m < nearest.distance_m || (distance_m == nearest.distance_m && other.agent < nearest.agent);
        if (!is_nearer || (unpack_flags(other.way_and_flags) & UNSEEN) != 0u) continue;
        uint other_team = walkers[other.agent].team;
        if (other_team != 0u && other_team != team) nearest = Sighting(other.agent, other.position, distance_m);
    }
    if (nearest.agent == seen.agent) return;
    if (is_line_clear(polygon, position, nearest.position)) seen = nearest;
    else hidden++;
}

void main() {
    uint index = invocation_index();
    if (!has_turn(SENSE_TICKS) || index >= actor_params.agent_count || agents[index].mode != MOVE_IN_GROUP) return;
    uint team = walkers[index].team;
    uint polygon = walkers[index].polygon;
    if (team == 0u || polygon >= POLYGON_UNKNOWN || (walkers[index].flags & UNSEEN) != 0u) return;
    vec3 position = agents[index].position;
    Sighting nearest = Sighting(NONE, position, READ_WalkGroup(walkers[index].group).sight_m);
    ivec2 middle = square_at(position.xz);
    // The squares come in rings round the middle one.
    for (int ring = 0; float(ring - 1) * params.square_m < nearest.distance_m && hidden < MOST_HIDDEN; ring++) {
        for (int along = -ring; along < max(ring, 1); along++) {
            ivec2 offset = ivec2(along, -ring);
            for (int side = 0; side < (ring == 0 ? 1 : 4); side++, offset = ivec2(-offset.y, offset.x)) {
                look_in(middle + offset, polygon, position, team, nearest);
            }
        }
    }
    bool sees = nearest.agent != NONE;
    walkers[index].enemy = nearest.agent;
    walkers[index].enemy_handle = sees ? walkers[nearest.agent].handle : uvec2(0u);
    walkers[index].enemy_offset = nearest.position - position;
}
