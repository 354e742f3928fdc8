#version 460
// Light culling. One invocation marks one light if it can reach anything in view, and gives it a priority: its weight
// divided by a fixed random number from 0 to 1. Keeping the highest is the priority sampling of Duffield, Lund and
// Thorup, 2007: when there are too many lights, each stays with a chance in proportion to its weight, wherever it is.

#include "common/dispatch.glsl"
#include "common/random.glsl"
#include "shade/clustered_lights/shines.glsl"

layout(binding = AUTO) buffer InView { uint in_view[]; };
layout(binding = AUTO) writeonly buffer Priorities { uint priorities[]; };

void main() {
    uint slot = invocation_index();
    vec4 sphere;
    if (!shines_in_view(slot, sphere)) return;
    atomicOr(in_view[slot / 32u], 1u << slot % 32u);
    float chance = float((hash(slot) >> 16) + 1u) / 65536.0;
    uint priority = uint(float(PRIORITIES_PER_OCTAVE) * max(log2(weight_px(sphere) / chance), 0.0));
    priorities[slot] = records[slot].kind == LIGHT_DIRECTIONAL ? LIGHT_PRIORITIES - 1u : priority;
}
