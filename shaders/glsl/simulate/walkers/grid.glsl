// The spatial hash grid in which walkers find their neighbours: a counting sort by square. Rows follow one another and
// wrap around, so squares that lie side by side have their walkers in one run.
#ifndef WALKER_GRID_GLSL
#define WALKER_GRID_GLSL

#include "simulate/walkers/walkers.glsl"

const uint WAY_BITS = 12u;
const float WAY_STEPS = 2047.0;

ivec2 square_at(vec2 place) {
    return ivec2(floor(clamp(place / params.square_m, -1e9, 1e9)));
}

uint index_of_square(ivec2 square) {
    return uint(square.y) * params.row_stride + uint(square.x) & params.square_count - 1u;
}

uint pack_way_and_flags(vec2 way, uint flags) {
    uvec2 steps = uvec2(ivec2(roundEven(way * WAY_STEPS))) & (1u << WAY_BITS) - 1u;
    return steps.x | steps.y << WAY_BITS | flags << 2u * WAY_BITS;
}

vec2 unpack_way(uint packed) {
    return vec2(bitfieldExtract(int(packed), 0, int(WAY_BITS)), bitfieldExtract(int(packed), int(WAY_BITS), int(WAY_BITS))) / WAY_STEPS;
}

uint unpack_flags(uint packed) {
    return packed >> 2u * WAY_BITS;
}

#endif
