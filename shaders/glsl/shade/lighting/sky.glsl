// Ambient light and the background: a prefiltered environment map, or else a gradient between two colours.

#include "spec_constants.glsl"
#include "shade/lighting/fog.glsl"
#include "shade/lighting/host_ambient.glsl"

layout(binding = AUTO) uniform samplerCube sky;

// The mipmap from which a sky is blurred for a roughness of 1.
const float ROUGHEST_LOD = 5.0;

vec3 sky_at(vec3 way, float lod) {
    way.xz = mat2(view.sky_turn, -view.sky_turn.y, view.sky_turn.x) * way.xz;
    return view.sky_scale * textureLod(sky, way, lod).rgb;
}

// The ambient light from a direction, prefiltered for a roughness.
vec3 ambient_from(vec3 way, float roughness) {
    if (HOST_AMBIENT) return host_specular_from(way, roughness);
    if (SKY) return sky_at(way, view.sky_lod + ROUGHEST_LOD * pow(max(roughness, 1e-6), 2.0 / 3.0));
    return mix(view.ambient_below, view.ambient_above, 0.5 + 0.5 * way.y);
}

// The cosine-weighted mean of the ambient light around a normal.
vec3 diffuse_ambient(vec3 normal) {
    return HOST_AMBIENT ? host_diffuse_from(normal) : ambient_from(normal, 1.0);
}

// Fog that has no colour of its own takes the blurred sky's above the horizon, and fades to the sky's mean below it.
vec3 fog_color_at(vec3 way) {
    if (view.fog_color.x >= 0.0) return view.fog_color;
    if (!SKY) return view.background;
    vec3 ahead = sky_at(vec3(way.x, max(way.y, 0.05), way.z), view.sky_lod + 2.0);
    return mix(ahead, sky_at(vec3(0.0, 1.0, 0.0), view.sky_lod + ROUGHEST_LOD), smoothstep(0.0, 0.7, -way.y));
}

vec3 fogged(vec3 light, vec3 world, float z, vec3 way) {
    if (DISTANCE_FOG) return light * fog_transmittance(world, z) + distance_fog_light(world, way);
    return mix(light, fog_color_at(way), fog_opacity(world, z));
}

vec3 background_at(vec3 way) {
    vec3 light = SKY ? sky_at(way, 0.0) : view.background;
    if (SKY && view.sun_radius_rad > 0.0) {
        // Its real radiance would bloom over the whole picture.
        const float SUN_BRIGHTNESS = 40.0;
        float inside_px = (view.sun_radius_rad - length(way + view.sun_direction)) * view.focal_px;
        light += view.sun_light * (SUN_BRIGHTNESS * clamp(inside_px + 0.5, 0.0, 1.0) * step(0.0, way.y));
    }
    // Fog of the sky's own colour is a layer this deep, so that it hides the horizon and leaves the sky above.
    const float LAYER_M = 10.0;
    float far_m = view.fog_color.x < 0.0 ? LAYER_M / max(way.y, 1e-6 * LAYER_M) : 1e6;
    return FOG ? fogged(light, way * far_m, far_m, way) : light;
}
