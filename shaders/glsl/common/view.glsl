// The view, always at binding 0. World positions are relative to the eye.
#ifndef VIEW_GLSL
#define VIEW_GLSL

#include "layout.glsl"
#include "common/math.glsl"

layout(binding = 0) uniform ViewBlock { View view; };

vec3 view_from_world(vec3 v) {
    return vec3(dot(v, view.right), dot(v, view.up), dot(v, view.forward));
}

vec3 world_from_view(vec3 v) {
    return v.x * view.right + v.y * view.up + v.z * view.forward;
}

vec4 clip_from_view(vec3 v) {
    return vec4(v.x / view.tan_half.x, -v.y / view.tan_half.y, view.near_m, v.z);
}

// The pixel that the view-space ray (slope, 1) passes through.
vec2 pixel_from_slope(vec2 slope) {
    return 0.5 * view.size_px + vec2(slope.x, -slope.y) * view.focal_px;
}

vec2 slope_from_pixel(vec2 pixel) {
    return (pixel - 0.5 * view.size_px) * vec2(1.0, -1.0) / view.focal_px;
}

vec3 cascade_from_world(uint cascade, vec4 p) {
    return vec3(dot(view.cascades[cascade].rows[0], p), dot(view.cascades[cascade].rows[1], p),
                dot(view.cascades[cascade].rows[2], p));
}

vec3 world_from_model(CharacterTransform transform, vec3 p) {
    return (transform.position - view.eye) + rotate(transform.rotation, p * transform.scale);
}

#endif
