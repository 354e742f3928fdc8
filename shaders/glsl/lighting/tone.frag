#version 460
// One invocation tone-maps one pixel.

#include "lighting/tone.glsl"

layout(binding = 1) uniform sampler2D light;

layout(location = 0) out vec4 color;

void main() {
    // Additive blending can overflow a half float.
    color = display(min(texelFetch(light, ivec2(gl_FragCoord.xy), 0).rgb, 65504.0));
}
