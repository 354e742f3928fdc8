#version 460
// One workgroup gives each LOD its share of the frame's buffers, by a prefix sum. One invocation takes a run of LODs.

#include "common/prefix_sum.glsl"
#include "visibility/select/counters.glsl"

layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Counters { uint counters[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) buffer Kept { KeptPoses kept; };
layout(binding = AUTO) writeonly buffer Work { LodWork work[]; };

shared uint first_free_vertex;

// Every uvec4 here counts poses, palette vec4s, skinned vertices and instances, in that order.
uvec4 size_of(uint lod) {
    uint poses = counters[counter_index(totals.round, lod, COUNTER_JOBS)];
    uint instances = 0u;
    for (uint list = 0u; list < 2u * params.set_count; list++) {
        instances += counters[counter_index(totals.round, lod, list)];
    }
    return uvec4(poses, poses * lods[lod].palette_size, poses * lods[lod].vertex_count, instances);
}

void arrange(uint lod, uvec4 first) {
    work[lod].first_job = first.x;
    work[lod].first_due_job = first.x;
    work[lod].due_job_count = 0u;
    work[lod].first_palette = first.y;
    work[lod].first_skinned = params.first_skinned + first_free_vertex + first.z;
    uint instance = first.w;
    for (uint list = 0u; list < 2u * params.set_count; list++) {
        work[lod].first_instance[list / 2u][list % 2u] = instance;
        instance += counters[counter_index(totals.round, lod, list)];
    }
}

// The view's vertices go after those that earlier views have kept. If they might not fit there, it overwrites those, so
// that sharing never makes a view coarser.
void place_after_kept_poses(uint vertices) {
    bool reuses = params.keeps_poses != 0u && kept.are_lost == 0u && kept.end + vertices <= params.skinned_capacity;
    first_free_vertex = reuses ? kept.end : 0u;
    totals.reuses_poses = uint(reuses);
    kept.are_lost = uint(!reuses);
}

void main() {
    uvec2 run = run_of(params.lod_count);
    uvec4 of_run = uvec4(0u);
    for (uint lod = run.x; lod < run.y; lod++) of_run += size_of(lod);
    uvec4 next = sum_before(of_run);
    if (is_last_invocation()) place_after_kept_poses(next.z + of_run.z);
    barrier();
    for (uint lod = run.x; lod < run.y; lod++) {
        arrange(lod, next);
        next += size_of(lod);
    }
}
