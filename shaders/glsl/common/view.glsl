// The view's constants, and conversions between its spaces. World positions are relative to the eye. A "slope" is a
// view-space x and y divided by clip-space w, so that the same code serves perspective and orthographic cameras.
#ifndef VIEW_GLSL
#define VIEW_GLSL

#include "layout.glsl"
#include "common/math.glsl"

layout(binding = AUTO) uniform ViewBlock { View view; };

vec3 view_from_world(vec3 v) {
    return vec3(dot(v, view.right), dot(v, view.up), dot(v, view.forward));
}

vec3 world_from_view(vec3 v) {
    return v.x * view.right + v.y * view.up + v.z * view.forward;
}

bool is_orthographic() {
    return view.lens.x == 0.0;
}

// Clip space's w. Here and below, `z` is linear depth: the distance along the camera's forward axis.
float w_at(float z) {
    return view.lens.x * z + view.lens.y;
}

// From linear depth to the depth buffer's reversed-Z value. `z_at` is the inverse.
float depth_at(float z) {
    return (view.depth_line.x * z + view.depth_line.y) / w_at(z);
}

float z_at(float depth) {
    return (view.depth_line.y - depth * view.lens.y) / (depth * view.lens.x - view.depth_line.x);
}

// Quantises a depth to 24 bits that keep its order, rounding away from the eye. In perspective, they are the top bits
// of the float.
uint pack_depth(float depth) {
    return is_orthographic() ? uint(int(clamp(depth * 16777216.0, 0.0, 16777215.0))) : floatBitsToUint(depth) >> 6;
}

float unpack_depth(uint bits) {
    return is_orthographic() ? float(int(bits)) / 16777216.0 : uintBitsToFloat(bits << 6);
}

// The projection without TAA's jitter, for what is drawn after anti-aliasing.
vec4 unjittered_clip_from_view(vec3 v) {
    vec2 aside = v.xy - view.shift * w_at(v.z);
    return vec4(vec2(aside.x, -aside.y) / view.tan_half, view.depth_line.x * v.z + view.depth_line.y, w_at(v.z));
}

vec4 clip_from_view(vec3 v) {
    return unjittered_clip_from_view(v) + vec4(2.0 * view.jitter_px / view.size_px * w_at(v.z), 0.0, 0.0);
}

vec2 pixel_from_slope(vec2 slope) {
    return view.center_px + vec2(slope.x, -slope.y) * view.focal_px;
}

vec2 slope_from_pixel(vec2 pixel) {
    return (pixel - view.center_px) * vec2(1.0, -1.0) / view.focal_px;
}

// The view-space point that a pixel sees at the linear depth `z`.
vec3 point_at(vec2 pixel, float z) {
    return vec3(slope_from_pixel(pixel) * w_at(z), z);
}

// The view-space direction of a pixel's ray, scaled so that its z is 1.
vec3 ray_through(vec2 pixel) {
    return vec3(slope_from_pixel(pixel) * view.lens.x, 1.0);
}

// The offset in pixels from where this frame's camera sees `now` to where the previous frame's camera saw `before`,
// without either frame's jitter. `w` is 1 for points and 0 for directions.
vec2 motion_vector(vec3 now, vec3 before, float w) {
    vec3 here = view_from_world(now);
    vec3 there = vec4(before, w) * mat3x4(view.previous_rows[0], view.previous_rows[1], view.previous_rows[2]);
    vec2 motion = there.xy / max(there.z, 1e-9) - vec2(here.x, -here.y) * (view.focal_px / w_at(here.z));
    return clamp(motion, -32768.0, 32768.0);
}

// Takes a position or a direction in the world to the clip space of one of the shadow views.
vec4 shadow_clip_from_world(uint shadow_view, vec4 p) {
    return vec4(dot(view.shadow_views[shadow_view].rows[0], p), dot(view.shadow_views[shadow_view].rows[1], p),
                dot(view.shadow_views[shadow_view].rows[2], p), dot(view.shadow_views[shadow_view].rows[3], p));
}

// The `CASTERS_` that are not drawn into a shadow view.
uint omitted_from(uint shadow_view) {
    return view.shadow_views[shadow_view].flags & CASTERS_ALL;
}

// Where a caster's vertex is drawn in a shadow view.
vec4 caster_position(uint shadow_view, vec3 world) {
    vec4 clip = shadow_clip_from_world(shadow_view, vec4(world, 1.0));
    vec2 limits = view.shadow_views[shadow_view].depth_limits;
    return vec4(clip.xy, clamp(clip.z, limits.x, limits.y), clip.w);
}

vec3 world_from_model(CharacterTransform transform, vec3 p) {
    return (transform.position - view.eye) + rotate(transform.rotation, p * transform.scale);
}

#endif
