#version 460
// Light binning. One workgroup sets one light's bit in the depth slices and screen tiles that its bounding sphere
// touches.

#define BINS

#include "common/dispatch.glsl"
#include "shade/clustered_lights/bins.glsl"
#include "shade/clustered_lights/place.glsl"
#include "spec_constants.glsl"
#include "visibility/select/bounds.glsl"

layout(binding = AUTO) readonly buffer Order { uint order[]; };
layout(binding = AUTO) readonly buffer Shadowed { ShadowedLights shadowed; };
layout(binding = AUTO) readonly buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) writeonly buffer VisibleLights { VisibleLight visible_lights[]; };

void add_to(uint bin, uint rank) {
    uint word = rank / 32u;
    if (atomicOr(bins[bin + summary_words() + word], 1u << rank % 32u) == 0u) {
        atomicOr(bins[bin + word / 32u], 1u << word % 32u);
    }
}

// Whether a sphere touches a tile, judged by its distance from the ray through the tile's centre.
bool touches(vec4 sphere, uvec2 tile) {
    float side_px = float(bins[BINS_TILE_PX]);
    vec2 pixel = (vec2(tile) + 0.5) * side_px;
    float slack = sqrt(0.5) * side_px * w_at(sphere.z + sphere.w) / view.focal_px;
    return length(cross(sphere.xyz - point_at(pixel, 0.0), normalize(ray_through(pixel)))) <= sphere.w + slack;
}

void main() {
    uint rank = group_index();
    uint thread = gl_LocalInvocationIndex;
    if (rank >= min(totals.lights, uint(order.length()))) return;
    // A light that has shadow maps is shaded with them, and not through the bins.
    for (uint index = 0u; LIGHT_SHADOWS && index < shadowed.count; index++) {
        if (shadowed.lights[index].slot == order[rank]) return;
    }
    VisibleLight visible = visible_light_of(order[rank]);
    vec4 sphere = sphere_of(visible);
    // A light that thinning has kept shines for those that it has left out, so the scene stays as bright.
    if (records[order[rank]].kind == LIGHT_LOCAL) {
        visible.light *= max(uintBitsToFloat(bins[BINS_THINNED_PX]) / weight_px(sphere), 1.0);
    }
    if (thread == 0u) visible_lights[rank] = visible;
    for (uint slice = slice_at(sphere.z - sphere.w) + thread; slice <= slice_at(sphere.z + sphere.w);
            slice += GROUP_SIZE) {
        add_to(bin_at(slice), rank);
    }
    Footprint footprint =
        footprint_of(Box(world_from_view(sphere.xyz), mat3(view.right, view.up, view.forward) * sphere.w));
    if (w_at(footprint.nearest) <= 0.0) footprint = Footprint(vec2(0.0), view.size_px, 0.0);
    uvec2 low = tile_at(clamp(footprint.low, vec2(0.0), view.size_px - 1.0));
    uvec2 size = tile_at(clamp(footprint.high, vec2(0.0), view.size_px - 1.0)) - low + 1u;
    for (uint at = thread; at < size.x * size.y; at += GROUP_SIZE) {
        uvec2 tile = low + uvec2(at % size.x, at / size.x);
        if (touches(sphere, tile)) add_to(tile_bin(tile), rank);
    }
}
