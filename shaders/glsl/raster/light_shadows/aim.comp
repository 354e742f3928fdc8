#version 460
// One invocation writes the shadow view of one of the lights' maps. The one after the last map repeats a steady map that is
// not in the cache yet, with the scenery alone.

#include "common/dispatch.glsl"
#include "common/view.glsl"
#include "raster/light_shadows/maps.glsl"

layout(push_constant) uniform Push { LightShadowParams params; };
layout(binding = AUTO) buffer Shadowed { ShadowedLights shadowed; };
layout(binding = AUTO) writeonly buffer Aimed { ShadowView aimed[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };

// Points a shadow view along one face of a holder.
void aim(inout ShadowView map, uint index, uint face) {
    vec3 position = shadowed.lights[index].light.position;
    mat3 axes = transpose(axes_of_light(shadowed.lights[index].light.direction, shadowed.lights[index].right));
    axes = transpose(mat3(in_face(axes[0], face), in_face(axes[1], face), in_face(axes[2], face)));
    float focal_px = shadowed.lights[index].focal_px;
    float scale = 2.0 * focal_px / map.size_px.x;
    map.rows[0] = vec4(axes[1], -dot(axes[1], position)) * scale;
    map.rows[1] = vec4(axes[2], -dot(axes[2], position)) * scale;
    map.rows[2] = vec4(0.0, 0.0, 0.0, shadowed.lights[index].near_m);
    map.rows[3] = vec4(axes[0], -dot(axes[0], position));
    map.flags = SHADOW_LIGHT | (shadowed.lights[index].map_count == 1u ? SHADOW_CONE : 0u);
    map.light = position;
    map.far_m = inversesqrt(shadowed.lights[index].light.inverse_square_range);
    map.extent = shadowed.lights[index].size_px / map.size_px.x;
    float slope = map.extent / scale;
    map.texel_m = inversesqrt(1.0 + slope * slope) / focal_px;
}

void main() {
    uint entry = gl_LocalInvocationIndex;
    uint cached = shadowed.cached_maps;
    uint stored = params.has_cache != 0u ? uint(findLSB(shadowed.steady_maps & ~cached)) : NONE;
    memoryBarrierBuffer();
    barrier();
    if (entry == 0u) {
        shadowed.stored_map = stored;
        if (stored != NONE) shadowed.cached_maps = cached | 1u << stored;
        totals.shadowed_lights = shadowed.count;
        totals.unshadowed_lights = shadowed.waiting_count;
        totals.cached_shadow_maps = uint(bitCount(cached));
    }
    if (entry >= aimed.length()) return;

    // As the host has it, it has its place in the atlas and omits everything.
    ShadowView map = view.shadow_views[params.first_view + entry];
    bool is_for_cache = entry == params.map_count;
    for (uint index = 0u; index < shadowed.count; index++) {
        for (uint face = 0u; face < shadowed.lights[index].map_count; face++) {
            if (map_of_face(shadowed.lights[index].maps, face) != (is_for_cache ? stored : entry)) continue;
            aim(map, index, face);
            map.flags |= is_for_cache ? CASTERS_OTHER : (cached >> entry & 1u) != 0u ? CASTERS_SCENERY : 0u;
        }
    }
    aimed[entry] = map;
}
