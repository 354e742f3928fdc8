// Takes a light from the GPU scene into the view's terms.

#include "shade/clustered_lights/punctual.glsl"

layout(binding = AUTO) readonly buffer Records { LightRecord records[]; };
// For each light that is attached to a joint, that joint's world matrix. It is all zeros if the light cannot be seen.
layout(binding = AUTO) readonly buffer Joints { Affine joints[]; };

// The light in a slot, in the world. It is black if its joint was culled.
LightRecord placed_record(uint slot) {
    LightRecord record = records[slot];
    if (record.character != NONE) {
        mat3x4 joint = mat3x4(joints[slot].rows[0], joints[slot].rows[1], joints[slot].rows[2]);
        record.position = vec4(record.position, 1.0) * joint;
        record.direction = safe_normalize(vec4(record.direction, 0.0) * joint);
        if (record.direction == vec3(0.0)) record.light = vec3(0.0);
    }
    return record;
}

// The same, relative to the eye and multiplied by the exposure.
VisibleLight visible_light_of(uint slot) {
    return visible_light_from(placed_record(slot));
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
