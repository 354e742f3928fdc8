#version 460
// One invocation blends one pixel of a bar, by the areas of it that the fill, the rest and the black border cover.

#include "post/marks/picture.glsl"
#include "post/tone_map.glsl"

layout(binding = AUTO) uniform sampler2D depth;

layout(location = 0) flat in vec4 rectangle;
layout(location = 1) flat in vec4 full_ink;
layout(location = 2) flat in vec4 empty_ink;
layout(location = 3) flat in float hidden_from_m;

layout(location = 0) out vec4 color;

float coverage_of(vec2 low, vec2 high) {
    vec2 overlap = max(min(high, gl_FragCoord.xy + 0.5) - max(low, gl_FragCoord.xy - 0.5), 0.0);
    return overlap.x * overlap.y;
}

void main() {
    float shown = 0.0;
    for (int index = 0; index < 4; index++) {
        Tap tap = bilinear_tap(gbuffer_from_picture(gl_FragCoord.xy), index);
        float nearest = texelFetch(depth, tap.pixel, 0).r;
        shown += nearest == 0.0 || z_at(nearest) >= hidden_from_m ? tap.weight : 0.0;
    }
    float whole = coverage_of(rectangle.xy - BAR_BORDER_PX, rectangle.zw + BAR_BORDER_PX);
    float inside = coverage_of(rectangle.xy, rectangle.zw);
    float filled = coverage_of(rectangle.xy, vec2(mix(rectangle.x, rectangle.z, empty_ink.a), rectangle.w));
    vec3 ink = (full_ink.rgb * filled + empty_ink.rgb * (inside - filled)) / max(whole, 1e-6);
    color = encode_for_target(ink) * (whole * shown * full_ink.a);
}
