#version 460
// One invocation blends one pixel of the overlay over the finished picture. User interface libraries filter and
// multiply in sRGB, so this does too.

#include "post/tone_map.glsl"

layout(binding = AUTO) uniform sampler2D atlas;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 ink;
layout(location = 2) flat in vec4 clip_px;

layout(location = 0) out vec4 color;

void main() {
    if (any(lessThan(gl_FragCoord.xy, clip_px.xy)) || any(greaterThan(gl_FragCoord.xy, clip_px.zw))) discard;
    color = ink * textureLod(atlas, uv, 0.0);
    if (ENCODE_SRGB) return;
    // An sRGB target blends in linear light, so the share of the picture that shows through is made linear as well.
    color = vec4(linear_from_srgb(color.rgb), 1.0 - linear_from_srgb(vec3(1.0 - color.a)).x);
}
