// Clustered lights, stored as z-bins and screen tiles. There is a bin for each slice of depth, and then one for each
// tile. A bin has a bit for every light in view, so it cannot overflow, and the lights of a cluster are those that both
// its tile and its slice have. Each bin starts with a summary, which has a bit for each of its words that is not 0.
//
// A kernel that writes the bins defines `BINS` as nothing before it includes this file.
#ifndef BINS_GLSL
#define BINS_GLSL

#include "common/view.glsl"

#ifndef BINS
#define BINS readonly
#endif

layout(binding = AUTO) BINS buffer Bins { uint bins[]; };

uint summary_words() {
    return div_ceil(bins[BINS_WORDS], 32u);
}

uint bin_at(uint number) {
    return BINS_START + number * (summary_words() + bins[BINS_WORDS]);
}

// The slice of a linear depth. There are 32 slices to an octave, from a quarter of a metre.
uint slice_at(float z) {
    return uint(clamp(32.0 * log2(max(4.0 * z, 1.0)), 0.0, float(LIGHT_SLICES - 1u)));
}

// A tile's side is a power of two.
uvec2 tile_at(vec2 pixel) {
    return uvec2(pixel) >> findLSB(bins[BINS_TILE_PX]);
}

uint tile_bin(uvec2 tile) {
    return bin_at(LIGHT_SLICES + tile.y * (tile_at(view.size_px - 1.0).x + 1u) + tile.x);
}

// Where the last bin ends.
uint bins_end() {
    return tile_bin(tile_at(view.size_px - 1.0) + uvec2(1u, 0u));
}

#endif
