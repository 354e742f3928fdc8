// Frustum culling and screen-space bounds for the camera. CPU reference: passes/visibility/select/reference.rs.
#ifndef BOUNDS_GLSL
#define BOUNDS_GLSL

#include "common/view.glsl"
#include "visibility/cells/character_bounds.glsl"

// How far a view-space point is outside the right, top, left and bottom planes of the frustum.
vec4 outside_sides(vec3 p) {
    vec4 slopes = view.tan_half.xyxy + vec4(view.shift, -view.shift);
    return (vec4(p.xy, -p.xy) - w_at(p.z) * slopes) * inversesqrt(1.0 + view.lens.x * slopes * slopes);
}

bool is_in_frustum(vec3 center, float radius) {
    return all(lessThanEqual(outside_sides(center), vec4(radius))) && center.z + radius >= view.near_m
        && center.z - radius <= view.far_m;
}

// The most pixels that a metre covers anywhere in the sphere. Off the axis, perspective stretches by distance over
// depth, which is bounded inside the frustum.
float pixels_per_metre(vec3 center, float radius) {
    float corner_cosine = inversesqrt(1.0 + dot(view.corner, view.corner));
    float distance = max(length(center), 1e-20);
    float cosine = max(center.z / distance, corner_cosine);
    return view.focal_px / w_at(max(distance * cosine - radius, view.near_m) * cosine);
}

// A box's bounding rectangle in pixels, and its least linear depth. The rectangle means nothing unless `nearest` is
// positive.
struct Footprint {
    vec2 low;
    vec2 high;
    float nearest;
};

Footprint footprint_of(Box box) {
    vec3 center = view_from_world(box.center);
    vec2 slope = center.xy / max(w_at(center.z), 1e-20);
    // A point's slope differs from the centre's by exactly its offset from the centre's ray, over its own w.
    vec3 reach = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        vec3 axis = view_from_world(box.axes[i]);
        reach += abs(vec3(axis.xy - slope * view.lens.x * axis.z, axis.z));
    }
    float nearest = center.z - reach.z;
    vec2 half_px = reach.xy * (view.focal_px / max(w_at(nearest), 1e-20));
    vec2 pixel = pixel_from_slope(slope);
    return Footprint(pixel - half_px, pixel + half_px, nearest);
}

// Whether a rectangle holds no pixel centre, so that nothing inside it can be rasterised. Snapping may move a vertex
// by a step of the sub-pixel grid.
bool misses_samples(vec2 low, vec2 high) {
    return any(greaterThan(ceil(low - 0.5 - view.sub_pixel_step), floor(high - 0.5 + view.sub_pixel_step)));
}

#endif
