#version 460
// One invocation ends a round of thinning, which is a radix selection: from the new particles' histogram it fixes one
// more byte of the lowest priority that has room in the pool. Those that are kept do not depend on the order of any
// threads.

#include "common/dispatch.glsl"
#include "common/random.glsl"

layout(push_constant) uniform Push { ParticleParams params; };
layout(binding = AUTO) buffer Counts { ParticleCounts counts; };
layout(binding = AUTO) buffer Histogram { uint histogram[]; };
layout(binding = AUTO) uniform WorldBlock { World world; };

// How many of the new particles are kept. Filling every free place would make a crowded pool pulse, with no births
// until the first particles die, so from its first overflow on it takes only what it can keep up.
uint grant(uint wanted) {
    uint room = params.capacity - counts.requested;
    uint granted = min(wanted, room);
    if (counts.is_crowded != 0u && params.steady_share < 1.0) {
        granted = min(granted, uint(float(wanted) * params.steady_share + golden_ratio_sequence(world.last_tick)));
    }
    if (wanted > room) counts.is_crowded = 1u;
    return granted;
}

void main() {
    if (gl_LocalInvocationIndex != 0u) return;
    uint places = counts.places_left;
    if (params.round == 0u) {
        uint wanted = 0u;
        for (uint byte = 0u; byte < 256u; byte++) wanted += histogram[byte];
        places = grant(wanted);
        counts.dropped += wanted - places;
    }
    uint byte = 255u;
    for (; byte > 0u && histogram[byte] <= places; byte--) places -= histogram[byte];
    uint lowest = counts.lowest_priority | byte << 8u * (THINNING_ROUNDS - 1u - params.round);
    // After the last round, those of exactly this priority have room or not.
    if (params.round + 1u == THINNING_ROUNDS && histogram[byte] > places && lowest != ~0u) lowest++;
    counts.lowest_priority = lowest;
    counts.places_left = places;
    for (byte = 0u; byte < 256u; byte++) histogram[byte] = 0u;
}
