#version 460
// The software rasteriser for the camera, on devices without 64-bit atomics. It runs twice: first for the top word of
// each pixel of the visibility buffer, and then for the bottom word of the fragments that won. The result is exactly
// that of `camera_64.comp`.

#include "raster/software/camera.glsl"

layout(binding = AUTO) buffer VisibilityBuffer { uint visibility_buffer[]; };

void keep_nearer(uint pixel, uvec2 packed) {
    if (params.argument == 1u) atomicMax(visibility_buffer[2u * pixel + 1u], packed.y);
    else if (packed.y == RELAXED_LOAD(visibility_buffer[2u * pixel + 1u])) atomicMax(visibility_buffer[2u * pixel], packed.x);
}
