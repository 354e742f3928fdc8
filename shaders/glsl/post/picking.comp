#version 460
// One invocation says what one pixel of the G-buffer shows.

#include "common/dispatch.glsl"
#include "raster/gbuffer/read.glsl"

layout(binding = AUTO) buffer Requests { PickRequest requests[]; };

void main() {
    uint index = invocation_index();
    if (index >= requests.length()) return;
    ivec2 pixel = ivec2(requests[index].pixel);
    requests[index].kind = texelFetch(surfaces, pixel, 0).r >> KIND_SHIFT;
    requests[index].character = texelFetch(extra, pixel, 0).y >> 8;
    requests[index].position = world_from_view(point_at(vec2(pixel) + 0.5, z_of(pixel)));
}
