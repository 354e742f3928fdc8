#version 460
// One invocation clamps the pool's count, and writes the draw and the dispatch over all that are alive.

#include "common/dispatch.glsl"

layout(push_constant) uniform Push { ParticleParams params; };
layout(binding = 0) buffer Counts { ParticleCounts counts; };
layout(binding = 1) writeonly buffer LiveGroups { DispatchArgs live_groups; };

void main() {
    if (gl_LocalInvocationIndex != 0u) return;
    uint live = min(counts.requested, params.capacity), dropped = counts.requested - live + counts.dropped;
    counts = ParticleCounts(6u * live, 1u, 0u, 0u, live, 0u, dropped + min(params.unspawned, ~dropped), 0u);
    live_groups = dispatch_of(div_ceil(live, GROUP_SIZE));
}
