// The far tier's sample buffer: two words a pixel, of which the largest 64-bit number is the nearest surface.
//   y: depth in 24 bits, roughness in 4, metallic in 3, unlit in 1
//   x: the square roots of red, green and blue in 7 + 7 + 6 bits, and the octahedral normal in 6 + 6
#ifndef SAMPLES_GLSL
#define SAMPLES_GLSL

#include "common/view.glsl"

const vec3 COLOR_STEPS = vec3(127.0, 127.0, 63.0);

uint tiles_across() {
    return div_ceil(uint(view.size_px.x), FAR_TILE_PX);
}

// Depth is at most 1, so the top two bits of its float are 0.
uint pack_sample_depth(float depth) {
    return (floatBitsToUint(depth) << 2) & 0xffffff00u;
}

float sample_depth(uvec2 packed) {
    return uintBitsToFloat((packed.y & 0xffffff00u | 0x80u) >> 2);
}

// `surface` is metallic and roughness.
uint pack_sample_material(vec2 surface, bool unlit) {
    return uint(surface.y * 15.0 + 0.5) << 4 | uint(surface.x * 7.0 + 0.5) << 1 | uint(unlit);
}

vec2 sample_material(uvec2 packed) {
    return vec2(packed.y >> 1 & 7u, packed.y >> 4 & 15u) / vec2(7.0, 15.0);
}

uint pack_sample_shading(vec3 color, vec3 normal) {
    uvec3 c = uvec3(sqrt(clamp(color, 0.0, 1.0)) * COLOR_STEPS + 0.5);
    uvec2 n = uvec2(encode_direction(normal) * 31.0 + 31.5);
    return c.r << 25 | c.g << 18 | c.b << 12 | n.x << 6 | n.y;
}

vec3 sample_color(uvec2 packed) {
    vec3 root = vec3(packed.x >> 25, packed.x >> 18 & 127u, packed.x >> 12 & 63u) / COLOR_STEPS;
    return root * root;
}

vec3 sample_normal(uvec2 packed) {
    return decode_direction(vec2(packed.x >> 6 & 63u, packed.x & 63u) / 31.0 - 1.0);
}

#endif
