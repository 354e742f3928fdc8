#version 460
// One workgroup refits one stale cell. Each invocation writes the bounds of one of its characters, and together they
// find the sphere around those.

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "visibility/cells/character_bounds.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = AUTO) readonly buffer Clips { ClipInfo clips[]; };
layout(binding = AUTO) buffer Order { uint order[]; };
layout(binding = AUTO) writeonly buffer Places { uint places[]; };
layout(binding = AUTO) writeonly buffer AllBounds { CharacterBounds character_bounds[]; };
layout(binding = AUTO) readonly buffer Actors { Actor actors[]; };
layout(binding = AUTO) buffer Stale { uint stale[]; };
layout(binding = AUTO) writeonly buffer Cells { Cell cells[]; };

// The box around some characters' centres, and the largest of their radii.
struct Bounds {
    vec3 low;
    vec3 high;
    float reach;
};

const Bounds EMPTY = Bounds(vec3(3e38), vec3(-3e38), -1.0);
// The reduction has two steps, each of which merges this many.
const uint FAN_IN = 8u;

shared Bounds parts[FAN_IN * FAN_IN];

// The bounds of a character's clip, in model space. For an actor they are widened by how far it deviates from that
// clip, but never past what its bones can reach.
ClipInfo extent_of(uint character, uint actor, ModelInfo model) {
    uint index = model.first_clip + playbacks[character].clip;
    ClipInfo clip;
    READ_SHARED_ROW(clip, clips, index);
    if (actor == NONE) return clip;
    float deviation = actors[actor].deviation;
    float loose = model.loose_reach + actors[actor].spill;
    if (deviation > 0.0 && clip.radius + deviation > loose) {
        return ClipInfo(vec3(0.0), loose, vec3(0.0), 0.0, vec3(loose), 0.0);
    }
    clip.radius += deviation;
    clip.box_half += deviation;
    return clip;
}

CharacterBounds bounds_of(uint character) {
    CharacterBounds bounds = CharacterBounds(vec3(0.0), -1.0, 0.0, 0u, 0u, 0u);
    CharacterHeader header = headers[character];
    if (header.model >= HIDDEN) return bounds;
    ModelInfo model;
    READ_SHARED_ROW(model, models, header.model);
    if (model.lod_count == 0u) return bounds;

    ClipInfo clip = extent_of(character, header.actor, model);
    CharacterTransform transform = transforms[character];
    mat3 axes = axes_of(transform.rotation, transform.scale);
    // Far from the origin the centre is rounded by millimetres, which the radius and the box make up for.
    vec3 offset = axes * clip.center;
    precise vec3 center = transform.position + offset;
    precise vec3 rounded_offset = center - transform.position;
    bounds.center = center;
    bounds.scale = max3(transform.scale);
    bounds.radius_m = clip.radius * bounds.scale + distance(offset, rounded_offset);
    mat3 half_axes = mat3(axes[0] * clip.box_half.x, axes[1] * clip.box_half.y, axes[2] * clip.box_half.z);
    pack_box(bounds, transform.rotation, Box(axes * clip.box_center - rounded_offset, half_axes));
    bounds.low |= model.bounds_flags;
    return bounds;
}

Bounds refit_at(uint place) {
    if (place >= params.slot_count) return EMPTY;
    // A slot that has come since the last sort has the place of its own number.
    if (place >= params.sorted_count) {
        order[place] = place;
        places[place] = place;
    }
    CharacterBounds bounds = bounds_of(order[place]);
    character_bounds[place] = bounds;
    return bounds.radius_m < 0.0 ? EMPTY : Bounds(bounds.center, bounds.center, bounds.radius_m);
}

Bounds merge_parts(uint first, uint stride) {
    Bounds all = EMPTY;
    for (uint i = 0u; i < FAN_IN; i++) {
        Bounds part = parts[first + i * stride];
        all = Bounds(min(all.low, part.low), max(all.high, part.high), max(all.reach, part.reach));
    }
    return all;
}

void main() {
    uint cell = group_index();
    uint lane = gl_LocalInvocationIndex;
    if (cell * GROUP_SIZE >= params.slot_count || stale[cell] == 0u) return;
    parts[lane] = refit_at(invocation_index());
    // It also keeps the reads of `stale` before the write below.
    memoryBarrierBuffer();
    barrier();
    if (lane < FAN_IN) parts[lane] = merge_parts(lane, FAN_IN);
    barrier();
    if (lane != 0u) return;
    Bounds all = merge_parts(0u, 1u);
    vec3 center = 0.5 * all.low + 0.5 * all.high;
    float radius = length(max(all.high - center, center - all.low)) + all.reach;
    cells[cell] = all.reach < 0.0 ? Cell(vec3(0.0), -1.0) : Cell(center, radius);
    stale[cell] = 0u;
}
