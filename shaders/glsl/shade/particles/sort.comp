#version 460
// A counting sort of the particles from back to front.
//
// One invocation handles one particle. The order in the pool differs from run to
// run, and the sorted one does not.
//
// Round 0 counts the particle into a bucket of depth, which is under a 4,000th of that depth. A prefix sum then gives
// each bucket's places. Round 1 counts it into a bin of those places; the particles of a bucket that is too full to
// sort are spread over its bins by what they are. After another prefix sum, round 2 puts it into its bin, and round 3
// finds its exact place there. If no particle covers another, depth does not matter: round 0 is left out, and all are
// one bucket.

#include "spec_constants.glsl"
#include "common/dispatch.glsl"
#include "common/random.glsl"
#include "shade/particles/position.glsl"

layout(push_constant) uniform Push { uint round; };
layout(binding = AUTO) readonly buffer Counts { ParticleCounts counts; };
// Round 0 counts into these, and a prefix sum turns the counts into starts.
layout(binding = AUTO) buffer Buckets { uint buckets[]; };
// The particles, grouped by bin but not yet ordered within it. Each entry is a depth key and a particle's index.
layout(binding = AUTO) buffer Rough { uvec2 rough[]; };
layout(binding = AUTO) writeonly buffer Order { uint order[]; };
// Round 1 counts into these, a prefix sum turns the counts into starts, and round 2 leaves each bin's end.
layout(binding = AUTO) buffer Bins { uint bins[]; };

// Only particles that are copies of each other can fill a bin past this, and their order does not show.
const uint MAX_BIN = 8u * MAX_BUCKET;

// The bucket of a depth's bits. The farthest depth, 2^11 m, is in bucket 0, and the nearest, 2^-5 m, in the last.
uint bucket_of(uint key) {
    const uint NEAREST = 122u << 23;
    return DEPTH_BUCKETS - 1u - min(max(key, NEAREST) - NEAREST >> 11, DEPTH_BUCKETS - 1u);
}

uint bin_of(uint key, uint index) {
    uint first = 0u;
    uint end = counts.live;
    if (SORTED) {
        uint bucket = bucket_of(key);
        first = buckets[bucket];
        if (bucket + 1u < DEPTH_BUCKETS) end = buckets[bucket + 1u];
    }
    // An overfull bucket is spread by a hash of the tag and the lifetime, which stay the same from frame to frame.
    if (end - first > MAX_BUCKET) {
        first += hash(hash(particles[index].tag) + (particles[index].ticks >> 16)) % (end - first);
    }
    return first / div_ceil(counts.live, DEPTH_BUCKETS);
}

// Farther particles come first. Ties are broken by the particles' contents, since their indices differ from run to run.
bool is_before(uvec2 a, uvec2 b) {
    if (a.x != b.x) return a.x > b.x;
    if (a.y == b.y) return false;
    Particle first = particles[a.y];
    Particle second = particles[b.y];
    if (first.tag != second.tag) return first.tag < second.tag;
    if (first.ticks != second.ticks) return first.ticks < second.ticks;
    for (int axis = 0; axis < 3; axis++) {
        uint one = floatBitsToUint(first.position[axis]);
        uint other = floatBitsToUint(second.position[axis]);
        if (one != other) return one < other;
    }
    return a.y < b.y;
}

void main() {
    uint index = invocation_index();
    if (index >= counts.live) return;
    if (round < 3u) {
        uint key = floatBitsToUint(max(center_of(particles[index]).z, 1e-9));
        if (round == 0u) {
            atomicAdd(buckets[bucket_of(key)], 1u);
            return;
        }
        uint slot = atomicAdd(bins[bin_of(key, index)], 1u);
        if (round == 2u) rough[slot] = uvec2(key, index);
        return;
    }
    uvec2 own = rough[index];
    uint bin = bin_of(own.x, own.y);
    uint first = bin == 0u ? 0u : bins[bin - 1u];
    uint end = bins[bin];
    uint place = index;
    if (end - first <= MAX_BIN) {
        place = first;
        for (uint other = first; other < end; other++) place += uint(is_before(rough[other], own));
    }
    order[place] = own.y;
}
