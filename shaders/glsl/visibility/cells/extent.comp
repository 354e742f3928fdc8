#version 460
// Finds the crowd's bounds on the ground, for the Morton sort. One invocation reduces GROUP_SIZE slots into `extent`,
// which holds the largest x, z, -x and -z.

#include "common/dispatch.glsl"
#include "visibility/cells/grid.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) buffer Extent { uint extent[]; };

void main() {
    uint first = group_index() * GROUP_SIZE * GROUP_SIZE + gl_LocalInvocationIndex;
    if (first >= params.slot_count) return;
    vec4 most = vec4(-3e38);
    for (uint slot = first; slot < min(first + GROUP_SIZE * GROUP_SIZE, params.slot_count); slot += GROUP_SIZE) {
        vec2 at = transforms[slot].position.xz;
        if (headers[slot].model != NONE) most = max(most, vec4(at, -at));
    }
    uvec4 bits = ordered(most);
    for (int i = 0; i < 4; i++) atomicMax(extent[i], bits[i]);
}
