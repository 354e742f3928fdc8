// Exponential height fog, and an application's fog by distance.
#ifndef FOG_GLSL
#define FOG_GLSL

#include "shade/lighting/host.glsl"

// How much of a point the fog hides. The density is integrated from the ray's denser end, so that it cannot overflow.
float fog_opacity(vec3 world, float z) {
    vec3 path = is_orthographic() ? view.forward * z : world;
    float rise = abs(path.y) * view.fog_thinning;
    float lowest = min(world.y, world.y - path.y);
    float densest = exp(min(view.fog_log_density - lowest * view.fog_thinning, 20.0));
    return 1.0 - exp(-densest * length(path) * (rise < 1e-3 ? 1.0 : (1.0 - exp(-rise)) / rise));
}

// The share of light that an application's fog lets through, for one of its two densities.
vec3 distance_fog_transmittance(vec3 density, vec3 world) {
    float distance = length(world);
    vec3 thickness = density * distance;
    vec3 left = exp(host.fog_power == 2.0 ? -thickness * thickness : -thickness);
    return mix(vec3(1.0), left * clamp(host.fog_line.x * distance + host.fog_line.y, 0.0, 1.0), host.fog_opacity);
}

// The share of a point's light that reaches the eye.
vec3 fog_transmittance(vec3 world, float z) {
    return DISTANCE_FOG ? distance_fog_transmittance(host.fog_extinction, world) : vec3(1.0 - fog_opacity(world, z));
}

// The light that an application's fog adds in front of a point.
vec3 distance_fog_light(vec3 world, vec3 way) {
    float glow = pow(max(-dot(way, view.sun_direction), 1e-6), host.sun_glow_exponent);
    vec3 color = host.fog_color + host.sun_glow * view.sun_light * glow;
    return color * (1.0 - distance_fog_transmittance(host.fog_inscattering, world));
}

#endif
