// Reads the whole G-buffer.

#include "raster/gbuffer/read_surface.glsl"

layout(binding = AUTO) uniform sampler2D motion;

// The background has no stored motion vector. It moves only when a perspective camera turns.
vec2 read_motion(ivec2 pixel, bool is_background) {
    if (!is_background) return texelFetch(motion, pixel, 0).xy;
    vec3 way = world_from_view(ray_through(vec2(pixel) + 0.5));
    return is_orthographic() ? vec2(0.0) : motion_vector(way, way, 0.0);
}
