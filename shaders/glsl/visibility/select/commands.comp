#version 460
// Writes the indirect arguments from the filled instance lists. Round 0 writes those of the early set, and sizes the
// Hi-Z pyramid's dispatches. Round 1 writes those of the late set and of the shadow views.
//
// Each of the first workgroups lays out the software rasteriser's dispatch for one set, and the next the dispatches
// that pose and skin the jobs which have been listed since the last round. In the others, one invocation writes the
// hardware rasteriser's draws of one index range.

#include "common/prefix_sum.glsl"
#include "visibility/select/counters.glsl"
#include "visibility/hi_z/levels.glsl"
#include "deform/skin/runs.glsl"
#include "raster/software/runs.glsl"

layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };
layout(binding = AUTO) readonly buffer Ranges { DrawRange ranges[]; };
layout(binding = AUTO) readonly buffer Counters { uint counters[]; };
layout(binding = AUTO) buffer Work { LodWork work[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) buffer Kept { KeptPoses kept; };
layout(binding = AUTO) writeonly buffer Commands { DrawIndexedArgs commands[]; };
layout(binding = AUTO) writeonly buffer SoftwareGroups { DispatchArgs software_groups[]; };
layout(binding = AUTO) writeonly buffer DeformGroups { DispatchArgs deform_groups[]; };
layout(binding = AUTO) writeonly buffer HiZGroups { DispatchArgs hi_z_groups[]; };
layout(binding = AUTO) writeonly buffer PartDraws { uint part_draws[]; };
layout(binding = AUTO) buffer PartGroups { DispatchArgs part_groups[]; };

#include "common/triangle_count.glsl"

// The first instance and the count of a set's list for the hardware rasteriser (0) or the software one (1).
uvec2 instances_of(uint lod, uint set, uint rasteriser) {
    uint count = counters[counter_index(ROUND_FILL, lod, 2u * set + rasteriser)];
    return uvec2(set == SET_LATE ? EARLY_LIST_END(work[lod], rasteriser) - count
        : work[lod].first_instance[set][rasteriser], count);
}

void write_command(uint index, uint set) {
    DrawRange range = ranges[index];
    uvec2 drawn = instances_of(range.lod, set, 0u);
    commands[set * params.range_count + index] =
        DrawIndexedArgs(range.index_count, drawn.y, range.first_index, int(range.vertex_offset), drawn.x);
    if (range.part == 0u || drawn.y == 0u) {
        count_triangles(drawn.y, range.triangle_count);
        return;
    }
    // `parts.comp` narrows this draw to those who show its part.
    uint listed = atomicAdd(totals.part_draws[params.round], 1u);
    part_draws[listed] = set * params.range_count + index;
    GROW_DISPATCH(part_groups[params.round], listed + 1u);
}

uint software_groups_of(uint lod, uint set) {
    uint runs = software_runs(lods[lod].software_step_count, lods[lod].part_count);
    return div_ceil(instances_of(lod, set, 1u).y, GROUP_SIZE) * runs;
}

// The whole workgroup calls this together.
void write_software_dispatch(uint set) {
    uvec2 run = run_of(params.lod_count);
    uint groups = 0u;
    for (uint lod = run.x; lod < run.y; lod++) groups += software_groups_of(lod, set);
    groups = sum_before(uvec4(groups)).x;
    for (uint lod = run.x; lod < run.y; lod++) {
        uvec2 drawn = instances_of(lod, set, 1u);
        groups += software_groups_of(lod, set);
        work[lod].software_groups_end[set] = groups;
        work[lod].software_first[set] = drawn.x;
        work[lod].software_count[set] = drawn.y;
        count_triangles(drawn.y, lods[lod].software_triangle_count);
        uint both_rasterisers = drawn.y + instances_of(lod, set, 0u).y;
        if (set >= SET_FIRST_SHADOW || both_rasterisers == 0u) continue;
        atomicAdd(totals.software, drawn.y);
        atomicAdd(totals.drawn, both_rasterisers);
    }
    if (is_last_invocation()) software_groups[set] = dispatch_of(groups);
}

// The workgroups that an LOD's due jobs take, by the `DEFORM_` constants.
uvec4 deform_groups_of(uint lod) {
    uint jobs = work[lod].due_job_count;
    uvec4 invocations = uvec4(0u);
    invocations[DEFORM_POSE] = jobs;
    invocations[DEFORM_BLEND] = jobs * lods[lod].blend_items;
    invocations[DEFORM_SKIN + lods[lod].skinning] =
        jobs * skinning_invocations(lods[lod].vertex_count, lods[lod].part_count);
    return (invocations + GROUP_SIZE - 1u) / GROUP_SIZE;
}

// The whole workgroup calls this together.
void write_deform_dispatches() {
    uvec2 run = run_of(params.lod_count);
    uvec4 groups = uvec4(0u);
    for (uint lod = run.x; lod < run.y; lod++) {
        uint first_due = work[lod].first_due_job + work[lod].due_job_count;
        uint due = work[lod].first_job + counters[counter_index(ROUND_FILL, lod, COUNTER_JOBS)] - first_due;
        work[lod].first_due_job = first_due;
        work[lod].due_job_count = due;
        if (due == 0u) continue;
        groups += deform_groups_of(lod);
        uint vertices = counters[counter_index(totals.round, lod, COUNTER_JOBS)] * lods[lod].vertex_count;
        atomicMax(kept.end, work[lod].first_skinned - params.first_skinned + vertices);
        atomicAdd(totals.poses, due);
        atomicAdd(totals.posed_joints, due * lods[lod].step_count);
        atomicAdd(totals.skinned_vertices, due * lods[lod].vertex_count);
    }
    groups = sum_before(groups);
    for (uint lod = run.x; lod < run.y; lod++) {
        groups += deform_groups_of(lod);
        for (uint kernel = 0u; kernel < DEFORM_DISPATCHES; kernel++) work[lod].deform_groups_end[kernel] = groups[kernel];
    }
    if (!is_last_invocation()) return;
    for (uint kernel = 0u; kernel < DEFORM_DISPATCHES; kernel++) deform_groups[kernel] = dispatch_of(groups[kernel]);
}

bool is_of_this_round(uint set) {
    return (set == SET_EARLY) == (params.round == 0u);
}

void main() {
    uint index = invocation_index();
    if (params.round == 0u && index < HI_Z_LEVELS) {
        uvec2 size = hi_z_size(index);
        hi_z_groups[index] = dispatch_of(totals.occluders == 0u ? 0u : div_ceil(size.x * size.y, GROUP_SIZE));
    }
    if (group_index() < params.set_count) {
        if (is_of_this_round(group_index())) write_software_dispatch(group_index());
        return;
    }
    if (group_index() == params.set_count) {
        write_deform_dispatches();
        return;
    }
    uint range = index - (params.set_count + 1u) * GROUP_SIZE;
    for (uint set = 0u; set < params.set_count && range < params.range_count; set++) {
        if (is_of_this_round(set)) write_command(range, set);
    }
}
