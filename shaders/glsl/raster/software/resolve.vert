#version 460
// Six invocations cover one tile of the screen with a quad. The quad is degenerate if the visibility buffer has no
// pixel of this resolve draw in the tile.

#include "raster/software/visibility_buffer.glsl"

layout(push_constant) uniform Push { ResolveParams params; };
layout(binding = AUTO) readonly buffer Tiles { uint tiles[]; };

void main() {
    const uvec2 CORNERS[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    uint tile = uint(gl_VertexIndex) / 6u;
    uint side = uint((tiles[tile] & (params.resolve == NONE ? ~0u : tile_bit_of(params.resolve))) != 0u);
    uvec2 corner = uvec2(tile % tiles_across(), tile / tiles_across()) + CORNERS[gl_VertexIndex % 6] * side;
    gl_Position = vec4(min(vec2(corner * SOFTWARE_TILE_PX) / view.size_px, 1.0) * 2.0 - 1.0, 0.0, 1.0);
}
