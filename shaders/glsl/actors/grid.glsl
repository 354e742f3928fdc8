// The grid in which movers find their neighbours: a list for each square, wrapping around in both directions.

#include "common/dispatch.glsl"
#include "actors/stage.glsl"

layout(binding = 0) buffer Movers { Mover movers[]; };

// In squares. The bound keeps it within an integer.
vec2 on_grid(vec2 place) {
    return clamp(place / stage.grid_square_m, -1e9, 1e9);
}

uint square_index(ivec2 square) {
    uvec2 wrapped = uvec2(square) & stage.grid_side - 1u;
    return wrapped.y * stage.grid_side + wrapped.x;
}
