#version 460
// The camera's rasteriser for devices without 64-bit atomics. It runs for the top words of all samples, and then for the
// bottom words of those that won, and leaves exactly what the wide one does.

#include "raster/software/camera.glsl"

layout(binding = AUTO) buffer VisibilityBuffer { uint visibility_buffer[]; };

bool keep_nearer(uint pixel, uvec2 packed) {
    if (packed.y < visibility_buffer[2u * pixel + 1u]) return false;
    atomicMax(visibility_buffer[2u * pixel + params.word], params.word == 1u ? packed.y : packed.x);
    return true;
}
