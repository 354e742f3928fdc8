#version 460
// One invocation turns the filled lists into one range's draw commands. Round 0 writes those of the cascades and the
// occluders, and sizes the depth pyramid's dispatches. Round 1 writes the late ones, and each model's far dispatch.

#include "common/dispatch.glsl"
#include "select/counters.glsl"
#include "occlusion/pyramid.glsl"

layout(binding = 1) readonly buffer Models { ModelInfo models[]; };
layout(binding = 2) readonly buffer Levels { LevelInfo levels[]; };
layout(binding = 3) readonly buffer Ranges { DrawRange ranges[]; };
layout(binding = 4) readonly buffer Counters { uint counters[]; };
layout(binding = 5) buffer Work { LevelWork work[]; };
layout(binding = 6) buffer TallyBlock { Tally tally; };
layout(binding = 7) writeonly buffer Commands { DrawIndexedArgs commands[]; };
layout(binding = 8) writeonly buffer FarGroups { DispatchArgs far_groups[]; };
layout(binding = 9) writeonly buffer PyramidGroups { DispatchArgs pyramid_groups[]; };

void count_triangles(uint instances, uint each) {
    uint high, low;
    umulExtended(instances, each, high, low);
    if (low != 0u && atomicAdd(tally.triangles.x, low) > ~low) high++;
    if (high != 0u) atomicAdd(tally.triangles.y, high);
}

void write_command(uint index, uint set, uint counter) {
    DrawRange range = ranges[index];
    uint count = counters[counter_index(ROUND_FILL, range.level, counter)];
    uint first = counter == COUNTER_LATE ? work[range.level].first_instance[LIST_NEAR + 1u] - count
                                         : work[range.level].first_instance[counter];
    commands[set * params.range_count + index] = DrawIndexedArgs(range.index_count, count, range.first_index, 0, first);
    count_triangles(count, range.triangle_count);
}

void write_far_dispatch(uint model) {
    uint groups = 0u;
    for (uint level = models[model].first_level, i = 0u; i < models[model].level_count; level++, i++) {
        uint count = counters[counter_index(ROUND_FILL, level, LIST_FAR)], triangles = levels[level].far_triangle_count;
        groups += div_ceil(count, GROUP_SIZE) * div_ceil(triangles, FAR_TRIANGLES_PER_INVOCATION);
        work[level].far_groups_end = groups;
        work[level].far_count = count;
        count_triangles(count, triangles);
        if (count != 0u) atomicAdd(tally.far, count);
    }
    far_groups[model] = dispatch_of(groups);
}

void main() {
    uint index = invocation_index();
    if (params.round == 0u) {
        for (uint list = 0u; list <= LIST_NEAR && index < params.range_count; list++) write_command(index, list, list);
        if (index < PYRAMID_LEVELS) {
            uvec2 size = pyramid_size(index);
            pyramid_groups[index] = dispatch_of(tally.occluders == 0u ? 0u : div_ceil(size.x * size.y, GROUP_SIZE));
        }
    } else {
        if (index < params.range_count) write_command(index, COMMANDS_LATE, COUNTER_LATE);
        if (index < params.model_count) write_far_dispatch(index);
    }
}
