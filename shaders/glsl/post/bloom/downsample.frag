#version 460
// One invocation writes one pixel of a bloom level from the one of twice its size, by the dual filter of Bjorge,
// "Bandwidth-Efficient Rendering", 2015.

#include "layout.glsl"
#include "spec_constants.glsl"
#include "common/math.glsl"

layout(push_constant) uniform Push { OutputParams params; };
layout(binding = AUTO) uniform sampler2D source;

layout(location = 0) out vec4 color;

vec3 tap(vec2 offset) {
    vec3 light = min(textureLod(source, (gl_FragCoord.xy + offset) / params.size_px, 0.0).rgb, 65504.0);
    // A firefly of one pixel comes and goes, and must not make a large halo flicker.
    const float BRIGHTEST = 64.0;
    return FIRST_DOWNSAMPLE ? light * min(1.0, BRIGHTEST / max(max3(light), 1e-9)) : light;
}

void main() {
    vec3 sum = 4.0 * tap(vec2(0.0));
    for (int i = 0; i < 4; i++) sum += tap(vec2(i & 1, i >> 1) - 0.5);
    color = vec4(sum / 8.0, 1.0);
}
