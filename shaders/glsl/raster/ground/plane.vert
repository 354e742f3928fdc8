#version 460
// One invocation places one corner of the fan that covers the flat ground on screen, where its depth is linear.

#include "raster/ground/ray.glsl"

void main() {
    int within = gl_VertexIndex % 3;
    vec2 corner = params.outline[within == 0 ? 0 : gl_VertexIndex / 3 + within];
    vec2 z = z_of_ground((0.5 + 0.5 * corner) * view.size_px);
    gl_Position = vec4(corner, dot(view.depth_line, z) / dot(view.lens, z), 1.0);
}
