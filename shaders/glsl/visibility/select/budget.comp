#version 460
// One workgroup decides whether the first choice fits the pose buffers. If it does not, each invocation tries one bin
// as the first degraded one, and the mildest that fits goes to the second choice. The harshest always fits: it leaves
// only poses at the phases of the coarsest LODs, and the host keeps room for those.

#include "common/dispatch.glsl"
#include "visibility/select/counters.glsl"

layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Counters { uint counters[]; };
layout(binding = AUTO) readonly buffer Demand { uint demand[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) writeonly buffer RetryGroups { DispatchArgs retry_groups; };

shared uint mildest;

// Takes `jobs` poses of an LOD from the vertices and vec4s in `left`, if they are there.
bool take(inout uvec2 left, uint lod, uint jobs) {
    uvec2 each = uvec2(lods[lod].vertex_count, lods[lod].palette_size);
    if (any(greaterThan(uvec2(jobs), left / max(each, 1u)))) return false;
    left -= jobs * each;
    return true;
}

bool first_choice_fits() {
    uvec2 left = uvec2(params.skinned_capacity, params.palette_capacity);
    for (uint lod = 0u; lod < params.lod_count; lod++) {
        uint jobs = counters[counter_index(0u, lod, COUNTER_JOBS)];
        if (jobs != 0u && !take(left, lod, jobs)) return false;
    }
    return true;
}

// Requests for a shared pose that degrading moves to an LOD, from its own private ones or from a finer LOD: all of
// them, or only those of characters that hide parts.
uint arrivals(ModelInfo model, uint to, int first_degraded_bin, bool only_hiding) {
    uint total = 0u;
    for (uint bin = uint(max(first_degraded_bin, 0)); bin < SIZE_BINS; bin++) {
        int from = int(to) - int(lods_lost(bin, first_degraded_bin));
        int last = to + 1u == model.lod_count ? int(to) : from;
        for (int lod = max(from, 0); lod <= last; lod++) {
            uint kinds = demand_index(model.first_lod + uint(lod), bin, 0u);
            total += only_hiding ? demand[kinds + DEMAND_HIDING] : demand[kinds + DEMAND_OWN] + demand[kinds + DEMAND_SHARED];
        }
    }
    return total;
}

// An upper bound on an LOD's jobs, since it does not know which requests share with which.
uint jobs_after(ModelInfo model, uint within, int first_degraded_bin) {
    uint lod = model.first_lod + within, own = 0u, sharing = 0u;
    for (int bin = 0; bin < first_degraded_bin; bin++) {
        own += demand[demand_index(lod, uint(bin), DEMAND_OWN)];
        sharing += demand[demand_index(lod, uint(bin), DEMAND_SHARED)];
    }
    uint staying = min(own + sharing, counters[counter_index(0u, lod, COUNTER_JOBS)]);
    return min(staying + arrivals(model, within, first_degraded_bin, false), own + lods[lod].shared_count);
}

bool fits(int first_degraded_bin) {
    uvec2 left = uvec2(params.skinned_capacity, params.palette_capacity);
    for (uint m = 0u; m < params.model_count; m++) {
        ModelInfo model = models[m];
        uint unmerged = model.first_lod;
        for (uint within = 0u; within < model.lod_count; within++) {
            uint lod = model.first_lod + within;
            if (!take(left, lod, jobs_after(model, within, first_degraded_bin))) return false;
            if (lods[lod].merged == 0u) {
                unmerged = lod;
                continue;
            }
            // Those that hide parts stop at the last LOD before it that is not merged, in this one's phases.
            if (!take(left, unmerged, min(arrivals(model, within, first_degraded_bin, true), lods[lod].shared_count))) return false;
        }
    }
    return true;
}

void main() {
    // GROUP_SIZE is SIZE_BINS + MAX_LEVELS, so the last invocation sends even bin 0 to the coarsest LOD.
    uint me = gl_LocalInvocationIndex;
    bool short_of_room = !first_choice_fits();
    if (me == 0u) mildest = GROUP_SIZE - 1u;
    barrier();
    if (short_of_room && fits(int(SIZE_BINS) - 1 - int(me))) atomicMin(mildest, me);
    barrier();
    if (me != 0u) return;
    totals.round = uint(short_of_room);
    totals.first_degraded_bin = int(SIZE_BINS) - 1 - int(mildest);
    retry_groups = dispatch_of(short_of_room ? div_ceil(totals.visible_instances, GROUP_SIZE) : 0u);
}
