#version 460
// One workgroup gives each LOD its share of the frame's buffers by a prefix sum, and writes each model's pose and
// skin dispatches. One invocation takes a run of models.

#include "common/dispatch.glsl"
#include "visibility/select/counters.glsl"

layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Counters { uint counters[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) writeonly buffer Work { LodWork work[]; };
layout(binding = AUTO) writeonly buffer PoseGroups { DispatchArgs pose_groups[]; };
layout(binding = AUTO) writeonly buffer SkinGroups { DispatchArgs skin_groups[]; };

// Every uvec4 here counts pose jobs, palette vec4s, skinned vertices and instances, in that order.
shared uvec4 partial_sums[GROUP_SIZE];

uvec4 size_of(uint lod) {
    uint jobs = counters[counter_index(totals.round, lod, COUNTER_JOBS)];
    uint instances = 0u;
    for (uint list = 0u; list < 2u * params.set_count;
        list++) instances += counters[counter_index(totals.round, lod, list)];
    return uvec4(jobs, jobs * lods[lod].palette_size, jobs * lods[lod].vertex_count, instances);
}

// Lays out one model's LODs from the offsets in `next`, and advances those.
void arrange(uint model, inout uvec4 next) {
    uvec2 groups = uvec2(0u);
    for (uint lod = models[model].first_lod, i = 0u; i < models[model].lod_count; lod++, i++) {
        uvec4 size = size_of(lod);
        groups += uvec2(div_ceil(size.x, GROUP_SIZE), div_ceil(size.z, GROUP_SIZE));
        work[lod].first_job = next.x;
        work[lod].job_count = size.x;
        work[lod].first_palette = next.y;
        work[lod].first_skinned = next.z;
        work[lod].pose_groups_end = groups.x;
        work[lod].skin_groups_end = groups.y;
        uint instance = next.w;
        for (uint list = 0u; list < 2u * params.set_count; list++) {
            work[lod].first_instance[list / 2u][list % 2u] = instance;
            instance += counters[counter_index(totals.round, lod, list)];
        }
        if (size.x != 0u) atomicAdd(totals.posed_joints, size.x * lods[lod].step_count);
        next += size;
    }
    pose_groups[model] = dispatch_of(groups.x);
    skin_groups[model] = dispatch_of(groups.y);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint run = div_ceil(params.model_count, GROUP_SIZE);
    uint first = thread * run;
    uint end = min(first + run, params.model_count);
    uvec4 total = uvec4(0u);
    for (uint model = first; model < end; model++) {
        for (uint i = 0u; i < models[model].lod_count; i++) total += size_of(models[model].first_lod + i);
    }
    partial_sums[thread] = total;
    barrier();
    uvec4 next = uvec4(0u);
    for (uint before = 0u; before < thread; before++) next += partial_sums[before];
    for (uint model = first; model < end; model++) arrange(model, next);
    if (thread == GROUP_SIZE - 1u) {
        totals.poses = next.x;
        totals.skinned_vertices = next.z;
    }
}
