#version 460
// One invocation writes one pixel of a line that lies on a surface, unless something nearer hides it.

#include "common/view.glsl"
#include "post/tone_map.glsl"

layout(push_constant) uniform Push { vec2 target_size_px; };
layout(binding = AUTO) uniform sampler2D depth;

layout(location = 0) in vec3 ink;

layout(location = 0) out vec4 color;

void main() {
    float nearest = z_at(texelFetch(depth, ivec2(gl_FragCoord.xy / target_size_px * view.size_px), 0).r);
    // The line is straight where a stair is not.
    if (z_at(gl_FragCoord.z) > 1.01 * nearest + 0.4) discard;
    color = encode_for_target(ink);
}
