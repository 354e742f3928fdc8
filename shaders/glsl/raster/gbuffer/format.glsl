// The G-buffer's words. Beside depth it has:
//   albedo   the base colour in sRGB, and metallic
//   surface  the octahedral normal in 11 + 11 bits, roughness in 8, and the kind in 2
// and, when it is full:
//   motion   the pixels to where the surface was in the last frame
//   extra    emission in shared-exponent form; the character in 24 bits, and in 8 how much ambient light is blocked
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
    // Multiplied by the exposure.
    vec3 glow;
    // 1 where all ambient light arrives.
    float openness;
    uint kind;
};

uint pack_surface(Surface surface) {
    uvec2 direction = uvec2(encode_direction(surface.normal) * 1023.0 + 1023.5);
    return direction.x | direction.y << 11 | uint(surface.roughness * 255.0 + 0.5) << 22 | surface.kind << KIND_SHIFT;
}

uvec2 pack_extra(Surface surface, uint character) {
    return uvec2(pack_light(surface.glow), character << 8 | uint(255.5 - 255.0 * surface.openness));
}

vec3 surface_normal(uint packed) {
    return decode_direction(vec2(uvec2(packed, packed >> 11) & 2047u) / 1023.0 - 1.0);
}

Surface unpack_surface(vec4 albedo, uint packed, uvec2 extra) {
    return Surface(albedo.rgb, albedo.a, surface_normal(packed), float((packed >> 22) & 255u) / 255.0,
                   unpack_light(extra.x), 1.0 - float(extra.y & 255u) / 255.0, packed >> KIND_SHIFT);
}

#endif
