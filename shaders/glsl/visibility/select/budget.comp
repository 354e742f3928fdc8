#version 460
// Keeps LOD selection within the memory budget. One workgroup decides whether round 0 of `choose.comp` fits the buffers
// of palettes and skinned vertices. If it does not, each invocation tries one size bin as the first whose LODs are
// degraded, and the mildest choice that fits is used in round 1. The harshest always fits: it leaves only shared poses
// at the phases of the coarsest LODs, and the host keeps room for those.

#include "common/dispatch.glsl"
#include "visibility/select/counters.glsl"

layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Counters { uint counters[]; };
layout(binding = AUTO) readonly buffer Demand { uint demand[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) writeonly buffer RetryGroups { DispatchArgs retry_groups; };

shared uint mildest;
shared uvec2 taken_by_invocation[GROUP_SIZE];

// Takes the skinned vertices and palette vec4s for `jobs` poses of an LOD from `left`. Returns false if there are too
// few.
bool take(inout uvec2 left, uint lod, uint jobs) {
    uvec2 each = uvec2(lods[lod].vertex_count, lods[lod].palette_size);
    if (any(greaterThan(uvec2(jobs), left / max(each, 1u)))) return false;
    left -= jobs * each;
    return true;
}

// Each invocation adds up every 64th LOD, and then all of them add up those sums. The whole workgroup calls it together.
bool first_choice_fits() {
    uvec2 capacity = uvec2(params.skinned_capacity, params.palette_capacity);
    uvec2 left = capacity;
    bool has_room = true;
    for (uint lod = gl_LocalInvocationIndex; lod < params.lod_count && has_room; lod += GROUP_SIZE) {
        has_room = take(left, lod, counters[counter_index(0u, lod, COUNTER_JOBS)]);
    }
    taken_by_invocation[gl_LocalInvocationIndex] = has_room ? capacity - left : uvec2(~0u);
    barrier();
    left = capacity;
    for (uint invocation = 0u; invocation < GROUP_SIZE; invocation++) {
        if (any(greaterThan(taken_by_invocation[invocation], left))) return false;
        left -= taken_by_invocation[invocation];
    }
    return true;
}

// A chain of LODs: the index of its first, and their number.
struct Chain {
    uint first;
    uint count;
};

// Counts the requests that degrading turns into shared poses of the chain's LOD `to`, whether they were for that LOD or
// for a finer one.
uint arrivals(Chain chain, uint to, int first_degraded_bin) {
    uint total = 0u;
    for (uint bin = uint(max(first_degraded_bin, 0)); bin < SIZE_BINS; bin++) {
        int from = int(to) - int(lods_lost(bin, first_degraded_bin));
        int last = to + 1u == chain.count ? int(to) : from;
        for (int lod = max(from, 0); lod <= last; lod++) {
            uint kinds = demand_index(chain.first + uint(lod), bin, 0u);
            total += demand[kinds + DEMAND_OWN] + demand[kinds + DEMAND_SHARED];
        }
    }
    return total;
}

// An upper bound on an LOD's pose jobs after degrading. It cannot be exact, since the counts do not say which requests
// share a pose.
uint jobs_after(Chain chain, uint within, int first_degraded_bin) {
    uint lod = chain.first + within;
    uint own = 0u;
    uint sharing = 0u;
    for (int bin = 0; bin < first_degraded_bin; bin++) {
        own += demand[demand_index(lod, uint(bin), DEMAND_OWN)];
        sharing += demand[demand_index(lod, uint(bin), DEMAND_SHARED)];
    }
    uint staying = min(own + sharing, counters[counter_index(0u, lod, COUNTER_JOBS)]);
    return min(staying + arrivals(chain, within, first_degraded_bin), own + lods[lod].shared_count);
}

bool fits(int first_degraded_bin) {
    uvec2 left = uvec2(params.skinned_capacity, params.palette_capacity);
    for (uint index = 0u; index < 2u * params.model_count; index++) {
        ModelInfo model = models[index / 2u];
        Chain chain = Chain(model.first_lod, model.lod_count);
        if (index % 2u == 1u) {
            chain = Chain(model.first_parted_lod, model.first_parted_lod == model.first_lod ? 0u : model.parted_lod_count);
        }
        for (uint within = 0u; within < chain.count; within++) {
            if (!take(left, chain.first + within, jobs_after(chain, within, first_degraded_bin))) return false;
        }
    }
    return true;
}

void main() {
    // GROUP_SIZE is SIZE_BINS + MAX_LODS, so the last invocation sends even bin 0 to the coarsest LOD.
    uint thread = gl_LocalInvocationIndex;
    bool short_of_room = !first_choice_fits();
    if (thread == 0u) mildest = GROUP_SIZE - 1u;
    barrier();
    if (short_of_room && fits(int(SIZE_BINS) - 1 - int(thread))) atomicMin(mildest, thread);
    barrier();
    if (thread != 0u) return;
    totals.round = uint(short_of_room);
    totals.first_degraded_bin = int(SIZE_BINS) - 1 - int(mildest);
    retry_groups = dispatch_of(short_of_room ? div_ceil(totals.visible_instances, GROUP_SIZE) : 0u);
}
