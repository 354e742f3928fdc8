#version 460
// One invocation says what one pixel of the G-buffer shows.

#include "common/dispatch.glsl"
#include "raster/gbuffer/read.glsl"

layout(binding = 6) buffer JointQueries { PickRequest joint_queries[]; };

void main() {
    uint index = invocation_index();
    if (index >= joint_queries.length()) return;
    ivec2 pixel = ivec2(joint_queries[index].pixel);
    joint_queries[index].kind = texelFetch(surfaces, pixel, 0).r >> KIND_SHIFT;
    joint_queries[index].character = texelFetch(extra, pixel, 0).y >> 8;
    joint_queries[index].position = world_from_view(point_at(vec2(pixel) + 0.5, z_of(pixel)));
}
