#version 460
// Light culling. One invocation marks one light if it can reach anything in view, and gives it a priority: its weight
// divided by a fixed random number from 0 to 1. Keeping the highest is the priority sampling of Duffield, Lund and
// Thorup, 2007: when there are too many lights, each stays with a chance in proportion to its weight, wherever it is.

#include "common/dispatch.glsl"
#include "common/random.glsl"
#include "shade/clustered_lights/place.glsl"
#include "visibility/select/bounds.glsl"

layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) buffer InView { uint in_view[]; };
layout(binding = AUTO) writeonly buffer Priorities { uint priorities[]; };

void main() {
    uint slot = invocation_index();
    if (slot >= records.length() || records[slot].kind == LIGHT_FREE) return;
    if (records[slot].character != NONE && headers[records[slot].character].model >= HIDDEN) return;
    VisibleLight visible = visible_light_of(slot);
    vec4 sphere = sphere_of(visible);
    if (visible.light == vec3(0.0) || !is_in_frustum(sphere.xyz, sphere.w)) return;
    atomicOr(in_view[slot / 32u], 1u << slot % 32u);
    float chance = float((hash(slot) >> 16) + 1u) / 65536.0;
    uint priority = uint(float(PRIORITIES_PER_OCTAVE) * max(log2(weight_px(sphere) / chance), 0.0));
    priorities[slot] = records[slot].kind == LIGHT_DIRECTIONAL ? LIGHT_PRIORITIES - 1u : priority;
}
