#version 460
// One invocation copies one particle. It is the yardstick for updating them.

#include "common/dispatch.glsl"

layout(binding = 0) readonly buffer Source { Particle source[]; };
layout(binding = 1) writeonly buffer Target { Particle target[]; };

void main() {
    if (invocation_index() < target.length()) target[invocation_index()] = source[invocation_index()];
}
