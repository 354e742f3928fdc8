// One invocation writes one pixel of the flat ground into the G-buffer.

#include "raster/ground/ray.glsl"
#include "raster/ground/paint.glsl"

void main() {
    vec2 z = z_of_ground(gl_FragCoord.xy);
    vec3 world = world_from_view(point_at(gl_FragCoord.xy, z.x / max(z.y, 1e-9)));
    write_ground(params.color, params.grid_m, world, vec3(0.0, 1.0, 0.0));
    // It reaches a pixel under the terrain's rim, so that no crack shows.
    vec2 inside = min(world.xz - params.hole.xy, params.hole.zw - world.xz) - fwidth(world.xz);
    if (HOLE && min(inside.x, inside.y) > 0.0) discard;
}
