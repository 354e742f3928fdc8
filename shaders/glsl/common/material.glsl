// A vertex's material, and the G-buffer that it ends up in.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "layout.glsl"
#include "common/math.glsl"

vec3 unpack_tint(uint tint) {
    vec3 root = vec3((uvec3(tint) >> uvec3(0, 10, 20)) & 1023u) / 1023.0;
    return root * root;
}

// Linear RGBA.
vec4 tinted_color(VertexAttributes attributes, vec3 tint) {
    vec4 color = unpackUnorm4x8(attributes.color);
    return vec4(color.rgb * color.rgb * mix(vec3(1.0), tint, unpackUnorm4x8(attributes.surface).z), color.a);
}

// The G-buffer has two targets. One is sRGB: the base colour, with metallic in alpha. The other is this word: the
// octahedral normal in 11 + 11 bits, roughness in 8, and the kind in 2.
uint pack_surface(vec3 normal, float roughness, uint kind) {
    uvec2 direction = uvec2(encode_direction(normal) * 1023.0 + 1023.5);
    return direction.x | direction.y << 11 | uint(roughness * 255.0 + 0.5) << 22 | kind << KIND_SHIFT;
}

vec3 surface_normal(uint surface) {
    return decode_direction(vec2(uvec2(surface, surface >> 11) & 2047u) / 1023.0 - 1.0);
}

float surface_roughness(uint surface) {
    return float((surface >> 22) & 255u) / 255.0;
}

#endif
