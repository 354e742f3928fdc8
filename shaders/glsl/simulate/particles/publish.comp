#version 460
// One invocation clamps the pool's count, and writes the draw and the dispatch over all that are alive.

#include "common/dispatch.glsl"

layout(push_constant) uniform Push { ParticleParams params; };
layout(binding = AUTO) buffer Counts { ParticleCounts counts; };
layout(binding = AUTO) writeonly buffer LiveGroups { DispatchArgs live_groups; };

void main() {
    if (gl_LocalInvocationIndex != 0u) return;
    uint live = min(counts.requested, params.capacity);
    uint dropped = counts.requested - live + counts.dropped;
    uint is_crowded = params.steady_share < 1.0 ? counts.is_crowded : 0u;
    counts = ParticleCounts(
        6u * live, 1u, 0u, 0u, live, 0u, dropped + min(params.unspawned, ~dropped), 0u, 0u, 0u, is_crowded);
    live_groups = dispatch_of(div_ceil(live, GROUP_SIZE));
}
