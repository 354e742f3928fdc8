#version 460
// A counting sort of the characters along a Morton curve, so that each cell holds neighbours. One invocation takes a
// place for one slot in its square of the grid. It runs twice: with `argument` 0 to count, and with 1, after the counts
// have become offsets, to write the order.

#include "common/dispatch.glsl"
#include "visibility/cells/grid.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Extent { uvec4 extent; };
layout(binding = AUTO) buffer Squares { uint squares[]; };
layout(binding = AUTO) writeonly buffer Order { uint order[]; };
layout(binding = AUTO) writeonly buffer Places { uint places[]; };

uint morton(uvec2 v) {
    v = (v | v << 4) & 0x0f0fu;
    v = (v | v << 2) & 0x3333u;
    v = (v | v << 1) & 0x5555u;
    return v.x | v.y << 1;
}

void main() {
    uint slot = invocation_index();
    if (slot >= params.slot_count) return;
    const uint LAST = (1u << SORT_GRID_BITS) - 1u;
    vec4 most = unordered(extent);
    vec2 size = most.xy + most.zw;
    vec2 along = clamp((transforms[slot].position.xz + most.zw) / max(max(size.x, size.y), 1e-20), 0.0, 1.0);
    uint place = atomicAdd(squares[morton(min(uvec2(along * float(LAST + 1u)), LAST))], 1u);
    if (params.argument == 1u) {
        order[place] = slot;
        places[slot] = place;
    }
}
