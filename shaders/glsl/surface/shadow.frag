#version 460
// One invocation cuts a masked surface's holes out of its shadow.

#include "layout.glsl"

layout(constant_id = 0) const bool TEXTURED = false;
layout(constant_id = 1) const bool MASKED = false;

layout(push_constant) uniform Push { SurfaceParams params; };
layout(binding = 6) uniform sampler2D base_color;

layout(location = 0) in vec3 mask;

void main() {
    if (MASKED && mask.z * (TEXTURED ? texture(base_color, mask.xy).a : 1.0) < params.alpha_cutoff) discard;
}
