// Frustum culling and screen-space bounds, for the camera, the cascaded shadow maps and other shadow views. CPU
// reference: passes/visibility/select/reference.rs.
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

// Shadow caster culling: a bit for each cascade whose slice of the camera's frustum the sphere's shadow can reach.
// `world` and `center` are the sphere's centre in the world and in view space.
uint cascades_of(vec3 world, vec3 center, float radius) {
    // Filtering looks a few texels aside, and in perspective a texel is well under a hundredth of its depth.
    radius += 0.01 * abs(center.z) * view.lens.x + 6.0 * view.shadow_views[0].texel_m * view.lens.y;
    vec3 light = view_from_world(view.sun_direction);
    vec4 rate = outside_sides(light) - outside_sides(vec3(0.0));
    rate = mix(rate, vec4(1e-6), lessThan(abs(rate), vec4(1e-6)));
    // Sweep the sphere along the light. It is inside the four planes from `enter` to `leave`.
    vec4 crossing = (radius - outside_sides(center)) / rate;
    vec4 entering = mix(vec4(0.0), crossing, lessThan(rate, vec4(0.0)));
    vec4 leaving = mix(crossing, vec4(1e30), lessThan(rate, vec4(0.0)));
    float enter = max(max(max3(entering.xyz), entering.w), 0.0);
    float leave = -max(max3(-leaving.xyz), -leaving.w);
    vec2 depths = center.z + vec2(enter, leave) * light.z;
    float nearest = min(depths.x, depths.y) - radius;
    float farthest = max(depths.x, depths.y) + radius;

    uint found = 0u;
    for (uint c = 0u; c < CASCADES; c++) {
        vec2 on_map = abs(shadow_clip_from_world(c, vec4(world, 1.0)).xy);
        float limit = 1.0 + 2.0 * radius / (view.shadow_views[c].texel_m * view.shadow_views[c].size_px.x);
        bool reached = nearest <= view.shadow_views[c].far_m && farthest >= view.shadow_views[c].near_m;
        if (reached && max(on_map.x, on_map.y) <= limit) found |= 1u << c;
    }
    return enter <= leave ? found : 0u;
}

// Whether any of a sphere is within the four side planes of a shadow view.
bool is_in_shadow_view(uint shadow_view, vec3 world, float radius) {
    bool inside = true;
    for (uint side = 0u; side < 4u; side++) {
        vec4 across = view.shadow_views[shadow_view].rows[side / 2u];
        vec4 plane = view.shadow_views[shadow_view].rows[3] + (side % 2u == 0u ? across : -across);
        inside = inside && dot(plane, vec4(world, 1.0)) >= -radius * length(plane.xyz);
    }
    return inside;
}

// VISIBLE_CAMERA and the bits of the shadow views that a sphere matters to. A cascade needs only the casters whose
// shadows the camera can see. Any other shadow view takes every caster within its sides.
uint views_of(vec3 world, float radius) {
    vec3 center = view_from_world(world);
    uint views = is_in_frustum(center, radius) ? VISIBLE_CAMERA : 0u;
    if (view.cascade_count != 0u) views |= cascades_of(world, center, radius);
    for (uint shadow_view = view.cascade_count; shadow_view < view.shadow_view_count; shadow_view++) {
        if (is_in_shadow_view(shadow_view, world, radius)) views |= 1u << shadow_view;
    }
    return views;
}

// The least that a texel of any shadow view in `views` covers anywhere in a sphere, in metres.
float finest_texel_m(uint views, vec3 world, float radius) {
    float finest = 3e38;
    for (uint shadow_view = 0u; shadow_view < view.shadow_view_count; shadow_view++) {
        vec4 w_row = view.shadow_views[shadow_view].rows[3];
        float nearest_w = max(dot(w_row, vec4(world, 1.0)) - radius * length(w_row.xyz), 1e-6);
        if ((views >> shadow_view & 1u) != 0u) finest = min(finest, view.shadow_views[shadow_view].texel_m * nearest_w);
    }
    return finest;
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
