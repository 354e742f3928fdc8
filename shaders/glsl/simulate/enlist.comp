#version 460
// One invocation begins one mover's tick: it keeps where the mover was, and lists it in its square of the grid.

#include "simulate/grid.glsl"

layout(binding = 1) buffer Squares { uint squares[]; };
layout(binding = 2) writeonly buffer Neighbours { Neighbour neighbours[]; };

void main() {
    uint m = invocation_index();
    if (m >= stage.mover_count || movers[m].mode == 0u) return;
    vec3 position = movers[m].position;
    movers[m].previous = position;
    movers[m].turn_rad_s = 0.0;
    float radius_m = movers[m].radius_m;
    if (radius_m == 0.0) return;
    uint size_class = class_of(radius_m), square = square_index(ivec2(floor(on_grid(position.xz, size_class))), size_class);
    uint next = atomicExchange(squares[square], m + 1u);
    neighbours[m] = Neighbour(position.xz, movers[m].speed_m_s < 0.1 ? -radius_m : radius_m, next);
}
