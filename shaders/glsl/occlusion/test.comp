#version 460
// One invocation tests one pick against the depth of this frame's occluders, and lists it for the camera if it shows.
// Last frame only decides who is drawn first, so a cut or a move can cost time but never a character.

#include "select/lists.glsl"
#include "select/bounds.glsl"
#include "occlusion/pyramid.glsl"
#include "far/samples.glsl"

layout(binding = 13) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = 14) readonly buffer Pyramid { float pyramid[]; };
layout(binding = 15) buffer WasOccluded { uint was_occluded[]; };
layout(binding = 16) writeonly buffer FarTiles { uint far_tiles[]; };

bool is_occluded(uvec2 low, uvec2 high, float depth) {
    uint span = max(high.x - low.x, high.y - low.y);
    uint level = span < 16u ? 0u : span < 64u ? 1u : 2u;
    uint offset = pyramid_offset(level), width = pyramid_size(level).x;
    low >>= pyramid_shift(level);
    high >>= pyramid_shift(level);
    // From the top, where a character in a crowd is most likely to show.
    for (uint y = low.y; y <= high.y; y++) {
        for (uint x = low.x; x <= high.x; x++) {
            if (pyramid[offset + y * width + x] <= depth) return false;
        }
    }
    return true;
}

void remember(uint character, bool occluded) {
    uint bit = 1u << character % 32u;
    if (occluded) atomicOr(was_occluded[character / 32u], bit);
    else atomicAnd(was_occluded[character / 32u], ~bit);
}

void mark_tiles(uvec2 low, uvec2 high) {
    for (uint y = low.y / FAR_TILE_PX; y <= high.y / FAR_TILE_PX; y++) {
        for (uint x = low.x / FAR_TILE_PX; x <= high.x / FAR_TILE_PX; x++) far_tiles[y * tiles_across() + x] = 1u;
    }
}

void main() {
    uint index = invocation_index();
    if (index >= tally.picks) return;
    uint character = picks[index].character, flags = picks[index].flags;
    if ((flags & PICK_CAMERA) == 0u) return;
    uint clip = models[looks[character].model].first_clip + playbacks[character].clip;
    Footprint footprint = footprint_of(box_of(transforms[character], clips[clip].box_center, clips[clip].box_half));
    // A box that reaches behind the eye may cover anything.
    bool in_front = footprint.nearest > 0.0;
    uvec2 low = uvec2(clamp(in_front ? footprint.low - 0.5 : vec2(0.0), vec2(0.0), view.size_px - 1.0));
    uvec2 high = uvec2(clamp(in_front ? footprint.high + 0.5 : view.size_px, vec2(0.0), view.size_px - 1.0));

    // The slack keeps a flat thing that faces the camera from hiding behind its own rounded depth.
    bool occluded = tally.occluders != 0u && in_front && is_occluded(low, high, 1.0001 * view.near_m / footprint.nearest);
    if ((flags & PICK_LARGE) != 0u) remember(character, occluded);
    if ((flags & PICK_OCCLUDER) != 0u) return;
    COUNT_IF(tally.occluded, occluded);
    if (occluded) return;

    Request request = choices[index].camera;
    bool far = (request.level & REQUEST_FAR) != 0u;
    if (far) mark_tiles(low, high);
    add_instance(character, request, far ? LIST_FAR : COUNTER_LATE);
}
