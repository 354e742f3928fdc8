#version 460
// One workgroup turns the squares' counts into offsets, a run of squares for each invocation.

#include "common/dispatch.glsl"

layout(binding = AUTO) buffer Squares { uint squares[]; };

shared uint totals[GROUP_SIZE];

void main() {
    const uint RUN = (1u << 2u * SORT_GRID_BITS) / GROUP_SIZE;
    uint me = gl_LocalInvocationIndex, total = 0u;
    for (uint i = me * RUN; i < (me + 1u) * RUN; i++) total += squares[i];
    totals[me] = total;
    barrier();
    uint offset = 0u;
    for (uint before = 0u; before < me; before++) offset += totals[before];
    for (uint i = me * RUN; i < (me + 1u) * RUN; i++) {
        uint count = squares[i];
        squares[i] = offset;
        offset += count;
    }
}
