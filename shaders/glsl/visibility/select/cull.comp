#version 460
// Per-character frustum culling and small-primitive culling. One workgroup takes one visible cell, and one invocation
// lists one character as a visible instance if it can cover a pixel of the picture or a texel of a shadow map. CPU
// reference: passes/visibility/select/reference.rs.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "visibility/select/casters.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer AllBounds { CharacterBounds character_bounds[]; };
layout(binding = AUTO) readonly buffer Order { uint order[]; };
layout(binding = AUTO) readonly buffer VisibleCells { uint visible_cells[]; };
layout(binding = AUTO) readonly buffer WasOccluded { uint was_occluded[]; };
layout(binding = AUTO) writeonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) buffer VisibleGroups { DispatchArgs visible_groups; };

// Whether a box covers no pixel centre. If its footprint holds exactly one, the ray through that pixel is tested
// against the box itself.
bool misses_pixels(Box box, Footprint footprint) {
    vec2 first = ceil(footprint.low - 0.5 - view.sub_pixel_step);
    vec2 last = floor(footprint.high - 0.5 + view.sub_pixel_step);
    if (first != last) return any(greaterThan(first, last));
    // Sheared so that the ray is the origin, the box is a hexagon with sides along its axes.
    vec2 slope = ray_through(first + 0.5).xy;
    mat3x2 shear = transpose(mat2x3(view.right - slope.x * view.forward, view.up - slope.y * view.forward));
    mat3x2 axes = shear * box.axes;
    vec2 center = shear * box.center - point_at(first + 0.5, 0.0).xy;
    float margin = 2.0 * view.sub_pixel_step * w_at(dot(box.center, view.forward)) / view.focal_px;
    bool misses = false;
    for (int i = 0; i < 3; i++) {
        vec2 across = vec2(-axes[i].y, axes[i].x);
        float reach = dot(abs(across * axes), vec3(1.0)) + margin * (abs(across.x) + abs(across.y));
        misses = misses || abs(dot(across, center)) > reach;
    }
    return misses;
}

// Drops the shadow views in which the box lies between pixel centres. A rasteriser would draw nothing there either.
uint views_with_samples(uint views, Box box) {
    for (uint shadow_view = 0u; shadow_view < view.shadow_view_count; shadow_view++) {
        // This bound on the box's texels holds only without perspective.
        if (view.shadow_views[shadow_view].rows[3].xyz != vec3(0.0)) continue;
        vec2 reach = vec2(0.0);
        for (int i = 0; i < 3; i++) reach += abs(shadow_clip_from_world(shadow_view, vec4(box.axes[i], 0.0)).xy);
        vec2 center = shadow_clip_from_world(shadow_view, vec4(box.center, 1.0)).xy + 1.0;
        vec2 texels = 0.5 * view.shadow_views[shadow_view].size_px;
        if (misses_samples((center - reach) * texels, (center + reach) * texels)) views &= ~(1u << shadow_view);
    }
    return views;
}

// The flags of a visible instance that follow from its size on screen and its nearest depth.
uint size_flags(uint character, float radius_px, float nearest) {
    float bin = clamp(3.0 * log2(LARGEST_BIN_PX / max(radius_px, 1e-20)), 0.0, float(SIZE_BINS - 1u));
    uint flags = uint(bin) << VISIBLE_BIN_SHIFT;
    if (nearest > view.near_m) flags |= VISIBLE_UNCLIPPED;
    if (radius_px > LARGE_RADIUS_PX && params.argument != 0u) {
        bool occluded = (was_occluded[character / 32u] >> character % 32u & 1u) != 0u;
        flags |= occluded ? VISIBLE_LARGE : VISIBLE_LARGE | VISIBLE_OCCLUDER;
    }
    return flags;
}

const VisibleInstance UNSEEN = VisibleInstance(NONE, 0u, 0u, 0.0, 0.0);

// Tests the character at a place in the cells' order. The result is UNSEEN if no view needs it.
VisibleInstance cull(uint place) {
    CharacterBounds bounds = character_bounds[place];
    if (bounds.radius_m < 0.0) return UNSEEN;
    float scale = bounds.scale;
    float radius = bounds.radius_m;
    vec3 world = bounds.center - view.eye;
    vec3 center = view_from_world(world);
    uint casters = (bounds.low & BOUNDS_SCENERY) != 0u ? CASTERS_SCENERY : CASTERS_OTHER;
    uint shadow_views = shadow_views_of(world, center, radius, casters);
    bool is_in_view = is_in_frustum(center, radius);
    bool has_only_shadows = (view.flags & VIEW_ONLY_SHADOWS) != 0u;
    bool is_between_pixels = false;
    if ((bounds.low & BOUNDS_ALWAYS_SHOWS) == 0u && (view.flags & VIEW_HOST_SAMPLES) == 0u) {
        Box box = unpack_box(bounds, view.eye);
        Footprint footprint = footprint_of(box);
        is_between_pixels = is_in_view && !has_only_shadows && footprint.nearest > 0.0 && misses_pixels(box, footprint);
        shadow_views = views_with_samples(shadow_views, box);
    }
    COUNT_IF(totals.between_pixels, is_between_pixels);
    bool is_drawn = is_in_view && !has_only_shadows && !is_between_pixels;
    if (!is_drawn && shadow_views == 0u) return UNSEEN;

    uint character = order[place];
    float pixels = pixels_per_metre(center, radius);
    float texel_m = shadow_views == 0u ? 1.0 : finest_texel_m(shadow_views, world, radius);
    uint flags = size_flags(character, radius * pixels, center.z - radius);
    if (is_drawn) flags |= VISIBLE_CAMERA;
    if (is_in_view && has_only_shadows) flags |= VISIBLE_SHOWN_LATER;
    return VisibleInstance(character, flags, shadow_views, pixels * scale, scale / texel_m);
}

// `argument` is not 0 if occlusion culling is on.
void main() {
    if (group_index() >= totals.cells) return;
    uint place = visible_cells[group_index()] * GROUP_SIZE + gl_LocalInvocationIndex;
    VisibleInstance visible = UNSEEN;
    if (place < params.slot_count) visible = cull(place);
    uint slot;
    APPEND_IF(slot, visible.character != NONE, totals.visible_instances, 0u);
    if (visible.character == NONE) return;
    visible_instances[slot] = visible;
    if (slot % GROUP_SIZE == 0u) GROW_DISPATCH(visible_groups, slot / GROUP_SIZE + 1u);
}
