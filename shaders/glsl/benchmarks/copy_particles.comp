#version 460
// One invocation copies one particle. It is the yardstick for updating them.

#include "common/dispatch.glsl"

layout(binding = AUTO) readonly buffer Source { Particle source[]; };
layout(binding = AUTO) writeonly buffer Target { Particle target[]; };

void main() {
    if (invocation_index() < target.length()) target[invocation_index()] = source[invocation_index()];
}
