#version 460
// One workgroup computes the bounding sphere of one stale cell, with an invocation for each of its characters. The
// sphere covers every clip, and hidden characters too, so that only a move, a spawn or an actor makes it stale.

#include "common/dispatch.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Order { uint order[]; };
layout(binding = AUTO) readonly buffer Actors { Actor actors[]; };
layout(binding = AUTO) buffer Stale { uint stale[]; };
layout(binding = AUTO) writeonly buffer Cells { Cell cells[]; };

// The box around some characters' origins, and the farthest that any of them reaches from its own.
struct Bounds {
    vec3 low;
    vec3 high;
    float reach;
};

const Bounds EMPTY = Bounds(vec3(3e38), vec3(-3e38), -1.0);
// The reduction has two steps, each of which merges this many.
const uint FAN_IN = 8u;

shared Bounds parts[FAN_IN * FAN_IN];

Bounds bounds_at(uint place) {
    if (place >= params.slot_count) return EMPTY;
    uint slot = place < params.sorted_count ? order[place] : place;
    CharacterHeader header = headers[slot];
    if (header.model == NONE) return EMPTY;
    uint model = header.model & ~HIDDEN;
    float units = header.actor == NONE ? models[model].reach : models[model].loose_reach + actors[header.actor].spill;
    vec3 position = transforms[slot].position;
    return Bounds(position, position, units * max3(transforms[slot].scale));
}

Bounds merge_parts(uint first, uint stride) {
    Bounds all = EMPTY;
    for (uint i = 0u; i < FAN_IN; i++) {
        Bounds part = parts[first + i * stride];
        all = Bounds(min(all.low, part.low), max(all.high, part.high), max(all.reach, part.reach));
    }
    return all;
}

void main() {
    uint cell = group_index();
    uint lane = gl_LocalInvocationIndex;
    if (cell * GROUP_SIZE >= params.slot_count || stale[cell] == 0u) return;
    parts[lane] = bounds_at(invocation_index());
    // It also keeps the reads of `stale` before the write below.
    memoryBarrierBuffer();
    barrier();
    if (lane < FAN_IN) parts[lane] = merge_parts(lane, FAN_IN);
    barrier();
    if (lane != 0u) return;
    Bounds all = merge_parts(0u, 1u);
    vec3 center = 0.5 * all.low + 0.5 * all.high;
    float radius = length(max(all.high - center, center - all.low)) + all.reach;
    cells[cell] = all.reach < 0.0 ? Cell(vec3(0.0), -1.0) : Cell(center, radius);
    stale[cell] = 0u;
}
