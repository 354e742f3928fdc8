// The light from all round: a cube map, or else a blend from below to above.

#include "switches.glsl"
#include "lighting/fog.glsl"

layout(binding = 41) uniform samplerCube sky;

// The mipmap from which a sky is blurred for a roughness of 1.
const float ROUGHEST_LOD = 5.0;

vec3 sky_at(vec3 way, float lod) {
    way.xz = mat2(view.sky_turn, -view.sky_turn.y, view.sky_turn.x) * way.xz;
    return view.sky_scale * textureLod(sky, way, lod).rgb;
}

// Through the lobe of a roughness. A roughness of 1 gives the mean by the cosine, which is what a matt surface gets.
vec3 ambient_from(vec3 way, float roughness) {
    if (SKY) return sky_at(way, view.sky_lod + ROUGHEST_LOD * pow(max(roughness, 1e-6), 2.0 / 3.0));
    return mix(view.ambient_below, view.ambient_above, 0.5 + 0.5 * way.y);
}

// Thick fog takes the colour of the horizon behind it, so that the ground has no edge.
vec3 fogged(vec3 light, vec3 world, float z, vec3 way) {
    float share = fog_share(world, z);
    vec3 color = view.background;
    if (SKY) color = sky_at(vec3(way.x, max(way.y, 1e-3), way.z), view.sky_lod + 2.0 * (1.0 - share * share));
    return mix(light, view.fog_color.x < 0.0 ? color : view.fog_color, share);
}

vec3 background_at(vec3 way) {
    vec3 light = SKY ? sky_at(way, 0.0) : view.background;
    if (SKY && view.sun_radius_rad > 0.0) {
        // Its real radiance would bloom over the whole picture.
        const float SUN_BRIGHTNESS = 40.0;
        float inside_px = (view.sun_radius_rad - length(way + view.sun_direction)) * view.focal_px;
        light += view.sun_light * (SUN_BRIGHTNESS * clamp(inside_px + 0.5, 0.0, 1.0) * step(0.0, way.y));
    }
    // Fog that follows the background leaves it as it is.
    if (FOG && view.fog_color.x >= 0.0) light = mix(light, view.fog_color, fog_share(way * 1e6, 1e6));
    return light;
}
