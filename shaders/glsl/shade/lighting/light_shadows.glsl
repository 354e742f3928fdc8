// The spot and point lights that have shadow maps. They are few, so every pixel goes through them all, in step with its
// neighbours.

#include "raster/light_shadows/maps.glsl"
#include "shade/clustered_lights/punctual.glsl"
#include "shade/lighting/pcf.glsl"

layout(binding = AUTO) uniform ShadowedBlock { ShadowedLights shadowed; };
layout(binding = AUTO) uniform sampler2DArrayShadow light_atlas;

// The share of one of those lights that reaches a surface. `to_light` has unit length.
float light_shadow(uint index, vec3 world, vec3 normal, vec3 to_light) {
    mat3 axes = axes_of_light(shadowed.lights[index].light.direction, shadowed.lights[index].right);
    float focal_px = shadowed.lights[index].focal_px;
    bool is_cube = shadowed.lights[index].map_count != 1u;
    vec3 local = (world - shadowed.lights[index].light.position) * axes;
    float texel_m = (is_cube ? max3(abs(local)) : local.x) / focal_px;
    // The offset may carry a point into another face of a cube, so there it suits the steepest slant.
    local += (normal * acne_free_offset(normal, is_cube ? vec3(0.0) : axes[0]) + to_light * 0.6) * texel_m * axes;
    uint face = is_cube ? face_towards(local) : 0u;
    local = in_face(local, face);

    float near_m = shadowed.lights[index].near_m;
    float inverse_w = 1.0 / max(local.x, near_m);
    float reach_px = 0.5 * shadowed.lights[index].size_px - BORDER_TEXELS;
    vec2 from_middle = clamp(local.yz * (focal_px * inverse_w), -reach_px, reach_px);
    uint first_view = shadowed.first_view;
    vec2 origin_px = view.shadow_views[first_view + map_of_face(shadowed.lights[index].maps, face)].origin_px;
    vec2 texel = origin_px + 0.5 * view.shadow_views[first_view].size_px + from_middle;
    float lit = pcf(light_atlas, texel, vec2(view.shadow_views[first_view].page_px), 0.0, near_m * inverse_w);
    return mix(1.0, lit, smoothstep(0.0, 1.0, shadowed.lights[index].strength));
}
