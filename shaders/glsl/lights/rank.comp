#version 460
// One workgroup lists the marked lights in the order of their slots, so that every frame adds them up alike. Those that
// do not fit are left out, and counted.

#include "common/dispatch.glsl"

layout(binding = 0) readonly buffer InView { uint in_view[]; };
layout(binding = 1) writeonly buffer Order { uint order[]; };
layout(binding = 2) writeonly buffer Groups { DispatchArgs groups; };
layout(binding = 3) buffer TallyBlock { Tally tally; };

shared uint totals[GROUP_SIZE];

void main() {
    uint me = gl_LocalInvocationIndex, words = uint(in_view.length()), room = uint(order.length());
    uint first = me * div_ceil(words, GROUP_SIZE), end = min(first + div_ceil(words, GROUP_SIZE), words), total = 0u, rank = 0u;
    for (uint word = first; word < end; word++) total += uint(bitCount(in_view[word]));
    totals[me] = total;
    barrier();
    for (uint before = 0u; before < me; before++) rank += totals[before];
    if (me == GROUP_SIZE - 1u) {
        tally.lights = rank + total;
        groups = dispatch_of(min(rank + total, room));
    }
    for (uint word = first; word < end; word++) {
        for (uint bits = in_view[word]; bits != 0u && rank < room; bits &= bits - 1u) order[rank++] = 32u * word + uint(findLSB(bits));
    }
}
