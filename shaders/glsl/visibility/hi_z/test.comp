#version 460
// Two-pass Hi-Z occlusion culling. One invocation tests one visible instance against the depth of this frame's
// occluders. If it shows, it is listed for the late draw, and so is its pose job. The previous frame decides only who is
// drawn early, so a camera cut or a move can cost time, but never hides a character by mistake.

#include "visibility/select/jobs.glsl"
#include "visibility/select/bounds.glsl"
#include "visibility/hi_z/levels.glsl"

layout(binding = AUTO) buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer HiZ { float hi_z[]; };
layout(binding = AUTO) buffer WasOccluded { uint was_occluded[]; };

#include "visibility/select/extent.glsl"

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

bool is_occluded(uint character) {
    ClipInfo clip = extent_of(character, models[headers[character].model]);
    Footprint footprint = footprint_of(box_of(transforms[character], clip.box_center, clip.box_half));
    // A box that reaches behind the eye may cover anything.
    if (footprint.nearest <= 0.0) return false;
    uvec2 low = uvec2(clamp(footprint.low - 0.5, vec2(0.0), view.size_px - 1.0));
    uvec2 high = uvec2(clamp(footprint.high + 0.5, vec2(0.0), view.size_px - 1.0));
    // The slack keeps a flat thing that faces the camera from hiding behind its own rounded depth.
    return is_behind(low, high, depth_at(0.9999 * footprint.nearest) + 1e-6 * view.lens.y);
}

// Whether a visible instance belongs in the late set.
bool shows_late(uint index) {
    uint character = visible_instances[index].character;
    uint flags = visible_instances[index].flags;
    if ((flags & VISIBLE_CAMERA) == 0u) return false;
    bool occluded = totals.occluders != 0u && is_occluded(character);
    if ((flags & VISIBLE_LARGE) != 0u) record_for_next_frame(character, occluded);
    if ((flags & VISIBLE_OCCLUDER) != 0u) return false;
    COUNT_IF(totals.occluded, occluded);
    if (occluded) visible_instances[index].flags = flags | VISIBLE_OCCLUDED;
    return !occluded;
}

void main() {
    uint index = invocation_index();
    uint character = NONE;
    PoseRequest request = PoseRequest(NONE, NONE);
    bool shows = false;
    if (index < totals.visible_instances) {
        character = visible_instances[index].character;
        request = choices[index].camera;
        shows = shows_late(index);
        bool needs_pose = shows && !is_posed_early(visible_instances[index].flags, choices[index]);
        if (needs_pose) list_job(character, request, view.clock, 0u);
    }
    add_instance_if(shows, character, request, SET_LATE);
}
