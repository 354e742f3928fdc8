#version 460
// One invocation looks up the outline of the character that one pixel of the G-buffer shows, and flags its tile if it has one.

#include "raster/gbuffer/read.glsl"

layout(binding = AUTO) readonly buffer Outlines { uint outlines[]; };
layout(binding = AUTO) writeonly buffer Tiles { uint tiles[]; };

// As in `outlines`: see rules.glsl.
layout(location = 0) out uint seed;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    seed = 0u;
    if (texelFetch(surfaces, pixel, 0).r >> KIND_SHIFT >= KIND_CHARACTER) seed = outlines[texelFetch(extra, pixel, 0).y >> 8];
    uvec2 tile = uvec2(pixel) / OUTLINE_TILE_PX;
    if (seed != 0u) tiles[tile.y * div_ceil(uint(view.size_px.x), OUTLINE_TILE_PX) + tile.x] = 1u;
}
