#version 460
// The second half of a prefix sum (scan) by many workgroups. One workgroup replaces each count of one block by the sum
// of all counts before it. It adds up the earlier blocks' sums itself, which costs less than a dispatch for them would.

#include "common/scan/blocks.glsl"

layout(binding = AUTO) buffer Counts { uvec4 counts[]; };
layout(binding = AUTO) readonly buffer BlockSums { uint block_sums[]; };

// For each invocation, the sum of its run of counts, and that of its share of the earlier blocks.
shared uvec2 sums[GROUP_SIZE];

void main() {
    if (group_index() >= block_count) return;
    uint lane = gl_LocalInvocationIndex;
    uint first = invocation_index() * RUN;
    uvec2 own = uvec2(0u);
    for (uint i = 0u; i < RUN; i++) own.x += total_of(counts[first + i]);
    for (uint block = lane; block < group_index(); block += GROUP_SIZE) own.y += block_sums[block];
    sums[lane] = own;
    barrier();
    uint before = 0u;
    for (uint other = 0u; other < GROUP_SIZE; other++) before += sums[other].y + (other < lane ? sums[other].x : 0u);
    for (uint i = 0u; i < RUN; i++) {
        uvec4 four = counts[first + i];
        counts[first + i] = before + uvec4(0u, four.x, four.x + four.y, four.x + four.y + four.z);
        before += total_of(four);
    }
}
