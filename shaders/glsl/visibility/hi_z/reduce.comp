#version 460
// One invocation writes one texel of the Hi-Z pyramid from the 4 x 4 texels below it. Level 0 reads, at each pixel, the
// nearer of the depth buffer and the visibility buffer.

#include "common/dispatch.glsl"
#include "raster/software/visibility_buffer.glsl"
#include "visibility/hi_z/levels.glsl"

layout(push_constant) uniform Push { uint level; };
layout(binding = AUTO) uniform sampler2D depth;
layout(binding = AUTO) buffer HiZ { float hi_z[]; };
layout(binding = AUTO) readonly buffer VisibilityBuffer { uvec2 visibility_buffer[]; };

float software_depth(uvec2 pixel) {
    return visibility_depth(visibility_buffer[pixel_index(min(pixel, uvec2(view.size_px) - 1u))].y);
}

void main() {
    uvec2 size = hi_z_size(level);
    uint index = invocation_index();
    if (index >= size.x * size.y) return;
    uvec2 corner = uvec2(index % size.x, index / size.x) * 4u;
    float farthest = 1.0;
    if (level == 0u) {
        for (uint i = 0u; i < 4u && farthest > 0.0; i++) {
            uvec2 at = corner + uvec2(i & 1u, i >> 1) * 2u;
            vec4 four = textureGather(depth, vec2(at + 1u) / view.size_px);
            if (view.software_edge_px > 0.0) {
                four = max(four, vec4(software_depth(at + uvec2(0u, 1u)), software_depth(at + 1u),
                    software_depth(at + uvec2(1u, 0u)), software_depth(at)));
            }
            farthest = min(min(farthest, min(four.x, four.y)), min(four.z, four.w));
        }
    } else {
        uvec2 below = hi_z_size(level - 1u);
        for (uint i = 0u; i < 16u; i++) {
            uvec2 at = min(corner + uvec2(i & 3u, i >> 2), below - 1u);
            farthest = min(farthest, hi_z[hi_z_offset(level - 1u) + at.y * below.x + at.x]);
        }
    }
    hi_z[hi_z_offset(level) + index] = farthest;
}
