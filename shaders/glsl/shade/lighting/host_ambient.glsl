// An application's ambient light: spherical harmonics, and cube maps that it has prefiltered.

#include "shade/lighting/host.glsl"

layout(binding = AUTO) uniform samplerCube host_specular;
layout(binding = AUTO) uniform samplerCube host_diffuse;

// The harmonics' light from a direction. A cosine lobe scales their three bands by 1, 2/3 and 1/4 (Ramamoorthi and Hanrahan,
// "An Efficient Representation for Irradiance Environment Maps", 2001), and a smoother surface's lobe scales them less.
vec3 harmonics_at(vec3 way, float roughness) {
    vec3 n = safe_normalize(way);
    vec4 linear = host.harmonics[1] * n.y + host.harmonics[2] * n.z + host.harmonics[3] * n.x;
    vec4 quadratic = host.harmonics[4] * (n.x * n.y) + host.harmonics[5] * (n.y * n.z)
        + host.harmonics[6] * (3.0 * n.z * n.z - 1.0) + host.harmonics[7] * (n.x * n.z)
        + host.harmonics[8] * (n.x * n.x - n.y * n.y);
    vec2 bands = mix(vec2(1.0), vec2(2.0 / 3.0, 0.25), roughness * roughness);
    return max((host.harmonics[0] + bands.x * linear + bands.y * quadratic).rgb, 0.0);
}

vec3 cube_direction(vec3 way) {
    return mat3(host.cube_from_world[0].xyz, host.cube_from_world[1].xyz, host.cube_from_world[2].xyz) * way;
}

vec3 host_specular_from(vec3 way, float roughness) {
    vec3 light = harmonics_at(way, roughness);
    if (HOST_CUBE_MAPS) {
        light += host.cube_intensity * textureLod(host_specular, cube_direction(way), roughness * host.roughest_lod).rgb;
    }
    return light * view.exposure;
}

vec3 host_diffuse_from(vec3 normal) {
    vec3 light = harmonics_at(normal, 1.0);
    if (HOST_CUBE_MAPS) {
        light += host.cube_intensity * textureLod(host_diffuse, cube_direction(normal), host.diffuse_lod).rgb;
    }
    return light * view.exposure;
}
