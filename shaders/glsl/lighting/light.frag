#version 460
// One invocation lights one pixel of the G-buffer.

#include "common/material.glsl"
#include "lighting/brdf.glsl"
#include "lighting/tone.glsl"

// Nothing is drawn after lighting, so it writes the target itself.
layout(constant_id = 1) const bool TONE_MAP = false;
layout(constant_id = 2) const bool SHADOWS = false;

layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform usampler2D surface;
layout(binding = 3) uniform sampler2D depth;
layout(binding = 4) uniform sampler2DArrayShadow shadow_maps;

layout(location = 0) out vec4 color;

float sunlit_share(vec3 world, float distance, vec3 normal) {
    // Selected, not indexed: a uniform array is slow to read at an index that varies.
    Cascade cascade = view.cascades[0];
    float layer = 0.0;
    for (uint c = 1u; c < CASCADES; c++) {
        if (distance > view.cascades[c].near_m) {
            cascade = view.cascades[c];
            layer = float(c);
        }
    }
    // Looking from just off the surface avoids acne. The offset covers the filter's reach along a slanted surface.
    float facing = dot(normal, -view.sun_direction);
    vec3 offset = normal * (0.3 + 1.7 * sqrt(max(1.0 - facing * facing, 0.0))) - view.sun_direction * 0.6;
    vec4 p = vec4(world + offset * cascade.texel_m, 1.0);
    vec3 clip = p * mat3x4(cascade.rows[0], cascade.rows[1], cascade.rows[2]);
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 uv = 0.5 + 0.5 * clip.xy + (vec2(i & 1, i >> 1) - 0.5) / cascade.size;
        lit += textureGrad(shadow_maps, vec4(uv, layer, clip.z), vec2(0.0), vec2(0.0));
    }
    float end = view.cascades[CASCADES - 1u].far_m;
    return mix(0.25 * lit, 1.0, smoothstep(0.95 * end, end, distance));
}

vec3 light_surface(ivec2 pixel, uint packed) {
    vec4 base = texelFetch(albedo, pixel, 0);
    vec3 ray = world_from_view(vec3(slope_from_pixel(gl_FragCoord.xy), 1.0));
    vec3 normal = surface_normal(packed), to_eye = -normalize(ray);
    Material material = material_of(base.rgb, base.a, surface_roughness(packed));
    vec3 sun = view.sun_light.rgb * reflect_direct(material, normal, to_eye, -view.sun_direction);
    if (SHADOWS && dot(normal, view.sun_direction) < 0.0) {
        float distance = view.near_m / texelFetch(depth, pixel, 0).r;
        sun *= sunlit_share(ray * distance, distance, normal);
    }
    vec3 ambient = reflect_ambient(material, normal, to_eye, view.ambient_below.rgb, view.ambient_above.rgb);
    return packed >> KIND_SHIFT == KIND_UNLIT ? base.rgb : sun + ambient;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint packed = texelFetch(surface, pixel, 0).r;
    vec3 light = view.background.rgb;
    if (packed >> KIND_SHIFT != KIND_BACKGROUND) light = light_surface(pixel, packed);
    color = TONE_MAP ? display(light) : vec4(min(light, 65504.0), 1.0);
}
