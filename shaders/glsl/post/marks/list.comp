#version 460
// One invocation finds the marks of one visible instance. It notes its outline, and lists it if it has a ring or a bar.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "post/marks/rules.glsl"

layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) readonly buffer TotalsBlock { ViewTotals totals; };
// It has room for every character.
layout(binding = AUTO) writeonly buffer Marked { MarkedInstance marked[]; };
layout(binding = AUTO) buffer MarkedCount { uint marked_count; };
// That of the rings, and that of the bars. Each has a quad for every listed character, and an instance for every mark.
layout(binding = AUTO) buffer Draws { DrawArgs draws[2]; };

void main() {
    MarkedInstance instance = MarkedInstance(NONE, 0u, 0u, 0u);
    uint index = invocation_index();
    // An occluded character counts too, since its marks reach beyond it.
    if (index < totals.visible_instances && (visible_instances[index].flags & VISIBLE_CAMERA) != 0u) {
        uint outline;
        instance = find_marks(visible_instances[index].character, outline);
        if (params.first_outline < params.mark_count) outlines[instance.character] = outline;
    }
    uint slot;
    APPEND_IF(slot, instance.marks != 0u, marked_count, 0u);
    if (instance.marks == 0u) return;
    marked[slot] = instance;
    if (slot % GROUP_SIZE != 0u) return;
    for (uint draw = 0u; draw < 2u; draw++) atomicMax(draws[draw].vertex_count, 6u * (slot + GROUP_SIZE));
}
