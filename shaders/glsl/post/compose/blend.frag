#version 460
// One invocation blends one pixel of Throng's transparent surfaces and particles over an application's light.

#include "layout.glsl"

layout(push_constant) uniform Push { ComposeParams params; };
// Premultiplied by its alpha.
layout(binding = AUTO) uniform sampler2D light;

layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) - ivec2(params.offset_px), ivec2(0), textureSize(light, 0) - 1);
    color = texelFetch(light, pixel, 0);
    if (color == vec4(0.0)) discard;
}
