#version 460
// One workgroup compacts the lights that `cull.comp` marked, and sizes the bins for that many. They keep the order of
// their slots, so that every frame sums them in the same order.
// If they do not all fit, those of the lowest priorities are left out.

#define BINS

#include "common/dispatch.glsl"
#include "shade/clustered_lights/bins.glsl"

layout(binding = AUTO) writeonly buffer Order { uint order[]; };
// The dispatch that clears the bins, and then the one that fills them.
layout(binding = AUTO) writeonly buffer Groups { DispatchArgs groups[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) readonly buffer Priorities { uint priorities[]; };
layout(binding = AUTO) readonly buffer InView { uint in_view[]; };

shared uint marked;
shared uint of_priority[LIGHT_PRIORITIES];
// For each invocation, its lights that are sure of a place, and those of the priority at which the places run out.
shared uvec2 partial_sums[GROUP_SIZE];

// An invocation's own words of `in_view`.
uint first, end;

#define FOR_EACH_OWN(slot) \
    for (uint word = first; word < end; word++) \
        for (uint bits = in_view[word], slot; slot = 32u * word + uint(findLSB(bits)), bits != 0u; bits &= bits - 1u)

// The priority at which the places run out, and how many are left for it.
struct Cutoff {
    uint priority;
    uint places;
};

// Finds the cutoff when there are more lights than `room`.
Cutoff find_cutoff(uint room) {
    Cutoff cutoff = Cutoff(LIGHT_PRIORITIES - 1u, room);
    while (of_priority[cutoff.priority] <= cutoff.places) cutoff.places -= of_priority[cutoff.priority--];
    return cutoff;
}

void lay_out_bins(uint count, float thinned_px) {
    bins[BINS_WORDS] = div_ceil(count, 32u);
    bins[BINS_THINNED_PX] = floatBitsToUint(thinned_px);
    bins[BINS_TILE_PX] = LIGHT_TILE_PX;
    // The buffer has room for the slices and one tile. Comparing floats first keeps `bins_end` within 32 bits.
    float tiles_that_fit = float(bins.length()) / float(max(bin_at(1u) - bin_at(0u), 1u));
    while (true) {
        vec2 tiles = vec2(tile_at(view.size_px - 1.0) + 1u);
        if (tiles == vec2(1.0) || (tiles.x * tiles.y <= tiles_that_fit && bins_end() <= uint(bins.length()))) break;
        bins[BINS_TILE_PX] *= 2u;
    }
    groups[0] = dispatch_of(div_ceil(bins_end() - BINS_START, GROUP_SIZE));
    groups[1] = dispatch_of(count);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint words = uint(in_view.length());
    uint room = uint(order.length());
    first = thread * div_ceil(words, GROUP_SIZE);
    end = min(first + div_ceil(words, GROUP_SIZE), words);
    if (thread == 0u) marked = 0u;
    for (uint priority = thread; priority < LIGHT_PRIORITIES; priority += GROUP_SIZE) of_priority[priority] = 0u;
    barrier();
    uvec2 total = uvec2(0u);
    uvec2 before = uvec2(0u);
    for (uint word = first; word < end; word++) total.x += uint(bitCount(in_view[word]));
    atomicAdd(marked, total.x);
    barrier();
    bool all_fit = marked <= room;
    if (!all_fit) FOR_EACH_OWN(slot) atomicAdd(of_priority[priorities[slot]], 1u);
    barrier();

    Cutoff cutoff = Cutoff(0u, 0u);
    float thinned_px = 0.0;
    if (!all_fit) {
        cutoff = find_cutoff(room);
        float steps = float(cutoff.priority + 1u) - float(cutoff.places) / float(of_priority[cutoff.priority]);
        thinned_px = exp2(steps / float(PRIORITIES_PER_OCTAVE));
        total = uvec2(0u);
        FOR_EACH_OWN(slot) total += uvec2(priorities[slot] > cutoff.priority, priorities[slot] == cutoff.priority);
    }
    if (thread == 0u) {
        totals.lights = marked;
        lay_out_bins(min(marked, room), thinned_px);
    }
    partial_sums[thread] = total;
    barrier();
    for (uint other = 0u; other < thread; other++) before += partial_sums[other];
    uint rank = before.x + min(before.y, cutoff.places);
    FOR_EACH_OWN(slot) {
        if (all_fit || priorities[slot] > cutoff.priority
                || (priorities[slot] == cutoff.priority && before.y++ < cutoff.places)) {
            order[rank++] = slot;
        }
    }
}
