#version 460
// The software rasteriser for the camera, on devices with 64-bit atomics. One atomic does the depth test and writes the
// visibility buffer.

#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "raster/software/camera.glsl"

layout(binding = AUTO) buffer VisibilityBuffer { uint64_t visibility_buffer[]; };

bool keep_nearer(uint pixel, uvec2 packed) {
    // A stale load can only let a hidden fragment through to the atomic.
    if (packed.y < uint(RELAXED_LOAD(visibility_buffer[pixel]) >> 32)) return false;
    atomicMax(visibility_buffer[pixel], packUint2x32(packed));
    return true;
}
