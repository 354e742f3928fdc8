#version 460
// One invocation writes one pixel of the ground into the G-buffer.

#include "common/material.glsl"
#include "common/view.glsl"

layout(constant_id = 0) const bool GRID = false;

layout(push_constant) uniform Push { GroundParams params; };

layout(location = 0) out vec4 albedo;
layout(location = 1) out uint surface;

// The share of the pixel that grid lines cover. Lines thinner than a pixel fade to their mean.
float grid_lines(vec2 from_eye) {
    const float WIDTH = 0.02;
    vec2 cell = (from_eye + mod(view.eye.xz, params.grid_m)) / params.grid_m;
    vec2 pixel = max(fwidth(cell), 1e-6), from = cell - 0.5 * pixel, to = cell + 0.5 * pixel;
    vec2 covered = ((floor(to) - floor(from)) * WIDTH + min(fract(to), WIDTH) - min(fract(from), WIDTH)) / pixel;
    return covered.x + covered.y - covered.x * covered.y;
}

void main() {
    vec3 ray = world_from_view(vec3(slope_from_pixel(gl_FragCoord.xy), 1.0));
    vec2 from_eye = ray.xz * (view.eye.y / max(-ray.y, 1e-9));
    albedo = vec4(GRID ? params.color * (1.0 - 0.3 * grid_lines(from_eye)) : params.color, 0.0);
    surface = pack_surface(vec3(0.0, 1.0, 0.0), 0.9, KIND_GROUND);
}
