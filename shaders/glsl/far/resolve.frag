#version 460
// One invocation moves one pixel of the far tier into the G-buffer, where it is tested and lit like any other.

#include "common/material.glsl"
#include "far/samples.glsl"

layout(binding = 2) readonly buffer Samples { uvec2 samples[]; };

layout(location = 0) out vec4 albedo;
layout(location = 1) out uint surface;

void main() {
    // Helper invocations can lie past the edge.
    uvec2 pixel = uvec2(min(gl_FragCoord.xy, view.size_px - 0.5));
    uvec2 packed = samples[pixel.y * uint(view.size_px.x) + pixel.x];
    if (packed.y == 0u) discard;
    vec2 material = sample_material(packed);
    gl_FragDepth = sample_depth(packed);
    albedo = vec4(sample_color(packed), material.x);
    surface = pack_surface(sample_normal(packed), material.y, (packed.y & 1u) != 0u ? KIND_UNLIT : KIND_CHARACTER);
}
