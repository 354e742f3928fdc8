#version 460
// One workgroup lists the marked lights in the order of their slots, so that every frame adds them up alike. If they do
// not all fit, those that are smallest on the screen are left out.

#include "common/dispatch.glsl"

layout(binding = 0) readonly buffer InView { uint in_view[]; };
layout(binding = 1) writeonly buffer Order { uint order[]; };
layout(binding = 2) writeonly buffer Groups { DispatchArgs groups; };
layout(binding = 3) buffer TallyBlock { Tally tally; };
layout(binding = 4) readonly buffer Sizes { uint sizes[]; };

shared uint of_size[LIGHT_SIZES];
// For each invocation, its lights that are sure of a place, and those of the size at which the places run out.
shared uvec2 totals[GROUP_SIZE];

#define FOR_EACH_OWN(slot) \
    for (uint word = first; word < end; word++) \
        for (uint bits = in_view[word], slot; slot = 32u * word + uint(findLSB(bits)), bits != 0u; bits &= bits - 1u)

void main() {
    uint me = gl_LocalInvocationIndex, words = uint(in_view.length()), room = uint(order.length());
    uint first = me * div_ceil(words, GROUP_SIZE), end = min(first + div_ceil(words, GROUP_SIZE), words);
    for (uint size = me; size < LIGHT_SIZES; size += GROUP_SIZE) of_size[size] = 0u;
    barrier();
    FOR_EACH_OWN(slot) atomicAdd(of_size[sizes[slot]], 1u);
    barrier();
    uint all = 0u, least = 0u, places_left = room;
    for (uint size = LIGHT_SIZES; size > 0u; size--) {
        if (all <= room) {
            least = size - 1u;
            places_left = room - all;
        }
        all += of_size[size - 1u];
    }
    if (me == 0u) {
        tally.lights = all;
        groups = dispatch_of(min(all, room));
    }
    uvec2 total = uvec2(0u), before = uvec2(0u);
    FOR_EACH_OWN(slot) total += uvec2(sizes[slot] > least, sizes[slot] == least);
    totals[me] = total;
    barrier();
    for (uint other = 0u; other < me; other++) before += totals[other];
    uint rank = before.x + min(before.y, places_left);
    FOR_EACH_OWN(slot) {
        if (sizes[slot] > least || (sizes[slot] == least && before.y++ < places_left)) order[rank++] = slot;
    }
}
