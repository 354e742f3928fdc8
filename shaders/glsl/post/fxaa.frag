#version 460
// One invocation smooths one pixel of a tone-mapped picture, by the method of Lottes, "FXAA", 2009: it finds the ends
// of the step that the pixel is on, and reads from as far across the edge as a straight line between them would be.
// Where the picture speckles there are no steps to follow, and it takes a Gaussian instead.

#include "layout.glsl"
#include "post/tone_map.glsl"

layout(push_constant) uniform Push { OutputParams params; };
layout(binding = AUTO) uniform sampler2D picture;
// At half the size: see speckle.frag.
layout(binding = AUTO) uniform sampler2D speckle;

layout(location = 0) out vec4 color;

const float LEAST_CONTRAST = 0.04;
const float RELATIVE_CONTRAST = 0.125;
const float SUBPIXEL_BLUR = 0.6;
// The Gaussian takes over as the share of the pixels around that speckle rises to this.
const float ALL_SPECKLE = 0.15;

// Here and below, places are in the picture's pixels.
vec3 color_at(vec2 at) {
    return textureLod(picture, at / vec2(textureSize(picture, 0)), 0.0).rgb;
}

float luminance_at(vec2 at) {
    return dot(color_at(at), vec3(0.2126, 0.7152, 0.0722));
}

float luma_at(vec2 at) {
    return sqrt(luminance_at(at));
}

// Searches along an edge until the luma differs from `edge` by `change`. Returns the distance, and the difference
// there.
vec2 find_end(vec2 from, vec2 along, float edge, float change) {
    vec2 found = vec2(0.0);
    for (float stride = 1.0; stride < 6.0 && abs(found.y) < change; stride *= 1.35) {
        found.x += stride;
        found.y = luma_at(from + along * found.x) - edge;
    }
    return found;
}

// The offset across the edge at which to read the pixel. `around` holds the luma to the left, right, above and below.
vec2 shift_at(vec2 at, float here, vec4 around, float contrast) {
    vec4 corners =
        vec4(luma_at(at - 1.0), luma_at(at + vec2(1.0, -1.0)), luma_at(at + vec2(-1.0, 1.0)), luma_at(at + 1.0));
    vec3 down = abs(vec3(corners.xy + corners.zw - 2.0 * around.xy, around.z + around.w - 2.0 * here));
    vec3 sideways = abs(vec3(corners.xz + corners.yw - 2.0 * around.zw, around.x + around.y - 2.0 * here));
    bool is_horizontal = dot(down - sideways, vec3(1.0, 1.0, 2.0)) >= 0.0;
    vec2 sides = is_horizontal ? around.zw : around.xy;
    vec2 along = is_horizontal ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    bool first = abs(sides.x - here) >= abs(sides.y - here);
    float other = first ? sides.x : sides.y;
    float edge = sqrt(0.5 * (here * here + other * other));
    float change = 0.2 * abs(other - here);
    vec2 across = first ? -along.yx : along.yx;

    vec2 back = find_end(at + 0.5 * across, -along, edge, change);
    vec2 ahead = find_end(at + 0.5 * across, along, edge, change);
    vec2 nearer = back.x < ahead.x ? back : ahead;
    float by_step = (nearer.y < 0.0) != (here < edge) ? 0.5 - nearer.x / (back.x + ahead.x) : 0.0;
    float subpixel = smoothstep(0.0, 1.0, abs(dot(2.0 * around + corners, vec4(1.0 / 12.0)) - here) / contrast);
    return across * max(by_step, SUBPIXEL_BLUR * subpixel * subpixel);
}

vec3 smoothed_edge(vec2 at) {
    float here = luma_at(at);
    vec4 around = vec4(luma_at(at - vec2(1.0, 0.0)), luma_at(at + vec2(1.0, 0.0)), luma_at(at - vec2(0.0, 1.0)),
        luma_at(at + vec2(0.0, 1.0)));
    float most = max(max3(around.xyz), max(around.w, here));
    float contrast = most + max(max3(-around.xyz), max(-around.w, -here));
    if (contrast > max(LEAST_CONTRAST, RELATIVE_CONTRAST * most)) at += shift_at(at, here, around, contrast);
    return color_at(at);
}

// A Gaussian of 5 x 5 pixels, in 3 x 3 bilinear taps.
vec3 blurred(vec2 at, float sigma_px) {
    vec2 weights = exp(-vec2(0.5, 2.0) / (sigma_px * sigma_px));
    float aside = weights.x + weights.y;
    float reach = 1.0 + weights.y / aside;
    vec3 sum = vec3(0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) sum += (x == 0 ? 1.0 : aside) * (y == 0 ? 1.0 : aside) * color_at(at + reach * vec2(x, y));
    }
    return sum / ((1.0 + 2.0 * aside) * (1.0 + 2.0 * aside));
}

void main() {
    vec2 at = gl_FragCoord.xy / params.size_px * vec2(textureSize(picture, 0));
    vec2 around = textureLod(speckle, 0.5 * at / vec2(textureSize(speckle, 0)), 0.0).xy;
    float share = min(around.x / ALL_SPECKLE, 1.0);
    vec3 sum = vec3(0.0);
    if (share < 1.0) sum += (1.0 - share) * smoothed_edge(at);
    // The bounds keep the rounding of a very small share from mattering.
    if (share > 0.0) sum += share * blurred(at, clamp(around.y / around.x, 0.5, 1.0));
    color = encode_for_target(sum);
}
