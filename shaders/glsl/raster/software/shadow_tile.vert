#version 460
// Six invocations cover one of the tiles that `shadow.comp` has listed with a quad.

#include "layout.glsl"

layout(push_constant) uniform Push { ShadowTileParams params; };
layout(binding = AUTO) readonly buffer Tiles { uint tiles[]; };

void main() {
    const uvec2 CORNERS[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    uint tile = tiles[gl_VertexIndex / 6];
    uvec2 corner = (uvec2(tile & 0xffffu, tile >> 16) + CORNERS[gl_VertexIndex % 6]) * SHADOW_TILE_TEXELS;
    gl_Position = vec4(min(vec2(corner) / vec2(params.size), 1.0) * 2.0 - 1.0, 0.0, 1.0);
}
