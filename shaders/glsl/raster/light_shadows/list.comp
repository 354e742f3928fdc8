#version 460
// One invocation lists one light as a candidate for shadow maps, if it asks for any and reaches something in view.

#include "common/dispatch.glsl"
#include "raster/light_shadows/share.glsl"

layout(binding = AUTO) readonly buffer Shadowed { ShadowedLights shadowed; };
// For each slot, in how many frames in a row it has been a candidate, counted up to 2.
layout(binding = AUTO) buffer FramesInView { uint frames_in_view[]; };
layout(binding = AUTO) buffer CandidateCount { uint candidate_count; };
layout(binding = AUTO) writeonly buffer Candidates { ShadowCandidate candidates[]; };

// A light keeps its maps until another is this much larger, so that two of a size do not take turns.
const float HOLDER_ADVANTAGE = 1.2;

void main() {
    uint slot = invocation_index();
    vec4 sphere;
    if (slot >= records.length()) return;
    bool is_candidate = records[slot].shadow_maps != 0u && shines_in_view(slot, sphere);
    frames_in_view[slot] = is_candidate ? min(frames_in_view[slot] + 1u, 2u) : 0u;
    if (!is_candidate) return;
    float priority = max(share_px(sphere), 1e-20);
    for (uint index = 0u; index < shadowed.count; index++) {
        if (shadowed.lights[index].slot == slot) priority *= HOLDER_ADVANTAGE;
    }
    candidates[atomicAdd(candidate_count, 1u)] = ShadowCandidate(floatBitsToUint(priority), slot, records[slot].shadow_maps);
}
