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
    counts.vertex_count = 6u * live;
    counts.instance_count = 1u;
    counts.live = live;
    counts.dropped = dropped + min(params.unspawned, ~dropped);
    counts.requested = counts.bursts = counts.lowest_priority = counts.places_left = 0u;
    if (params.steady_share >= 1.0) counts.is_crowded = 0u;
    live_groups = dispatch_of(div_ceil(live, GROUP_SIZE));
}
