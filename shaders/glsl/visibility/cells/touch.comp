#version 460
// One invocation marks the cells of up to 32 moved slots for refitting. `argument` is the length of `moved`.

#include "common/dispatch.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Moved { MovedSlots moved[]; };

#include "visibility/cells/stale.glsl"

void main() {
    if (invocation_index() >= params.argument) return;
    MovedSlots slots = moved[invocation_index()];
    for (uint mask = slots.mask; mask != 0u; mask &= mask - 1u) {
        uint slot = slots.first + uint(findLSB(mask));
        mark_cell_stale(slot);
    }
}
