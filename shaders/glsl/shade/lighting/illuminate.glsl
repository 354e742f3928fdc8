// Shades a surface with the sun, the clustered lights, the sky and the fog. Deferred lighting and OIT both use it.

#include "shade/lighting/brdf.glsl"
#include "shade/lighting/shadow.glsl"
#include "shade/lighting/sky.glsl"
#include "shade/clustered_lights/lookup.glsl"

// Sums the lights of the pixel's cluster.
vec3 clustered_lighting(Surface surface, vec3 world, float z, vec3 to_eye) {
    vec3 light = vec3(0.0);
    vec3 to_light;
    FOR_EACH_LIGHT(rank, gl_FragCoord.xy, z, {
        if (reaches(rank, world, to_light) && dot(to_light, surface.normal) > 0.0) {
            light += illuminance_from(rank, to_light) * direct_brdf(surface, to_eye, safe_normalize(to_light));
        }
    });
    return light;
}

// Sums the spot and point lights that have shadow maps.
vec3 shadowed_lighting(Surface surface, vec3 world, vec3 to_eye) {
    vec3 light = vec3(0.0);
    uint shadowed_count = shadowed.count;
    for (uint index = 0u; index < shadowed_count; index++) {
        vec3 to_light;
        vec3 illuminance = illuminance_at(shadowed.lights[index].light, world, to_light);
        if (illuminance != vec3(0.0) && dot(to_light, surface.normal) > 0.0) {
            to_light = safe_normalize(to_light);
            illuminance *= light_shadow(index, world, surface.normal, to_light);
            light += illuminance * direct_brdf(surface, to_eye, to_light);
        }
    }
    return light;
}

// Sums the lights that come with an application's shadow maps.
vec3 host_lighting(Surface surface, vec3 world, vec3 to_eye) {
    vec3 light = vec3(0.0);
    // Lavapipe in Mesa 26.2 crashes if a block is first read in a loop's condition, and again after the loop.
    uint count = host.light_count;
    for (uint index = 0u; index < count; index++) {
        vec3 to_light;
        vec3 illuminance = host_illuminance(index, world, to_light);
        to_light = safe_normalize(to_light);
        if (illuminance == vec3(0.0) || dot(to_light, surface.normal) <= 0.0) continue;
        light += illuminance * direct_brdf(surface, to_eye, to_light)
            * host_light_shadow(index, world, surface.normal, to_light);
    }
    return light;
}

// The light that reaches the eye from this pixel's surface, at the forward distance `z`.
vec3 illuminate(Surface surface, float z) {
    vec3 world = world_from_view(point_at(gl_FragCoord.xy, z));
    vec3 normal = surface.normal;
    vec3 to_eye = -normalize(world_from_view(ray_through(gl_FragCoord.xy)));
    vec3 light = view.sun_light * direct_brdf(surface, to_eye, -view.sun_direction);
    if ((SHADOWS || HOST_SHADOWS) && dot(normal, view.sun_direction) < 0.0) light *= sun_shadow(world, z, normal);
    if (HOST_SHADOWS) light += host_lighting(surface, world, to_eye);
    if (LIGHTS) light += clustered_lighting(surface, world, z, to_eye);
    if (LIGHT_SHADOWS) light += shadowed_lighting(surface, world, to_eye);
    // A rough lobe leans towards the normal.
    vec3 mirrored = mix(reflect(-to_eye, normal), normal, surface.roughness * surface.roughness);
    light += surface.ambient_visibility
        * image_based_lighting(surface, to_eye, ambient_from(mirrored, surface.roughness), diffuse_ambient(normal));
    light = surface.kind == KIND_UNLIT ? surface.base : light + surface.emission;
    return FOG ? fogged(light, world, z, -to_eye) : light;
}
