#version 460
// One invocation begins one mover's tick: it keeps where the mover was, and lists it in its square of the grid.

#include "actors/grid.glsl"

layout(binding = 1) buffer Squares { uint squares[]; };
layout(binding = 2) writeonly buffer Neighbours { Neighbour neighbours[]; };

void main() {
    uint m = invocation_index();
    if (m >= stage.mover_count || movers[m].mode == 0u) return;
    vec3 position = movers[m].position;
    movers[m].previous = position;
    movers[m].previous_heading = movers[m].heading;
    float radius_m = movers[m].radius_m;
    if (radius_m == 0.0) return;
    uint next = atomicExchange(squares[square_index(ivec2(floor(on_grid(position.xz))))], m + 1u);
    neighbours[m] = Neighbour(position.xz, radius_m, next);
}
