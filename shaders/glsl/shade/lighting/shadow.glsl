// Looks shadows up in the atlas, and chooses among the sun's cascaded shadow maps.

#include "common/view.glsl"
#include "shade/lighting/host_shadows.glsl"
#include "shade/lighting/light_shadows.glsl"

layout(binding = AUTO) uniform sampler2DArrayShadow shadow_atlas;

// The share of the light that reaches a point, given in a shadow view's normalised device coordinates.
float shadow_in_view(ShadowView shadow_view, vec3 ndc) {
    // The filter must not reach into a neighbouring rectangle.
    const float FILTER_TEXELS = 3.0;
    vec2 texel =
        clamp((0.5 + 0.5 * ndc.xy) * shadow_view.size_px, vec2(FILTER_TEXELS), shadow_view.size_px - FILTER_TEXELS);
    return pcf(shadow_atlas, shadow_view.origin_px + texel, vec2(shadow_view.page_px), shadow_view.page, ndc.z);
}

float cascaded_shadow(vec3 world, float z, vec3 normal) {
    float end = view.shadow_views[CASCADES - 1u].far_m;
    if (z >= end) return 1.0;
    // Selected, not indexed: a uniform array is slow to read at an index that varies.
    ShadowView cascade = view.shadow_views[0];
    for (uint c = 1u; c < CASCADES; c++) {
        if (z > view.shadow_views[c].near_m) cascade = view.shadow_views[c];
    }
    vec3 offset = normal * acne_free_offset(normal, -view.sun_direction) - view.sun_direction * 0.6;
    vec3 ndc = vec4(world + offset * cascade.texel_m, 1.0) * mat3x4(cascade.rows[0], cascade.rows[1], cascade.rows[2]);
    return mix(shadow_in_view(cascade, ndc), 1.0, smoothstep(0.9 * end, end, z));
}

// The share of the sun's light that reaches a surface at the forward distance `z`.
float sun_shadow(vec3 world, float z, vec3 normal) {
    if (SHADOWS) return cascaded_shadow(world, z, normal);
    return HOST_SHADOWS ? host_shadow(0u, host.sun_map_count, world, normal, -view.sun_direction) : 1.0;
}
