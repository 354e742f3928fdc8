// The depth pyramid: the farthest depth in squares of 4, 16 and 64 pixels, level after level in one buffer.
#ifndef PYRAMID_GLSL
#define PYRAMID_GLSL

#include "common/view.glsl"

uint pyramid_shift(uint level) {
    return 2u + 2u * level;
}

uvec2 pyramid_size(uint level) {
    return ((uvec2(view.size_px) - 1u) >> pyramid_shift(level)) + 1u;
}

uint pyramid_offset(uint level) {
    uint offset = 0u;
    for (uint below = 0u; below + 1u < PYRAMID_LEVELS; below++) {
        if (below < level) offset += pyramid_size(below).x * pyramid_size(below).y;
    }
    return offset;
}

#endif
