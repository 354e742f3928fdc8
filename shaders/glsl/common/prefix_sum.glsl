// A prefix sum (scan) over a list, by one workgroup. Each invocation adds up a run of the list, learns from
// `sum_before` where its run starts, and goes through the run again.

#include "common/dispatch.glsl"

shared uvec4 run_sums[GROUP_SIZE];

// The first element of this invocation's run, and the one after its last.
uvec2 run_of(uint count) {
    uint run = div_ceil(count, GROUP_SIZE);
    return min((gl_LocalInvocationIndex + uvec2(0u, 1u)) * run, count);
}

// The sum of `value` over the invocations before this one. The whole workgroup calls it together.
uvec4 sum_before(uvec4 value) {
    barrier();
    run_sums[gl_LocalInvocationIndex] = value;
    barrier();
    uvec4 sum = uvec4(0u);
    for (uint before = 0u; before < gl_LocalInvocationIndex; before++) sum += run_sums[before];
    return sum;
}

// This one's run ends the list, so it knows the total.
bool is_last_invocation() {
    return gl_LocalInvocationIndex == GROUP_SIZE - 1u;
}
