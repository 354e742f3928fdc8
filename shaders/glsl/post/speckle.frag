#version 460
// One invocation finds how many of 2 x 2 pixels show geometry that is thinner than a pixel, as a far crowd is. One sample
// says little of such a pixel, and it has no edge for FXAA to follow.
//
// Those pixels are peaks or pits of depth along a row or a column. A plane has neither, and nor has the edge of anything wider.

#include "common/view.glsl"

layout(binding = AUTO) uniform sampler2D depth;

// The share of the pixels that speckle, and that share times the filter's standard deviation in pixels.
layout(location = 0) out vec2 speckle;

// A peak stands out by two pixels' width, which a crease seldom does, or by this, which a person seen from above still does.
const float ENOUGH_RELIEF_M = 0.5;
// The more of a crowd a pixel covers, the less detail is left to keep. At these widths of a pixel, Gaussians of these standard
// deviations brought a crowd of people nearest to its supersampled picture.
const vec2 PIXEL_M = vec2(0.1, 1.1);
const vec2 SIGMA_PX = vec2(0.5, 1.0);

float depth_of(ivec2 pixel) {
    return texelFetch(depth, clamp(pixel, ivec2(0), ivec2(view.size_px) - 1), 0).r;
}

vec2 speckle_of(ivec2 pixel) {
    float here = depth_of(pixel);
    vec2 before = vec2(depth_of(pixel - ivec2(1, 0)), depth_of(pixel - ivec2(0, 1)));
    vec2 after = vec2(depth_of(pixel + ivec2(1, 0)), depth_of(pixel + ivec2(0, 1)));
    if (here == 0.0) return vec2(0.0);
    float z = z_at(here);
    float pixel_m = w_at(z) / view.focal_px;
    float relief_m = min(2.0 * pixel_m, ENOUGH_RELIEF_M);
    // The greater depth is the nearer.
    bool is_peak = any(lessThan(max(before, after), vec2(depth_at(z + relief_m))));
    bool is_pit = any(greaterThan(min(before, after), vec2(depth_at(z - relief_m))));
    float sigma_px = mix(SIGMA_PX.x, SIGMA_PX.y, clamp((pixel_m - PIXEL_M.x) / (PIXEL_M.y - PIXEL_M.x), 0.0, 1.0));
    return is_peak || is_pit ? vec2(1.0, sigma_px) : vec2(0.0);
}

void main() {
    ivec2 first = 2 * ivec2(gl_FragCoord.xy);
    speckle = vec2(0.0);
    for (int i = 0; i < 4; i++) speckle += 0.25 * speckle_of(first + ivec2(i & 1, i >> 1));
}
