// Percentage-closer filtering (PCF) of a shadow map.
#ifndef PCF_GLSL
#define PCF_GLSL

#extension GL_EXT_texture_shadow_lod : require

#include "spec_constants.glsl"

float lit_at(sampler2DArrayShadow map, vec2 texel, vec2 size, float layer, float depth) {
    return textureLod(map, vec4(texel / size, layer, depth), 0.0);
}

// The share of a kernel 3 or 5 texels wide in which `depth` is the greater. Either slides smoothly, and evens out the 2 x 2
// dither of blended casters.
float pcf(sampler2DArrayShadow map, vec2 texel, vec2 size, float layer, float depth) {
    float lit = 0.0;
    if (!SOFT_SHADOWS) {
        for (int i = 0; i < 4; i++) lit += lit_at(map, texel + vec2(i & 1, i >> 1) - 0.5, size, layer, depth);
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
            lit += weights[x].x * weights[y].y * lit_at(map, first + vec2(places[x].x, places[y].y), size, layer, depth);
        }
    }
    return lit / 64.0;
}

// The normal offset, in texels, that avoids shadow acne. It covers the filter's reach along a surface that is slanted
// against the map's axis, which in perspective is not the way to the light.
float acne_free_offset(vec3 normal, vec3 axis) {
    float facing = dot(normal, axis);
    return 0.3 + (SOFT_SHADOWS ? 2.9 : 1.7) * sqrt(max(1.0 - facing * facing, 0.0));
}

#endif
