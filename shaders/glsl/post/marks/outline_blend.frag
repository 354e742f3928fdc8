#version 460
// One invocation blends the outlines over one pixel of the picture, which may be of another size than they are.

#include "layout.glsl"
#include "post/tone_map.glsl"

layout(push_constant) uniform Push { OutputParams params; };
// Premultiplied by its alpha.
layout(binding = AUTO) uniform sampler2D lines;

layout(location = 0) out vec4 color;

void main() {
    vec4 line = textureLod(lines, gl_FragCoord.xy / params.size_px, 0.0);
    if (line.a < 1.0 / 255.0) discard;
    color = encode_for_target(line.rgb / line.a) * line.a;
}
