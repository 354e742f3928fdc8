// The 16 bits in which the software rasteriser keeps a shadow view's depth. Greater bits are nearer to the light.

#include "spec_constants.glsl"

// In perspective they are 4 bits of a float's exponent and 12 of its mantissa, so a step is at most 1 / 4,096 of the
// distance from the light. These are those bits of the least depth, 2 to the -16.
const int LEAST_DEPTH_BITS = 111 << 12;

uint pack_shadow_depth(float depth) {
    if (PERSPECTIVE) return uint(clamp((floatBitsToInt(depth) >> 11) - LEAST_DEPTH_BITS, 0, 65535));
    return uint(int(clamp(depth, 0.0, 1.0) * 65535.0 + 0.5));
}

float unpack_shadow_depth(uint bits) {
    return PERSPECTIVE ? intBitsToFloat(int(bits) + LEAST_DEPTH_BITS << 11) : float(int(bits)) / 65535.0;
}
