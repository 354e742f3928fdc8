// Lights a surface, deferred or blended.

#include "lighting/brdf.glsl"
#include "lighting/shadow.glsl"
#include "lighting/sky.glsl"
#include "lights/bins.glsl"

layout(binding = 42) readonly buffer Lamps { Lamp lamps[]; };
layout(binding = 43) readonly buffer Bins { uint bins[]; };

// The falloffs that KHR_lights_punctual recommends.
vec3 reflect_lamp(uint rank, Surface surface, vec3 world, vec3 to_eye) {
    vec3 to_lamp = lamps[rank].position - world;
    float square = max(dot(to_lamp, to_lamp), 1e-6), reached = square * lamps[rank].inverse_square_range;
    if (reached >= 1.0 || dot(to_lamp, surface.normal) <= 0.0) return vec3(0.0);
    to_lamp *= inversesqrt(square);
    float cone = clamp(lamps[rank].cone_offset - dot(to_lamp, lamps[rank].direction) * lamps[rank].cone_scale, 0.0, 1.0);
    return lamps[rank].light * (cone * cone * (1.0 - reached * reached) / square) * reflect_direct(surface, to_eye, to_lamp);
}

// `count` is how many the bins had.
vec3 reflect_lamps(Surface surface, vec3 world, float z, vec3 to_eye, out uint count) {
    uint tile = tile_bin(uvec2(gl_FragCoord.xy) / LIGHT_TILE_PX), slice = bin_at(slice_at(z));
    vec3 light = vec3(0.0);
    count = 0u;
    for (uint summary = 0u; summary < summary_words(); summary++) {
        for (uint words = bins[tile + summary] & bins[slice + summary]; words != 0u; words &= words - 1u) {
            uint word = 32u * summary + uint(findLSB(words)), at = summary_words() + word;
            for (uint bits = bins[tile + at] & bins[slice + at]; bits != 0u; bits &= bits - 1u) {
                light += reflect_lamp(32u * word + uint(findLSB(bits)), surface, world, to_eye);
                count++;
            }
        }
    }
    return light;
}

// The light that reaches the eye from this pixel's surface, at the forward distance `z`.
vec3 illuminate(Surface surface, float z) {
    vec3 world = world_from_view(point_at(gl_FragCoord.xy, z)), normal = surface.normal;
    vec3 to_eye = -normalize(world_from_view(ray_through(gl_FragCoord.xy)));
    vec3 light = view.sun_light * reflect_direct(surface, to_eye, -view.sun_direction);
    if (SHADOWS && dot(normal, view.sun_direction) < 0.0) light *= sunlit_share(world, z, normal);
    uint unused;
    if (LIGHTS) light += reflect_lamps(surface, world, z, to_eye, unused);
    // A rough lobe leans towards the normal.
    vec3 mirrored = mix(reflect(-to_eye, normal), normal, surface.roughness * surface.roughness);
    light += surface.openness * reflect_ambient(surface, to_eye, ambient_from(mirrored, surface.roughness), ambient_from(normal, 1.0));
    light = surface.kind == KIND_UNLIT ? surface.base : light + surface.glow;
    return FOG ? fogged(light, world, z, -to_eye) : light;
}
