// The spatial hash grid in which agents find their neighbours: a counting sort by square, wrapping around in both
// directions. Each size class of agent has a grid of its own.

#include "common/dispatch.glsl"
#include "common/actors.glsl"

layout(binding = AUTO) buffer Agents { Agent agents[]; };

uint class_of(float radius_m) {
    return uint(clamp(int(floatBitsToUint(radius_m * (1.0 / SMALLEST_CLASS_M)) >> 23) - 126, 0, 31));
}

// How far away an agent of this class is noticed. Its squares are twice as wide, so four of them hold all that matter.
float range_of(uint size_class) {
    return 4.0 * SMALLEST_CLASS_M * float(1u << size_class);
}

// A place in units of a class's squares. The clamp keeps it within an integer.
vec2 on_grid(vec2 place, uint size_class) {
    return clamp(place / (2.0 * range_of(size_class)), -1e9, 1e9);
}

// The classes' grids lie shifted over one another in the same squares.
uint square_index(ivec2 square, uint size_class) {
    uvec2 wrapped = uvec2(square) + size_class * uvec2(7919u, 4583u) & actor_params.grid_side - 1u;
    return wrapped.y * actor_params.grid_side + wrapped.x;
}
