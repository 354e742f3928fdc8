#version 460
// The far tier's rasteriser for devices with 64-bit atomics.

#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "far/raster.glsl"

layout(binding = 7) buffer Samples { uint64_t samples[]; };

// A stale read can only let a hidden sample through to the atomic.
bool may_win(uint pixel, uint top) {
    return top >= uint(samples[pixel] >> 32);
}

void write_sample(uint pixel, uvec2 packed) {
    atomicMax(samples[pixel], packUint2x32(packed));
}
