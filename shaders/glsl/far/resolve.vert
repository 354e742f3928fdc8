#version 460
// Six invocations cover one tile of the screen, or nothing if no far character touches it.

#include "far/samples.glsl"

layout(binding = 1) readonly buffer FarTiles { uint far_tiles[]; };

void main() {
    const uvec2 CORNERS[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    uint tile = uint(gl_VertexIndex) / 6u;
    uvec2 corner = uvec2(tile % tiles_across(), tile / tiles_across()) + CORNERS[gl_VertexIndex % 6] * far_tiles[tile];
    gl_Position = vec4(min(vec2(corner * FAR_TILE_PX) / view.size_px, 1.0) * 2.0 - 1.0, 0.0, 1.0);
}
