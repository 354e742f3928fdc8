#version 460
// One workgroup gives each LOD its share of the frame's buffers and of the pose and skin dispatches, by a prefix sum.
// One invocation takes a run of LODs.

#include "common/prefix_sum.glsl"
#include "visibility/select/counters.glsl"

layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Counters { uint counters[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) writeonly buffer Work { LodWork work[]; };
layout(binding = AUTO) writeonly buffer PoseGroups { DispatchArgs pose_groups; };
layout(binding = AUTO) writeonly buffer SkinGroups { DispatchArgs skin_groups[]; };

// What some LODs take.
struct Share {
    // Pose jobs, palette vec4s, skinned vertices and instances.
    uvec4 elements;
    // Workgroups of posing, of linear skinning and of dual-quaternion skinning, and then posed joints.
    uvec4 effort;
};

Share share_of(uint lod) {
    uint jobs = counters[counter_index(totals.round, lod, COUNTER_JOBS)];
    uint instances = 0u;
    for (uint list = 0u; list < 2u * params.set_count; list++) {
        instances += counters[counter_index(totals.round, lod, list)];
    }
    uint vertices = jobs * lods[lod].vertex_count;
    uvec2 uses_method = uvec2(equal(uvec2(lods[lod].skinning), uvec2(SKINNING_LINEAR, SKINNING_DUAL)));
    return Share(uvec4(jobs, jobs * lods[lod].palette_size, vertices, instances),
        uvec4(div_ceil(jobs, GROUP_SIZE), uses_method * div_ceil(vertices, GROUP_SIZE), jobs * lods[lod].step_count));
}

Share sum_of(Share a, Share b) {
    return Share(a.elements + b.elements, a.effort + b.effort);
}

// Lays out one LOD after what the LODs `before` it take, and returns what they take with it.
Share arrange(uint lod, Share before) {
    Share own = share_of(lod);
    Share after = sum_of(before, own);
    work[lod].first_job = before.elements.x;
    work[lod].job_count = own.elements.x;
    work[lod].first_palette = before.elements.y;
    work[lod].first_skinned = params.first_skinned + before.elements.z;
    work[lod].pose_groups_end = after.effort.x;
    work[lod].skin_groups_end[SKINNING_LINEAR] = after.effort.y;
    work[lod].skin_groups_end[SKINNING_DUAL] = after.effort.z;
    uint instance = before.elements.w;
    for (uint list = 0u; list < 2u * params.set_count; list++) {
        work[lod].first_instance[list / 2u][list % 2u] = instance;
        instance += counters[counter_index(totals.round, lod, list)];
    }
    return after;
}

void main() {
    uvec2 run = run_of(params.lod_count);
    Share of_run = Share(uvec4(0u), uvec4(0u));
    for (uint lod = run.x; lod < run.y; lod++) of_run = sum_of(of_run, share_of(lod));
    Share taken = Share(sum_before(of_run.elements), sum_before(of_run.effort));
    for (uint lod = run.x; lod < run.y; lod++) taken = arrange(lod, taken);
    if (!is_last_invocation()) return;
    totals.poses = taken.elements.x;
    totals.skinned_vertices = taken.elements.z;
    totals.posed_joints = taken.effort.w;
    pose_groups = dispatch_of(taken.effort.x);
    skin_groups[SKINNING_LINEAR] = dispatch_of(taken.effort.y);
    skin_groups[SKINNING_DUAL] = dispatch_of(taken.effort.z);
}
