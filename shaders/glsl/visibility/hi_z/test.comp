#version 460
// Two-pass Hi-Z occlusion culling. One invocation tests one visible instance against the depth of this frame's
// occluders. If it shows, it is listed for the late draw, and if its shadow may show, for the shadow views. So are the pose
// jobs of those draws. The previous frame decides only who is drawn early, so a camera cut or a move can cost time, but
// never hides a character by mistake.

#include "visibility/select/jobs.glsl"
#include "visibility/select/casters.glsl"
#include "visibility/hi_z/levels.glsl"

layout(binding = AUTO) buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) readonly buffer Places { uint places[]; };
layout(binding = AUTO) readonly buffer AllBounds { CharacterBounds character_bounds[]; };
layout(binding = AUTO) readonly buffer HiZ { float hi_z[]; };
layout(binding = AUTO) buffer WasOccluded { uint was_occluded[]; };

// Whether `depth` is behind the Hi-Z pyramid everywhere in a rectangle of pixels.
bool is_behind(uvec2 low, uvec2 high, float depth) {
    uint span = max(high.x - low.x, high.y - low.y);
    uint level = span < 16u ? 0u : span < 64u ? 1u : 2u;
    uint offset = hi_z_offset(level);
    uint width = hi_z_size(level).x;
    low >>= hi_z_shift(level);
    high >>= hi_z_shift(level);
    // From the top, where a character in a crowd is most likely to show.
    for (uint y = low.y; y <= high.y; y++) {
        for (uint x = low.x; x <= high.x; x++) {
            if (hi_z[offset + y * width + x] <= depth) return false;
        }
    }
    return true;
}

void record_for_next_frame(uint character, bool occluded) {
    uint bit = 1u << character % 32u;
    if (occluded) atomicOr(was_occluded[character / 32u], bit);
    else atomicAnd(was_occluded[character / 32u], ~bit);
}

bool is_occluded(Footprint footprint) {
    // A box that reaches behind the eye may cover anything.
    if (footprint.nearest <= 0.0) return false;
    uvec2 low = uvec2(clamp(footprint.low - 0.5, vec2(0.0), view.size_px - 1.0));
    uvec2 high = uvec2(clamp(footprint.high + 0.5, vec2(0.0), view.size_px - 1.0));
    // The slack keeps a flat thing that faces the camera from hiding behind its own rounded depth.
    return is_behind(low, high, depth_at(0.9999 * footprint.nearest) + 1e-6 * view.lens.y);
}

Footprint footprint_between(vec3 low, vec3 high) {
    vec3 reach = 0.5 * (high - low);
    return footprint_of(Box(low + reach, mat3(reach.x, 0.0, 0.0, 0.0, reach.y, 0.0, 0.0, 0.0, reach.z)));
}

// Whether all that the sun's shadow of a box can fall on is occluded. The shadow ends at the ground, so it lies within
// the convex hull of the box and of the patch where it lands. `cascade` is the coarsest that it casts into.
bool is_shadow_occluded(Box box, uint cascade) {
    if (view.culls_hidden_shadows == 0u || view.sun_direction.y >= 0.0) return false;
    float margin = SHADOW_FILTER_TEXELS * view.shadow_views[cascade].texel_m;
    vec3 reach = abs(box.axes[0]) + abs(box.axes[1]) + abs(box.axes[2]) + margin;
    vec3 low = box.center - reach;
    vec3 high = box.center + reach;
    low.y = max(low.y, view.floor_y);
    high.y = max(high.y, view.floor_y);
    vec3 per_metre_of_fall = view.sun_direction / -view.sun_direction.y;
    vec2 from_bottom = per_metre_of_fall.xz * (low.y - view.floor_y);
    vec2 from_top = per_metre_of_fall.xz * (high.y - view.floor_y);
    vec3 patch_low = vec3(low.xz + min(from_bottom, from_top), view.floor_y).xzy;
    vec3 patch_high = vec3(high.xz + max(from_bottom, from_top), view.floor_y).xzy;

    Footprint own = footprint_between(low, high);
    Footprint landed = footprint_between(patch_low, patch_high);
    return is_occluded(Footprint(min(own.low, landed.low), max(own.high, landed.high), min(own.nearest, landed.nearest)));
}

// Returns a visible instance's flags, with VISIBLE_OCCLUDED if the camera does not draw it, and takes the cascades out
// of its shadow views if its shadow cannot show.
uint test(uint character, uint flags, inout uint shadow_views) {
    bool occluded = false;
    if (totals.occluders != 0u) {
        Box box = unpack_box(character_bounds[places[character]], view.eye);
        bool is_in_view = (flags & VISIBLE_CAMERA) != 0u;
        occluded = is_in_view && is_occluded(footprint_of(box));
        uint cascades = shadow_views & (1u << view.cascade_count) - 1u;
        // One that shows may shade itself.
        if (cascades != 0u && (occluded || !is_in_view) && is_shadow_occluded(box, uint(findMSB(cascades)))) {
            shadow_views &= ~cascades;
        }
    }
    if ((flags & VISIBLE_CAMERA) != 0u && (flags & VISIBLE_LARGE) != 0u) record_for_next_frame(character, occluded);
    // An occluder has been drawn already.
    return occluded && (flags & VISIBLE_OCCLUDER) == 0u ? flags | VISIBLE_OCCLUDED : flags;
}

void main() {
    uint index = invocation_index();
    uint character = NONE;
    uint flags = 0u;
    uint shadow_views = 0u;
    LodChoice choice = LodChoice(PoseRequest(NONE, NONE), PoseRequest(NONE, NONE));
    if (index < totals.visible_instances) {
        character = visible_instances[index].character;
        shadow_views = visible_instances[index].shadow_views;
        flags = test(character, visible_instances[index].flags, shadow_views);
        choice = choices[index];
    }
    bool is_dropped = (flags & VISIBLE_OCCLUDED) != 0u;
    COUNT_IF(totals.occluded, is_dropped);
    if (is_dropped) visible_instances[index].flags = flags;

    bool shows_late = (flags & VISIBLE_CAMERA) != 0u && (flags & (VISIBLE_OCCLUDER | VISIBLE_OCCLUDED)) == 0u;
    bool casts = shadow_views != 0u;
    bool casts_as_camera = casts && (choice.shadow.lod & REQUEST_AS_CAMERA) != 0u;
    if (shows_late || (is_dropped && casts_as_camera)) list_job(character, choice.camera, view.clock, 0u);
    if (casts && !casts_as_camera) list_job(character, choice.shadow, view.clock, 0u);

    add_instance_if(shows_late, character, choice.camera, SET_LATE);
    for (uint shadow_view = 0u; shadow_view < view.shadow_view_count; shadow_view++) {
        add_instance_if((shadow_views >> shadow_view & 1u) != 0u, character, choice.shadow, SET_FIRST_SHADOW + shadow_view);
    }
}
