#version 460
// One invocation mixes bloom into one pixel of the HDR picture, and tone-maps it. The target may be of another size
// than the picture.

#include "common/view.glsl"
#include "post/cubic.glsl"
#include "post/tone_map.glsl"

layout(push_constant) uniform Push { OutputParams params; };
layout(binding = AUTO) uniform sampler2D light;
layout(binding = AUTO) uniform sampler2D bloom;

layout(location = 0) out vec4 color;

void main() {
    vec2 uv = gl_FragCoord.xy / params.size_px;
    // Additive blending can overflow a half float.
    vec3 here = min(textureLod(light, uv, 0.0).rgb, 65504.0);
    // The bound keeps a very bright neighbour from ringing to black.
    if (UPSCALE) here = max(sample_catmull_rom(light, uv).rgb, 0.5 * here);
    if (BLOOM) here = mix(here, textureLod(bloom, uv, 0.0).rgb, view.bloom);
    color = encode_for_target(tone_mapped(here));
}
