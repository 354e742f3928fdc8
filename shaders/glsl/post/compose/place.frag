#version 460
// One invocation copies one pixel of a finished picture into its part of an application's image.

#include "layout.glsl"
#include "post/tone_map.glsl"

layout(push_constant) uniform Push { ComposeParams params; };
layout(binding = AUTO) uniform sampler2D picture;

layout(location = 0) out vec4 color;

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy) - params.offset_px;
    if (any(greaterThanEqual(pixel, uvec2(textureSize(picture, 0))))) discard;
    color = encode_for_target(texelFetch(picture, ivec2(pixel), 0).rgb);
}
