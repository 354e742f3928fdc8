#version 460
// The first half of a prefix sum (scan) by many workgroups. One workgroup adds up one block of the counts.

#include "common/scan/blocks.glsl"

layout(binding = AUTO) readonly buffer Counts { uvec4 counts[]; };
layout(binding = AUTO) writeonly buffer BlockSums { uint block_sums[]; };

shared uint run_sums[GROUP_SIZE];

void main() {
    if (group_index() >= block_count) return;
    uvec4 sum = uvec4(0u);
    for (uint i = 0u; i < RUN; i++) sum += counts[(group_index() * RUN + i) * GROUP_SIZE + gl_LocalInvocationIndex];
    run_sums[gl_LocalInvocationIndex] = total_of(sum);
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    uint total = 0u;
    for (uint i = 0u; i < GROUP_SIZE; i++) total += run_sums[i];
    block_sums[group_index()] = total;
}
