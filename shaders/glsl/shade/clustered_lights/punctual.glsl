// Point, spot and directional lights, with the range and cone attenuation that KHR_lights_punctual recommends.
#ifndef PUNCTUAL_GLSL
#define PUNCTUAL_GLSL

#include "common/view.glsl"

// A light without a range ends where it gives this, after the exposure: a third of the darkest step of 8-bit sRGB.
const float FAINTEST = 3e-4;
// A directional light is a point this far away.
const float FAR_AWAY_M = 1e8;

// A light that is placed in the world, relative to the eye and multiplied by the exposure.
VisibleLight visible_light_from(LightRecord record) {
    vec3 light = record.light * view.exposure;
    if (record.kind == LIGHT_DIRECTIONAL) {
        return VisibleLight(-record.direction * FAR_AWAY_M, 1e-3 / (FAR_AWAY_M * FAR_AWAY_M),
            light * FAR_AWAY_M * FAR_AWAY_M, 0.0, record.direction, 1.0);
    }
    float square_range = record.range_m > 0.0 ? record.range_m * record.range_m : max3(light) / FAINTEST;
    return VisibleLight(record.position - view.eye, 1.0 / clamp(square_range, 1e-12, 1e18), light, record.cone_scale,
        record.direction, record.cone_offset);
}

// Here and below, `to_light` is the vector from a point within the light's range to the light.
float distance_attenuation(vec3 to_light, float inverse_square_range) {
    float square = max(dot(to_light, to_light), 1e-6);
    float reached = square * inverse_square_range;
    return (1.0 - reached * reached) / square;
}

float cone_attenuation(vec3 to_light, vec3 direction, float scale, float offset) {
    float cosine = -dot(to_light, direction) * inversesqrt(max(dot(to_light, to_light), 1e-6));
    float cone = clamp(cosine * scale + offset, 0.0, 1.0);
    return cone * cone;
}

// The illuminance that a light gives any point, before its shadows. `to_light` is set to the vector from the point to it.
vec3 illuminance_at(VisibleLight light, vec3 world, out vec3 to_light) {
    to_light = light.position - world;
    if (dot(to_light, to_light) * light.inverse_square_range >= 1.0) return vec3(0.0);
    return light.light * (distance_attenuation(to_light, light.inverse_square_range)
        * cone_attenuation(to_light, light.direction, light.cone_scale, light.cone_offset));
}

#endif
