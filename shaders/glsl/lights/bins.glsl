// The lights' bins: one for each slice of depth, and then for each tile of the screen. A bin has a bit for every light in
// view, so it cannot overflow, and a pixel's lights are those that both its tile and its slice have. Before those words
// comes a bit for each of them that is not 0.
#ifndef BINS_GLSL
#define BINS_GLSL

#include "common/view.glsl"

uint summary_words() {
    return div_ceil(view.light_words, 32u);
}

uint bin_at(uint number) {
    return number * (summary_words() + view.light_words);
}

// 32 to an octave, from a quarter of a metre.
uint slice_at(float z) {
    return uint(clamp(32.0 * log2(max(4.0 * z, 1.0)), 0.0, float(LIGHT_SLICES - 1u)));
}

uint tile_bin(uvec2 tile) {
    return bin_at(LIGHT_SLICES + tile.y * div_ceil(uint(view.size_px.x), LIGHT_TILE_PX) + tile.x);
}

#endif
