#version 460
// The software rasteriser for the camera, on devices with 64-bit atomics. One atomic does the depth test and writes the
// visibility buffer.

#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "raster/software/camera.glsl"

layout(binding = AUTO) buffer VisibilityBuffer { uint64_t visibility_buffer[]; };

void keep_nearer(uint pixel, uvec2 packed) {
    // A load first would spare hidden fragments the atomic, but make every wave wait for memory at every fragment.
    atomicMax(visibility_buffer[pixel], packUint2x32(packed));
}
