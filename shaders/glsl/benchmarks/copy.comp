#version 460
// One invocation copies 16 bytes: the least that a kernel can do, as a yardstick for the others.

#include "common/dispatch.glsl"

layout(binding = AUTO) readonly buffer Source { vec4 source[]; };
layout(binding = AUTO) writeonly buffer Target { vec4 target[]; };

void main() {
    if (invocation_index() < source.length()) target[invocation_index()] = source[invocation_index()];
}
