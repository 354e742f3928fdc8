#version 460
// One workgroup answers a batch of queries for the characters of one cell. Each invocation first tests a query against the
// cell's sphere, and then its own character against those that passed.

#include "common/dispatch.glsl"
#include "common/relaxed.glsl"
#include "common/volume.glsl"
#include "visibility/cells/character_bounds.glsl"

layout(push_constant) uniform Push { QueryParams params; };
layout(binding = AUTO) readonly buffer Volumes { Volume volumes[]; };
layout(binding = AUTO) readonly buffer Cells { Cell cells[]; };
layout(binding = AUTO) readonly buffer Order { uint order[]; };
layout(binding = AUTO) readonly buffer AllBounds { CharacterBounds character_bounds[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
// For each of the scene's models, not 0 if it is a level's scenery.
layout(binding = AUTO) readonly buffer IsScenery { uint is_scenery[]; };
// For regions, a count that may pass the capacity, and then pairs of a query and a slot. For rays, the bits of the least
// distance and the slot at that distance, for each.
layout(binding = AUTO) buffer Results { uint results[]; };

// The bits of the radius around the cell's centre that also holds its characters' origins.
shared uint reach_bits;
shared uint near_queries[GROUP_SIZE];
shared uint near_count;

bool may_touch(Volume volume, vec3 center, float radius_m) {
    vec3 offset = center - volume.center;
    if (volume.kind != VOLUME_RAY) return length(offset) <= volume.reach_m + radius_m;
    return length(offset - volume.turn.xyz * clamp(dot(offset, volume.turn.xyz), 0.0, volume.size.x)) <= radius_m;
}

// The distance at which a ray enters a box. It is negative if it misses, or starts inside.
float distance_to(Volume ray, Box box) {
    vec3 squares = max(vec3(dot(box.axes[0], box.axes[0]), dot(box.axes[1], box.axes[1]), dot(box.axes[2], box.axes[2])), 1e-20);
    vec3 from = (-box.center * box.axes) / squares;
    vec3 along = (ray.turn.xyz * box.axes) / squares;
    along = mix(along, vec3(1e-20), lessThan(abs(along), vec3(1e-20)));
    vec3 middle = -from / along;
    float enter = max3(middle - 1.0 / abs(along));
    return enter <= min(-max3(-middle - 1.0 / abs(along)), ray.size.x) ? enter : -1.0;
}

void answer(uint query, uint place, uint slot) {
    Volume volume = volumes[query];
    if (volume.kind == VOLUME_RAY) {
        float distance = distance_to(volume, unpack_box(character_bounds[place], volume.center));
        if (distance <= 0.0) return;
        if (params.round == 0u) atomicMin(results[2u * query], floatBitsToUint(distance));
        else if (RELAXED_LOAD(results[2u * query]) == floatBitsToUint(distance)) atomicMin(results[2u * query + 1u], slot);
    } else if (contains(volume, transforms[slot].position)) {
        uint match = atomicAdd(results[0], 1u);
        if (match >= params.capacity) return;
        RELAXED_STORE(results[1u + 2u * match], query);
        RELAXED_STORE(results[2u + 2u * match], slot);
    }
}

void main() {
    if (group_index() * GROUP_SIZE >= params.slot_count) return;
    Cell cell = cells[group_index()];
    if (cell.radius < 0.0) return;
    uint place = invocation_index();
    uint slot = NONE;
    if (place < params.slot_count && character_bounds[place].radius_m >= 0.0 && character_bounds[place].scale > 10.0 * UNPLACED_SCALE) {
        slot = order[place];
        if (is_scenery[headers[slot].model & ~HIDDEN] != 0u) slot = NONE;
    }
    if (gl_LocalInvocationIndex == 0u) reach_bits = floatBitsToUint(cell.radius);
    barrier();
    if (slot != NONE) atomicMax(reach_bits, floatBitsToUint(distance(transforms[slot].position, cell.center)));
    for (uint first = 0u; first < params.volume_count; first += GROUP_SIZE) {
        if (gl_LocalInvocationIndex == 0u) near_count = 0u;
        barrier();
        uint query = first + gl_LocalInvocationIndex;
        if (query < params.volume_count && may_touch(volumes[query], cell.center, 1.01 * uintBitsToFloat(reach_bits))) {
            near_queries[atomicAdd(near_count, 1u)] = query;
        }
        barrier();
        for (uint i = 0u; slot != NONE && i < near_count; i++) answer(near_queries[i], place, slot);
        barrier();
    }
}
