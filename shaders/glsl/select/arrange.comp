#version 460
// One workgroup gives each level its share of the frame's buffers by a prefix sum, and writes each model's pose and
// skin dispatches. One invocation takes a run of models.

#include "common/dispatch.glsl"
#include "select/counters.glsl"

layout(binding = 0) readonly buffer Models { ModelInfo models[]; };
layout(binding = 1) readonly buffer Levels { LevelInfo levels[]; };
layout(binding = 2) readonly buffer Counters { uint counters[]; };
layout(binding = 3) buffer TallyBlock { Tally tally; };
layout(binding = 4) writeonly buffer Work { LevelWork work[]; };
layout(binding = 5) writeonly buffer PoseGroups { DispatchArgs pose_groups[]; };
layout(binding = 6) writeonly buffer SkinGroups { DispatchArgs skin_groups[]; };

// Jobs, palette vec4s, skinned vertices and instances.
shared uvec4 totals[GROUP_SIZE];

uvec4 size_of(uint level) {
    uint jobs = counters[counter_index(tally.round, level, COUNTER_JOBS)], instances = 0u;
    for (uint list = 0u; list < LISTS; list++) instances += counters[counter_index(tally.round, level, list)];
    return uvec4(jobs, jobs * levels[level].palette_size, jobs * levels[level].vertex_count, instances);
}

void arrange(uint model, inout uvec4 next) {
    uvec2 groups = uvec2(0u);
    for (uint level = models[model].first_level, i = 0u; i < models[model].level_count; level++, i++) {
        uvec4 size = size_of(level);
        groups += uvec2(div_ceil(size.x, GROUP_SIZE), div_ceil(size.z, GROUP_SIZE));
        work[level].first_job = next.x;
        work[level].job_count = size.x;
        work[level].first_palette = next.y;
        work[level].first_skinned = next.z;
        work[level].pose_groups_end = groups.x;
        work[level].skin_groups_end = groups.y;
        uint instance = next.w;
        for (uint list = 0u; list < LISTS; list++) {
            work[level].first_instance[list] = instance;
            instance += counters[counter_index(tally.round, level, list)];
        }
        work[level].first_instance[LISTS] = instance;
        if (size.x != 0u) atomicAdd(tally.posed_joints, size.x * levels[level].step_count);
        next += size;
    }
    pose_groups[model] = dispatch_of(groups.x);
    skin_groups[model] = dispatch_of(groups.y);
}

void main() {
    uint me = gl_LocalInvocationIndex, run = div_ceil(params.model_count, GROUP_SIZE);
    uint first = me * run, end = min(first + run, params.model_count);
    uvec4 total = uvec4(0u);
    for (uint model = first; model < end; model++) {
        for (uint i = 0u; i < models[model].level_count; i++) total += size_of(models[model].first_level + i);
    }
    totals[me] = total;
    barrier();
    uvec4 next = uvec4(0u);
    for (uint before = 0u; before < me; before++) next += totals[before];
    for (uint model = first; model < end; model++) arrange(model, next);
    if (me == GROUP_SIZE - 1u) {
        tally.poses = next.x;
        tally.skinned_vertices = next.z;
    }
}
