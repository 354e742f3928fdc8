#version 460
// One workgroup puts one light into the slices and tiles that its sphere touches.

#include "common/dispatch.glsl"
#include "lights/bins.glsl"
#include "lights/place.glsl"
#include "select/bounds.glsl"

layout(binding = 3) readonly buffer Order { uint order[]; };
layout(binding = 4) readonly buffer TallyBlock { Tally tally; };
layout(binding = 5) writeonly buffer Lamps { Lamp lamps[]; };
layout(binding = 6) buffer Bins { uint bins[]; };

void add_to(uint bin, uint rank) {
    uint word = rank / 32u;
    if (atomicOr(bins[bin + summary_words() + word], 1u << rank % 32u) == 0u) atomicOr(bins[bin + word / 32u], 1u << word % 32u);
}

// By the sphere's distance from the ray through the tile's middle.
bool touches(vec4 sphere, uvec2 tile) {
    vec2 pixel = (vec2(tile) + 0.5) * float(LIGHT_TILE_PX);
    float slack = sqrt(0.5) * float(LIGHT_TILE_PX) * w_at(sphere.z + sphere.w) / view.focal_px;
    return length(cross(sphere.xyz - point_at(pixel, 0.0), normalize(ray_through(pixel)))) <= sphere.w + slack;
}

void main() {
    uint rank = group_index(), me = gl_LocalInvocationIndex;
    if (rank >= min(tally.lights, uint(order.length()))) return;
    Lamp lamp = lamp_of(order[rank]);
    if (me == 0u) lamps[rank] = lamp;
    vec4 sphere = sphere_of(lamp);
    for (uint slice = slice_at(sphere.z - sphere.w) + me; slice <= slice_at(sphere.z + sphere.w); slice += GROUP_SIZE) {
        add_to(bin_at(slice), rank);
    }
    Footprint footprint = footprint_of(Box(world_from_view(sphere.xyz), mat3(view.right, view.up, view.forward) * sphere.w));
    if (w_at(footprint.nearest) <= 0.0) footprint = Footprint(vec2(0.0), view.size_px, 0.0);
    uvec2 low = uvec2(clamp(footprint.low, vec2(0.0), view.size_px - 1.0)) / LIGHT_TILE_PX;
    uvec2 size = uvec2(clamp(footprint.high, vec2(0.0), view.size_px - 1.0)) / LIGHT_TILE_PX - low + 1u;
    for (uint at = me; at < size.x * size.y; at += GROUP_SIZE) {
        uvec2 tile = low + uvec2(at % size.x, at / size.x);
        if (touches(sphere, tile)) add_to(tile_bin(tile), rank);
    }
}
