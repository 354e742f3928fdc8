#version 460
// One invocation writes one pixel of a debug view. Numbers that are not colours go into the target's bytes as they are.

#include "shade/gtao/read.glsl"
#include "shade/clustered_lights/lookup.glsl"
#include "shade/lighting/shadow.glsl"
#include "raster/gbuffer/read.glsl"
#include "post/tone_map.glsl"

layout(push_constant) uniform Push { OutputParams params; };

layout(location = 0) out vec4 color;

vec3 cascade_color(float z) {
    const vec3 COLORS[4] = {{1.0, 0.2, 0.2}, {0.2, 1.0, 0.2}, {0.2, 0.4, 1.0}, {1.0, 0.9, 0.1}};
    for (uint c = 0u; c < view.cascade_count; c++) {
        if (z <= view.shadow_views[c].far_m) return COLORS[c];
    }
    return vec3(0.5);
}

// The lights of the pixel's cluster, and those with shadow maps that reach the point.
uint light_count_at(vec3 world, float z) {
    uint count = 0u;
    if (LIGHTS) FOR_EACH_LIGHT(rank, gl_FragCoord.xy, z, { count++; });
    uint shadowed_count = LIGHT_SHADOWS ? shadowed.count : 0u;
    for (uint index = 0u; index < shadowed_count; index++) {
        vec3 to_light;
        count += uint(illuminance_at(shadowed.lights[index].light, world, to_light) != vec3(0.0));
    }
    return count;
}

// Blue for 1, green for 8, red for 64.
vec3 count_color(uint count) {
    float heat = min(log2(float(max(count, 1u))) / 3.0, 2.0);
    return count == 0u ? vec3(0.05) : clamp(vec3(heat - 1.0, 1.0 - abs(heat - 1.0), 1.0 - heat), 0.0, 1.0);
}

vec3 as_bytes(vec3 numbers) {
    return linear_from_srgb(clamp(numbers, 0.0, 1.0));
}

vec3 shown(ivec2 pixel, Surface surface, float z) {
    vec3 world = world_from_view(point_at(gl_FragCoord.xy, z));
    float relief = 0.35 + 0.65 * abs(dot(surface.normal, view.forward));
    switch (params.show) {
    case SHOW_BASE_COLOR: return surface.base;
    case SHOW_METALLIC: return as_bytes(vec3(surface.metallic));
    case SHOW_ROUGHNESS: return as_bytes(vec3(surface.roughness));
    case SHOW_NORMAL: return as_bytes(0.5 + 0.5 * surface.normal);
    case SHOW_OCCLUSION: return as_bytes(vec3(min(surface.ambient_visibility, AMBIENT_OCCLUSION
        ? ambient_visibility_at(pixel, z) : 1.0)));
    case SHOW_EMISSION: return surface.emission;
    case SHOW_DEPTH: return as_bytes(vec3(1.0 - log2(1.0 + z) / 10.0));
    case SHOW_CASCADES: return cascade_color(z) * relief
        * (SHADOWS ? 0.4 + 0.6 * sun_shadow(world, z, surface.normal) : 1.0);
    case SHOW_LIGHT_COUNT: return count_color(light_count_at(world, z)) * relief;
    default: return (surface.kind == KIND_GROUND ? vec3(0.1) : surface.base) * relief;
    }
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint packed = texelFetch(surfaces, pixel, 0).r;
    bool is_background = packed >> KIND_SHIFT == KIND_BACKGROUND;
    if (params.show == SHOW_MOTION) {
        vec2 moved = -read_motion(pixel, is_background);
        color = encode_for_target(as_bytes(vec3(0.5 + 0.5 * moved / (length(moved) + 2.0), 0.5)));
    } else {
        color = encode_for_target(is_background ? vec3(0.0) : shown(pixel, read_surface(pixel, packed), z_of(pixel)));
    }
}
