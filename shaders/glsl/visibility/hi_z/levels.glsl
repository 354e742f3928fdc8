// The layout of the Hi-Z (hierarchical depth) pyramid. Its levels hold the farthest depth in squares of 4, 16 and 64
// pixels, one level after another in one buffer.
#ifndef HI_Z_LEVELS_GLSL
#define HI_Z_LEVELS_GLSL

#include "common/view.glsl"

uint hi_z_shift(uint level) {
    return 2u + 2u * level;
}

uvec2 hi_z_size(uint level) {
    return ((uvec2(view.size_px) - 1u) >> hi_z_shift(level)) + 1u;
}

uint hi_z_offset(uint level) {
    uint offset = 0u;
    for (uint below = 0u; below + 1u < HI_Z_LEVELS; below++) {
        if (below < level) offset += hi_z_size(below).x * hi_z_size(below).y;
    }
    return offset;
}

#endif
