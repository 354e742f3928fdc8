// An application's shadow maps, and the lights that come with them.

#include "shade/clustered_lights/punctual.glsl"
#include "shade/lighting/host.glsl"
#include "shade/lighting/pcf.glsl"

layout(binding = AUTO) uniform sampler2DArrayShadow first_host_maps;
layout(binding = AUTO) uniform sampler2DArrayShadow second_host_maps;

// The share of a light that reaches a surface, by the first of its maps that serves the point: a cascade, or a face of a cube.
// Where none does, it is lit. `to_light` has unit length.
float host_shadow(uint first_map, uint end_map, vec3 world, vec3 normal, vec3 to_light) {
    float filter_texels = SOFT_SHADOWS ? 3.0 : 1.5;
    // All that the filter needs is selected here, since a uniform array is slow to read at an index that varies.
    vec2 texel = vec2(0.0);
    vec2 image_px = vec2(1.0);
    float layer = 0.0;
    float depth = 0.0;
    uint image = NONE;
    float z = dot(world, view.forward);
    for (uint index = first_map; index < end_map; index++) {
        HostShadowMap map = host.maps[index];
        if (z < map.depths_m.x || z > map.depths_m.y) continue;
        float texel_m = map.texel_m * max(dot(map.rows[3], vec4(world, 1.0)), 0.0);
        float needed_offset = acne_free_offset(normal, map.rows[3].xyz == vec3(0.0) ? to_light : normalize(map.rows[3].xyz));
        vec3 offset = normal * (max(map.normal_offset_texels, needed_offset) * texel_m)
            + to_light * max(map.light_offset_m, 0.6 * texel_m);
        vec4 clip = vec4(world + offset, 1.0) * mat4(map.rows[0], map.rows[1], map.rows[2], map.rows[3]);
        if (clip.z <= 0.0 || clip.z >= clip.w || max(abs(clip.x), abs(clip.y)) > 1.0001 * clip.w) continue;
        vec2 exact = (0.5 + 0.5 * clip.xy / clip.w) * map.size_px;
        // The filter must not reach out of the rectangle. A later cascade may hold all of it.
        vec2 kept = min(max(exact, filter_texels), map.size_px - filter_texels);
        if (image != NONE && kept != exact) continue;
        texel = map.origin_px + kept;
        image_px = map.image_px;
        layer = map.layer;
        depth = clip.z / clip.w;
        image = map.image;
        if (kept == exact) break;
    }
    if (image == NONE) return 1.0;
    float greater = image == 0u
        ? pcf(first_host_maps, texel, image_px, layer, depth)
        : pcf(second_host_maps, texel, image_px, layer, depth);
    return host.is_reversed != 0u ? greater : 1.0 - greater;
}

vec3 host_illuminance(uint index, vec3 world, out vec3 to_light) {
    return illuminance_at(visible_light_from(host.lights[index].record), world, to_light);
}

float host_light_shadow(uint index, vec3 world, vec3 normal, vec3 to_light) {
    return host_shadow(host.lights[index].first_map, host.lights[index].end_map, world, normal, to_light);
}
