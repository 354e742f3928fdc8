// Shadow caster culling: which of the shadow views a sphere matters to. `world` is its centre relative to the eye, and
// `center` the same in view space. CPU reference: passes/visibility/select/reference.rs.

#include "visibility/select/bounds.glsl"

// Filtering and the normal offset let a shadow darken what is up to this far beside it.
const float SHADOW_FILTER_TEXELS = 8.0;

// A bit for each cascade whose slice of the camera's frustum the sphere's shadow can reach.
uint cascades_of(vec3 world, vec3 center, float radius) {
    uint count = view.cascade_count;
    float texel_m = view.shadow_views[0].texel_m;
    for (uint c = 1u; c < count; c++) {
        if (center.z + radius > view.shadow_views[c].near_m) texel_m = view.shadow_views[c].texel_m;
    }
    radius += SHADOW_FILTER_TEXELS * texel_m;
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
    for (uint c = 0u; c < count; c++) {
        vec2 on_map = abs(shadow_clip_from_world(c, vec4(world, 1.0)).xy);
        vec2 limit = 1.0 + 2.0 * radius / (view.shadow_views[c].texel_m * view.shadow_views[c].size_px);
        bool reached = nearest <= view.shadow_views[c].far_m && farthest >= view.shadow_views[c].near_m;
        if (reached && all(lessThanEqual(on_map, limit))) found |= 1u << c;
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

// Whether a sphere is in the part of a spot or a point light's map that is used, and its shadow can reach the frustum.
bool casts_for_light(uint shadow_view, vec3 world, vec3 center, float radius) {
    ShadowView map = view.shadow_views[shadow_view];
    vec3 from_light = world - map.light;
    float distance = length(from_light);
    if (distance - radius > map.far_m) return false;
    vec4 clip = shadow_clip_from_world(shadow_view, vec4(from_light, 0.0));
    float metres_per_clip = 1.0 / length(map.rows[0].xyz);
    float slope = map.extent * metres_per_clip;
    vec2 aside = abs(clip.xy) * metres_per_clip;
    float off_axis = (map.flags & SHADOW_CONE) != 0u ? length(aside) : max(aside.x, aside.y);
    float secant = sqrt(1.0 + slope * slope);
    if (off_axis - slope * clip.w > radius * secant) return false;
    // The cache serves later frames, wherever the camera then looks.
    if (omitted_from(shadow_view) == CASTERS_OTHER) return true;

    // The shadow runs from the sphere to the end of the range. It is outside a plane of the frustum if both of those are.
    radius += SHADOW_FILTER_TEXELS * map.texel_m * secant * distance;
    vec4 at_light = outside_sides(view_from_world(map.light));
    vec4 at_sphere = outside_sides(center) - radius;
    vec4 at_end = at_light + (at_sphere - at_light) * (map.far_m / max(distance - radius, 1e-6));
    return all(lessThanEqual(min(at_sphere, at_end), vec4(0.0)));
}

// A bit for each shadow view that needs a sphere, which holds these `CASTERS_`.
uint shadow_views_of(vec3 world, vec3 center, float radius, uint casters) {
    uint count = view.shadow_view_count;
    uint views = view.cascade_count != 0u ? cascades_of(world, center, radius) : 0u;
    for (uint shadow_view = view.cascade_count; shadow_view < count; shadow_view++) {
        if ((casters & ~omitted_from(shadow_view)) == 0u) continue;
        bool is_needed = (view.shadow_views[shadow_view].flags & SHADOW_LIGHT) != 0u
            ? casts_for_light(shadow_view, world, center, radius)
            : is_in_shadow_view(shadow_view, world, radius);
        if (is_needed) views |= 1u << shadow_view;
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
