// One invocation writes one pixel of the terrain into the G-buffer.

#include "raster/ground/paint.glsl"

layout(push_constant) uniform Push { TerrainParams params; };

layout(location = 0) in vec3 world;
layout(location = 1) in vec3 normal;

void main() {
    write_ground(params.color, params.grid_m, world, normal);
}
