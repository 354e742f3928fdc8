#version 460
// One invocation turns the filled lists into one range's draw commands and one model's far dispatches. Round 0 writes
// those of the cascades and the occluders, and sizes the depth pyramid's dispatches. Round 1 writes the late ones.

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

// The first instance and the count of a set's triangles (0) or far tier (1).
uvec2 instances_of(uint level, uint set, uint tier) {
    uint list = 2u * set + tier, count = counters[counter_index(ROUND_FILL, level, list)];
    return uvec2(set == SET_LATE ? work[level].first_instance[list - 1u] - count : work[level].first_instance[list], count);
}

void write_command(uint index, uint set) {
    DrawRange range = ranges[index];
    uvec2 drawn = instances_of(range.level, set, 0u);
    commands[set * params.range_count + index] = DrawIndexedArgs(range.index_count, drawn.y, range.first_index, 0, drawn.x);
    count_triangles(drawn.y, range.triangle_count);
}

void write_far_dispatch(uint model, uint set) {
    uint groups = 0u;
    for (uint level = models[model].first_level, i = 0u; i < models[model].level_count; level++, i++) {
        uvec2 drawn = instances_of(level, set, 1u);
        groups += div_ceil(drawn.y, GROUP_SIZE) * div_ceil(levels[level].far_step_count, FAR_RUN);
        work[level].far_groups_end[set] = groups;
        work[level].far_first[set] = drawn.x;
        work[level].far_count[set] = drawn.y;
        count_triangles(drawn.y, levels[level].far_triangle_count);
        uint both_tiers = drawn.y + instances_of(level, set, 0u).y;
        if (set < SET_EARLY || both_tiers == 0u) continue;
        atomicAdd(tally.far, drawn.y);
        atomicAdd(tally.drawn, both_tiers);
    }
    far_groups[model * SETS + set] = dispatch_of(groups);
}

void main() {
    uint index = invocation_index();
    for (uint set = params.round * SET_LATE; set < SET_LATE + params.round; set++) {
        if (index < params.range_count) write_command(index, set);
        if (index < params.model_count) write_far_dispatch(index, set);
    }
    if (params.round == 0u && index < PYRAMID_LEVELS) {
        uvec2 size = pyramid_size(index);
        pyramid_groups[index] = dispatch_of(tally.occluders == 0u ? 0u : div_ceil(size.x * size.y, GROUP_SIZE));
    }
}
