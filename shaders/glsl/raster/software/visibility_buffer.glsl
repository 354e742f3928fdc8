// The software rasteriser's sample buffer: 64 bits a pixel, of which the largest number is the nearest surface. From the top, they
// are the depth in 24, the character in 24 and the triangle in 16. It is 0 where nothing was drawn.
#ifndef VISIBILITY_BUFFER_GLSL
#define VISIBILITY_BUFFER_GLSL

#include "common/view.glsl"

uint pixel_index(uvec2 pixel) {
    return pixel.y * uint(view.size_px.x) + pixel.x;
}

uint tiles_across() {
    return div_ceil(uint(view.size_px.x), SOFTWARE_TILE_PX);
}

uvec2 pack_sample(float depth, uint character, uint triangle) {
    return uvec2(character << SOFTWARE_TRIANGLE_BITS | triangle, pack_depth(depth) << 8 | character >> 16);
}

float sample_depth(uint top) {
    return unpack_depth(top >> 8);
}

uint sample_character(uvec2 packed) {
    return (packed.y & 0xffu) << 16 | packed.x >> SOFTWARE_TRIANGLE_BITS;
}

uint sample_triangle(uint bottom) {
    return bottom & (1u << SOFTWARE_TRIANGLE_BITS) - 1u;
}

#endif
