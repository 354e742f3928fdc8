// The first pass of order-independent transparency (OIT) with per-pixel linked lists. One invocation shades one
// fragment of a blended surface, and adds it to its pixel's list. If the pool of fragments is full, it is blended at
// once instead, behind those that were listed, and the statistics count it.

#include "raster/hardware/pixel.glsl"
#include "shade/lighting/illuminate.glsl"

layout(early_fragment_tests) in;

// The head of each pixel's list: an index into `layers` plus 1, or 0 for an empty list.
layout(binding = AUTO) buffer Heads { uint heads[]; };
layout(binding = AUTO) writeonly buffer Layers { OitFragment layers[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

layout(location = 0) out vec4 overflow;

void main() {
    float alpha;
    Surface surface = surface_here(alpha);
    uint coverage = uint(clamp(alpha, 0.0, 1.0) * 255.0 + 0.5);
    if (coverage == 0u || gl_HelperInvocation) discard;
    surface.normal = safe_normalize(surface.normal);
    vec3 light = clamp_brightness(illuminate(surface, dot(world, view.forward)), 65408.0);
    uint slot = atomicAdd(totals.layers, 1u);
    overflow = vec4(light, 1.0) * alpha;
    if (slot >= layers.length()) return;
    uint pixel = uint(gl_FragCoord.y) * uint(view.size_px.x) + uint(gl_FragCoord.x);
    layers[slot] = OitFragment(
        pack_depth(gl_FragCoord.z) << 8 | coverage, pack_rgb9e5(light), atomicExchange(heads[pixel], slot + 1u));
    discard;
}
