#version 460
// One invocation does one particle's part of sorting them from the farthest. Round 0 counts it into a bucket of depth, and
// after a prefix sum round 1 puts it there. Round 2 finds its exact place in the bucket, unless that is so full that it
// would take long; a bucket is under a 4,000th of its depth.

#include "common/dispatch.glsl"
#include "particles/shown.glsl"

layout(push_constant) uniform Push { uint round; };
layout(binding = 2) readonly buffer Counts { ParticleCounts counts; };
// Counts, then starts, then ends.
layout(binding = 3) buffer Buckets { uint buckets[]; };
// Each is a key and a particle.
layout(binding = 4) buffer Rough { uvec2 rough[]; };
layout(binding = 5) writeonly buffer Order { uint order[]; };

// It falls as the depth grows, from 2^-5 m to 2^11.
uint bucket_of(uint key) {
    const uint NEAREST = 122u << 23;
    return DEPTH_BUCKETS - 1u - min(max(key, NEAREST) - NEAREST >> 11, DEPTH_BUCKETS - 1u);
}

// The order in the pool is not fixed, so equal depths go by what the particles are.
bool is_before(uvec2 a, uvec2 b) {
    if (a.x != b.x) return a.x > b.x;
    return particles[a.y].tag != particles[b.y].tag ? particles[a.y].tag < particles[b.y].tag : a.y < b.y;
}

void main() {
    uint index = invocation_index();
    if (index >= counts.live) return;
    if (round < 2u) {
        uint key = floatBitsToUint(max(center_of(particles[index]).z, 1e-9));
        uint slot = atomicAdd(buckets[bucket_of(key)], 1u);
        if (round == 1u) rough[slot] = uvec2(key, index);
        return;
    }
    uvec2 own = rough[index];
    uint bucket = bucket_of(own.x), first = bucket == 0u ? 0u : buckets[bucket - 1u], end = buckets[bucket], place = index;
    if (end - first <= MAX_BUCKET) {
        place = first;
        for (uint other = first; other < end; other++) place += uint(is_before(rough[other], own));
    }
    order[place] = own.y;
}
