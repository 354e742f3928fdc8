// The ground's material.

#include "raster/gbuffer/write.glsl"

// The share of the pixel that grid lines cover. Lines thinner than a pixel fade to their mean.
float grid_lines(vec2 from_eye, float grid_m) {
    const float WIDTH = 0.02;
    vec2 cell = (from_eye + mod(view.eye.xz, grid_m)) / grid_m;
    vec2 pixel = max(fwidth(cell), 1e-6);
    vec2 from = cell - 0.5 * pixel;
    vec2 to = cell + 0.5 * pixel;
    vec2 covered = ((floor(to) - floor(from)) * WIDTH + min(fract(to), WIDTH) - min(fract(from), WIDTH)) / pixel;
    return covered.x + covered.y - covered.x * covered.y;
}

void write_ground(vec3 color, float grid_m, vec3 world, vec3 normal) {
    if (GRID) color *= 1.0 - 0.3 * grid_lines(world.xz, grid_m);
    write_gbuffer(Surface(color, 0.0, normal, 0.9, vec3(0.0), 1.0, KIND_GROUND), 0u, world, world);
}
