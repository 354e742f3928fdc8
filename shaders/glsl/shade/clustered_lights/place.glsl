// Takes a light from the GPU scene into the view's terms.

#include "common/view.glsl"

layout(binding = AUTO) readonly buffer Records { LightRecord records[]; };
// For each light that is attached to a joint, that joint's world matrix. It is all zeros if the light cannot be seen.
layout(binding = AUTO) readonly buffer Joints { Affine joints[]; };

// A light without a range ends where it gives this, after the exposure: a third of the darkest step of 8-bit sRGB.
const float FAINTEST = 3e-4;
// A directional light is a point this far away.
const float FAR_AWAY_M = 1e8;

// The light in a slot, relative to the eye and multiplied by the exposure. It is black if its joint was culled.
VisibleLight visible_light_of(uint slot) {
    LightRecord record = records[slot];
    vec3 position = record.position;
    vec3 direction = record.direction;
    vec3 light = record.light * view.exposure;
    if (record.character != NONE) {
        mat3x4 joint = mat3x4(joints[slot].rows[0], joints[slot].rows[1], joints[slot].rows[2]);
        position = vec4(position, 1.0) * joint;
        direction = safe_normalize(vec4(direction, 0.0) * joint);
        if (direction == vec3(0.0)) light = vec3(0.0);
    }
    if (record.kind == LIGHT_DIRECTIONAL) {
        return VisibleLight(-direction * FAR_AWAY_M, 1e-3 / (FAR_AWAY_M * FAR_AWAY_M), light * FAR_AWAY_M * FAR_AWAY_M,
            0.0, direction, 1.0);
    }
    float square_range = record.range_m > 0.0 ? record.range_m * record.range_m : max3(light) / FAINTEST;
    return VisibleLight(position - view.eye, 1.0 / clamp(square_range, 1e-12, 1e18), light, record.cone_scale,
        direction, record.cone_offset);
}

// The smallest sphere around what a light reaches, in view space: the centre, then the radius.
vec4 sphere_of(VisibleLight visible) {
    float range = inversesqrt(visible.inverse_square_range);
    float cosine = visible.cone_scale == 0.0 ? 0.0 : clamp(-visible.cone_offset / visible.cone_scale, 0.0, 1.0);
    vec2 ahead_and_radius = cosine > sqrt(0.5) ? vec2(0.5 / cosine) : vec2(cosine, sqrt(1.0 - cosine * cosine));
    return vec4(
        view_from_world(visible.position + visible.direction * range * ahead_and_radius.x), range * ahead_and_radius.y);
}

// How much a light matters when there are too many: its sphere's radius on the screen, within the range of priorities.
float weight_px(vec4 sphere) {
    return clamp(view.focal_px * sphere.w / max(w_at(sphere.z), 1e-3), 1.0, 4096.0);
}
