// The layout of a flow field, which holds the distance to one destination at each node of the mesh, and the direction in
// which to set off. It has two copies: walkers read one while the other is solved. The solver's scratch space follows.
#ifndef FIELD_GLSL
#define FIELD_GLSL

#include "common/actors.glsl"

// The distance at a node from which no route is known.
const float UNREACHED = 1e30;

// Each member is the offset of an array.
struct FieldCopy {
    // For each node, a float and two signed 16-bit numbers.
    uint distances;
    uint directions;
    // For each polygon, the place in its square where the destination is, or NONE.
    uint goals;
};

// Copy 2 is where the scratch space starts.
FieldCopy copy_of(uint field, uint copy) {
    uint nodes = actor_params.mesh.node_count;
    uint polygons = actor_params.mesh.polygon_count;
    uint first = field * (FIELD_NODE_WORDS * nodes + FIELD_POLYGON_WORDS * polygons) + copy * (2u * nodes + polygons);
    return FieldCopy(first, first + nodes, first + 2u * nodes);
}

uint pack_goal(vec2 local, float side_m) {
    uvec2 steps = uvec2(clamp(local / side_m, 0.0, 1.0) * GOAL_STEPS + 0.5);
    return steps.x | steps.y << 16;
}

vec2 unpack_goal(uint goal, float side_m) {
    return vec2(goal & 0xffffu, goal >> 16) * (side_m / GOAL_STEPS);
}

#endif
