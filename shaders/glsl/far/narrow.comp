#version 460
// The far tier's rasteriser for devices without 64-bit atomics. It runs twice, with `argument` 0 for the top words and
// then 1 for the bottom words of the samples that won, and leaves exactly what the wide one does.

#include "far/raster.glsl"

layout(binding = 7) buffer Samples { uint samples[]; };

bool may_win(uint pixel, uint top) {
    return top >= samples[2u * pixel + 1u];
}

void write_sample(uint pixel, uvec2 packed) {
    if (params.argument == 0u) atomicMax(samples[2u * pixel + 1u], packed.y);
    else atomicMax(samples[2u * pixel], packed.x);
}
