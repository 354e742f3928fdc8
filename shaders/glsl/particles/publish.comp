#version 460
// One invocation clamps the pool's count, and writes the draw and the next update's dispatch.

#include "common/dispatch.glsl"

layout(push_constant) uniform Push { ParticleParams params; };
layout(binding = 0) buffer Counts { ParticleCounts counts; };
layout(binding = 1) writeonly buffer UpdateGroups { DispatchArgs update_groups; };

void main() {
    if (gl_LocalInvocationIndex != 0u) return;
    uint live = min(counts.requested, params.capacity);
    counts = ParticleCounts(6u * live, 1u, 0u, 0u, live, 0u, counts.requested - live + params.unspawned);
    update_groups = dispatch_of(div_ceil(live, GROUP_SIZE));
}
