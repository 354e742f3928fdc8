#version 460
// The prefix sum of the counting sort. One workgroup turns the count of each square of the grid into an offset, and
// each invocation takes a run of squares.

#include "common/dispatch.glsl"

layout(binding = AUTO) buffer Squares { uint squares[]; };

shared uint totals[GROUP_SIZE];

void main() {
    const uint RUN = (1u << 2u * SORT_GRID_BITS) / GROUP_SIZE;
    uint thread = gl_LocalInvocationIndex;
    uint total = 0u;
    for (uint i = thread * RUN; i < (thread + 1u) * RUN; i++) total += squares[i];
    totals[thread] = total;
    barrier();
    uint offset = 0u;
    for (uint before = 0u; before < thread; before++) offset += totals[before];
    for (uint i = thread * RUN; i < (thread + 1u) * RUN; i++) {
        uint count = squares[i];
        squares[i] = offset;
        offset += count;
    }
}
