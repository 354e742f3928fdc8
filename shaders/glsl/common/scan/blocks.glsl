// What the two kernels of a prefix sum have in common.

#include "common/dispatch.glsl"

layout(push_constant) uniform Push { uint block_count; };

// The uvec4s of counts that one invocation takes.
const uint RUN = SCAN_BLOCK / GROUP_SIZE / 4u;

uint total_of(uvec4 four) {
    return four.x + four.y + four.z + four.w;
}
