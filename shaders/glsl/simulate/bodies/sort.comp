#version 460
// One invocation writes one body to its place in the counting sort, once the bins' counts have become their starts.

#include "simulate/bodies/grid.glsl"

layout(binding = AUTO) readonly buffer Bins { uint bins[]; };
layout(binding = AUTO) readonly buffer BodyProxies { BodyProxy proxies[]; };
layout(binding = AUTO) writeonly buffer Neighbours { BodyNeighbour neighbours[]; };

void main() {
    uint body = invocation_index();
    if (body >= params.count || bodies[body].character == 0u) return;
    BodyProxy ball = proxies[body];
    neighbours[bins[bin_of(cell_of(ball.position))] + ball.rank] =
        BodyNeighbour(ball.position, ball.radius_m, ball.remainder, body);
}
