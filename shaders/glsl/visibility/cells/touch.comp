#version 460
// One invocation marks the cells of up to 32 changed slots for refitting. `argument` is the length of `changed`.

#include "common/dispatch.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Changed { ChangedSlots changed[]; };

#include "visibility/cells/stale.glsl"

void main() {
    if (invocation_index() >= params.argument) return;
    ChangedSlots slots = changed[invocation_index()];
    for (uint mask = slots.mask; mask != 0u; mask &= mask - 1u) {
        uint slot = slots.first + uint(findLSB(mask));
        mark_cell_stale(slot);
    }
}
