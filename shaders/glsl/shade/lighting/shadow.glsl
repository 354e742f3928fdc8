// Looks shadows up in the atlas: percentage-closer filtering (PCF) of any shadow view, and the choice among the sun's
// cascaded shadow maps.

#include "spec_constants.glsl"
#include "common/view.glsl"

layout(binding = AUTO) uniform sampler2DArrayShadow shadow_atlas;

float lit_at(vec2 texel, float size, float layer, float depth) {
    return textureGrad(shadow_atlas, vec4(texel / size, layer, depth), vec2(0.0), vec2(0.0));
}

// A PCF kernel 3 or 5 texels wide. Either slides smoothly, and evens out the 2 x 2 dither of blended casters.
float pcf(vec2 texel, float size, float layer, float depth) {
    float lit = 0.0;
    if (!SOFT_SHADOWS) {
        for (int i = 0; i < 4; i++) lit += lit_at(texel + vec2(i & 1, i >> 1) - 0.5, size, layer, depth);
        return 0.25 * lit;
    }
    // The texels' weights are those of 1, 3, 3, 1 convolved with a tent. Each tap takes two of them.
    vec2 first = floor(texel);
    vec2 t = texel - first;
    vec2 w0 = 1.0 - t;
    vec2 w1 = 3.0 - 2.0 * t;
    vec2 w2 = vec2(3.0);
    vec2 w3 = 1.0 + 2.0 * t;
    vec2 w4 = t;
    vec2 weights[3] = {w0 + w1, w2 + w3, w4};
    vec2 places[3] = {-1.5 + w1 / weights[0], 0.5 + w3 / weights[1], vec2(2.5)};
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            lit += weights[x].x * weights[y].y * lit_at(first + vec2(places[x].x, places[y].y), size, layer, depth);
        }
    }
    return lit / 64.0;
}

// The share of the light that reaches a point, given in a shadow view's normalised device coordinates.
float shadow_in_view(ShadowView shadow_view, vec3 ndc) {
    // The filter must not reach into a neighbouring rectangle.
    const float FILTER_TEXELS = 3.0;
    vec2 texel =
        clamp((0.5 + 0.5 * ndc.xy) * shadow_view.size_px, vec2(FILTER_TEXELS), shadow_view.size_px - FILTER_TEXELS);
    return pcf(shadow_view.origin_px + texel, shadow_view.page_px, shadow_view.page, ndc.z);
}

// The share of the sun's light that reaches a surface at the forward distance `z`.
float sun_shadow(vec3 world, float z, vec3 normal) {
    float end = view.shadow_views[CASCADES - 1u].far_m;
    if (z >= end) return 1.0;
    // Selected, not indexed: a uniform array is slow to read at an index that varies.
    ShadowView cascade = view.shadow_views[0];
    for (uint c = 1u; c < CASCADES; c++) {
        if (z > view.shadow_views[c].near_m) cascade = view.shadow_views[c];
    }
    // A normal offset avoids shadow acne. It covers the filter's reach along a slanted surface.
    float facing = dot(normal, -view.sun_direction);
    float reach = SOFT_SHADOWS ? 2.9 : 1.7;
    vec3 offset = normal * (0.3 + reach * sqrt(max(1.0 - facing * facing, 0.0))) - view.sun_direction * 0.6;
    vec3 ndc = vec4(world + offset * cascade.texel_m, 1.0) * mat3x4(cascade.rows[0], cascade.rows[1], cascade.rows[2]);
    return mix(shadow_in_view(cascade, ndc), 1.0, smoothstep(0.9 * end, end, z));
}
