// Packed number formats. CPU references: asset/prepare/packing.rs and rgb9e5.rs.
#ifndef PACKING_GLSL
#define PACKING_GLSL

#include "common/math.glsl"

// Three mantissas of 9 bits and one exponent, as VK_FORMAT_E5B9G9R9_UFLOAT_PACK32.
uint pack_rgb9e5(vec3 light) {
    light = clamp_brightness(light, 65408.0);
    // The margin takes the next exponent where the largest mantissa would round up to 512.
    uint exponent = max(floatBitsToUint(max3(light) * (512.0 / 511.4)) >> 23, 111u) - 111u;
    uvec3 bits = uvec3(ivec3(light * uintBitsToFloat(151u - exponent << 23) + 0.5));
    return bits.r | bits.g << 9 | bits.b << 18 | exponent << 27;
}

vec3 unpack_rgb9e5(uint packed) {
    return vec3(ivec3(uvec3(packed) >> uvec3(0, 9, 18) & 511u)) * uintBitsToFloat((packed >> 27) + 103u << 23);
}

// An octahedral direction, like a normal. The lowest bit says that the bitangent is flipped, and bit 16 is always set,
// so that 0 can mean no tangent.
uint pack_tangent(vec4 tangent) {
    return packSnorm2x16(encode_direction(tangent.xyz)) & ~1u | 0x10000u | uint(tangent.w < 0.0);
}

vec4 unpack_tangent(uint packed) {
    return packed == 0u ? vec4(0.0) : vec4(unpack_normal(packed), (packed & 1u) == 0u ? 1.0 : -1.0);
}

// Three signed 10-bit numbers, from -1 to 1.
vec3 unpack_snorm10(uint packed) {
    return vec3(ivec3(uvec3(packed) << uvec3(22, 12, 2)) >> 22) / 511.0;
}

#endif
