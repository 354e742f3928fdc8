// The visibility buffer that the software rasteriser writes. A pixel has 64 bits: from the top, the depth in 24, the
// character's slot in 24 and the triangle in 16. So the largest number is the nearest surface, and 0 means that nothing
// was drawn.
#ifndef VISIBILITY_BUFFER_GLSL
#define VISIBILITY_BUFFER_GLSL

#include "common/view.glsl"

uint pixel_index(uvec2 pixel) {
    return pixel.y * uint(view.size_px.x) + pixel.x;
}

uint tiles_across() {
    return div_ceil(uint(view.size_px.x), SOFTWARE_TILE_PX);
}

// The draw that resolves a model's triangles of one set of textures, on a device without descriptor indexing. Draw 0
// takes the triangles without textures, of all models.
uint resolve_of(ModelInfo model, uint texture_set) {
    return texture_set == 0u ? 0u : model.first_resolve + texture_set;
}

// A tile has a bit for each resolve draw, modulo 32, that may have pixels in it.
uint tile_bit_of(uint resolve) {
    return 1u << resolve % 32u;
}

uvec2 pack_visibility(float depth, uint character, uint triangle) {
    return uvec2(character << SOFTWARE_TRIANGLE_BITS | triangle, pack_depth(depth) << 8 | character >> 16);
}

float visibility_depth(uint top) {
    return unpack_depth(top >> 8);
}

uint visibility_character(uvec2 packed) {
    return (packed.y & 0xffu) << 16 | packed.x >> SOFTWARE_TRIANGLE_BITS;
}

uint visibility_triangle(uint bottom) {
    return bottom & (1u << SOFTWARE_TRIANGLE_BITS) - 1u;
}

#endif
