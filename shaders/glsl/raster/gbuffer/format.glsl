// The layout of the G-buffer. Besides depth, it has these targets:
//   albedo   the base colour in sRGB, and metallic
//   surface  the octahedral normal in 11 + 11 bits, roughness in 8, and the kind in 2
// A full G-buffer also has:
//   motion   the motion vector, in pixels, to where the surface was in the previous frame
//   extra    emission as RGB9E5; then the character's slot in 24 bits and the material's occlusion in 8
#ifndef GBUFFER_GLSL
#define GBUFFER_GLSL

#include "layout.glsl"
#include "common/packing.glsl"

// All that lighting needs of a point.
struct Surface {
    vec3 base;
    float metallic;
    vec3 normal;
    float roughness;
    // Already multiplied by the exposure.
    vec3 emission;
    // Ambient occlusion: 1 where all ambient light arrives, and 0 where none does.
    float ambient_visibility;
    uint kind;
};

uint pack_surface(Surface surface) {
    uvec2 direction = uvec2(encode_direction(surface.normal) * 1023.0 + 1023.5);
    return direction.x | direction.y << 11 | uint(surface.roughness * 255.0 + 0.5) << 22 | surface.kind << KIND_SHIFT;
}

uvec2 pack_extra(Surface surface, uint character) {
    return uvec2(pack_rgb9e5(surface.emission), character << 8 | uint(255.5 - 255.0 * surface.ambient_visibility));
}

vec3 surface_normal(uint packed) {
    return decode_direction(vec2(uvec2(packed, packed >> 11) & 2047u) / 1023.0 - 1.0);
}

Surface unpack_surface(vec4 albedo, uint packed, uvec2 extra) {
    return Surface(albedo.rgb, albedo.a, surface_normal(packed), float((packed >> 22) & 255u) / 255.0,
                   unpack_rgb9e5(extra.x), 1.0 - float(extra.y & 255u) / 255.0, packed >> KIND_SHIFT);
}

#endif
