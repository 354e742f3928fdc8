#version 460
// The second pass of order-independent transparency (OIT). One invocation sorts one pixel's list of fragments by depth,
// and blends them over the picture. Those behind the nearest MAX_SORTED are tail-blended: they keep their combined
// coverage, and their colours are averaged.

#include "common/packing.glsl"
#include "common/view.glsl"

layout(binding = AUTO) readonly buffer Heads { uint heads[]; };
layout(binding = AUTO) readonly buffer Layers { OitFragment layers[]; };

layout(location = 0) out vec4 color;

const uint MAX_SORTED = 16u;

float alpha_of(uvec2 layer) {
    return float(layer.x & 255u) / 255.0;
}

// Ties go by colour, since the order of a list is not fixed.
bool is_nearer(uvec2 a, uvec2 b) {
    return a.x > b.x || (a.x == b.x && a.y > b.y);
}

void main() {
    // Helper invocations run beyond the edge of a picture of odd size.
    uvec2 pixel = uvec2(min(gl_FragCoord.xy, view.size_px - 0.5));
    uint next = heads[pixel.y * uint(view.size_px.x) + pixel.x];
    uint count = 0u;
    if (next == 0u) discard;
    // An insertion sort keeps the nearest fragments, nearest first.
    uvec2 sorted[MAX_SORTED];
    vec4 tail = vec4(0.0);
    float transmittance = 1.0;
    for (; next != 0u; next = layers[next - 1u].next) {
        uvec2 held = uvec2(layers[next - 1u].key, layers[next - 1u].light);
        for (uint i = 0u; i < count; i++) {
            uvec2 other = sorted[i];
            if (!is_nearer(held, other)) continue;
            sorted[i] = held;
            held = other;
        }
        if (count < MAX_SORTED) {
            sorted[count++] = held;
        } else {
            tail += vec4(unpack_rgb9e5(held.y), 1.0) * alpha_of(held);
            transmittance *= 1.0 - alpha_of(held);
        }
    }
    color = tail * ((1.0 - transmittance) / max(tail.a, 1e-9));
    for (uint i = count; i > 0u; i--) {
        color = mix(color, vec4(unpack_rgb9e5(sorted[i - 1u].y), 1.0), alpha_of(sorted[i - 1u]));
    }
}
