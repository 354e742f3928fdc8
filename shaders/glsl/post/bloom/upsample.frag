#version 460
// One invocation blends the next smaller bloom level over one pixel, through a tent filter. No light is gained or lost.

#include "layout.glsl"

layout(push_constant) uniform Push { OutputParams params; };
layout(binding = AUTO) uniform sampler2D source;

layout(location = 0) out vec4 color;

// The share of each level's light that goes to the wider ones.
const float SCATTER = 0.7;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        sum += textureLod(source, (gl_FragCoord.xy + vec2(i & 1, i >> 1) * 2.0 - 1.0) / params.size_px, 0.0).rgb;
    }
    color = vec4(0.25 * sum, 1.0) * SCATTER;
}
