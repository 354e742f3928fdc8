#version 460
// The camera's rasteriser for devices with 64-bit atomics.

#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "far/camera.glsl"

layout(binding = 6) buffer Samples { uint64_t samples[]; };

bool keep_nearer(uint pixel, uvec2 packed) {
    // A stale read can only let a hidden sample through to the atomic.
    if (packed.y < uint(samples[pixel] >> 32)) return false;
    atomicMax(samples[pixel], packUint2x32(packed));
    return true;
}
